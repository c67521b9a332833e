package aim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"tci/core"
	"tci/internal/agent/nav"
	"tci/internal/handeye"
	"tci/internal/memory"
	"tci/internal/record"
	"tci/perception"
	"tci/planner"
)

// Aimer finds and aims at the controls of one run.
type Aimer struct {
	Driver  *nav.Driver
	Planner *planner.Planner
	// Memory is nil where no panels are kept.
	Memory *memory.Visit
	Log    record.Log
	// Goal helps the gate to know a control that has no printed name.
	Goal string
	// Plain takes the first box that a model gives, with no second opinion.
	Plain bool
	// HandEye has the offset that is added to each aim. Correct changes it.
	HandEye handeye.Record
	// Pointed is a box that a person drew round the first control. Its frame is zero if nobody did.
	Pointed Sighting

	controls map[string]*control
	// afar is the view from before the last approach.
	afar nav.Shot
	// flawsMet are the flaws of the view that have already delayed the next action on a control.
	flawsMet []perception.Flaw
	// closeUp is true from an approach to a control until the robot has stepped back to find another.
	closeUp bool
	// touched is true once a control has been operated at this place. searches counts the searches at this place.
	touched  bool
	searches int
}

// Arrive starts afresh at another place.
func (a *Aimer) Arrive() {
	a.controls, a.flawsMet, a.closeUp, a.touched, a.searches, a.Pointed = nil, nil, false, false, 0, Sighting{}
	a.afar = nav.Shot{}
}

// control is what is known of the control with one name.
type control struct {
	Hypotheses
	// suspect is true once the control was operated without the expected effect.
	suspect bool
	// operated is the last target that was acquired under the name.
	operated Target
	// labelled is the track on which a model has read the name, or nil.
	labelled *Track
	// opinions counts the viewpoints that were visited for a second opinion, since the control was last operated.
	opinions int
	// suggested is the box that came with the plan. Its frame is zero if none did.
	suggested suggestion
	// reached is what Reach found, until it is used.
	reached Target
	// searched is true once a search has failed, and recalled once the memory has recognised the control from close up.
	searched, recalled bool
	corrections
	used int // The epoch in which it was last asked for.
}

func (a *Aimer) control(name string, epoch int) *control {
	// Each track holds a frame, so controls that have not been asked for in a while are dropped.
	const keptEpochs = 16
	if a.controls == nil {
		a.controls = map[string]*control{}
	}
	maps.DeleteFunc(a.controls, func(_ string, c *control) bool { return epoch-c.used > keptEpochs })
	key := core.Spelling(name)
	if a.controls[key] == nil {
		a.controls[key] = &control{}
	}
	a.controls[key].used = max(a.controls[key].used, epoch)
	return a.controls[key]
}

// Suspect asks for a more careful aim at a control next time.
func (a *Aimer) Suspect(target Target) { a.control(target.Name, target.Epoch).suspect = true }

// Fits can object to the frame in which a control is about to be aimed at.
type Fits func(core.Frame) error

// Acquire returns a control that is within reach, clearly seen and confirmed. fits may be nil.
func (a *Aimer) Acquire(ctx context.Context, name string, shot nav.Shot, fits Fits) (Target, error) {
	target, err := a.reach(ctx, name, shot, false)
	// The objection of fits comes first, since a panel on another screen explains why the control was not found.
	if _, declined := errors.AsType[DeclinedError](err); fits != nil && (err == nil || declined) && target.Image != nil {
		if objection := fits(target.Frame); objection != nil {
			return target, objection
		}
	}
	if err == nil && target.rough && a.Driver.Armed {
		err = DeclinedError{Reason: "the target cannot be made out, even from close by"}
		if target.several {
			err = DeclinedError{Reason: "the target is a switch with several rockers; name one by its place"}
		}
	}
	if err != nil {
		return target, err
	}
	return a.confirm(ctx, target)
}

