// Package show learns a goal from a person, who leads the robot through it. Every command passes the gate, as a run's does.
//
// The person operates the controls, steers the view to the subject that shows success, and marks that subject. It may have been out
// of view at the start, so the person then puts things back. That gives the subject's look from before, and the reverse goal's route.
package show

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"slices"
	"sync"

	"tci/core"
	"tci/internal/agent/aim"
	"tci/internal/agent/nav"
	"tci/internal/handeye"
	"tci/internal/memory"
	"tci/internal/record"
	"tci/internal/serve/daemon"
	"tci/internal/serve/paneledit"
	"tci/planner"
)

// The stages.
const (
	showing   = "show"
	undoing   = "undo"
	finding   = "find"
	reviewing = "review"
)

var instructions = map[string]string{
	showing:   "Tap each control in turn. Then steer what shows success to the middle, and mark it.",
	undoing:   "Now put things back as they were. If the robot does it, it learns the reverse goal too.",
	finding:   "It looks too different to be found again. See that the box is round it, or tap it.",
	reviewing: "Before is on the left, and after on the right. Store the goal if both are right.",
}

// State is what the person is shown beside the picture.
type State struct {
	Stage string `json:"stage"`
	// Problem is why the last move was not made. Note says what else came of the move.
	Problem string `json:"problem,omitempty"`
	Note    string `json:"note,omitempty"`
	// Verbs are the actions that the robot offers. Steps are those made so far in this stage.
	Verbs []core.Verb `json:"verbs"`
	Steps []string    `json:"steps"`
	// Parts are the stored and the detected parts in view. Chosen is a control that has been approached, in its present place.
	Parts  []planner.Part `json:"parts"`
	Chosen *core.Region   `json:"chosen,omitempty"`
	// Away is true while the robot is turned from the controls.
	Away bool `json:"away"`
	// SeenBefore is true if the marked subject was in view at the start, so that things need not be put back.
	SeenBefore bool `json:"seen_before"`
	// Panel and Reverse are proposed names. PutBack is true if the room is as it was at the start.
	Panel   string `json:"panel,omitempty"`
	Reverse string `json:"reverse,omitempty"`
	PutBack bool   `json:"put_back"`
}

// Move is the person's answer. One of its keys is set, or none to get a new picture.
type Move struct {
	// Action operates or approaches the control in Box, or is a turn, a look or a back_up that steers the view.
	Action *core.Action `json:"action"`
	Box    core.Box     `json:"box"`
	Mark   *Mark        `json:"mark"`
	// Next is a command. "drop" leaves the last step out of the route. After the mark come "put_back", "skip" or "remark".
	// "found" says that the subject has been boxed again, and "back" returns to putting things back.
	Next  string `json:"next"`
	Store *Names `json:"store"`
}

// Demonstration is one goal, being shown.
type Demonstration struct {
	Goal, Place string
	// ArmOut is true if an earlier run may have left the arm out.
	ArmOut bool
	// Planner has no model. It tells the gate what is printed round a control.
	Planner *planner.Planner
	Labels  planner.LabelReader
	Memory  *memory.Memory
	Log     record.Log
	Prompt  func(ctx context.Context, text string, picture *image.RGBA, state any) (json.RawMessage, error)

	driver *nav.Driver
	aimer  *aim.Aimer
	state  State
	// shot is the picture that the person has.
	shot nav.Shot
	// excursion has the moves since the robot last operated a control, and view is where they have taken it.
	excursion *nav.Excursion
	view      core.View
	// approached is true from an approach until the next control is operated.
	approached bool
	// last is the latest action on a control, as it was sent.
	last core.Action
	// beforeApproach shows the last control that was approached, as it looked from afar.
	beforeApproach memory.Example
	// untouched has frames from before the first control was operated.
	untouched []*image.RGBA
	// forward is the goal's route, and reverse the route that puts things back.
	forward, reverse []memory.ActionRecord
	// check is what the person marked. before and after show its subject, and stateBefore names the state in before.
	check         core.Check
	stateBefore   string
	before, after memory.Example
	steps         int
	taught        []string
}

