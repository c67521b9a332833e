package video

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"
	"time"

	"tci/core"
	"tci/perception/internal/plane"
	"tci/perception/nets"
)

// Surface is a panel, or whatever else one frame shows, through the whole clip.
// Its boxes are in pixels of its canvas, which is that frame at up to 720 pixels.
type Surface struct {
	// At is when the reference frame was taken.
	At      time.Duration
	Canvas  image.Point
	Labels  []core.Label
	Parts   []*Part
	Touches []Touch

	clip *Clip
	// panel is the part of the canvas that the detected controls lie in, or else its middle.
	panel      image.Rectangle
	detections []nets.Detection
	// poses has one for each of the clip's samples.
	poses []pose
	// proposals are the areas of the canvas that changed, and stayed changed.
	proposals []proposal
}

// pose is what is known of a surface in one sample.
type pose struct {
	found bool
	// to takes the canvas to the frame, at the canvas's size.
	to plane.Homography
	// gain is the change of light and exposure, and sharpness the strength of edges. Both are 1 in a usual frame.
	gain      colour
	sharpness float64
	hand      hand
}

// candidate is a frame that may become a reference.
type candidate struct {
	index      int
	detections []nets.Detection
	score      float64
}

// candidates are the sharpest frame of each stretch, with the best view of a panel first.
func (c *Clip) candidates(ctx context.Context) (all []candidate, err error) {
	const most, amplySized = 40, 45
	stretch := min(max(c.Length/7, 400*time.Millisecond), max(1500*time.Millisecond, c.Length/most))
	var indexes []int
	for from := time.Duration(0); from <= c.Length; from += stretch {
		indexes = append(indexes, c.sharpest(c.index(from), c.index(from+stretch)))
	}
	sharpest := c.samples[c.sharpest(0, len(c.samples))].sharpness
	load := func(i int) (*image.RGBA, error) { return c.load(i, c.canvas) }
	err = pipeline(ctx, slices.Compact(indexes), load, func(i int, picture *image.RGBA) {
		found := candidate{index: i, detections: nets.Default().Detect(picture)}
		for _, d := range found.detections {
			if d.Sure {
				found.score += d.Score * min(math.Sqrt(plane.Area(d.Box))/amplySized, 1.5)
			}
		}
		// Where nothing is detected, the middle of the clip is likeliest to show what it is about.
		central := 1 - math.Abs(float64(i)/float64(len(c.samples))-0.55)
		found.score = (found.score + central) * math.Pow(c.samples[i].sharpness/sharpest, 0.25)
		all = append(all, found)
	})
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	return all, err
}

// sharpest returns the sharpest sample with from <= index < to.
func (c *Clip) sharpest(from, to int) int {
	best := from
	for i := from; i < to; i++ {
		if c.samples[i].sharpness > c.samples[best].sharpness {
			best = i
		}
	}
	return best
}

// surfaces takes the best candidate, and then each that no surface so far shows well.
func (c *Clip) surfaces(ctx context.Context) (surfaces []*Surface, err error) {
	const leastFrames, mostSurfaces, margin = 4, 12, 10
	all, err := c.candidates(ctx)
	taken := make([]bool, len(c.samples))
	for _, next := range all {
		if err != nil || len(surfaces) == mostSurfaces {
			break
		}
		from, to := next.index, next.index
		for from > 0 && !taken[from-1] {
			from--
		}
		for to < len(taken)-1 && !taken[to+1] {
			to++
		}
		if taken[next.index] || to-from+1 < leastFrames {
			continue
		}
		// A later surface overlaps the others a little, so that a change at the seam is not lost.
		s, failure := c.newSurface(ctx, next, max(from-margin, 0), min(to+margin, len(taken)-1))
		if err = failure; err != nil || len(s.found()) < leastFrames {
			continue
		}
		surfaces = append(surfaces, s)
		for i := range taken {
			taken[i] = taken[i] || s.showsMostOf(i, len(next.detections) > 0)
		}
	}
	return surfaces, err
}

// showsMostOf reports whether the surface covers a sample well enough that the sample needs no surface of its own. A
// frame from farther off counts as covered, since what it adds is too small to matter.
func (s *Surface) showsMostOf(i int, isPanel bool) bool {
	const closer = 1.8
	p, whole := s.poses[i], s.bounds()
	if !p.found {
		return false
	}
	return plane.Centre(whole).In(p.to.Bounds(whole)) && (!isPanel || p.to.Scale(plane.Centre(s.panel)) < closer)
}

// newSurface registers the samples from one index to another with a candidate.
func (c *Clip) newSurface(ctx context.Context, reference candidate, from, to int) (*Surface, error) {
	s := &Surface{At: c.samples[reference.index].at, Canvas: c.canvas, clip: c, poses: make([]pose, len(c.samples))}
	s.detections = reference.detections
	s.poses[reference.index] = pose{found: true, to: plane.Identity()}
	s.panel = panelOf(s.detections, c.canvas)
	// The two directions have a core each.
	backwards := make(chan error, 1)
	go func() { backwards <- s.track(ctx, reference.index, from, -1) }()
	err := s.track(ctx, reference.index, to, 1)
	return s, cmp.Or(<-backwards, err)
}

