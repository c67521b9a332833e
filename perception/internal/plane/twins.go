package plane

import (
	"image"
	"slices"

	"gocv.io/x/gocv"

	"tci/core/pix"
)

// findTwins returns the offsets to the nearest places that look like the target.
func (r *Reference) findTwins() (twins []Point) {
	const alike, most = 0.55, 4
	level := r.level(min(12/r.side(), 1))
	own := level.from.Bounds(r.target.Inset(-int(r.side()) / 6)).Intersect(pix.Bounds(level.grey))
	if min(own.Dx(), own.Dy()) < 4 {
		return nil
	}
	var s pix.Scope
	defer s.Close()
	area := own.Inset(-6 * max(own.Dx(), own.Dy())).Intersect(pix.Bounds(level.grey))
	scores := s.New()
	gocv.MatchTemplate(*s.Own(level.grey.Region(area)), *s.Own(level.grey.Region(own)), scores, gocv.TmCcoeffNormed, *s.New())
	home := own.Min.Sub(area.Min)
	for place, tries := home, 0; tries < 16; tries++ {
		half := own.Size().Div(2)
		taken := image.Rectangle{Min: place.Sub(half), Max: place.Add(half).Add(image.Pt(1, 1))}
		s.Own(scores.Region(taken.Intersect(pix.Bounds(scores)))).SetTo(gocv.NewScalar(-1, 0, 0, 0))
		_, score, _, next := gocv.MinMaxLoc(*scores)
		if place = next; !(score >= alike) {
			break
		}
		twins = append(twins, Point{float64(place.X-home.X) / level.scale(), float64(place.Y-home.Y) / level.scale()})
	}
	slices.SortFunc(twins, func(p, q Point) int { return int(p.To(Point{}) - q.To(Point{})) })
	twins = twins[:min(len(twins), most)]
	// The target may have slid either way along a row.
	for _, twin := range twins {
		opposite := Point{-twin.X, -twin.Y}
		if !slices.ContainsFunc(twins, func(p Point) bool { return p.To(opposite) < r.side()/2 }) {
			twins = append(twins, opposite)
		}
	}
	return twins
}

// Disambiguate compares a pose with the rivals, and with the poses that put a look-alike where the target is. It moves
// to any pose that is clearly better, and fails on a tie.
func (r *Reference) Disambiguate(v *Pyramid, h Homography, rivals ...Homography) (Homography, bool) {
	const hops, sway = 4, 3 // Sway is in pixels.
	if len(rivals) == 0 && v.Size == r.Size && h.Of(r.centre).To(r.centre) < sway && unexplained(r.Pyramid, v, h) < exact {
		return h, true // The camera has not moved.
	}
	for range hops {
		for _, twin := range r.twins() {
			// A rival that is out of view cannot be aligned, and competes as it is.
			rival := Shift(twin.X, twin.Y).Then(h)
			if aligned := r.align(v.fine, rival, exactFit).h; !r.apart(aligned, rival) {
				rival = aligned
			}
			rivals = append(rivals, rival)
		}
		best, clear := r.contest(v, h, rivals)
		if best == h {
			return h, clear
		}
		h, rivals = best, append(rivals[:0], h)
	}
	return h, false
}

// apart reports whether two poses put the target in different places.
func (r *Reference) apart(a, b Homography) bool {
	const most = 16 // Pixels of the reference. A whole panel may have slid by one of its keys.
	return !(a.Of(r.centre).To(b.Of(r.centre)) < min(r.side()/3, most)*a.Scale(r.centre))
}

// contest returns the first rival that is clearly better than h, or else h and whether it is clearly the best. A pose
// wins the pixels that it explains and the other does not. What neither explains, such as a hand, counts for neither.
func (r *Reference) contest(v *Pyramid, h Homography, rivals []Homography) (_ Homography, clear bool) {
	const clearly, least = 1.7, 50
	rivals = slices.DeleteFunc(slices.Clone(rivals), func(rival Homography) bool { return !r.apart(h, rival) })
	if len(rivals) == 0 {
		return h, true
	}
	var s pix.Scope
	defer s.Close()
	if v.flat == nil {
		v.flat = normalised(&v.scope, v.fine.grey)
	}
	// A pose explains a pixel if its residual there is under the limit.
	limit := s.New()
	gocv.ConvertScaleAbs(*v.flat, limit, 2.0/3, -128*2.0/3)
	limit = s.Mean(limit, 2)
	ours := r.residual(&s, v, h)
	// What is near the target counts for more, since a wall behind it may have slid the other way.
	near := h.Then(v.fine.from).Bounds(r.target.Inset(-2 * int(r.side()))).Intersect(pix.Bounds(limit))
	clear = true
	for _, rival := range rivals {
		var each pix.Scope
		theirs := r.residual(&each, v, rival)
		won, lost := ours.beats(theirs, limit, near), theirs.beats(ours, limit, near)
		each.Close()
		if lost > clearly*won+least {
			return rival, false
		}
		clear = clear && won > clearly*lost+least
	}
	return h, clear
}

// residual is a pose's error at each pixel of a picture's fine layer, with a mask of the pixels that the reference covers.
type residual struct{ miss, known *gocv.Mat }

func (r *Reference) residual(s *pix.Scope, v *Pyramid, h Homography) residual {
	h = h.Then(v.fine.from)
	size := pix.Bounds(v.flat).Max
	miss, known := normalised(s, r.render(s, h, h.Scale(r.centre), size)), s.Mean(r.Shown(s, h, size), reach)
	gocv.AbsDiff(*miss, *v.flat, miss)
	// Near the reference's edge, the normalising window takes in pixels that it lacks.
	gocv.Threshold(*known, known, 254, 255, gocv.ThresholdBinary)
	return residual{s.Mean(miss, 2), known}
}

// beats counts the pixels that pose a explains, and at which b's error is over twice as large. Those in near count extra.
func (a residual) beats(b residual, limit *gocv.Mat, near image.Rectangle) float64 {
	const noise, extra = 8, 3
	var s pix.Scope
	defer s.Close()
	wins, explained := s.New(), s.New()
	gocv.ConvertScaleAbs(*a.miss, wins, 2, noise)
	gocv.Compare(*b.miss, *wins, wins, gocv.CompareGT)
	gocv.Compare(*a.miss, *limit, explained, gocv.CompareLT)
	for _, mask := range []*gocv.Mat{explained, a.known, b.known} {
		gocv.BitwiseAnd(*wins, *mask, wins)
	}
	count := gocv.CountNonZero(*wins)
	if !near.Empty() {
		count += extra * gocv.CountNonZero(*s.Own(wins.Region(near)))
	}
	return float64(count)
}
