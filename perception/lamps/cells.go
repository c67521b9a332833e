package lamps

import "image"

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

// rim lists every other cell of the margin's outer half, which is the panel and not the lamp.
func (p *patch) rim() []int {
	cells, inner := make([]int, 0, len(p.cells)/3), image.Rectangle{Min: p.box.Min.Div(2), Max: p.size.Sub(p.box.Min.Div(2))}
	for y := range p.size.Y {
		for x := y % 2; x < p.size.X; x += 2 {
			if i := y*p.size.X + x; p.seen[i] && !image.Pt(x, y).In(inner) {
				cells = append(cells, i)
			}
		}
	}
	return cells
}

func (p *patch) at(i int) image.Point { return image.Pt(i%p.size.X, i/p.size.X) }

// median returns the median of each channel over some cells.
func (p *patch) median(cells []int) colour {
	var channels [3]histogram
	for _, i := range cells {
		channels[0].add(p.cells[i].r)
		channels[1].add(p.cells[i].g)
		channels[2].add(p.cells[i].b)
	}
	return colour{channels[0].median(), channels[1].median(), channels[2].median()}
}

// only is core.Filter with the result allocated at once, since it runs many times for each lamp.
func only(cells []int, keep func(i int) bool) []int {
	kept := make([]int, 0, len(cells))
	for _, i := range cells {
		if keep(i) {
			kept = append(kept, i)
		}
	}
	return kept
}

// highest returns the nth highest value of a measure over some cells.
func (p *patch) highest(cells []int, n int, measure func(colour) float32) float32 {
	var levels histogram
	for _, i := range cells {
		levels.add(measure(p.cells[i]))
	}
	return levels.highest(n)
}
