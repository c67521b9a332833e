package looks

/*
#cgo CFLAGS: -O3
#include <stdint.h>

#if defined(__x86_64__) && defined(__GLIBC__)
#define wide __attribute__((target_clones("avx2", "default")))
#else
#define wide
#endif

typedef struct { int32_t x, y, way, weight; } voter;

// tally adds to each cell of the sums, which have a rim round the field, what
// each voter would meet with the thing in that cell.
wide static void tally(int16_t *restrict sums, int rim, const int8_t *restrict field, int width, int height, const voter *voters, int count) {
	int stride = width + 2 * rim, rows = height + 2 * rim;
	for (const voter *v = voters; v < voters + count; v++) {
		int dx = rim - v->x, dy = rim - v->y;
		int left = dx < 0 ? -dx : 0, right = width < stride - dx ? width : stride - dx;
		int top = dy < 0 ? -dy : 0, bottom = height < rows - dy ? height : rows - dy;
		int16_t weight = v->weight;
		for (int y = top; y < bottom; y++) {
			int to = (y + dy) * stride + dx, from = (v->way * height + y) * width;
			for (int x = left; x < right; x++) sums[(long)to + x] += weight * field[(long)from + x];
		}
	}
}

// join adds two sums in the first, but for the weaker's being too weak: stripes are no shape.
wide static int16_t join(int16_t *restrict a, const int16_t *restrict b, int count) {
	int16_t most = 0;
	for (int i = 0; i < count; i++) {
		a[i] = a[i] < b[i] ? a[i] + a[i] / 2 + b[i] / 2 : b[i] + b[i] / 2 + a[i] / 2;
		most = a[i] > most ? a[i] : most;
	}
	return most;
}
*/
import "C"

import (
	"math"
	"slices"

	"tci/perception/internal/plane"
)

const (
	// A field's values reach agreement, and an outline's weights add up to about votes. Their product fits 16 bits.
	agreement, votes = 24, 1000
	// rim is how many cells beyond the picture a thing is looked for, lest its twin in the picture be taken for it.
	rim = 12
)

// field says how well the edges near each cell agree with each direction. Bare
// wall and clutter both give about 0. A cell is two pixels of a level.
type field struct {
	width, height int
	cell          float64
	values        []int8
	// sums has the votes of upright edges, and of level ones.
	sums [2][]int16
}

func (v *view) field(level int) *field {
	if v.fields[level] == nil {
		v.fields[level] = fieldOf(&v.greys[level], level)
	}
	return v.fields[level]
}

func fieldOf(g *grey, level int) *field {
	const floor = 0.4
	f := &field{width: (g.width + 1) / 2, height: (g.height + 1) / 2, cell: float64(int(2) << level)}
	f.values = make([]int8, ways*f.width*f.height)
	for i := range f.sums {
		f.sums[i] = make([]int16, (f.width+2*rim)*(f.height+2*rim))
	}
	var cos, sin [ways]float32
	for way := range ways {
		s, c := math.Sincos(2 * math.Pi * float64(way) / ways)
		cos[way], sin[way] = float32(c), float32(s)
	}
	cells := g.directions(f.width, f.height)
	for y := 1; y < f.height-1; y++ {
		for i := y*f.width + 1; i < (y+1)*f.width-1; i++ {
			var sum [3]float32
			for k := range sum {
				sum[k] = cells[i][k] + 0.3*(cells[i-1][k]+cells[i+1][k]+cells[i-f.width][k]+cells[i+f.width][k])
			}
			scale := agreement / (sum[2] + 2*floor)
			for way := range ways {
				f.values[way*len(cells)+i] = int8(scale * (sum[0]*cos[way] + sum[1]*sin[way]))
			}
		}
	}
	return f
}

// directions sums, for each cell, its slopes' doubled angles as vectors, and their lengths. A strong slope counts as 1.
func (g *grey) directions(width, height int) [][3]float32 {
	const firm = 8
	cells := make([][3]float32, width*height)
	for y := 1; y < g.height-1; y++ {
		for x := 1; x < g.width-1; x++ {
			i := y*g.width + x
			u, v := int(g.pix[i+1])-int(g.pix[i-1]), int(g.pix[i+g.width])-int(g.pix[i-g.width])
			if square := u*u + v*v; square > 4 {
				c, scale := &cells[y/2*width+x/2], 1/float32(square+firm*firm)
				c[0], c[1], c[2] = c[0]+scale*float32(u*u-v*v), c[1]+scale*float32(2*u*v), c[2]+scale*float32(square)
			}
		}
	}
	return cells
}

// poll returns the votes for each cell, and the most, for an outline about a centre at some size.
func (f *field) poll(o *outline, centre plane.Point, scale float64) (sums []int16, most int16) {
	var voters [2][]C.voter
	for _, e := range o.voters {
		voters[e.lie()] = append(voters[e.lie()], C.voter{
			x: C.int32_t(math.Round((e.at.X - centre.X) * scale / f.cell)), y: C.int32_t(math.Round((e.at.Y - centre.Y) * scale / f.cell)),
			way: C.int32_t(e.way), weight: C.int32_t(math.Round(e.weight * votes)),
		})
	}
	for i, sums := range f.sums {
		if clear(sums); len(voters[i]) > 0 {
			C.tally((*C.int16_t)(&sums[0]), rim, (*C.int8_t)(&f.values[0]), C.int(f.width), C.int(f.height), &voters[i][0], C.int(len(voters[i])))
		}
	}
	return f.sums[0], int16(C.join((*C.int16_t)(&f.sums[0][0]), (*C.int16_t)(&f.sums[1][0]), C.int(len(f.sums[0]))))
}

// votersAmong prefers the edges that the look's own field shows clearly. Upright and level ones get equal weight.
func (f *field) votersAmong(edges []edge) (voters []edge) {
	const most = 50
	var totals [2]float64
	edges = slices.Clone(edges)
	for i := range edges {
		e := &edges[i]
		x, y := clamp(int(e.at.X/f.cell+0.25), 0, f.width-1), clamp(int(e.at.Y/f.cell+0.25), 0, f.height-1)
		e.weight *= max(float64(f.values[(e.way*f.height+y)*f.width+x]), 1)
		totals[e.lie()] += e.weight
	}
	for lie, total := range totals {
		owed := 0.5
		for _, e := range edges {
			if e.lie() == lie {
				if owed += most * e.weight / total; owed >= 1 {
					e.weight, owed = math.Floor(owed)/(2*most), owed-math.Floor(owed)
					voters = append(voters, e)
				}
			}
		}
	}
	return voters
}
