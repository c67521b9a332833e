package aim

import (
	"context"
	"errors"
	"math"
	"slices"

	"tci/core"
	"tci/internal/agent/nav"
)

// Reach brings the robot to where it would operate a control, so that the checks' views start from there. If square is set,
// it approaches even a control that is within reach. A refusal is not returned, since Acquire will meet it again and report it.
func (a *Aimer) Reach(ctx context.Context, name string, square bool) error {
	if !a.Driver.Armed || a.Plain {
		return nil
	}
	excursion := a.Driver.Excursion(nav.StartMark)
	err := excursion.Cover(ctx, func() error { return a.reachAndMend(ctx, name, square) })
	// The robot may stand at another device by now, whose display says nothing of the goal.
	if declined, _ := errors.AsType[DeclinedError](err); declined.missing {
		a.closeUp = false
		return excursion.Return(ctx)
	}
	return IgnoreRefusal(err)
}

func (a *Aimer) reachAndMend(ctx context.Context, name string, square bool) error {
	for try := 0; ; try++ {
		shot, err := a.Driver.Look(ctx)
		if err != nil {
			return err
		}
		target, err := a.reach(ctx, name, shot, square)
		if err == nil {
			a.control(name, target.Epoch).reached = target
		}
		declined, _ := errors.AsType[DeclinedError](err)
		if !declined.Flawed() || try == len(remedies) {
			return err
		}
		if err := a.ImproveView(ctx, target, declined); err != nil {
			return err
		}
	}
}

// reach finds a control, by a search if need be, and goes close enough.
func (a *Aimer) reach(ctx context.Context, name string, shot nav.Shot, square bool) (Target, error) {
	target, err := a.findAndApproach(ctx, name, shot, square)
	declined, isDeclined := errors.AsType[DeclinedError](err)
	unclear := isDeclined && !declined.Flawed() && !a.Plain && a.Driver.Armed
	c := a.control(name, shot.Epoch)
	mayBackUp := unclear && a.closeUp && !slices.Contains(a.flawsMet, outOfView)
	switch {
	case mayBackUp && (a.touched || !declined.missing || a.Planner.Pointing != nil || a.hasLargePanel(ctx, target)):
		declined.Transient, declined.flaw = true, outOfView
		return target, declined
	case (unclear && declined.missing) || (err == nil && a.unlikeStored(target)):
		if c.searched || !a.MaySearch() {
			break
		}
		found, failure := a.searchFor(ctx, name)
		if c.searched = !found; failure != nil {
			return target, failure
		}
		if found || err == nil {
			if shot, err = a.Driver.Look(ctx); err != nil {
				return target, err
			}
			return a.reach(ctx, name, shot, true)
		}
	}
	if unclear && declined.missing && a.searches > 0 && !a.touched {
		err = DeclinedError{Reason: declined.Reason + "; the robot looked all round, so it is elsewhere, or something covers it", missing: true}
	}
	return target, err
}

// hasLargePanel reports whether a panel's parts reach the edge of the view, so that more of the panel may lie beyond it.
func (a *Aimer) hasLargePanel(ctx context.Context, target Target) bool {
	if target.Image == nil {
		return false
	}
	parts, able, _ := a.Planner.FindPanels(ctx, target.Frame) // A frame that cannot be read fails the next look too.
	inner := target.Image.Rect.Inset(target.Image.Rect.Dy() / 6)
	return !able || slices.ContainsFunc(parts, func(part core.Box) bool { return !part.Rect().In(inner) })
}

// unlikeStored is true of a control that was matched by its kind alone, while a stored control of that name may be elsewhere.
func (a *Aimer) unlikeStored(target Target) bool {
	atStored := a.closeUp && a.control(target.Name, target.Epoch).recalled
	return target.byKind && !atStored && a.Memory.Stores(target.Name)
}

// searchFor searches for a control. If it finds none, it restores the memory's current panel.
func (a *Aimer) searchFor(ctx context.Context, name string) (found bool, err error) {
	if a.Memory != nil {
		before := a.Memory.Panel
		defer func() {
			if !found {
				a.Memory.Panel = before
			}
		}()
	}
	return a.Search(ctx, name, func(shot nav.Shot, promising bool) (bool, error) { return a.shows(ctx, name, shot, promising) })
}

