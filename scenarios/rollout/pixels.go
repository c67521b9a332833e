package rollout

import (
	"fmt"
	"slices"
	"time"

	"tci/core"
	"tci/perception/video"
)

// A fingertip's rest is dated to a frame or two.
const slack = 150 * time.Millisecond

const deformed = "the hand cannot be told from the surface that deforms"

func (ev *evaluation) checkShapes() {
	if bend := ev.history.Bend; bend != nil {
		what := fmt.Sprintf("A surface deforms: its details move against each other, by up to %.0f pixels.", bend.Pixels)
		ev.report(CommonSense, what, ev.frames(bend.Box, 0, bend.At))
	}
}

// bent reports whether a box is on or near a deforming surface. The margin allows for plain areas, whose motion cannot be seen.
func (ev *evaluation) bent(box core.Box) bool {
	return ev.history.Bend != nil && ev.history.Bend.Box.Rect().Inset(-ev.history.Canvas.X/8).Overlaps(box.Rect())
}

func (ev *evaluation) checkJumps() {
	switch {
	case len(ev.history.Jumps) == 0:
	case ev.bent(ev.history.Jumps[0].Box):
		ev.leaveUnjudged(deformed, Unnatural)
	default:
		jump := ev.history.Jumps[0]
		ev.report(Unnatural, "The hand appears or vanishes in the middle of the view.", ev.frames(jump.Box, jump.Before, jump.After))
	}
}

// expected reports whether the true last frame differs from the first at a place.
func (ev *evaluation) expected(box core.Box) bool {
	return ev.history.Ending != nil && slices.ContainsFunc(ev.history.Ending.Effects, func(e video.Effect) bool { return e.Box.Overlaps(box) })
}

// checkEarlyEffects looks for a lasting change that the first touch comes too late for.
func (ev *evaluation) checkEarlyEffects() {
	s := ev.history
	// With no touch, an effect is blamed only if an action was asked for and no hand came. A hand that was there from the
	// first frame is not detected, but shows as a change at the edge.
	atEdge := slices.ContainsFunc(s.Departures, func(c video.Departure) bool { return c.Edge })
	if len(s.Touches) == 0 && (len(ev.Actions) == 0 || s.HandIn(0, s.Length) || atEdge) {
		return
	}
	for _, c := range s.Departures {
		// What moves from the very start was going on already.
		effect := c.Lasts && !c.Edge && !ev.bent(c.Box) && (c.Moving == 0 || c.Before > 2*slack)
		switch {
		case !effect, s.Ending != nil && !ev.expected(c.Box), s.Ending == nil && ev.invented(c):
		case len(s.Touches) == 0:
			ev.report(WrongOrder, "The device changes, and no hand ever comes to it.", ev.frames(c.Box, c.Before, c.Seen))
			return
		case c.Seen < s.Touches[0].Start-slack:
			first := s.Touches[0]
			what := fmt.Sprintf("The device changes at %.1f s, before the first touch at %.1f s.", c.Seen.Seconds(), first.Start.Seconds())
			ev.report(WrongOrder, what, append(ev.frames(c.Box, c.Before, c.Seen), ev.frames(ev.around(first.Point), first.Start)...))
			return
		}
	}
}

func (ev *evaluation) drawn(c video.Departure) bool {
	return c.Drawn && c.Lasts && !c.Edge && c.Moving == 0 && !ev.bent(c.Box)
}

// invented reports whether a change is a pattern on a plain surface, for which nothing accounts.
func (ev *evaluation) invented(c video.Departure) bool {
	const response = 500 * time.Millisecond
	if !ev.drawn(c) {
		return false
	}
	if ev.history.Ending != nil {
		return !ev.expected(c.Box)
	}
	// With no true last frame, a blank display that answers a touch must get the benefit of the doubt.
	return !slices.ContainsFunc(ev.history.Touches, func(t video.Touch) bool { return c.Seen >= t.Start-slack && c.Before <= t.End+response })
}

func (ev *evaluation) checkMarkings() {
	if i := slices.IndexFunc(ev.history.Departures, ev.invented); i >= 0 {
		c := ev.history.Departures[i]
		why := "No touch accounts for it."
		if ev.history.Ending != nil {
			why = "The true last frame has none."
		}
		ev.report(Hallucination, "A marking appears on a plain surface. "+why, ev.frames(c.Box, c.Before, c.Seen, ev.history.Length))
	} else if ev.history.Ending == nil && slices.ContainsFunc(ev.history.Departures, ev.drawn) {
		ev.leaveUnjudged("a pattern appears at a touch, and only a true last frame can say whether it should", Hallucination)
	}
}

// around is a box that shows a point.
func (ev *evaluation) around(p core.Point) core.Box {
	half := max(ev.history.Canvas.X, ev.history.Canvas.Y) / 60
	return core.Box{p[0] - half, p[1] - half, p[0] + half, p[1] + half}
}
