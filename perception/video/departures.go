package video

import (
	"cmp"
	"context"
	"image"
	"slices"
	"time"

	"gocv.io/x/gocv"

	"tci/core"
)

// Changed pixels within departureGap of each other make one blob, which needs leastDeparture of them.
const departureGap, leastDeparture, mostDepartures = 11, 10, 32

// Departure is an area, other than the hand, that came to differ from a generated video's first frame. Unlike a Change
// it may be gradual, as a marking that fades in is.
type Departure struct {
	Box core.Box
	// Before is when the area was last seen unchanged, and Seen when it was first seen changed. A hand may have hidden it between.
	Before, Seen time.Duration
	// Lasts is true if it still differs when it is last seen.
	Lasts bool
	// Moving is when continuous motion in the area began, and Still when it ended for good. Each is zero if that did not happen.
	Moving, Still time.Duration
	// Drawn is true if it was a plain surface, and has a pattern on it now.
	Drawn bool
	// Edge is true if it reaches out of the view.
	Edge bool
}

func (g *Generated) findDepartures(ctx context.Context, start canvasFrame) error {
	const leastFrames, margin, lead = 3, 2 * cell, 250 * time.Millisecond
	counts, end := newMask(g.Canvas), start
	g.differs = make([]bitmap, len(g.poses))
	err := pipeline(ctx, g.found(), g.onCanvas, func(n int, v canvasFrame) {
		marks, hand := v.differenceFrom(start), g.poses[n].hand
		reaching := g.HandIn(g.at(n)-lead, g.at(n)+lead)
		for i, mark := range marks.marks {
			if at := marks.point(i); mark == 1 && hand.cells != nil && g.covered(n, image.Rectangle{at, at}.Inset(-margin)) > 0 {
				marks.marks[i] = 0
			}
			// Traces of the hand's outline must not add up to a departure. So frames near a hand count only at the very end of
			// the video.
			if !reaching || g.Length-g.at(n) < time.Second/2 {
				counts.marks[i] = min(counts.marks[i]+marks.marks[i], leastFrames)
			}
		}
		g.differs[n], g.Gain, end = marks.packed(), float64(v.gainOver(start.cells)[1]), v
	})
	for i := range counts.marks {
		counts.marks[i] /= leastFrames
	}
	blobs := counts.blobs(departureGap, leastDeparture)
	var parts []*Part
	for _, b := range blobs[:min(len(blobs), mostDepartures)] {
		if d, seen := g.departureOf(b, start, end); seen {
			g.Departures, parts = append(g.Departures, d), append(parts, &Part{Surface: g.Surface, Box: d.Box})
		}
	}
	err = cmp.Or(err, g.follow(ctx, parts))
	for n, p := range parts {
		d := &g.Departures[n]
		for _, state := range p.States {
			if state.Value == core.Moving {
				d.Moving, d.Still = cmp.Or(d.Moving, max(state.From, d.Seen, 1)), 0
			} else if d.Moving > 0 && d.Still == 0 {
				d.Still = state.From
			}
		}
	}
	slices.SortStableFunc(g.Departures, func(a, b Departure) int { return cmp.Compare(a.Seen, b.Seen) })
	return err
}

func (g *Generated) departureOf(b blob, start, end canvasFrame) (d Departure, seen bool) {
	open := core.Filter(g.found(), func(i int) bool { return g.covered(i, b.box.Inset(-cell)) == 0 })
	counts := make([]int, len(open))
	for n, i := range open {
		counts[n] = g.countIn(g.differs[i], b.box)
	}
	if len(open) < 2 || slices.Max(counts) < leastDeparture {
		return d, false
	}
	half := slices.Max(counts) / 2
	n := slices.IndexFunc(counts, func(count int) bool { return count > half })
	d = Departure{Box: core.BoxOf(b.box), Seen: g.at(open[n]), Lasts: counts[len(counts)-1] > half, Edge: g.onRim(b, start, end) > 0}
	for n > 0 && counts[n] > half/4 {
		n--
	}
	was, is := edgesIn(start.picture, b.box), edgesIn(end.picture, b.box)
	d.Before, d.Drawn = g.at(open[n]), is > 2*leastDeparture && was < is/10
	return d, true
}

func edgesIn(picture *image.RGBA, box image.Rectangle) (edges int) {
	const contrast = 28
	box = box.Intersect(picture.Rect.Inset(1))
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if gradient(picture, y*picture.Rect.Dx()+x) > contrast {
				edges++
			}
		}
	}
	return edges
}

// onRim counts the pixels of a blob that lie near the edge of either frame.
func (g *Generated) onRim(b blob, one, other canvasFrame) int {
	a, c := rimOf(one.shown), rimOf(other.shown)
	return len(core.Filter(b.pixels, func(i int) bool {
		k := g.cellOf(i%g.Canvas.X, i/g.Canvas.X)
		return a.marks[k]|c.marks[k] == 1
	}))
}

// Ending is how the true last frame differs from the first, and whether the video's does likewise.
type Ending struct {
	Effects []Effect
	// Gain is how much brighter the true last frame is than the first.
	Gain float64
}

// Effect is a part of the view that should change.
type Effect struct {
	Box core.Box
	// Hidden is true if the video's last frames do not show the area. Matches is true if one of them shows it as the true
	// last frame does.
	Hidden, Matches bool
}

func (g *Generated) compareEnding(first, last canvasFrame) error {
	const lastFrames = 3
	blobs := last.differenceFrom(first).blobs(departureGap, leastDeparture)
	// So many separate differences come from another viewpoint, and not from the action.
	if len(blobs) > mostDepartures {
		return nil
	}
	// What reaches in from the edge is taken for the hand of whoever made the true frame.
	blobs = core.Filter(blobs, func(b blob) bool { return g.onRim(b, first, last) <= len(b.pixels)/50 })
	g.Ending = &Ending{Gain: float64(last.gainOver(first.cells)[1])}
	for _, b := range blobs {
		g.Ending.Effects = append(g.Ending.Effects, Effect{Box: core.BoxOf(b.box), Hidden: true})
	}
	for _, i := range core.Filter(g.found(), func(i int) bool { return i >= len(g.poses)-lastFrames }) {
		v, err := g.onCanvas(i)
		if err != nil {
			return err
		}
		unlike, shown := v.differenceFrom(last).packed(), v.shown.morphed(gocv.MorphErode, 3)
		for n, b := range blobs {
			out := slices.ContainsFunc(b.pixels, func(p int) bool { return shown.marks[g.cellOf(p%g.Canvas.X, p/g.Canvas.X)] == 0 })
			if e := &g.Ending.Effects[n]; !out && g.covered(i, b.box) == 0 {
				e.Hidden, e.Matches = false, e.Matches || g.countIn(unlike, b.box) <= min(len(b.pixels)/5, 2*leastDeparture+len(b.pixels)/50)
			}
		}
	}
	return nil
}
