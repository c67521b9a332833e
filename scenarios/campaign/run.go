package campaign

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"tci/core"
	"tci/internal/record"
	"tci/internal/serve/daemon"
)

const poll = 20 * time.Millisecond

var errDisarmed = errors.New("the robot was stopped or disarmed")

// Runner takes a daemon through a campaign's trials.
type Runner struct {
	*Results
	Daemon *daemon.Daemon
	// Ready returns why a condition's models cannot answer. Pursue runs a goal under it.
	Ready  func(ctx context.Context, condition int) error
	Pursue func(ctx context.Context, job *daemon.Job, goal Goal, condition int) daemon.Outcome
	// PartsTimeout is how long the camera and the robot get to come back before a trial.
	PartsTimeout time.Duration
	// Keyboard reads a line from whoever started the campaign. The console is asked too, and the first answer counts.
	Keyboard func(ctx context.Context, question string) (string, error)
	Say      func(topic, text string)
}

// Run goes on from the first trial that is not over. It returns nil at the end, or where a person chooses to end for now.
func (r *Runner) Run(ctx context.Context) error {
	var err error
	if r.Begun() {
		err = r.resume(ctx)
	}
	for i := r.Done(); i < len(r.Trials) && err == nil; i++ {
		err = r.trial(ctx, &r.Trials[i])
	}
	if r.Done() == len(r.Trials) {
		r.report("finished", nil)
	}
	if errors.Is(err, errEnded) {
		return nil
	}
	return err
}

// resume settles a trial that the last process left open, and never runs it again.
func (r *Runner) resume(ctx context.Context) error {
	t := &r.Trials[r.Done()]
	why := fmt.Sprintf("the last sitting ended after %d of %d trials", r.Done(), len(r.Trials))
	if t.Stage == begun {
		request, _ := r.Daemon.Await(ctx, t.Request, 0) // An unknown request counts as cut short.
		t.take(request)
		if last := r.Daemon.Status().Last; last != nil && last.Run == t.Run {
			t.Warning = last.Warning
		}
		if err := r.advance(t, ran); err != nil {
			return err
		}
	}
	if t.Stage == ran {
		why = fmt.Sprintf("the last sitting ended during trial %d, which is not repeated", t.Number)
		if t.Warning != "" {
			why += "; " + t.Warning
		}
		// The room may have changed since, so only a person can still say how it was.
		if r.File.Goals[t.goal].Truth == "" {
			if err := r.truthByPerson(ctx, t); err != nil {
				return err
			}
		}
		if err := r.conclude(t); err != nil || r.Done() == len(r.Trials) {
			return err
		}
	}
	return r.pause(ctx, why)
}

func (r *Runner) trial(ctx context.Context, t *Trial) error {
	request, err := r.attempt(ctx, t)
	for ; err != nil; request, err = r.attempt(ctx, t) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if !errors.Is(err, errEnded) {
			err = r.pause(ctx, err.Error())
		}
		if err != nil {
			return err
		}
	}
	t.take(request)
	if err := errors.Join(r.advance(t, ran), context.Cause(ctx)); err != nil {
		return err
	}
	if t.Warning != "" {
		r.Say("WARNING", t.Warning)
	}
	if err := r.truth(ctx, t); err != nil {
		return err
	}
	if err := r.conclude(t); err != nil || r.Done() == len(r.Trials) {
		return err
	}
	switch {
	case t.Warning != "":
		return r.pause(ctx, t.Warning)
	case t.CutShort:
		return r.pause(ctx, fmt.Sprintf("trial %d was cut short: %s", t.Number, t.Reason))
	}
	return nil
}

// attempt returns a trial's request once it has ended. After an error the trial can be tried again,
// since neither the robot nor a model was asked anything.
func (r *Runner) attempt(ctx context.Context, t *Trial) (daemon.Request, error) {
	request, err := r.start(ctx, t)
	if err != nil {
		return request, err
	}
	// A request whose end cannot be read counts as cut short.
	for id := request.ID; request.State == daemon.Running; {
		if request, _ = r.Daemon.Await(ctx, id, time.Hour); ctx.Err() != nil {
			request, _ = r.Daemon.Cancel(context.WithoutCancel(ctx), id, time.Minute)
		}
	}
	if request.Error == "" {
		return request, nil
	}
	if run, err := record.Skim(filepath.Join(r.Daemon.Records(), request.Run)); err == nil && run.Commands+run.ModelCalls == 0 {
		return request, errors.Join(errors.New(request.Error), r.advance(t, ""))
	}
	return request, nil
}

