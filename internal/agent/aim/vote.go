package aim

import (
	"context"
	"errors"

	"tci/core"
	"tci/internal/agent/nav"
	"tci/perception"
)

// The most viewpoints that are gone to for one target.
const maxOpinions = 5

var errDisputed = DeclinedError{
	Reason: "the target was pointed at in different places from different viewpoints; describe it better, or come at it from elsewhere",
}

// settled reports whether a track leads by as many viewpoints as its control needs.
func (c *control) settled(t *Track) bool {
	needed := 2
	if c.suspect {
		needed = 3
	}
	return min(t.lead(), len(t.votes)-c.misses) >= needed
}

// secondOpinion has a model's box confirmed from other viewpoints, and returns the target to act on.
func (a *Aimer) secondOpinion(ctx context.Context, target Target) (Target, error) {
	c := a.control(target.Name, target.Epoch)
	if err := a.gatherOpinions(ctx, c, target); err != nil {
		return target, err
	}
	// Where no other viewpoint can be had, or tracking can tell nothing, no vote is against the box, and it stands.
	unopposed := len(target.track.rivals) == 0 && c.misses == 0
	if c.settled(target.track) || unopposed {
		return target, nil
	}
	leader := c.Leader()
	if leader == nil || !c.settled(leader) {
		c.Hypotheses = Hypotheses{}
		return target, errDisputed
	}
	found, _, err := leader.Carry(target.Shot)
	if err == nil && !found {
		err = errDisputed
	}
	a.Log.Say("recover", "other viewpoints agree on another place for it")
	return Target{Sighting: leader.Latest, Name: target.Name, Afar: target.Afar, track: leader}, err
}

// gatherOpinions starts with the view from before the approach, which costs no move.
func (a *Aimer) gatherOpinions(ctx context.Context, c *control, target Target) error {
	settled := func() bool {
		leader := c.Leader()
		return leader != nil && c.settled(leader) && (leader == target.track || target.track.Standing() == core.Outlier)
	}
	if !settled() && a.afar.Image != nil && !c.seenFrom(a.afar.Viewpoint) {
		// Since the approach, a screen may have put another key in the target's place.
		then, err := perception.Sighting{Found: true}, error(nil)
		if a.afar.Epoch != target.Epoch {
			then, err = target.Follow(a.afar.Frame)
		}
		if err == nil && then.Found && !then.Changed {
			_, err = a.opinion(ctx, target.Name, a.afar)
		}
		if err != nil {
			return err
		}
	}
	trip := a.Driver.Excursion(nav.DetourMark)
	ways := nav.Around(nav.WorkingDistance, a.Driver.Bearing(target.Frame, target.Box), nil, a.Driver.Robot.Abilities())
	for i, way := range ways {
		opposed := c.suspect || c.misses > 0 || len(target.track.rivals) > 0
		if settled() || !a.Driver.CanReturn() || i == maxOpinions || (i >= 2 && !opposed) {
			break
		}
		if c.seenFrom(a.Driver.ViewpointAfter(trip.Home, way)) {
			continue
		}
		skipped, err := trip.Go(ctx, way)
		if err == nil && len(skipped) == 0 {
			err = a.opinionFromHere(ctx, c, target)
		}
		if err != nil {
			return err
		}
	}
	return trip.Return(ctx)
}

func (a *Aimer) opinionFromHere(ctx context.Context, c *control, target Target) error {
	shot, err := a.Driver.Look(ctx)
	if err != nil {
		return err
	}
	found, err := a.opinion(ctx, target.Name, shot)
	if found || err != nil {
		return err
	}
	// A pointer that finds nothing votes against the box only if the box's place is in its view.
	there, err := target.Follow(shot.Frame)
	if there.Found && there.Box.Rect().In(shot.Image.Rect) {
		c.misses++
	}
	return err
}

// opinion counts a box that on-board sight has confirmed as a vote like any other.
func (a *Aimer) opinion(ctx context.Context, name string, shot nav.Shot) (found bool, err error) {
	other, err := a.ground(ctx, name, shot)
	if _, declined := errors.AsType[DeclinedError](err); declined {
		return false, nil
	}
	if err == nil && other.track == nil && !other.rough {
		_, err = a.control(name, shot.Epoch).Add(other.Sighting)
	}
	return true, err
}
