package symbols

import (
	"image"
	"math/bits"
)

const side = 32

// shape is a filled mark, stretched to a square of bits.
type shape struct {
	ink, near [side]uint32
	count     int
	aspect    float64 // Width over height, before the stretch.
}

// shapeOf takes the pixels of a box that inked reports, and whatever they enclose.
func shapeOf(box image.Rectangle, inked func(x, y int) bool) shape {
	width, height := box.Dx()+2, box.Dy()+2
	solid := make([]bool, width*height)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			solid[(y-box.Min.Y+1)*width+x-box.Min.X+1] = inked(x, y)
		}
	}
	outside := make([]bool, len(solid))
	for stack := []int{0}; len(stack) > 0; {
		i := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		// A step off one side lands on the other, which is outside too.
		for _, j := range [4]int{i - 1, i + 1, i - width, i + width} {
			if j >= 0 && j < len(solid) && !solid[j] && !outside[j] {
				outside[j], stack = true, append(stack, j)
			}
		}
	}
	s := shape{aspect: float64(box.Dx()) / float64(box.Dy())}
	for y := range side {
		row := outside[(1+(2*y+1)*box.Dy()/(2*side))*width+1:]
		for x := range side {
			if !row[(2*x+1)*box.Dx()/(2*side)] {
				s.ink[y] |= 1 << x
			}
		}
		s.count += bits.OnesCount32(s.ink[y])
	}
	for y, row := range s.ink {
		s.near[y] |= row | row<<1 | row>>1 | row<<2 | row>>2
		for _, next := range [4]int{y - 2, y - 1, y + 1, y + 2} {
			if next >= 0 && next < side {
				s.near[next] |= row | row<<1 | row>>1
			}
		}
	}
	return s
}

// agreement is 1 for equal shapes. A stroke's weight costs little, and ink far from any of the other's much.
func (s *shape) agreement(other *shape) float64 {
	const farWeight = 4
	var off, far int
	for y := range side {
		off += bits.OnesCount32(s.ink[y] ^ other.ink[y])
		far += bits.OnesCount32(s.ink[y]&^other.near[y] | other.ink[y]&^s.near[y])
	}
	return 1 - float64(off+farWeight*far)/float64(s.count+other.count+1)
}
