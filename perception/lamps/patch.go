package lamps

import (
	"encoding/binary"
	"image"
)

// patch is a lamp's box and its surroundings, averaged into cells.
type patch struct {
	size image.Point
	// box is the lamp's, in cells.
	box   image.Rectangle
	cells []colour
	// seen is false for a cell that is out of view.
	seen []bool
}

// grid says where a patch's cells lie in a picture.
type grid struct {
	corner, step, size image.Point
	box                image.Rectangle
}

// gridOver has about so many cells across the box, and a margin of cells round it.
func gridOver(box image.Rectangle, across int) grid {
	const leastMargin, mostMargin = 8, 13
	size := box.Size()
	step := size.Add(image.Pt(across, across).Mul(2).Div(3)).Div(across)
	step = image.Pt(max(1, step.X), max(1, step.Y))
	inner := image.Pt((size.X+step.X/2)/step.X, (size.Y+step.Y/2)/step.Y)
	margin := image.Pt(min(max(leastMargin, 2*inner.X/5), mostMargin), min(max(leastMargin, 2*inner.Y/5), mostMargin))
	return grid{
		corner: box.Min.Sub(image.Pt(margin.X*step.X, margin.Y*step.Y)), step: step,
		size: inner.Add(margin.Mul(2)), box: image.Rectangle{Min: margin, Max: margin.Add(inner)},
	}
}

// cut reads at most nine pixels a cell, so a large box costs no more than a small one.
func (g grid) cut(img *image.RGBA) *patch {
	p := &patch{size: g.size, box: g.box, cells: make([]colour, g.size.X*g.size.Y), seen: make([]bool, g.size.X*g.size.Y)}
	var offsets []int
	across, down := min(g.step.X, 3), min(g.step.Y, 3)
	for i := range across * down {
		offsets = append(offsets, (2*(i/across)+1)*g.step.Y/(2*down)*img.Stride+(2*(i%across)+1)*g.step.X/(2*across)*4)
	}
	for y := range g.size.Y {
		for x := range g.size.X {
			at := g.corner.Add(image.Pt(x*g.step.X, y*g.step.Y))
			if at.In(img.Rect) && at.X+g.step.X <= img.Rect.Max.X && at.Y+g.step.Y <= img.Rect.Max.Y {
				p.cells[y*g.size.X+x], p.seen[y*g.size.X+x] = average(img.Pix[img.PixOffset(at.X, at.Y):], offsets)
			}
		}
	}
	return p
}

func average(pixels []byte, offsets []int) (c colour, seen bool) {
	// Each sum holds two channels, in 16 bits each.
	var redBlue, greenAlpha uint32
	for _, at := range offsets {
		pixel := binary.LittleEndian.Uint32(pixels[at:])
		redBlue, greenAlpha = redBlue+pixel&0xff00ff, greenAlpha+pixel>>8&0xff00ff
	}
	sum := colour{float32(redBlue & 0xffff), float32(greenAlpha & 0xffff), float32(redBlue >> 16)}
	return sum.times(1 / float32(len(offsets))), int(greenAlpha>>16) == 255*len(offsets)
}
