package recognise

import (
	"cmp"
	"image"
	"math"
	"slices"

	"tci/perception/internal/plane"
)

// spot is a corner or a blob, and what its surroundings look like.
type spot struct {
	bits bits
	// x and y are in pixels of the full-size picture, and size is how many of those make one of its level.
	x, y, size float32
}

func (s *spot) at() plane.Point { return plane.Point{X: float64(s.x), Y: float64(s.y)} }

// searched returns the levels in which spots are looked for. A small picture gets a larger one too.
func (p pyramid) searched() pyramid {
	const most, small = 1_300_000, 100_000 // Pixels.
	if len(p[0].pix) < small {
		return append(pyramid{p[0].zoomed(math.Sqrt2)}, p...)
	}
	return p.within(most)
}

// spots describes up to most of a level's, and gives each to found with the values whose signs are its bits.
func (l level) spots(most int, found func(spot, *projection)) {
	smooth, back := l.blurred(1.2), l.from.Inverse()
	size := float32(1 / l.scale())
	var values projection
	for _, p := range spread(peaks(smooth, size), most, l.size()) {
		at := back.Of(plane.Point{X: float64(p.X), Y: float64(p.Y)})
		values.describe(smooth, p.Point)
		found(spot{values.bits(), float32(at.X), float32(at.Y), size}, &values)
	}
}

type peak struct {
	image.Point
	strength, rank int
}

// peaks finds where brightness curves both ways at once. Shrinking has taken
// noise out of a level whose pixels are large, so fainter ones count there.
//
//go:norace
func peaks(r raster, size float32) (found []peak) {
	const border = 3
	if min(r.w, r.h) <= 2*border {
		return nil
	}
	least := int32(16 * (4 + 10/max(size*size, 1)))
	above, row, below := make([]int32, r.w), make([]int32, r.w), make([]int32, r.w)
	for y := border - 1; y <= r.h-border; y++ {
		above, row, below = row, below, above
		curvature(below, r, y)
		for x := border; y > border && x < r.w-border; x++ {
			if v := row[x]; v > least && v > max(row[x-1], above[x-1], above[x], above[x+1]) && v >= max(row[x+1], below[x-1], below[x], below[x+1]) {
				found = append(found, peak{Point: image.Pt(x, y-1), strength: int(v)})
			}
		}
	}
	return found
}

// curvature fills a row with 16 times the Hessian's determinant, less a share
// of its squared trace, which keeps straight edges below zero.
//
//go:norace
func curvature(out []int32, r raster, y int) {
	n := r.w - 4
	at := func(dx, dy int) []byte { return r.pix[(y+dy)*r.w+2+dx:][:n] }
	mid, left, right, up, down := at(0, 0), at(-2, 0)[:n], at(2, 0)[:n], at(0, -2)[:n], at(0, 2)[:n]
	a, b, c, d := at(-1, -1)[:n], at(1, -1)[:n], at(-1, 1)[:n], at(1, 1)[:n]
	out = out[2:][:n]
	for x, v := range mid[:n] {
		xx, yy := int32(left[x])+int32(right[x])-2*int32(v), int32(up[x])+int32(down[x])-2*int32(v)
		xy := int32(a[x]) + int32(d[x]) - int32(b[x]) - int32(c[x])
		out[x] = 16*(xx*yy-xy*xy) - (xx+yy)*(xx+yy)
	}
}

// spread keeps the strongest peaks, with a handicap for those in a crowd, so that a faint panel beside clutter gets its share.
func spread(peaks []peak, most int, size image.Point) []peak {
	const cell = 48
	slices.SortFunc(peaks, func(p, q peak) int { return cmp.Compare(q.strength, p.strength) })
	columns := size.X/cell + 1
	taken := make([]int, columns*(size.Y/cell+1))
	for i, p := range peaks {
		n := &taken[p.Y/cell*columns+p.X/cell]
		*n++
		peaks[i].rank = p.strength * 64 / (*n * *n)
	}
	slices.SortFunc(peaks, func(p, q peak) int { return cmp.Compare(q.rank, p.rank) })
	return peaks[:min(len(peaks), most)]
}

// quota is how many spots a level gets, of about most for a whole pyramid whose first level is top.
func quota(l, top level, most int) int {
	return int(0.3*float64(most)*math.Sqrt(float64(len(l.pix))/float64(len(top.pix)))) + 1
}
