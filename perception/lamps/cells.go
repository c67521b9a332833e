package lamps

import (
"image"
"slices"
)

// within lists the cells of a rectangle that are in view.
func (p *patch) within(r image.Rectangle) []int {
	r = r.Intersect(image.Rectangle{Max: p.size})
	cells := make([]int, 0, r.Dx()*r.Dy())
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for i := y*p.size.X + r.Min.X; i < y*p.size.X+r.Max.X; i++ {
			if p.seen[i] {
				cells = append(cells, i)
			}
		}
	}
	return cells
}

// rim lists the outer half of the margin, which is the panel and not the lamp.
func (p *patch) rim() (cells []int) {
	x, y := p.box.Min.X/2, p.box.Min.Y/2
	for _, side := range []image.Rectangle{
		image.Rect(0, 0, p.size.X, y), image.Rect(0, p.size.Y-y, p.size.X, p.size.Y),
		image.Rect(0, y, x, p.size.Y-y), image.Rect(p.size.X-x, y, p.size.X, p.size.Y-y),
	} {
		cells = append(cells, p.within(side)...)
	}
	return cells
}

func (p *patch) at(i int) image.Point { return image.Pt(i%p.size.X, i/p.size.X) }

// median is that of each channel.
func (p *patch) median(cells []int) colour {
	var channels [3]tally
	for _, i := range cells {
		for c := range channels {
			channels[c].add(p.cells[i][c])
		}
	}
	return colour{channels[0].median(), channels[1].median(), channels[2].median()}
}

// spread goes outwards from some cells, through those that may be entered, for
// at most so many steps. It returns the cells reached at each step; the first are the seeds.
func (p *patch) spread(seeds []int, steps int, enter func(i int) bool) [][]int {
	reached, rings := make([]bool, len(p.cells)), [][]int{seeds}
	for _, i := range seeds {
		reached[i] = true
	}
	for ; steps > 0 && len(seeds) > 0; steps-- {
		var ring []int
		for _, from := range seeds {
			x := from % p.size.X
			for way, i := range [4]int{from - 1, from + 1, from - p.size.X, from + p.size.X} {
				outside := i < 0 || i >= len(reached) || way == 0 && x == 0 || way == 1 && x == p.size.X-1
				if !outside && !reached[i] && p.seen[i] && enter(i) {
					reached[i], ring = true, append(ring, i)
				}
			}
		}
		rings, seeds = append(rings, ring), ring
	}
	return rings
}

// ring is a quantile of a measure over some of the steps of a spread.
func (p *patch) ring(rings [][]int, near, far int, share float32, measure func(colour) float32) float32 {
	var values []float32
	for _, i := range slices.Concat(rings[min(near, len(rings)):min(far+1, len(rings))]...) {
		values = append(values, measure(p.cells[i]))
	}
	return quantile(values, share)
}

// even is true of rings with much the same brightness all round, which a bezel or print would not have.
func (p *patch) even(rings [][]int, near, far int) bool {
	return p.ring(rings, near, far, 0.8, colour.mean)-p.ring(rings, near, far, 0.2, colour.mean) < 35
}

func anywhere(int) bool { return true }

func only(cells []int, keep func(i int) bool) (kept []int) {
	for _, i := range cells {
		if keep(i) {
			kept = append(kept, i)
		}
	}
	return kept
}

// highest is the level of a measure that n of the cells reach.
func (p *patch) highest(cells []int, n int, measure func(colour) float32) float32 {
	var levels tally
	for _, i := range cells {
		levels.add(measure(p.cells[i]))
	}
	return levels.highest(n)
}

