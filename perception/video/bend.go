package video

import (
	"image"
	"math/cmplx"
	"slices"
	"time"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/pix"
)

// Bend is an area whose details have moved against each other, as those of a rigid object cannot.
type Bend struct {
	At  time.Duration
	Box core.Box
	// Pixels is how far the furthest has moved.
	Pixels float64

	// outliers counts the details that no rigid motion explains.
	outliers int
}

// shift is a detail that looks as it did, in another place.
type shift struct{ from, to complex128 }

// findBend checks the frame that differs most in each third of the video. Each is compared with the first frame, and
// also with the true last frame if there is one, since a screen may have changed its page.
func (g *Generated) findBend(start canvasFrame, last *canvasFrame) error {
	const least = 60
	found, whole := g.found(), g.bounds()
	counts := map[int]int{}
	for _, i := range found {
		counts[i] = g.countIn(g.differs[i], whole)
	}
	for third := range slices.Chunk(found, (len(found)+2)/3) {
		i := slices.MaxFunc(third, func(a, b int) int { return counts[a] - counts[b] })
		if counts[i] < least {
			continue
		}
		v, err := g.onCanvas(i)
		if err != nil {
			return err
		}
		g.noteBend(i, g.shifts(start, v, i))
		if last != nil {
			g.noteBend(i, g.shifts(*last, v, i))
		}
	}
	return nil
}

func (g *Generated) noteBend(i int, shifts []shift) {
	const fewest = 8
	// A knob, a slider or a line of text moves rigidly. Up to two such motions are allowed.
	outliers := withoutRigid(withoutRigid(shifts))
	if len(outliers) < max(fewest, len(shifts)/5) || g.Bend != nil && len(outliers) <= g.Bend.outliers {
		return
	}
	var box image.Rectangle
	g.Bend = &Bend{At: g.at(i), outliers: len(outliers)}
	for _, d := range shifts {
		x, y := int(real(d.from)), int(imag(d.from))
		box = box.Union(image.Rect(x, y, x+1, y+1).Inset(-12))
		g.Bend.Pixels = max(g.Bend.Pixels, cmplx.Abs(d.to-d.from)*float64(g.clip.Original.X)/float64(g.Canvas.X))
	}
	g.Bend.Box = core.BoxOf(box.Intersect(g.bounds()))
}

// shifts finds corners of old at other places in now, which is sample i. It looks only where the two differ, and where
// the sample also differs from the first frame.
func (g *Generated) shifts(old, now canvasFrame, i int) (found []shift) {
	const half, reach, alike, better = 7, 12, 0.85, 0.12
	var scope pix.Scope
	defer scope.Close()
	before, after := scope.Grey(old.picture), scope.Grey(now.picture)
	corners, scores, all := scope.New(), scope.New(), scope.New()
	gocv.GoodFeaturesToTrack(*before, corners, 600, 0.004, 7)
	differs := now.differenceFrom(old).packed()
	for n := range corners.Rows() {
		at := pix.Data[float32](corners)[2*n:]
		x, y := int(at[0]), int(at[1])
		detail := image.Rect(x, y, x+1, y+1).Inset(-half)
		changed := min(g.countIn(differs, detail), g.countIn(g.differs[i], detail)) > 0
		if area := detail.Inset(-reach); area.In(pix.Bounds(before)) && changed && g.covered(i, detail) == 0 {
			gocv.MatchTemplate(*scope.Own(after.Region(area)), *scope.Own(before.Region(detail)), scores, gocv.TmCcoeffNormed, *all)
			if _, best, _, where := gocv.MinMaxLoc(*scores); best > alike && best > scores.GetFloatAt(reach, reach)+better {
				found = append(found, shift{complex(float64(x), float64(y)), complex(float64(x+where.X-reach), float64(y+where.Y-reach))})
			}
		}
	}
	// On a bending surface, neighbouring details move together. A lone shift is new print that happens to resemble the old.
	return core.Filter(found, func(d shift) bool {
		return slices.ContainsFunc(found, func(e shift) bool {
			return e != d && cmplx.Abs(e.from-d.from) < 30 && cmplx.Abs(e.to-e.from-d.to+d.from) < 2.5
		})
	})
}

// withoutRigid removes the largest group of shifts that one rotation and translation explains.
func withoutRigid(shifts []shift) []shift {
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