// shows is a search's test for a control. It asks a model only about a view that has some panel in it.
func (a *Aimer) shows(ctx context.Context, name string, shot nav.Shot, promising bool) (bool, error) {
	if a.Memory != nil && !a.Memory.Settled {
		a.Memory.Panel = nil // It was only in an earlier view.
	}
	target, err := a.recall(name, shot)
	if err == nil && !target.Recalled && promising {
		target, err = a.ground(ctx, name, shot)
	}
	declined, _ := errors.AsType[DeclinedError](err)
	// From across a room, the detector takes a picture or a handle for a switch, so a match by kind counts only from close up.
	// The same goes for a rough match of a stored panel, once a first search has ended at the wrong panel.
	unsure := target.byKind || (target.rough && a.searches > 1)
	doubted := target.guessed || a.unlikeStored(target) || (unsure && !a.closeUp && a.Driver.Can(core.Approach))
	return declined.Flawed() || (err == nil && target.Box != core.Box{} && !doubted), IgnoreRefusal(err)
}

func (a *Aimer) findAndApproach(ctx context.Context, name string, shot nav.Shot, square bool) (Target, error) {
	mayApproach := a.Driver.Armed && a.Driver.Can(core.Approach)
	target, err := a.find(ctx, name, shot, a.Driver.Armed && !mayApproach)
	if err != nil || !mayApproach {
		return target, err
	}
	far, err := a.outOfReach(ctx, target)
	askew := square && !a.closeUp
	if err == nil && !far && !askew && !a.closeUp && !a.touched && !a.Plain {
		askew, err = a.oblique(ctx, target)
	}
	if err != nil || (!far && !askew) {
		return target, err
	}
	near, err := a.Approach(ctx, target)
	if _, declined := errors.AsType[DeclinedError](err); declined && !far && !a.closeUp {
		a.closeUp = true // This is as good as it gets.
		return target, nil
	}
	return near, err
}

// outOfReach asks before the arm stretches, where the robot can say.
func (a *Aimer) outOfReach(ctx context.Context, target Target) (bool, error) {
	if !a.Driver.Can(core.Locate) {
		return target.rough, nil
	}
	if target.rough && !target.Recalled {
		_, err := a.Driver.Ranges(ctx, target.Box.Centre()) // For the odometer.
		return true, err
	}
	_, located, err := a.Send(ctx, core.Action{Verb: core.Locate, Target: target.Name}, target)
	return target.rough || located.Reach == "unreachable", err
}

// oblique reports whether a control's surface is turned so far from the camera that a finger could slide off.
func (a *Aimer) oblique(ctx context.Context, target Target) (bool, error) {
	const radians, steepest = 0.06, 20 * math.Pi / 180
	centre, aside := target.Box.Centre(), int(radians*a.Driver.Focal(target.Frame))
	ranges, err := a.Driver.Ranges(ctx, core.Point{centre[0] - aside, centre[1]}, core.Point{centre[0] + aside, centre[1]})
	if err != nil || slices.Contains(ranges, 0) {
		return false, err
	}
	return math.Abs(ranges[0]-ranges[1])/(radians*(ranges[0]+ranges[1])) > math.Tan(steepest), nil
}

// Approach goes close to a target, and finds it again from there.
func (a *Aimer) Approach(ctx context.Context, far Target) (Target, error) {
	_, outcome, err := a.Send(ctx, core.Action{Verb: core.Approach, Target: far.Name}, far)
	if err != nil {
		return Target{}, err
	}
	// An approach that is blocked may have come near enough.
	if outcome.Status != core.Finished && outcome.Status != core.Blocked {
		reason := "it is out of reach, and the approach ended " + string(outcome.Status)
		return Target{}, DeclinedError{Reason: reason, missing: far.guessed || far.byKind}
	}
	a.closeUp, a.afar = true, far.Shot
	shot, err := a.Driver.Look(ctx)
	if err != nil {
		return Target{}, err
	}
	near, err := a.find(ctx, far.Name, shot, true)
	near.Afar.Shot = far.Shot
	if far.Recalled {
		near.Afar.Box = far.Box
	}
	return near, err
}
