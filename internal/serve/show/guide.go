package show

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"tci/core"
	"tci/internal/agent/aim"
	"tci/internal/agent/nav"
	"tci/internal/memory"
	"tci/planner"
)

// byPerson is the source of the steps.
const byPerson = "person"

// resetView makes the present pose the one that views start from.
func (d *Demonstration) resetView() {
	d.excursion, d.view = d.driver.Excursion(nav.ViewMark), core.View{}
}

// goTo reaches a view by the same moves that a later run will use.
func (d *Demonstration) goTo(ctx context.Context, view core.View) error {
	if err := d.excursion.Return(ctx); err != nil {
		return err
	}
	d.view = core.View{}
	skipped, err := d.excursion.Go(ctx, nav.Moves(view, d.driver.Robot.Abilities()))
	if err == nil && len(skipped) > 0 {
		if err = d.excursion.Return(ctx); err == nil {
			return refuse("the robot could not %s", skipped[0])
		}
	}
	d.view = view
	return err
}

// steer changes the view by a turn's degrees, a look's tilt or a back_up's metres. A look with no tilt looks level.
func (d *Demonstration) steer(ctx context.Context, by core.Action) error {
	view := d.view
	var moves []core.Action
	switch {
	case by.Verb == core.Turn && d.driver.Can(core.Turn):
		moves = append(moves, core.Action{Verb: core.Turn, Degrees: by.Degrees})
		view.Turn = math.Remainder(view.Turn+by.Degrees, 360)
	case by.Verb == core.Turn && d.driver.Can(core.Look):
		view.Turn += by.Degrees
	case by.Verb == core.Look && d.driver.Can(core.Look):
		view.Tilt += by.Tilt
		if by.Tilt == 0 {
			view.Tilt = 0
		}
	case by.Verb == core.BackUp && by.Metres > 0 && d.driver.Can(core.BackUp):
		view.BackUp = math.Round((view.BackUp+by.Metres)*100) / 100
		if view.Turn != 0 { // A view backs up before it turns, so the turn must be undone first.
			return d.goTo(ctx, view)
		}
		moves = append(moves, core.Action{Verb: core.BackUp, Metres: by.Metres})
	default:
		return refuse("this robot's view cannot be steered by %s", by)
	}
	if by.Verb != core.BackUp && d.driver.Can(core.Look) {
		view.Level = view.Tilt == 0 && view.Turn == 0
		whole := nav.Moves(view, d.driver.Robot.Abilities())
		moves = append(moves, whole[len(whole)-1]) // The head's angles are from straight ahead, so the view's own head move can be reused.
	}
	for _, move := range moves {
		var outcome core.Outcome
		made, err := d.excursion.Step(ctx, move, func() (made bool, err error) {
			outcome, err = d.driver.Do(ctx, move)
			return outcome.Status == core.Finished, err
		})
		if !made || err != nil {
			return cmp.Or(err, refuse("the robot could not %s (%s)", move, outcome.Status))
		}
		d.view = view
	}
	return nil
}

// operate touches a control only if the person saw it from within the robot's reach. A control further away is only approached.
func (d *Demonstration) operate(ctx context.Context, action core.Action, seen aim.Sighting) error {
	action.Target = strings.Join(strings.Fields(action.Target), " ")
	if err := planner.CheckAction(action); err != nil || action.Verb == core.Locate {
		return refuse("%s needs the control's name, and its count, time or direction", action.Verb)
	}
	if action.Verb == core.Approach {
		return d.approach(ctx, aim.Target{Name: action.Target, Sighting: seen})
	}
	target, far, err := d.aimer.Boxed(ctx, action.Target, seen)
	var operation aim.Operation
	if err == nil && !far {
		// Whether or not the last press of a rocker tipped it, the other half is now the raised one.
		if action.Verb == core.Press && action.Count == 1 && core.SameName(d.last.Target, action.Target) {
			action.Direction = cmp.Or(action.Direction, aim.OppositeEnd(d.last.Direction))
		}
		operation, err = d.aimer.Plan(ctx, action, target, false)
	}
	if err == nil && !far {
		err = d.driver.MeasureDelay(ctx)
	}
	var aimed nav.Aimed
	var outcome core.Outcome
	if err == nil && !far {
		d.steps++
		if err = d.Log.Step(d.steps, byPerson, planner.Step{Action: action}); err == nil {
			aimed, outcome, err = d.aimer.Send(ctx, operation.Action, operation.Target)
		}
	}
	declined, _ := errors.AsType[aim.DeclinedError](err)
	switch {
	case declined.Flawed():
		d.recordMoves()
		d.state.Chosen = &core.Region{Name: action.Target, Box: seen.Box}
		d.state.Note = "Nothing was touched, since " + declined.Reason + ". Look at the box, and send it again."
		defer d.resetView()
		return d.aimer.ImproveView(ctx, target, declined)
	case err != nil:
		return err
	case far, outcome.Status == core.Unreachable && d.driver.Can(core.Approach):
		return d.approach(ctx, target)
	}
	if err := d.driver.Retract(ctx); err != nil {
		return err
	}
	if !outcome.Touched() {
		return refuse("the control was not operated: the robot reports %s", outcome.Status)
	}
	d.last = operation.Action
	after, err := d.driver.Look(ctx)
	d.recordMoves()
	if operation.Guessed { // The person can see whether the guessed end works. A later run could not measure it, so it is stored.
		action.Direction = operation.Action.Direction
	}
	*d.actions() = append(*d.actions(), memory.ActionRecord{
		Step: d.steps, Action: action, Pose: d.driver.Viewpoint(), Aimed: memory.Example{Picture: aimed.Shot.Image, Box: aimed.Box},
		Afar: d.beforeApproach, After: after.Image,
	})
	d.beforeApproach, d.approached = memory.Example{}, false
	d.resetView()
	return err
}

// recordMoves adds the moves since the last control to the route, since they have led to the next control.
func (d *Demonstration) recordMoves() {
	if actions := d.actions(); len(*actions) > 0 {
		for _, move := range nav.Moves(d.view, d.driver.Robot.Abilities()) {
			*actions = append(*actions, memory.ActionRecord{Action: move})
		}
	}
	d.view = core.View{}
}

func (d *Demonstration) approach(ctx context.Context, target aim.Target) error {
	_, outcome, err := d.aimer.Send(ctx, core.Action{Verb: core.Approach, Target: target.Name}, target)
	if err != nil {
		return err
	}
	if !slices.Contains([]core.Status{core.Finished, core.Blocked}, outcome.Status) {
		return refuse("it is out of reach, and the approach ended %s", outcome.Status)
	}
	d.recordMoves()
	d.resetView()
	d.beforeApproach, d.approached = memory.Example{Picture: target.Image, Box: target.Box}, true
	d.state.Chosen = &core.Region{Name: target.Name, Box: target.Box}
	d.state.Note = "The robot has come close, and has touched nothing. Look at the box, and send it again."
	return nil
}
