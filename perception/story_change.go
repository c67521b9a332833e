package perception

import (
	"cmp"
	"image"
	"slices"
	"time"

	"tci/core"
)

const (
	// Marks that are this near are one thing, which needs this many.
	changeGap, leastChange = 11, 10
	mostChanges            = 32
)

// Change is a part of the view that stopped looking as it did at first, and is no hand.
type Change struct {
	Box core.Box
	// It was last seen as at first at Before, and first seen otherwise at Seen. A hand may have hidden it between.
	Before, Seen time.Duration
	// Lasts is true if it still differs when it is last seen.
	Lasts bool
	// Moving and Still are when motion that goes on began, and when it ended for good. Each is zero if it did not.
	Moving, Still time.Duration
	// Drawn is true if it was a plain surface, and has a pattern on it now.
	Drawn bool
	// Edge is true if it reaches out of the view.
	Edge bool
}

//go:norace
func (s *Story) findChanges() {
	const leastTakes = 3
	first, followed := s.takes[0], 0
	counts := make([]byte, len(first.outside))
	for _, t := range s.takes {
		if t.away {
			continue
		}
		followed, t.differs, s.Gain = followed+1, t.against(first), t.gainOver(first)
		for i, mark := range t.hand {
			t.differs[i] &^= mark
		}
		// What is left of a hand's outline must not add up, so a reach counts only if the video ends in it.
		if t.hand == nil || s.Length-t.at < 500*time.Millisecond {
			for i, mark := range t.differs {
				counts[i] = min(counts[i]+mark, leastTakes)
			}
		}
	}
	s.Followed = float64(followed) / float64(len(s.takes))
	for i := range counts {
		counts[i] /= leastTakes
	}
	blobs := s.blobs(counts, changeGap, leastChange)
	slices.SortStableFunc(blobs, func(a, b blob) int { return len(b.pixels) - len(a.pixels) })
	for _, b := range blobs[:min(len(blobs), mostChanges)] {
		if change, seen := s.changeOf(b); seen {
			s.Changes = append(s.Changes, change)
		}
	}
	slices.SortStableFunc(s.Changes, func(a, b Change) int { return cmp.Compare(a.Seen, b.Seen) })
}

func (s *Story) changeOf(b blob) (c Change, seen bool) {
	open := slices.DeleteFunc(slices.Clone(s.takes), func(t *steadied) bool { return t.away || s.countIn(t.hand, b.box) > 0 })
	counts := make([]int, len(open))
	for n, t := range open {
		counts[n] = s.countIn(t.differs, b.box)
	}
	if len(open) < 2 || slices.Max(counts) < leastChange {
		return c, false
	}
	half, last := slices.Max(counts)/2, open[len(open)-1]
	n := slices.IndexFunc(counts, func(count int) bool { return count > half })
	c = Change{Box: s.large(b.box), Seen: open[n].at, Lasts: counts[len(counts)-1] > half, Edge: len(s.rim(b, open[0], last)) > 0}
	for n > 0 && counts[n] > half/4 {
		n--
	}
	c.Before = open[n].at
	round := b.box.Inset(-3).Intersect(image.Rectangle{Max: s.size})
	was, is := open[0].edgesIn(round), last.edgesIn(round)
	c.Drawn = is > 2*leastChange && was < is/10
	s.watch(&c, b.box, open)
	return c, true
}

// watch gives a box's looks to the motion detector of a tracked region.
func (s *Story) watch(c *Change, box image.Rectangle, takes []*steadied) {
	const margin = 8
	outer := box.Inset(-margin).Intersect(image.Rectangle{Max: s.size})
	start := time.Unix(0, 0)
	r := newRegion("", &Target{box: box, inner: box.Sub(outer.Min), first: takes[0].part(outer), captured: start}, 0, func(e Event) {
		if at := max(e.Time.Sub(start), c.Seen); e.Kind == Moving {
			c.Moving, c.Still = cmp.Or(c.Moving, at), 0
		} else if e.Kind == Still {
			c.Still = at
		}
	})
	for _, t := range takes {
		r.sampleMotion(t.part(outer), start.Add(t.at))
	}
}

func (t *steadied) part(box image.Rectangle) *patch {
	p := &patch{size: box.Size()}
	for y := box.Min.Y; y < box.Max.Y; y++ {
		from, to := y*t.size.X+box.Min.X, y*t.size.X+box.Max.X
		p.rgb, p.outside = append(p.rgb, t.rgb[3*from:3*to]...), append(p.outside, t.outside[from:to]...)
	}
	return p
}

//go:norace
func (t *steadied) edgesIn(box image.Rectangle) (edges int) {
	const contrast = 20
	for y := box.Min.Y; y < box.Max.Y-2; y++ {
		for i := y*t.size.X + box.Min.X; i < y*t.size.X+box.Max.X-2; i++ {
			most := 0
			for k := 3 * i; k < 3*i+3; k++ {
				across, down := int(t.rgb[k+6])-int(t.rgb[k]), int(t.rgb[k+6*t.size.X])-int(t.rgb[k])
				most = max(most, across, -across, down, -down)
			}
			if most > contrast {
				edges++
			}
		}
	}
	return edges
}
