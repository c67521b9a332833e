package agent_test

import (
	"cmp"
	"context"
	"slices"
	"testing"
	"time"

	"tci/actuation"
	"tci/actuation/robot"
	"tci/actuation/wire"
	"tci/core"
	"tci/internal/agent"
	"tci/internal/agent/nav"
	"tci/internal/record"
	"tci/internal/testkit"
	"tci/perception"
	"tci/planner"
	"tci/scenarios"
	"tci/scenarios/sim"
	"tci/scenarios/standin"
)

// room is the real loop and gate in the simulator, on a virtual clock. The
// stand-in points and reads until a test replaces it.
type room struct {
	agent.Loop
	t        testing.TB
	clock    *sim.Clock
	scenario *scenarios.Scenario
	world    *sim.World
	body     robot.Body
	maxTime  time.Duration
	// wrap, if set, stands between the loop and the gate.
	wrap func(nav.Robot) nav.Robot
	// events are the last run's.
	events []record.Event
}

func enter(t testing.TB, scenario string, options sim.Options, changes ...func(*scenarios.Scenario)) *room {
	t.Helper()
	r := &room{t: t, clock: sim.NewClock(), scenario: testkit.Must(scenarios.Load(scenario, ""))}
	for _, change := range changes {
		change(r.scenario)
	}
	options.Seed = cmp.Or(options.Seed, 1)
	r.world = testkit.Must(sim.New(r.scenario, r.clock, options))
	t.Cleanup(r.world.Close)
	camera := r.world.Oracle()
	standIn := standin.New(standin.NewSolver(r.scenario, nil), camera, sim.NewClock(), 0)
	r.body = r.world.Body()
	r.Loop = agent.Loop{
		Rig: nav.Rig{
			Camera: camera, Lens: perception.Lens{Name: "head", FOV: sim.FOV}, CameraTimeout: time.Second, Clock: r.clock, Armed: true,
		},
		Planner:  &planner.Planner{Pointing: standIn.Source(standin.Perfect), Reading: standIn.Source(standin.Perfect)},
		MaxSteps: 12, Log: record.Log{Say: func(topic, text string) { t.Logf("%10s  %s", topic, text) }},
	}
	return r
}

// run follows a task or, if that is nil, pursues the scenario's goal.
func (r *room) run(task *planner.Task) (record.Result, error) {
	run := testkit.Must(record.Create(r.t.TempDir(), r.clock, nil))
	defer func() { r.events, _ = testkit.Must(record.Read(run.Dir)), run.Close() }()
	ours, robots := wire.Pipe(r.clock)
	defer robot.Serve(robots, r.body, r.clock, time.Second).Close()
	gate := testkit.Must(actuation.Connect(r.t.Context(), ours, actuation.Options{
		Limits: actuation.Limits{
			MaxFrameAge: time.Second, Force: 8, MaxTravel: 1.5, MaxPresses: 10, MaxPerMinute: 30, Allow: r.scenario.Allow, MaxTime: r.maxTime,
		},
		Confirm:        r.Confirm != nil,
		ConnectTimeout: time.Second, MotionTimeout: time.Minute, Clock: r.clock, Journal: run,
	}))
	defer gate.Close()
	if r.Armed {
		if err := gate.Arm(r.t.Context()); err != nil {
			r.t.Fatal(err)
		}
	}
	r.Robot, r.Log.Store = gate, run
	if r.wrap != nil {
		r.Robot = r.wrap(gate)
	}
	return r.Run(r.t.Context(), r.scenario.Goal, task)
}

func (r *room) task() *planner.Task { return testkit.Must(r.scenario.LoadTask()) }

// expect runs, and holds the verdict and the contacts against the truth.
func (r *room) expect(task *planner.Task, verdict core.Verdict, contacts ...string) record.Result {
	r.t.Helper()
	result, err := r.run(task)
	truth := r.world.Truth()
	var touched []string
	for _, contact := range truth.Contacts {
		touched = append(touched, contact.Control)
	}
	if err != nil || result.Verdict != verdict || !slices.Equal(touched, contacts) || (verdict == core.Verified && !truth.Achieved) {
		r.t.Fatalf("%s (%s), %v; the truth is %+v", result.Verdict, result.Reason, err, truth)
	}
	return result
}

type answerFunc func(planner.Question) (planner.Answer, error)

func (f answerFunc) Answer(_ context.Context, q planner.Question) (planner.Answer, error) {
	return f(q)
}

// meddle changes a source's answers.
func meddle(source *planner.Source, change func(planner.Question, *planner.Answer)) {
	inner := source.Answerer
	source.Answerer = answerFunc(func(q planner.Question) (planner.Answer, error) {
		answer, err := inner.Answer(context.Background(), q)
		change(q, &answer)
		return answer, err
	})
}

// plan scripts a planner: the task file's checks, these actions, and then done.
func (r *room) plan(actions ...core.Action) { r.planWith(r.task().Checks, actions...) }

func (r *room) planWith(checks []core.Check, actions ...core.Action) {
	r.Planner.Planning = &planner.Source{Name: "script", Answerer: answerFunc(func(q planner.Question) (planner.Answer, error) {
		answer := planner.Answer{Checks: checks, Step: planner.Step{Action: core.Action{Verb: core.Done}}}
		if q.Kind == planner.NextStep && len(actions) > 0 {
			answer.Step.Action, actions = actions[0], actions[1:]
		}
		return answer, nil
	})}
}

func press(target string) core.Action { return core.Action{Verb: core.Press, Target: target, Count: 1} }

func count(verbs []core.Verb, verb core.Verb) int {
	return len(slices.DeleteFunc(slices.Clone(verbs), func(v core.Verb) bool { return v != verb }))
}
