package plane

import (
	"image"
	"slices"

	"gocv.io/x/gocv"

	"tci/internal/pix"
)

// findTwins returns the offsets to the nearest places that look like the target.
func (r *reference) findTwins() (twins []Point) {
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

// contest counts the pixels of the view that each of two placings explains and
// the other does not. What neither explains, such as a hand, counts for neither.
func (r *reference) contest(v *View, first, second Homography) (wins [2]int) {
	var s pix.Scope
	defer s.Close()
	smooth := func(m *gocv.Mat) []byte { return pix.Data[byte](s.Mean(m, 2)) }
	bounds := pix.Bounds(v.fine.grey)
	seen := flatten(&s, v.fine.grey)
	var misses [2][]byte
	var back [2]Homography
	for i, h := range []Homography{first.Then(v.fine.from), second.Then(v.fine.from)} {
		miss := flatten(&s, r.render(&s, h, bounds.Max))
		gocv.AbsDiff(*miss, *seen, miss)
		misses[i], back[i] = smooth(miss), h.Inverse()
	}
	gocv.ConvertScaleAbs(*seen, seen, 1, -128)
	// Near its edge, the reference cannot say what a window holds.
	inside := r.bounds.Inset(int(2 * reach / first.Then(v.fine.from).Scale(r.centre)))
	width := bounds.Dx()
	for i, detail := range smooth(seen) {
		a, b, winner := int(misses[0][i]), int(misses[1][i]), 0
		if b < a {
			a, b, winner = b, a, 1
		}
		if 3*a < 2*int(detail) && b > 2*a+8 {
			if p := (Point{float64(i % width), float64(i / width)}); back[0].Of(p).In(inside) && back[1].Of(p).In(inside) {
				wins[winner]++
			}
		}
	}
	return wins
}