// refusal is a move that cannot be made. The person is told, and the demonstration goes on.
type refusal struct{ error }

func refuse(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

// Run returns the goals that were stored. Its verdict is always unknown, since nothing has been tried yet.
func (d *Demonstration) Run(ctx context.Context, rig nav.Rig, handEye handeye.Record) (result record.Result, taught []string, err error) {
	stop := sync.OnceValue(rig.Robot.Stop)
	defer context.AfterFunc(ctx, func() { _ = stop() })() // The stop must not wait for a command to end.
	d.driver = nav.NewDriver(rig, d.Log)
	defer d.driver.Close()
	d.aimer = &aim.Aimer{Driver: d.driver, Planner: d.Planner, Memory: d.Memory.Visit(d.Place), Log: d.Log, Goal: d.Goal, HandEye: handEye}
	d.state = State{Stage: showing, Verbs: rig.Robot.Abilities().Verbs}
	d.resetView()
	if d.ArmOut {
		err = d.driver.Retract(ctx)
	}
	for err == nil && d.taught == nil {
		err = d.exchange(ctx)
	}
	if ctx.Err() != nil && d.taught == nil {
		err = context.Cause(ctx)
	}
	result = record.NoResult()
	result.BaseMoves, result.Metres = d.driver.Travel()
	result.Steps, result.Reason = d.steps, fmt.Sprintf("it is stored in the panel %q, and has not been tried yet", d.state.Panel)
	if control := rig.Robot.Heated(); control != "" {
		result.Warning = record.HeatWarning(control)
	}
	if err != nil {
		if failure := stop(); failure != nil {
			err = fmt.Errorf("%w; %w", err, failure)
		}
	}
	return result, d.taught, err
}

// exchange shows the person a picture, and makes their move.
func (d *Demonstration) exchange(ctx context.Context) error {
	picture, err := d.refresh(ctx)
	if err != nil {
		return err
	}
	asking, cancel := d.driver.Attend(ctx)
	reply, err := d.Prompt(asking, instructions[d.state.Stage], picture, d.state)
	cancel()
	if errors.Is(err, context.DeadlineExceeded) {
		return errors.New("nobody went on with the demonstration, and nothing was stored")
	} else if err != nil {
		return err
	}
	d.state.Problem, d.state.Note, d.state.Chosen = "", "", nil
	var move Move
	if err := daemon.Decode(reply, &move); err != nil {
		d.state.Problem = err.Error()
		return nil //nolint:nilerr // The person is told.
	}
	err = d.apply(ctx, move)
	if _, refused := errors.AsType[refusal](err); refused || (err != nil && aim.IgnoreRefusal(err) == nil) {
		d.state.Problem = err.Error()
		d.Log.Say("not done", d.state.Problem)
		return nil
	}
	return err
}

// refresh brings the state up to date, and returns the picture to show with it.
func (d *Demonstration) refresh(ctx context.Context) (picture *image.RGBA, err error) {
	d.state.Steps, d.state.Parts, d.state.Away = []string{}, []planner.Part{}, d.view.Turn != 0
	for _, action := range *d.actions() {
		d.state.Steps = append(d.state.Steps, action.Action.String())
	}
	if d.state.Stage == reviewing {
		return sideBySide(d.before, d.after), nil
	}
	earlier := d.shot
	if d.shot, err = d.driver.Look(ctx); err != nil {
		return nil, err
	}
	const keptFrames = 12
	if len(d.forward) == 0 {
		d.untouched = append(d.untouched[max(0, len(d.untouched)+1-keptFrames):], d.shot.Image)
	}
	d.driver.Robot.FeedWatchdog(3 * d.Planner.Timeout())
	visit := d.Memory.Visit(d.Place)
	_, unseen := visit.Screens(d.shot.Image)
	stored, err := visit.Nearby(d.shot.Image, "", d.shot.Bounds())
	if err = cmp.Or(unseen, err); err != nil {
		return nil, err
	}
	if visit.Panel != nil { // The gate's hazard rules also read the name of the recognised panel.
		d.aimer.Memory = visit
	}
	for _, region := range stored {
		d.state.Parts = append(d.state.Parts, planner.Part{Kind: planner.ControlPart, Region: region, Source: core.SourceMemory})
	}
	found, err := paneledit.PartsIn(ctx, d.Labels, d.shot.Image)
	d.state.Parts = append(d.state.Parts, slices.DeleteFunc(found, func(part planner.Part) bool {
		known := slices.ContainsFunc(stored, func(r core.Region) bool { return r.Box.Contains(part.Box.Centre()) })
		return known && part.Kind == planner.ControlPart
	})...)
	if chosen := d.state.Chosen; chosen != nil && d.state.Stage != finding {
		chosen.Box = d.follow(aim.Sighting{Shot: earlier, Box: chosen.Box})
	}
	return d.shot.Image, err
}

// follow returns where an earlier box is now, snapped to the part that is there. A lost box comes back empty.
func (d *Demonstration) follow(earlier aim.Sighting) core.Box {
	now, err := earlier.Follow(d.shot.Frame)
	if err != nil || !now.Found {
		return core.Box{}
	}
	// From afar, a switch's box takes in its plate.
	inside := core.Filter(d.state.Parts, func(part planner.Part) bool {
		return part.Kind == planner.ControlPart && part.Box.Inside(now.Box) >= 0.7
	})
	if len(inside) == 1 && inside[0].Box.Contains(now.Centre) {
		return inside[0].Box
	}
	return core.BoxOf(now.Box.Rect().Intersect(d.shot.Image.Rect))
}

func (d *Demonstration) actions() *[]memory.ActionRecord {
	if d.state.Stage == undoing || d.state.Stage == finding {
		return &d.reverse
	}
	return &d.forward
}

func (d *Demonstration) apply(ctx context.Context, move Move) error {
	boxed := move.Mark != nil || move.Next == "found" || (move.Action != nil && move.Action.Verb.Aimed())
	if box := move.Box.Rect(); boxed && (box.Empty() || !box.In(d.shot.Image.Rect)) {
		return refuse("tap it in the picture first")
	}
	seen := aim.Sighting{Shot: d.shot, Box: core.BoxOf(move.Box.Rect())}
	stage := d.state.Stage
	switch leading := stage == showing || stage == undoing; {
	case move == Move{}:
		return nil
	case move.Action != nil && leading && move.Action.Verb.Aimed():
		return d.operate(ctx, *move.Action, seen)
	case move.Action != nil && leading:
		return d.steer(ctx, *move.Action)
	case move.Mark != nil && stage == showing:
		return d.mark(ctx, *move.Mark, seen)
	case move.Next == "drop" && leading && len(*d.actions()) > 0:
		*d.actions() = (*d.actions())[:len(*d.actions())-1]
		return nil
	case move.Next == "put_back" && stage == undoing:
		return d.findMarked(ctx)
	case move.Next == "found" && stage == finding:
		return d.putBack(ctx, memory.Example{Picture: seen.Image, Box: seen.Box})
	case move.Next == "back" && (stage == finding || stage == reviewing):
		d.state.Stage = undoing
		return d.goTo(ctx, core.View{})
	case move.Next == "skip" && stage == undoing && d.state.SeenBefore && len(d.reverse) == 0:
		return d.review(d.before, false)
	case move.Next == "remark" && stage == undoing && len(d.reverse) == 0:
		d.state.Stage = showing
		return d.goTo(ctx, d.check.View)
	case move.Store != nil && stage == reviewing:
		return d.store(*move.Store)
	}
	return refuse("that cannot be done at this stage")
}
