package sense

import (
	"tci/core"
	"tci/internal/agent/aim"
	"tci/planner"
)

// subject is what is known of the object of one verify.Case, besides the evidence.
type subject struct {
	// suggested is true if the planner gave its box with the checks.
	suggested bool
	index     int
	check     core.Check
	name      string
	sector    bool
	// view is the check's own view, unless the subject was found from another.
	view core.View
	// latest is the last frame that the subject was looked for in. Its box is zero if nothing placed the subject.
	latest aim.Sighting
	// track is what a model's box is on. It is nil where on-board sight placed the subject, or nothing did.
	track *aim.Track
	// loose is true once the latest frame has been read round the box, and not in it.
	loose bool
	// noDisplay has the epoch and the box in which the detector last found no display there.
	noDisplay aim.Sighting
	// seen has the latest sighting from each viewpoint, since the last action.
	seen map[int]aim.Sighting
	// boxes has the last box that on-board sight gave it from each viewpoint.
	boxes map[int]core.Box
	// standings has, by track, the standing that the session was last told.
	standings map[int]core.Place
	// foundFrom has the viewpoints that showed the subject, and searched those from which it was searched for.
	foundFrom, searched map[int]bool
	// recalled is true once the memory has found it.
	recalled bool
	// like has the stored pictures and the readings that the subject matched, in the epoch of its latest frame.
	like []string
	// stillBefore is true if the subject was still before any control was operated, and moving if it moved when last seen.
	stillBefore, moving bool
	// restless is true once events have ended a wait for it.
	restless bool
	// examples are frames for the memory to learn from.
	examples []example
}

func (s *subject) crop() core.Box { return planner.CropOf(s.check, s.latest.Box, s.latest.Frame) }

// placed is false if the subject has no box, or its box is the whole frame. Neither can be tracked.
func (s *subject) placed() bool {
	return s.latest.Box != core.Box{} && s.latest.Box != s.latest.Bounds()
}