// start resets the room and submits a trial.
func (r *Runner) start(ctx context.Context, t *Trial) (request daemon.Request, err error) {
	goal := r.File.Goals[t.goal]
	r.report("reset", t)
	switch {
	case !r.Daemon.Status().Armed:
		err = errDisarmed
	case goal.Reset != "":
		err = r.resetByCommand(ctx, goal.Reset, t)
	default:
		err = r.resetByPerson(ctx, t)
	}
	if err == nil {
		err = r.awaitParts(ctx)
	}
	if err == nil {
		err = r.Ready(ctx, t.condition)
	}
	if err != nil {
		return request, err
	}
	r.report("running", t)
	t.Request = rand.Text()
	intent := *t
	request, _, err = r.Daemon.Submit(daemon.Order{ID: t.Request, Goal: goal.Words, Mode: daemon.Mode{
		Trial: func(ctx context.Context, job *daemon.Job) daemon.Outcome {
			if err := r.advance(&intent, begun); err != nil {
				return daemon.Outcome{Verdict: core.Unknown, Reason: err.Error(), Error: err.Error()}
			}
			job.Task = goal.Task
			return r.Pursue(ctx, job, goal, t.condition)
		},
	}})
	return request, err
}

func (r *Runner) awaitParts(ctx context.Context) error {
	for deadline := time.Now().Add(r.PartsTimeout); ; time.Sleep(poll) {
		parts := r.Daemon.Status().Parts
		down := slices.IndexFunc(parts, func(p daemon.Part) bool { return !p.OK && p.Kind != "model" })
		switch {
		case down < 0, ctx.Err() != nil:
			return context.Cause(ctx)
		case time.Now().After(deadline):
			return fmt.Errorf("the %s is down: %s", parts[down].Kind, parts[down].Detail)
		}
	}
}

// take copies how a trial's request ended.
func (t *Trial) take(request daemon.Request) {
	var result struct {
		ModelCalls int `json:"model_calls"`
		Metres     float64
	}
	_ = json.Unmarshal(request.Result, &result) // A crash leaves none.
	t.Run, t.Verdict, t.Reason, t.Warning = request.Run, request.Verdict, request.Reason, request.Warning
	t.ModelCalls, t.Metres = result.ModelCalls, result.Metres
	t.CutShort = request.State != daemon.Finished || request.Error != ""
	if t.CutShort {
		t.Verdict = core.Unknown
	}
	if !request.Ended.IsZero() {
		t.Seconds = request.Ended.Sub(request.Started).Round(time.Millisecond).Seconds()
	}
}

// truth asks the goal's command, or else a person, whether the goal was achieved. If the command fails, the person decides what next.
func (r *Runner) truth(ctx context.Context, t *Trial) error {
	r.report("truth", t)
	command := r.File.Goals[t.goal].Truth
	if command == "" {
		return r.truthByPerson(ctx, t)
	}
	achieved, err := r.File.truthByCommand(ctx, command, t)
	if err == nil {
		t.Achieved, t.TruthFrom = &achieved, "command"
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	r.report("paused", t)
	const again, none = "Run it again", "Leave the truth out"
	switch answer, err := r.ask(ctx, fmt.Sprintf("Paused: %v.", err), again, none, end); {
	case err != nil:
		return err
	case answer == again:
		return r.truth(ctx, t)
	}
	return nil
}

func (r *Runner) conclude(t *Trial) error {
	if err := r.advance(t, done); err != nil {
		return err
	}
	if t.TruthFrom == "person" && t.Run != "" {
		r.label(filepath.Join(r.Daemon.Records(), t.Run), *t.Achieved)
	}
	line := fmt.Sprintf("%d of %d: %s", t.Number, len(r.Trials), t.Goal)
	if !r.File.Blind() {
		line += fmt.Sprintf(", under %s: %s, %s, in %.0f s", t.Condition, t.Verdict, t.truthText(), t.Seconds)
	}
	r.Say("trial", line)
	return r.Table().write(r.Dir)
}

// label writes the person's truth to the run's label, and keeps any note there. It may fail, since the journal has the truth too.
func (r *Runner) label(dir string, achieved bool) {
	label := record.Label{Outcome: record.Failure}
	if achieved {
		label.Outcome = record.Success
	}
	if old, _ := record.ReadLabel(dir); old != nil {
		label.Note = old.Note
	}
	if record.WriteLabel(dir, label) == nil {
		r.Daemon.Labelled(filepath.Base(dir))
	}
}

func (t *Trial) truthText() string {
	switch {
	case t.Achieved == nil:
		return "with no truth"
	case *t.Achieved:
		return "achieved"
	}
	return "not achieved"
}

// Progress is what the console shows.
func (r *Results) Progress(phase string) daemon.Campaign {
	c := daemon.Campaign{Name: r.File.Name, Done: r.Done(), Total: len(r.Trials), Phase: phase, Blind: r.File.Blind() && phase != "finished"}
	for _, row := range r.Table().Conditions {
		if !c.Blind {
			c.Conditions = append(c.Conditions, daemon.CampaignCount{Name: row.Condition, Trials: row.Success.Of, Successes: row.Success.Count})
		}
	}
	return c
}

func (r *Runner) report(phase string, t *Trial) {
	c := r.Progress(phase)
	if t != nil {
		c.Goal = t.Goal
	}
	if t != nil && !c.Blind {
		c.Condition = t.Condition
	}
	r.Daemon.Report(c)
}