// Find locates a control without moving. The box may be a rough one.
func (a *Aimer) Find(ctx context.Context, name string, shot nav.Shot) (Target, error) {
	return a.find(ctx, name, shot, false)
}

// find tries the cheapest source first. If near is set, a rough box from the memory will not do, since going closer cannot refine it.
func (a *Aimer) find(ctx context.Context, name string, shot nav.Shot, near bool) (Target, error) {
	c := a.control(name, shot.Epoch)
	if old := c.reached; old.Image != nil && old.Viewpoint == shot.Viewpoint && old.Epoch == shot.Epoch {
		c.reached = Target{}
		if now, err := old.Follow(shot.Frame); err != nil || (now.Found && !now.Changed) {
			old.Sighting = Sighting{shot, now.Box}
			return old, err
		}
	}
	if a.Pointed.Image != nil && !a.touched {
		if now, err := a.Pointed.Follow(shot.Frame); err != nil || now.Found {
			a.Pointed = Sighting{shot, now.Box}
			return Target{Name: name, Sighting: a.Pointed}, err
		}
	}
	target, err := a.recall(name, shot)
	if err != nil || (target.Recalled && (!target.rough || !near)) {
		return target, err
	}
	// A confirmed control that looks as it did needs no new box.
	if old := c.operated; old.Image != nil && old.Viewpoint == shot.Viewpoint && old.track != nil && c.settled(old.track) {
		if now, err := old.Follow(shot.Frame); err != nil || (now.Found && !now.Changed) {
			old.Sighting, old.Afar = Sighting{shot, now.Box}, Sighting{}
			return old, err
		}
	}
	found, err := a.ground(ctx, name, shot)
	if declined, _ := errors.AsType[DeclinedError](err); target.Recalled && (declined.missing || found.guessed) {
		return a.byKindAlone(ctx, target)
	}
	found.byKind = found.byKind && !target.Recalled
	return found, err
}

// byKindAlone accepts the memory's rough box for a switch if the detector sees a control there too, and none beside it.
func (a *Aimer) byKindAlone(ctx context.Context, target Target) (_ Target, err error) {
	if target.Kind, err = a.Planner.KindAt(ctx, target.Frame, target.Box); err != nil {
		return target, err
	}
	others, _, err := a.Planner.OtherControls(ctx, target.Frame, target.Box)
	beside := target.Box.Rect().Inset(-target.Box.Rect().Dx())
	if err != nil || !target.Kind.Control() || !planner.KindNamed(target.Name).TwoEnded() || slices.ContainsFunc(others, beside.Overlaps) {
		return target, cmp.Or(err, a.covered())
	}
	target.rough = false
	return target, nil
}

func (a *Aimer) recall(name string, shot nav.Shot) (Target, error) {
	target := Target{Name: name, Sighting: Sighting{Shot: shot}}
	if a.Memory == nil {
		return target, nil
	}
	a.Driver.Robot.FeedWatchdog(a.Planner.Timeout())
	box, sure, err := a.Memory.Control(shot.Image, name)
	if err != nil {
		return target, err
	}
	if box == (core.Box{}) {
		cut, err := a.Memory.CutOff(shot.Image, name)
		if cut && err == nil && a.Driver.Armed {
			err = flawed(perception.CutOff)
		}
		return target, err
	}
	a.Planner.Credit(core.SourceMemory)
	target.Box, target.Recalled, target.rough = box, true, !sure
	if sure && a.closeUp {
		a.control(name, shot.Epoch).recalled = true
	}
	return target, a.note(target, planner.Grounding{Found: true, Box: box, Source: core.SourceMemory})
}

