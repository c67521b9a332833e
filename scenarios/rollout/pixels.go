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

func (h *hearing) shapes() {
	if bend := h.history.Bend; bend != nil {
		what := fmt.Sprintf("A surface deforms: its details move against each other, by up to %.0f pixels.", bend.Pixels)
		h.find(CommonSense, what, h.frames(bend.Box, 0, bend.At))
	}
}

// bent reports whether a box is on or near a deforming surface. The margin allows for plain areas, whose motion cannot be seen.
func (h *hearing) bent(box core.Box) bool {
	return h.history.Bend != nil && h.history.Bend.Box.Rect().Inset(-h.history.Canvas.X/8).Overlaps(box.Rect())
}

func (h *hearing) jumps() {
	switch {
	case len(h.history.Jumps) == 0:
	case h.bent(h.history.Jumps[0].Box):
		h.leave(deformed, Unnatural)
	default:
		jump := h.history.Jumps[0]
		h.find(Unnatural, "The hand appears or vanishes in the middle of the view.", h.frames(jump.Box, jump.Before, jump.After))
	}
}

// expected reports whether the true last frame differs from the first at a place.
func (h *hearing) expected(box core.Box) bool {
	return h.history.Ending != nil && slices.ContainsFunc(h.history.Ending.Effects, func(e video.Effect) bool { return e.Box.Overlaps(box) })
}

// earlyEffects looks for a lasting change that the first touch comes too late for.
func (h *hearing) earlyEffects() {
	s := h.history
	// With no touch, an effect is blamed only if an action was asked for and no hand came. A hand that was there from the
	// first frame is not detected, but shows as a change at the edge.
	atEdge := slices.ContainsFunc(s.Departures, func(c video.Departure) bool { return c.Edge })
	if len(s.Touches) == 0 && (len(h.Actions) == 0 || s.HandIn(0, s.Length) || atEdge) {
		return
	}
	for _, c := range s.Departures {
		// What moves from the very start was going on already.
		effect := c.Lasts && !c.Edge && !h.bent(c.Box) && (c.Moving == 0 || c.Before > 2*slack)
		switch {
		case !effect, s.Ending != nil && !h.expected(c.Box), s.Ending == nil && h.invented(c):
		case len(s.Touches) == 0:
			h.find(WrongOrder, "The device changes, and no hand ever comes to it.", h.frames(c.Box, c.Before, c.Seen))
			return
		case c.Seen < s.Touches[0].Start-slack:
			first := s.Touches[0]
			what := fmt.Sprintf("The device changes at %.1f s, before the first touch at %.1f s.", c.Seen.Seconds(), first.Start.Seconds())
			h.find(WrongOrder, what, append(h.frames(c.Box, c.Before, c.Seen), h.frames(h.around(first.Point), first.Start)...))
			return
		}
	}
}

func (h *hearing) drawn(c video.Departure) bool {
	return c.Drawn && c.Lasts && !c.Edge && c.Moving == 0 && !h.bent(c.Box)
}

// invented reports whether a change is a pattern on a plain surface, for which nothing accounts.
func (h *hearing) invented(c video.Departure) bool {
	const response = 500 * time.Millisecond
	if !h.drawn(c) {
		return false
	}
	if h.history.Ending != nil {
		return !h.expected(c.Box)
	}
	// With no true last frame, a blank display that answers a touch must get the benefit of the doubt.
	return !slices.ContainsFunc(h.history.Touches, func(t video.Touch) bool { return c.Seen >= t.Start-slack && c.Before <= t.End+response })
}

func (h *hearing) markings() {
	if i := slices.IndexFunc(h.history.Departures, h.invented); i >= 0 {
		c := h.history.Departures[i]
		why := "No touch accounts for it."
		if h.history.Ending != nil {
			why = "The true last frame has none."
		}
		h.find(Hallucination, "A marking appears on a plain surface. "+why, h.frames(c.Box, c.Before, c.Seen, h.history.Length))
	} else if h.history.Ending == nil && slices.ContainsFunc(h.history.Departures, h.drawn) {
		h.leave("a pattern appears at a touch, and only a true last frame can say whether it should", Hallucination)
	}
}

// around is a box that shows a point.
func (h *hearing) around(p core.Point) core.Box {
	half := max(h.history.Canvas.X, h.history.Canvas.Y) / 60
	return core.Box{p[0] - half, p[1] - half, p[0] + half, p[1] + half}
}
