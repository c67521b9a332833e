package recognise

import (
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"tci/perception/internal/plane"
)

// edge is a pixel of a levelled sheet where brightness is steep.
type edge struct{ x, y, value, gx, gy, weight float32 }

// findEdges takes the steepest pixel of each small cell. Those that vary, or lie off the face, weigh little.
func (s *sheet) findEdges() []edge {
	const cell, steep, most, mostDoubtful, doubt = 3, 5, 900, 250, 0.08
	smooth := s.blurred(0.9)
	flat, inner := smooth.levelled(), s.face.Inset(-longer(s.face)/8).Intersect(s.bounds().Inset(2))
	var sure, unsure []edge
	for y := inner.Min.Y; y+cell <= inner.Max.Y; y += cell {
		for x := inner.Min.X; x+cell <= inner.Max.X; x += cell {
			best, steepest := 0, steep*steep
			for k := range cell * cell {
				i := (y+k/cell)*s.w + x + k%cell
				if gx, gy := smooth.slope(i); gx*gx+gy*gy > steepest {
					best, steepest = i, gx*gx+gy*gy
				}
			}
			if best == 0 {
				continue
			}
			gx, gy := flat.slope(best)
			at := image.Pt(best%s.w, best/s.w)
			e := edge{float32(at.X), float32(at.Y), float32(flat.pix[best]), float32(gx) / 2, float32(gy) / 2, float32(min(1, float64(steepest)/200))}
			e.weight *= s.trust(at)
			if at.In(s.face) && !slices.ContainsFunc(s.varies, at.In) {
				sure = append(sure, e)
			} else {
				e.weight *= doubt
				unsure = append(unsure, e)
			}
		}
	}
	return slices.Concat(thinned(sure, most), thinned(unsure, mostDoubtful))
}

// trust is less on the face's rim, where the side of a box or the background may show.
func (s *sheet) trust(at image.Point) float32 {
	if at.In(s.core) {
		return 1
	}
	return 0.25
}

// seen draws the frame as a sheet shows its picture. The homography that it returns takes the sheet to the frame.
func (p pyramid) seen(s *sheet, g guess) (raster, plane.Homography) {
	back := s.from.Inverse().Then(g.h)
	return p.draw(back, s.size(), g.h.Scale(g.middle)/s.scale()), back
}

// align corrects a guess that is within a few of a sheet's pixels, by Gauss and Newton's method on its edges.
func (v *view) align(s *sheet, g guess, steps int) guess {
	const settled = 0.08 // Pixels.
	seen, back := v.levels.seen(s, g)
	seen = seen.blurred(0.9).levelled()
	inside := v.picture.Rect.Inset(2)
	edges := slices.DeleteFunc(slices.Clone(s.edges()), func(e edge) bool {
		return !back.Of(plane.Point{X: float64(e.x), Y: float64(e.y)}).In(inside)
	})
	middle, unit := s.from.Of(g.middle), float64(longer(s.face)+1)/2
	toUnits := plane.Shift(-middle.X, -middle.Y).Then(plane.Homography{1, 0, 0, 0, 1, 0, 0, 0, unit})
	h := plane.Identity()
	for range steps {
		correction, size := step(edges, seen, h, middle, unit)
		if h = toUnits.Then(correction).Then(toUnits.Inverse()).Then(h); size*unit < settled {
			break
		}
	}
	g.h = s.from.Then(h).Then(back)
	return g
}

// step returns a correction, in units about the middle, and roughly how far it moves a point.
func step(edges []edge, seen raster, h plane.Homography, middle plane.Point, unit float64) (plane.Homography, float64) {
	const damping = 1500 // As much as a few edges, so that what they leave open stays put.
	var normal [64]float64
	var right [8]float64
	inner := seen.bounds().Inset(2)
	for _, e := range edges {
		at := h.Of(plane.Point{X: float64(e.x), Y: float64(e.y)})
		if !at.In(inner) {
			continue
		}
		value, sx, sy := seen.sample(at)
		gx, gy, miss := float64(e.gx), float64(e.gy), float64(e.value)-value
		// An edge that has changed, or is hidden, slopes some other way and has no say.
		along := gx*sx + gy*sy
		if along <= 0 {
			continue
		}
		weight := float64(e.weight) * along * along / ((gx*gx + gy*gy + 4) * (sx*sx + sy*sy + 16) * (1 + miss*miss/900))
		gx, gy = (gx+sx)/2, (gy+sy)/2
		x, y := (float64(e.x)-middle.X)/unit, (float64(e.y)-middle.Y)/unit
		out := -gx*x - gy*y
		row := [8]float64{gx * x, gx * y, gx, gy * x, gy * y, gy, out * x, out * y}
		for i, a := range row {
			a *= weight
			right[i] += a * miss / unit
			for j := i; j < 8; j++ {
				normal[(8*i+j)&63] += a * row[j&7]
			}
		}
	}
	for i := range right {
		normal[9*i] += damping / 10
	}
	var solver mat.Cholesky
	c := plane.Homography{8: 1}
	if !solver.Factorize(mat.NewSymDense(8, normal[:])) || solver.SolveVecTo(mat.NewVecDense(8, c[:8]), mat.NewVecDense(8, right[:])) != nil {
		return plane.Identity(), 0
	}
	size := 0.0
	for _, term := range c[:8] {
		size = max(size, math.Abs(term))
	}
	c[0]++
	c[4]++
	return c, size
}

// sample returns the brightness and its slope between inner pixels.
func (r raster) sample(p plane.Point) (value, gx, gy float64) {
	x, y := int(p.X), int(p.Y)
	right, down, i := p.X-float64(x), p.Y-float64(y), y*r.w+x
	a, b, c, d := float64(r.pix[i]), float64(r.pix[i+1]), float64(r.pix[i+r.w]), float64(r.pix[i+r.w+1])
	top, bottom := a+(b-a)*right, c+(d-c)*right
	return top + (bottom-top)*down, b - a + (d-c-b+a)*down, bottom - top
}
