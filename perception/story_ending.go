package perception

import (
	"image"
	"slices"

	"tci/core"
)

// Ending is how the true last frame differs from the first, and whether the video's does likewise.
type Ending struct {
	Effects []Effect
	// Gain is how much brighter the true last frame is than the first.
	Gain float64
}

// Effect is a part of the view that should change.
type Effect struct {
	Box core.Box
	// Hidden is true if the video's last frames do not show it. Otherwise Matches is true if one looks as it should.
	Hidden, Matches bool
}

func (s *Story) compareEnding(first, last *steadied) {
	const lastTakes = 3
	blobs := s.blobs(last.against(first), changeGap, leastChange)
	// Much that differs all over is another viewpoint's doing.
	if last.away || len(blobs) > mostChanges {
		return
	}
	s.Ending = &Ending{Gain: last.gainOver(first)}
	ends := s.takes[len(s.takes)-lastTakes:]
	unlike := make([][]byte, len(ends))
	for n, t := range ends {
		unlike[n] = t.against(last)
	}
	// What reaches in from the edge is taken for the hand of whoever made the true frame.
	for _, b := range slices.DeleteFunc(blobs, func(b blob) bool { return len(s.rim(b, first, last)) > len(b.pixels)/50 }) {
		effect := Effect{Box: s.large(b.box), Hidden: true}
		for n, t := range ends {
			if !t.away && s.countIn(t.hand, b.box) == 0 && !slices.ContainsFunc(b.pixels, func(p image.Point) bool { return t.outside[p.Y*s.size.X+p.X] }) {
				effect.Hidden, effect.Matches = false, effect.Matches || s.countIn(unlike[n], b.box) <= min(len(b.pixels)/5, 2*leastChange+len(b.pixels)/50)
			}
		}
		s.Ending.Effects = append(s.Ending.Effects, effect)
	}
}
