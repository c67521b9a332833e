package perception

import (
	"image"
	"math/cmplx"
	"slices"
	"time"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/internal/pix"
)

// Bend is a part of the view whose details have moved against each other, as those of no stiff thing can.
type Bend struct {
	At  time.Duration
	Box core.Box
	// Pixels is how far the furthest has moved.
	Pixels float64
}

// shift is a detail that looks as it did, in another place.
type shift struct{ from, to complex128 }

// findBend tries the take that differs most in each third of the video. A screen may
// have turned its page, so each is held against the true last frame too, if there is one.
func (s *Story) findBend(last *steadied) {
	const fewest, least = 8, 60
	var pairs [][2]*steadied
	for third := range slices.Chunk(s.takes, (len(s.takes)+2)/3) {
		if t := slices.MaxFunc(third, func(a, b *steadied) int { return countOf(a.differs) - countOf(b.differs) }); countOf(t.differs) >= least {
			if pairs = append(pairs, [2]*steadied{s.takes[0], t}); last != nil && !last.away {
				pairs = append(pairs, [2]*steadied{last, t})
			}
		}
	}
	most := fewest - 1
	for _, pair := range pairs {
		t, shifts := pair[1], s.shifts(pair[0], pair[1])
		// A knob, a slider or a line of text moves in one piece. So may a second thing.
		loose := unexplained(unexplained(shifts))
		if len(loose) <= most || len(loose) < len(shifts)/5 {
			continue
		}
		var box image.Rectangle
		most, s.Bend = len(loose), &Bend{At: t.at}
		for _, d := range shifts {
			x, y := int(real(d.from)), int(imag(d.from))
			box, s.Bend.Pixels = box.Union(image.Rect(x, y, x+1, y+1).Inset(-12)), max(s.Bend.Pixels, cmplx.Abs(d.to-d.from)*float64(s.Size.X)/float64(s.size.X))
		}
		s.Bend.Box = s.large(box.Intersect(image.Rectangle{Max: s.size}))
	}
}

// shifts looks for one take's corners in another, wherever they differ and the video has changed.
func (s *Story) shifts(old, t *steadied) (found []shift) {
	const half, reach, alike, better = 7, 12, 0.85, 0.12
	var scope pix.Scope
	defer scope.Close()
	before, after, corners, scores, all := scope.New(), scope.New(), scope.New(), scope.New(), scope.New()
	gocv.CvtColor(*old.mat(&scope), before, gocv.ColorRGBToGray)
	gocv.CvtColor(*t.mat(&scope), after, gocv.ColorRGBToGray)
	gocv.GoodFeaturesToTrack(*before, corners, 600, 0.004, 7)
	differs := t.against(old)
	for n := range corners.Rows() {
		at := pix.Data[float32](corners)[2*n:]
		x, y := int(at[0]), int(at[1])
		detail := image.Rect(x, y, x+1, y+1).Inset(-half)
		if area := detail.Inset(-reach); area.In(pix.Bounds(before)) && min(s.countIn(differs, detail), s.countIn(t.differs, detail)) > 0 && s.countIn(t.hand, detail) == 0 {
			gocv.MatchTemplate(*scope.Own(after.Region(area)), *scope.Own(before.Region(detail)), scores, gocv.TmCcoeffNormed, *all)
			if _, best, _, where := gocv.MinMaxLoc(*scores); best > alike && best > scores.GetFloatAt(reach, reach)+better {
				found = append(found, shift{complex(float64(x), float64(y)), complex(float64(x+where.X-reach), float64(y+where.Y-reach))})
			}
		}
	}
	// A surface takes its neighbours along. New print only happens to be like the old here and there.
	return slices.DeleteFunc(slices.Clone(found), func(d shift) bool {
		return !slices.ContainsFunc(found, func(e shift) bool {
			return e != d && cmplx.Abs(e.from-d.from) < 30 && cmplx.Abs(e.to-e.from-d.to+d.from) < 2.5
		})
	})
}

// unexplained leaves out the largest group of shifts that one turn and move in the plane gives.
func unexplained(shifts []shift) []shift {
	const tolerance, pairs = 1.1, 8
	best := shifts
	for i, a := range shifts {
		for j := range pairs {
			turn := complex(1, 0)
			if b := shifts[(i+j*len(shifts)/pairs)%len(shifts)]; b != a {
				turn = cmplx.Rect(1, cmplx.Phase((b.to-a.to)/(b.from-a.from)))
			}
			rest := slices.DeleteFunc(slices.Clone(shifts), func(d shift) bool { return cmplx.Abs(a.to+turn*(d.from-a.from)-d.to) < tolerance })
			if len(rest) < len(best) {
				best = rest
			}
		}
	}
	return best
}
