package aim

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"tci/core"
	"tci/internal/agent/nav"
	"tci/planner"
)

// The most viewpoints that are visited for one target: for one second opinion, and in all until it is operated.
const maxOpinions, maxOpinionsInAll = 5, 8

var errDisputed = DeclinedError{
	Reason: "the target was pointed at in different places from different viewpoints; describe it better, or come at it from elsewhere",
}

// settled reports whether a track bears its control's name, or leads by as many viewpoints as the control needs.
func (c *control) settled(t *Track) bool {
	needed := 2
	if c.suspect {
		needed = 3
	}
	return t == c.labelled || min(t.margin(), len(t.votes)-c.misses) >= needed
}

// winner returns the track to act on, or nil while the target's box is neither confirmed nor outvoted.
func (c *control) winner(target Target) *Track {
	if c.labelled != nil {
		return c.labelled
	}
	leader := c.Leader()
	if leader != nil && c.settled(leader) && (leader == target.track || target.track.Standing() == core.Outlier) {
		return leader
	}
	return nil
}

// secondOpinion has a model's box confirmed, by the cheapest means first, and returns the target to act on.
func (a *Aimer) secondOpinion(ctx context.Context, target Target) (Target, error) {
	c := a.control(target.Name, target.Epoch)
	c.labelled = nil // A screen may have put another key there.
	for _, gather := range []func(context.Context, *control, Target) error{a.askFromAfar, a.readLabels, a.askFromAround} {
		if c.winner(target) != nil {
			break
		}
		if err := gather(ctx, c, target); err != nil {
			return target, err
		}
	}
	// The box stands if no vote is against it, as when no other viewpoint can be reached or tracking fails.
	unopposed := len(target.track.rivals) == 0 && c.misses == 0
	leader := cmp.Or(c.labelled, c.Leader())
	if leader == target.track && c.settled(leader) || unopposed {
		return target, nil
	}
	if leader == nil || !c.settled(leader) {
		c.Hypotheses = Hypotheses{}
		return target, errDisputed
	}
	found, _, err := leader.Carry(target.Shot)
	if err == nil && !found {
		err = errDisputed
	}
	a.Log.Say("recover", "other evidence agrees on another place for it")
	return Target{Sighting: leader.Latest, Name: target.Name, Afar: target.Afar, track: leader}, err
}

// askFromAfar uses the view from before the approach, which costs no move.
func (a *Aimer) askFromAfar(ctx context.Context, c *control, target Target) error {
	if a.afar.Image == nil || c.seenFrom(a.afar.Viewpoint) {
		return nil
	}
	// Since the approach, a screen may have put another key in the target's place.
	if a.afar.Epoch != target.Epoch {
		if then, err := target.Follow(a.afar.Frame); err != nil || !then.Found || then.Changed {
			return err
		}
	}
	_, err := a.opinion(ctx, target.Name, a.afar)
	return err
}

// readLabels has the model read what is printed in the target's box, and in its first rival's. With a label reader, that is done already.
func (a *Aimer) readLabels(ctx context.Context, c *control, target Target) error {
	if a.Planner.Reading == nil || a.Planner.Labels != nil || !planner.MayBearName(target.Name) {
		return nil
	}
	for _, t := range slices.Concat([]*Track{target.track}, target.track.rivals[:min(1, len(target.track.rivals))]) {
		box := target.Box
		if t != target.track {
			now, err := t.Latest.Follow(target.Frame)
			if err != nil || !now.Found {
				return err
			}
			box = now.Box
		}
		a.Driver.Robot.FeedWatchdog(a.Planner.Timeout())
		if named, err := a.Planner.BearsName(ctx, target.Frame, box, target.Name); named || err != nil {
			c.labelled = t
			return err
		}
	}
	return nil
}

// askFromAround drives to further viewpoints, and comes back.
func (a *Aimer) askFromAround(ctx context.Context, c *control, target Target) error {
	excursion := a.Driver.Excursion(nav.ViewpointMark)
	ways := nav.Around(nav.WorkingDistance, a.Driver.Bearing(target.Frame, target.Box), nil, a.Driver.Robot.Abilities())
	for i, way := range ways[:min(len(ways), maxOpinions)] {
		opposed := c.suspect || c.misses > 0 || len(target.track.rivals) > 0
		if c.winner(target) != nil || !a.Driver.CanReturn() || (i >= 2 && !opposed) {
			break
		}
		if c.seenFrom(a.Driver.ViewpointAfter(excursion.Home, way)) {
			continue
		}
		if c.opinions++; c.opinions > maxOpinionsInAll {
			return cmp.Or(excursion.Return(ctx), error(errDisputed))
		}
		skipped, err := excursion.Go(ctx, way)
		if err == nil && len(skipped) == 0 {
			err = a.opinionFromHere(ctx, c, target)
		}
		if err != nil {
			return err
		}
	}
	return excursion.Return(ctx)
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

// opinion points at a control in another shot. A box that needs no second opinion is added as a vote like any other.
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
