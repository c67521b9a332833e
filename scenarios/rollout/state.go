package rollout

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"tci/core"
	"tci/internal/review"
	"tci/perception/video"
	"tci/planner"
)

// The room's light has changed if the logarithm of the gain exceeds this, much as for a live camera's events.
const lightStep = 1.0 / 6

// checkState decides whether the expected state was reached: by the case's own checks, else by the true last frame,
// else by checks that a model plans.
func (ev *evaluation) checkState(ctx context.Context) (err error) {
	ev.setReached(Unknown, "Nothing says what to expect: give the true last frame, checks, or a model that plans.", core.Box{})
	if !ev.history.Starts {
		ev.setReached(Unknown, "The video does not start with the first frame.", core.Box{})
		return nil
	}
	if len(ev.Checks) > 0 {
		err = ev.judgeChecks(ctx, ev.Checks)
	}
	if err == nil && ev.Reached == Unknown && ev.Last != nil {
		ev.compareEnding()
	}
	if err != nil || ev.Reached != Unknown || len(ev.Checks) > 0 || ev.planner.Planning == nil {
		return err
	}
	goal := cmp.Or(ev.Goal, strings.Join(ev.Actions, ", then "))
	checks, err := ev.planner.FixChecks(ctx, core.Frame{Image: ev.First}, planner.Brief{Goal: goal})
	if unusable(err) {
		ev.setReached(Unknown, "The model gave no checks that can be used.", core.Box{})
		return nil
	} else if err != nil {
		return err
	}
	return ev.judgeChecks(ctx, checks, ev.planner.Planning.Name)
}

func (ev *evaluation) setReached(reached Answer, why string, box core.Box, by ...string) {
	ev.Reached = reached
	ev.State = Finding{What: why, Sources: append([]string{}, sources(by...)...), Frames: ev.frames(box, 0, ev.history.Length)}
	if ev.Last != nil {
		ev.State.Frames = append(ev.State.Frames, EvidenceFrame{T: review.Seconds(ev.history.Length), TrueLast: true})
	}
}

func (ev *evaluation) compareEnding() {
	s := ev.history
	rule := func(reached Answer, why string, box core.Box) { ev.setReached(reached, why, box, core.SourcePixels) }
	if s.Ending == nil {
		rule(Unknown, "The true last frame is from too different a viewpoint to compare.", core.Box{})
		return
	}
	var all, doubtful core.Box
	for _, e := range s.Ending.Effects {
		// What keeps moving, or is in a view that bends, matches no picture.
		moves := slices.ContainsFunc(s.Departures, func(c video.Departure) bool { return c.Moving > 0 && c.Box.Overlaps(e.Box) })
		switch {
		case e.Matches:
			all = core.BoxOf(all.Rect().Union(e.Box.Rect()))
		case moves:
		case e.Hidden || s.Bend != nil:
			doubtful = e.Box
		default:
			rule(No, "A part that should change does not end as in the true last frame.", e.Box)
			return
		}
	}
	light := math.Log(s.Ending.Gain)
	other := slices.IndexFunc(s.Departures, func(c video.Departure) bool { return c.Lasts && !c.Edge && !ev.bent(c.Box) && !ev.invented(c) })
	switch lit := math.Abs(light) > lightStep; {
	case lit && math.Log(s.Gain)/light < 0.4:
		rule(No, "The room's light does not change as in the true last frame.", core.Box{})
	case doubtful != core.Box{}:
		rule(Unknown, "A part that should change is hidden or deformed at the end.", doubtful)
	case all != core.Box{} || lit:
		rule(Yes, "All that should change ends as in the true last frame.", all)
	case len(s.Ending.Effects) == 0 && other >= 0:
		rule(No, "It changes where the true last frame is as the first.", s.Departures[other].Box)
	default:
		rule(Unknown, "The true last frame shows no still change to compare with.", core.Box{})
	}
}