func panelOf(detections []nets.Detection, canvas image.Point) (panel image.Rectangle) {
	for _, d := range detections {
		if d.Sure {
			panel = panel.Union(d.Box.Inset(-max(min(d.Box.Dx(), d.Box.Dy()), canvasSide/12)))
		}
	}
	if panel.Empty() {
		return image.Rectangle{Min: canvas.Div(6), Max: canvas.Mul(5).Div(6)}
	}
	return panel.Intersect(image.Rectangle{Max: canvas})
}

func (s *Surface) stabiliser(reference int) (*plane.Stabiliser, error) {
	picture, err := s.clip.load(reference, s.Canvas)
	if err != nil {
		return nil, err
	}
	var key image.Rectangle
	if i := slices.IndexFunc(s.detections, func(d nets.Detection) bool { return d.Kind == nets.Key }); i >= 0 {
		key = s.detections[i].Box
	}
	return plane.NewStabiliser(plane.PyramidOf(picture), s.panel, key), nil
}

// track goes from the reference to the last sample in a direction. The camera's own motion carries the guess over frames that fail.
func (s *Surface) track(ctx context.Context, reference, last, direction int) error {
	stabiliser, err := s.stabiliser(reference)
	if err != nil {
		return err
	}
	defer stabiliser.Close()
	guess, known, misses := plane.Identity(), plane.Pose{To: plane.Identity(), Share: 0.8}, 0
	for i := reference + direction; i != last+direction && ctx.Err() == nil; i += direction {
		picture, err := s.clip.load(i, s.Canvas)
		if err != nil {
			return err
		}
		if direction > 0 {
			guess = guess.Then(s.clip.samples[i].step)
		} else {
			guess = guess.Then(s.clip.samples[i+1].step.Inverse())
		}
		expected := known.Share
		if misses > 0 {
			expected = 1
		}
		// A search is costly, so a surface that stays lost gets one only now and then.
		search := misses%3 == 1 && misses < 12 || misses%6 == 5
		pyramid := plane.PyramidOf(picture)
		located := stabiliser.Follow(pyramid, expected, search, guess, known.To)
		pyramid.Close()
		if !located.Found() {
			misses++
			continue
		}
		guess, known, misses, s.poses[i] = located.To, located, 0, pose{found: true, to: located.To}
	}
	return context.Cause(ctx)
}

// found lists the samples that show the surface.
func (s *Surface) found() (indexes []int) {
	for i, p := range s.poses {
		if p.found {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// sharp lists the samples that show the surface sharply enough to be read.
func (s *Surface) sharp() []int {
	return core.Filter(s.found(), func(i int) bool { return s.poses[i].sharpness >= leastSharpness })
}

func (s *Surface) at(i int) time.Duration { return s.clip.samples[i].at }

// rectified draws a sample on the canvas.
func (s *Surface) rectified(i int) (*image.RGBA, error) {
	picture, err := s.clip.load(i, s.Canvas)
	if err != nil {
		return nil, err
	}
	return warp(picture, s.poses[i].to.Inverse(), s.Canvas), nil
}

// Carry takes a box of the canvas to the frame at a time, or to the nearest frame that shows the surface.
func (s *Surface) Carry(box core.Box, at time.Duration) core.Box {
	nearest := slices.MinFunc(s.found(), func(a, b int) int { return cmp.Compare((s.at(a) - at).Abs(), (s.at(b) - at).Abs()) })
	return core.BoxOf(s.toFrame(nearest).Bounds(box.Rect()).Intersect(image.Rectangle{Max: s.clip.Size}))
}

// OnCanvas takes a box of a frame that shows the surface to the canvas.
func (s *Surface) OnCanvas(box core.Box, at time.Duration) core.Box {
	return core.BoxOf(s.toFrame(s.clip.index(at)).Inverse().Bounds(box.Rect()).Intersect(s.bounds()))
}

func (s *Surface) toFrame(i int) plane.Homography {
	return s.poses[i].to.Then(zoom(s.Canvas, s.clip.Size))
}

// Apart reports whether two frames show the surface from separate viewpoints: the picture has moved by 6% of its size.
func (s *Surface) Apart(a, b time.Duration) bool {
	const separate = 0.06
	from, to := s.poses[s.clip.index(a)].to, s.poses[s.clip.index(b)].to
	return slices.ContainsFunc([]plane.Point{{}, {X: float64(s.Canvas.X), Y: float64(s.Canvas.Y)}}, func(corner plane.Point) bool {
		return from.Of(corner).To(to.Of(corner)) > separate*float64(max(s.Canvas.X, s.Canvas.Y))
	})
}

// clarity says how well a sample shows a box: large, sharp, whole, and with no hand on it.
func (s *Surface) clarity(i int, box image.Rectangle) float64 {
	p := s.poses[i]
	shown := p.to.Bounds(box)
	share := plane.Area(shown.Intersect(s.bounds())) / max(plane.Area(shown), 1)
	open := 1 - s.covered(i, box)
	return min(p.sharpness, 1.5) * math.Sqrt(min(p.to.Scale(plane.Centre(box)), 2)) * share * share * math.Pow(open, 6)
}

// clearest returns up to n of some samples, the best first.
func (s *Surface) clearest(indexes []int, box image.Rectangle, n int) []int {
	score := map[int]float64{}
	for _, i := range indexes {
		score[i] = s.clarity(i, box)
	}
	sorted := slices.SortedStableFunc(slices.Values(indexes), func(a, b int) int { return cmp.Compare(score[b], score[a]) })
	return sorted[:min(n, len(sorted))]
}
