package trials

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tci/configs"
	"tci/core"
	"tci/core/ledger"
	"tci/internal/agent/nav"
	"tci/internal/record"
	"tci/internal/session"
	"tci/planner"
	"tci/planner/lmm"
	"tci/scenarios/groundtruth"
	"tci/scenarios/sim"
	"tci/scenarios/standin"
	"tci/verify"
)

// The scenario's person takes this long over a request.
const helpTime = 5 * time.Second

// episode is one run of the loop in a world of its own.
type episode struct {
	Run
	trial
	clock  *sim.Clock
	world  *sim.World
	camera *sim.Oracle
	// log keeps nothing unless there is a record.
	log    record.Store
	record *record.Run
}

// episode returns an error only if the episode could not be set up or recorded. The loop's own errors are in the outcome.
func (r Run) episode(ctx context.Context, t trial) (o Outcome, err error) {
	began := time.Now()
	e := &episode{Run: r, trial: t, clock: sim.NewClock(), log: record.Discard{}}
	if e.Say == nil {
		e.Say = func(string, string) {}
	}
	options := r.World
	options.Seed, options.Vary, options.Visit = t.seed, true, t.visit
	if e.world, err = sim.New(t.Scenario, e.clock, options); err != nil {
		return o, err
	}
	defer e.world.Close()
	e.camera = e.world.Oracle()
	var recorder *groundtruth.Recorder
	if r.Records != "" {
		if e.record, err = record.Create(filepath.Join(r.Records, t.id()), e.clock, r.Config.Secrets()); err != nil {
			return o, err
		}
		defer func() { err = errors.Join(err, e.record.Close()) }()
		e.record.PanelsOnly = r.Config.Record.Pictures == configs.PanelPictures
		recorder = groundtruth.Watch(e.record, groundtruth.Episode{
			Scenario: t.Scenario, Options: options, World: e.world, Camera: e.camera, Solver: t.solver,
		})
		e.log = recorder
	}
	o, err = e.runLoop(ctx)
	o.Seconds = ledger.Rounded(time.Since(began).Seconds())
	if err == nil && recorder != nil && ctx.Err() == nil {
		err = recorder.Save()
	}
	return o, err
}

func (e *episode) runLoop(ctx context.Context) (Outcome, error) {
	o := Outcome{Version: version, ID: e.id(), Scenario: e.Name, Seed: e.seed, Digest: e.digest}
	began, standIn := e.clock.Now(), standin.New(e.solver, e.camera, e.clock, e.seed+uint64(e.visit)<<24)
	parts := e.Roles.planner(standIn, func(model *lmm.Model) { e.instrument(model, &o.ModelCalls) })
	e.offerMemory(parts, e.loadedScenario)
	auditor := newAudit(e, standIn, parts)
	roles, _ := parts.Roles(e.task) // Loading has checked them.
	log := record.Log{Store: e.log, Say: e.Say}
	if err := errors.Join(
		log.Add(record.Start{Time: began, Armed: true, Settings: e.Config}),
		log.Add(record.Goal{Goal: e.goalText, Task: e.task, Roles: roles}),
	); err != nil {
		return o, err
	}
	e.Say("episode", fmt.Sprintf("%s: %s", o.ID, e.goalText))
	e.Say("truth", fmt.Sprintf("it starts as %s, and the camera lags by %s", inWords(e.world.Truth().Start, nil), e.world.Lag()))
	for _, fault := range e.world.Truth().Faults {
		e.Say("truth", "the fault "+fault.Name+" is drawn")
	}

	result, err := Simulate(ctx, session.Session{
		Config: e.Config, Goal: e.goalText, Task: e.task, Armed: true, Plain: e.Plain, NoLearning: e.NoLearning,
		Clock: e.clock, Planner: parts, Memory: e.Memory, Log: log, Journal: e.log, Ask: Person(e.world, e.clock),
		Observe: func(gate nav.Robot) nav.Robot { return auditedGate{gate, auditor} },
	}, e.world.Body(), e.camera, e.Allow)
	if err != nil {
		o.Error = e.Config.Secrets().Apply(err.Error())
		result.Verdict, result.Reason = core.Unknown, o.Error
	}
	o.Verdict, o.Reason, o.Steps, o.Answers = result.Verdict, result.Reason, result.Steps, parts.Answers()
	o.Learned, o.BaseMoves, o.Metres = result.Learned, result.BaseMoves, result.Metres
	o.ModelCalls, o.LoopSeconds = o.ModelCalls+standIn.Calls(), ledger.Rounded(e.clock.Now().Sub(began).Seconds())
	auditor.conclude(&o)
	o.Reader.AddRun(result.Checks, o.Achieved)
	e.Say(strings.ToUpper(string(o.Verdict)), o.Reason)
	e.Say("truth", fmt.Sprintf("%s; it ends as %s", truthOf(o.Possible, o.Achieved), inWords(e.world.Truth().State, nil)))
	if e.record != nil {
		o.Record = e.record.Dir
		e.Say("record", o.Record)
	}
	return o, errors.Join(
		log.Add(record.Truth{Scenario: e.Name, Seed: e.seed, Truth: e.world.Truth()}),
		// An outcome has the keys of a record.Summary that a trial can give, and its own.
		e.log.Write(record.Summary{}.EventName(), struct {
			Outcome
			Goal         string           `json:"goal"`
			Checks       []verify.Finding `json:"checks"`
			Roles        planner.Roles    `json:"roles"`
			RobotSeconds float64          `json:"robot_seconds"`
		}{o, e.goalText, result.Checks, roles, result.RobotSeconds}))
}

// instrument counts, charges and records a model's calls.
func (e *episode) instrument(model *lmm.Model, calls *int) {
	model.Use(func(ctx context.Context, request lmm.Request, ask lmm.AskFunc) (string, error) {
		*calls++
		return ask(ctx, request)
	})
	Charge(e.clock, model)
	if e.record != nil {
		e.record.Watch(model)
	}
}

// Person answers the loop's requests from the scenario's help.
func Person(world *sim.World, clock core.Clock) func(ctx context.Context, question string) (string, error) {
	return func(ctx context.Context, question string) (string, error) {
		if err := clock.Sleep(ctx, helpTime); err != nil {
			return "", err
		}
		if !world.Help(question) {
			return "Sorry, I cannot help with that.", nil
		}
		return "Done.", nil
	}
}

// inWords lists the values that differ from earlier ones.
func inWords(values, earlier map[string]string) string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if was, ok := earlier[name]; !ok || was != values[name] {
			words = append(words, name+"="+values[name])
		}
	}
	return cmp.Or(strings.Join(words, " "), "no change")
}
