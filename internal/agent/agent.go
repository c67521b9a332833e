// Package agent is the loop. It joins the four stages, and is the only part
// that moves the robot:
//
//	observe → read state → decide → aim → gate → act → verify
//
// It runs on one goroutine, on an injected clock. Only the stop and the eye run beside it.
package agent

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"tci/core"
	"tci/internal/memory"
	"tci/perception"
	"tci/planner"
	"tci/verify"
)

// Robot is the gate.
type Robot interface {
	Abilities() core.Abilities
	Expect(phase time.Duration)
	Check(command core.Command) *core.RefusedError
	Do(ctx context.Context, command core.Command) (core.Outcome, error)
	Moved() time.Time
	Heated() string
	Stop() error
}

// Record keeps the run.
type Record interface {
	Write(event string, data any) error
	// Frame is told which part shows a panel, if that is known.
	Frame(frame core.Frame, panel core.Box) (file string, err error)
}

// Loop is the wired parts.
type Loop struct {
	Camera  perception.Source
	Lens    perception.Lens
	Planner *planner.Planner
	// Memory is nil where no panels are kept.
	Memory *memory.Visit
	Robot  Robot
	Clock  core.Clock
	Record Record
	// Say tells the person beside the robot what is happening.
	Say func(topic, text string)
	// Ask puts a question to that person. It is nil when there is none.
	Ask func(ctx context.Context, question string) (string, error)
	// Confirm asks that person for a yes. It is needed where the gate wants one.
	Confirm func(ctx context.Context, proposal Proposal) bool
	// Armed is the gate's state. Without it, a run ends at its first action.
	Armed    bool
	MaxSteps int
	// ArmOut is true if an earlier run may have left the arm out, where it hides the panel.
	ArmOut bool
	// Plain turns verification off, for comparison: act, then ask the model whether it worked.
	Plain bool
	// CameraPatience is the longest that Camera.Next can take.
	CameraPatience time.Duration
}

// Result is how a run ended.
type Result struct {
	Verdict core.Verdict `json:"verdict"`
	Reason  string       `json:"reason"`
	Steps   int          `json:"steps"`
	// Checks are the findings behind the verdict, with their evidence.
	Checks []verify.Finding `json:"checks"`
	// Learned says what a verified run left in the memory.
	Learned *memory.Learned `json:"learned,omitempty"`
	// Warning is for the person beside the robot, whatever else is said.
	Warning string `json:"warning,omitempty"`
}

// NoResult is the result of a run that has not reached a verdict.
func NoResult() Result { return Result{Verdict: core.Unknown, Checks: []verify.Finding{}} }

// run is one goal's state.
type run struct {
	Loop
	result Result
	// goal is in the user's words, and state is the latest blind reading.
	goal, state string
	poses       poses
	// watches are the goal's success checks.
	watches []*watch
	// last is the latest UI action, until the next one.
	last *touch
	// aimed is the frame and box of the latest command.
	aimed sighting
	// flawsMet have held up the control that is to be operated next.
	flawsMet []perception.Flaw
	// spots are the targets and the subjects, by their words. afar is the view before the last approach.
	spots map[string]*spot
	afar  glimpse
	// shown and pointed are what the models were last asked about.
	shown   shown
	pointed pointings
	// album has views from before anything was done, for checks that are chosen later.
	album []glimpse
	// epoch rises whenever the world may have changed: with each control, wait and request.
	epoch int
	// lesson is what the memory gets if the run is verified. approached is the control before the last approach.
	lesson     memory.Lesson
	approached memory.Shot
	eye        *perception.Eye
	inbox      inbox
}

// ending unwinds the loop with a verdict.
type ending struct {
	verdict core.Verdict
	reason  string
}

func (e ending) Error() string { return e.reason }

func end(verdict core.Verdict, format string, args ...any) error {
	return ending{verdict, fmt.Sprintf(format, args...)}
}

