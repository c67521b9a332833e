package lamps

import "image"

// paleness is, for each cell as bright as the level, how much paler it is than the colour that lies on at least three sides of it.
func (p *patch) paleness(hue colour, level float32) []float32 {
	r, w := p.box.Inset(-3), p.size.X
	// For each cell and direction, sides has the mean level of the deepest colour that way, up to the first dark cell.
	sides := make([][4]uint8, len(p.cells))
	sweep := func(side, from, stride, count int) {
		deepest := uint8(255)
		for i := from; count > 0; i, count = i+stride, count-1 {
			sides[i][side] = deepest
			c := &p.cells[i]
			top := c.top()
			if top < 0.75*level {
				deepest = 255
			}
			if top >= 0.6*level && c.dot(hue) > strong*top {
				deepest = min(deepest, uint8(c.mean()*larger(1, level/top)))
			}
		}
	}
	for y := r.Min.Y; y < r.Max.Y; y++ {
		sweep(0, y*w+r.Min.X, 1, r.Dx())
		sweep(1, y*w+r.Max.X-1, -1, r.Dx())
	}
	for x := r.Min.X; x < r.Max.X; x++ {
		sweep(2, r.Min.Y*w+x, w, r.Dy())
		sweep(3, (r.Max.Y-1)*w+x, -w, r.Dy())
	}
	paler := make([]float32, len(p.cells))
	for _, i := range p.within(p.box) {
		if c, s := &p.cells[i], sides[i]; c.top() >= 0.95*level {
			third := max(min(s[0], s[1]), min(s[2], s[3]), min(max(s[0], s[1]), max(s[2], s[3])))
			paler[i] = c.mean() - float32(third)
		}
	}
	return paler
}

var ways = [4]image.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}}

// thickest returns the highest value that one of the cells reaches together with the four cells a radius away from it.
func (p *patch) thickest(values []float32, cells []int, radius int) (best float32) {
	down := radius * p.size.X
	for _, i := range cells {
		if values[i] > best {
			best = max(best, min(values[i], values[i-radius], values[i+radius], values[i-down], values[i+down]))
		}
	}
	return best
}