func (a *Aimer) ground(ctx context.Context, name string, shot nav.Shot) (Target, error) {
	a.Driver.Robot.FeedWatchdog(a.Planner.Timeout())
	target := Target{Name: name, Sighting: Sighting{Shot: shot}}
	found, err := a.point(ctx, name, shot)
	if err == nil {
		err = a.note(target, found)
	}
	target.Kind, target.named, target.byKind = found.Kind, found.Named, found.Found && !found.Named && a.Planner.Pointing == nil
	switch {
	case err != nil:
	case found.Closer != core.Box{}:
		target.Box, target.rough, target.guessed = found.Closer, true, true
	case found.Several:
		target.Box, target.rough, target.several = found.Box, true, true
	case !found.Found:
		// Several things may fit from afar, or on another panel than the stored one that is meant.
		missing := !found.Ambiguous || (!a.touched && (!a.closeUp || a.Memory.Stores(name)))
		err = DeclinedError{Reason: "the target was not found (" + found.Source + ": " + found.Note + ")", missing: missing}
	case found.Named || found.Confirmed || a.Plain:
		target.Box = found.Box
	default:
		target.Box = found.Box
		target.track, err = a.control(name, shot.Epoch).Add(target.Sighting)
	}
	return target, err
}

func (a *Aimer) note(target Target, found planner.Grounding) error {
	if found.Found {
		a.Log.Say("point", fmt.Sprintf("%s: %v %s", found.Source, found.Box.Centre(), found.Note))
	} else if found.Closer != (core.Box{}) {
		a.Log.Say("point", found.Source+": "+found.Note)
	}
	picture, err := a.Log.Picture(target.Frame, found.Box)
	if err != nil {
		return err
	}
	return a.Log.Add(record.Ground{Picture: picture, Target: target.Name, Grounding: found})
}

// confirm checks the view of a target that is within reach, gets a second opinion, and names what lies there for the gate.
func (a *Aimer) confirm(ctx context.Context, target Target) (Target, error) {
	flaws, err := perception.Flaws(target.Frame, target.Box)
	if err == nil {
		err = a.objectTo(flaws)
	}
	if err == nil && target.track != nil && a.Driver.Armed {
		target, err = a.secondOpinion(ctx, target)
	}
	// The kind of a control does not change between two presses, so the last inspection is reused.
	old := a.control(target.Name, target.Epoch).operated
	if err == nil && old.inspected && old.Viewpoint == target.Viewpoint && old.Box.IoU(target.Box) > 0.5 {
		var now perception.Sighting
		if now, err = old.Follow(target.Frame); now.Found && !now.Changed {
			target.nearby, target.scene, target.inspected = old.nearby, old.scene, true
		}
	}
	if err == nil && !target.inspected {
		err = a.inspect(ctx, &target)
	}
	if err == nil {
		a.control(target.Name, target.Epoch).operated = target
	}
	return target, err
}

// inspect names the target and its neighbours for the gate. It asks no model about a control that the memory has placed.
func (a *Aimer) inspect(ctx context.Context, target *Target) error {
	stored, err := a.Memory.Nearby(target.Image, target.Name, target.Box)
	var named []core.Region
	if err == nil && !target.Recalled {
		a.Driver.Robot.FeedWatchdog(3 * a.Planner.Timeout())
		named, err = a.Planner.Nearby(ctx, target.Frame, target.Box, a.Goal+" "+target.Name)
	}
	target.nearby, target.inspected = slices.Concat(stored, named), true
	if err == nil && !target.Recalled {
		target.scene, err = a.Planner.Inspect(ctx, target.Frame, target.Box, func(scene core.Scene) bool { return a.forbidden(*target, scene) })
	}
	a.Memory.AddTo(&target.scene)
	return err
}

// forbidden reports whether the gate would forbid a press of the target in a scene.
func (a *Aimer) forbidden(target Target, scene core.Scene) bool {
	target.scene = scene
	a.Memory.AddTo(&target.scene)
	press := core.Action{Verb: core.Press, Target: target.Name, Count: 1}
	aimed, err := a.aimAt(press, target, target.Shot, perception.Sighting{Box: target.Box, Centre: target.Box.Centre()})
	return err == nil && a.Driver.Robot.Forbids(aimed.Command)
}