// Run pursues a task or, if that is nil, an open goal. An error means that a
// part could not be used or that ctx ended: the robot has then been stopped,
// and the verdict is unknown.
func (l Loop) Run(ctx context.Context, goal string, task *planner.Task) (Result, error) {
	// The stop must not wait for the loop to notice.
	stop := sync.OnceValue(l.Robot.Stop)
	defer context.AfterFunc(ctx, func() { _ = stop() })()

	r := &run{Loop: l, goal: goal, result: NoResult(), lesson: memory.Lesson{Goal: goal, Known: goal}}
	if l.Planner.Plain = l.Plain; l.Plain {
		r.Memory = nil
	}
	r.eye = perception.NewEye(l.Camera, perception.EyeOptions{Report: r.notice, Patience: l.CameraPatience, Clock: l.Clock})
	defer r.eye.Close()
	var err error
	if l.ArmOut && l.Armed && l.Robot.Abilities().Can(core.Retract) {
		_, err = r.send(ctx, core.Action{Verb: core.Retract}, nil)
	}
	if err == nil && task != nil {
		err = r.followTask(ctx, task)
	} else if err == nil {
		err = r.pursueGoal(ctx, goal)
	}
	if ended, ok := errors.AsType[ending](err); ok && ctx.Err() == nil {
		r.result.Verdict, r.result.Reason = ended.verdict, ended.reason
		r.learn()
		r.warn()
		return r.result, nil
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if failure := stop(); failure != nil {
		err = fmt.Errorf("%w; %w", err, failure)
	}
	r.result.Reason = err.Error()
	r.warn()
	return r.result, err
}

// think returns the planner, after allowing the heartbeat the time of one call.
func (r *run) think() *planner.Planner {
	r.Robot.Expect(r.Planner.Patience())
	return r.Planner
}

// settleTime lets the camera stop swaying after a motion.
const settleTime = 200 * time.Millisecond

// look returns a sharp frame captured from now on, with the robot at rest.
func (r *run) look(ctx context.Context) (core.Frame, error) { return r.eye.Sharpest(ctx, r.atRest()) }

// newest is look for a command, which cannot wait for a choice of frames.
func (r *run) newest(ctx context.Context) (core.Frame, error) { return r.eye.Next(ctx, r.atRest()) }

// atRest also allows the heartbeat the time of one look.
func (r *run) atRest() time.Time {
	r.Robot.Expect(3*r.CameraPatience + time.Second)
	after := r.Clock.Now()
	if settled := r.Robot.Moved().Add(settleTime); settled.After(after) {
		return settled
	}
	return after
}

func (r *run) sleep(ctx context.Context, d time.Duration) error {
	r.Robot.Expect(d + 5*time.Second)
	return r.Clock.Sleep(ctx, d)
}

// observe looks, and has the state read blind.
func (r *run) observe(ctx context.Context) (core.Frame, string, error) {
	frame, err := r.lookToPlan(ctx)
	if err != nil {
		return frame, "", err
	}
	state, err := r.describe(ctx, frame)
	return frame, state, err
}

func (r *run) describe(ctx context.Context, frame core.Frame) (string, error) {
	if r.shown.picture == frame.Image && r.shown.source != "" {
		r.Say("see", "nothing has changed")
		return r.state, r.note("state", frame, core.Box{}, map[string]any{"source": r.shown.source, "state": r.state, "unchanged": true})
	}
	state, source, err := r.think().Describe(ctx, frame)
	if err != nil || source == "" {
		return "", err
	}
	r.state, r.shown = state, shown{frame.Image, source}
	r.Say("see", fmt.Sprintf("%s: %q", source, state))
	return state, r.note("state", frame, core.Box{}, map[string]any{"source": source, "state": state})
}

// note records an event together with the frame that it is about, and the control in it if there is one.
func (r *run) note(event string, frame core.Frame, control core.Box, data map[string]any) error {
	file, err := r.Record.Frame(frame, panelRound(control))
	if err != nil {
		return err
	}
	data["frame"], data["captured"] = file, frame.Captured
	return r.Record.Write(event, data)
}

// panelRound is a control with its neighbours.
func panelRound(control core.Box) core.Box {
	box := control.Rect()
	return core.BoxOf(box.Inset(-max(box.Dx(), box.Dy())))
}

// briefOn adds what a planner is told of a frame besides its picture.
func (r *run) briefOn(ctx context.Context, frame core.Frame, brief *planner.Brief) (err error) {
	if brief.State, err = r.describe(ctx, frame); err == nil {
		brief.Labels, err = r.think().Printed(ctx, frame)
	}
	return err
}

// begin counts a step, within the budget.
func (r *run) begin(step planner.Step, source string) error {
	if r.result.Steps >= r.MaxSteps {
		return end(core.Unknown, "the limit of %d steps was reached", r.MaxSteps)
	}
	r.result.Steps++
	r.Say(fmt.Sprintf("step %d", r.result.Steps), step.Action.String())
	if step.Expected != "" {
		r.Say("expect", step.Expected)
	}
	return r.Record.Write("step", map[string]any{"number": r.result.Steps, "source": source, "step": step})
}
