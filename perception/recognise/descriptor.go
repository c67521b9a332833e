package recognise

import (
	"image"
	"math"
	mathbits "math/bits"
	"math/rand/v2"
)

// bits describe a spot. The share that differ between two is the angle between their histograms, in half turns.
type bits [4]uint64

func (b *bits) distance(c *bits) int {
	return mathbits.OnesCount64(b[0]^c[0]) + mathbits.OnesCount64(b[1]^c[1]) + mathbits.OnesCount64(b[2]^c[2]) + mathbits.OnesCount64(b[3]^c[3])
}

// histogram has the gradients in eight directions, for four by four cells. It
// is not turned to suit the spot: panels and cameras stand upright, and that
// tells the four corners of a plain plate apart.
type histogram [128]float32

// projection is a histogram along 256 fixed, random directions.
type projection [256]float32

// flips are the signs that make the Hadamard transform a random rotation. Stored features depend on them.
var flips = func() (signs [2]histogram) {
	random := rand.NewPCG(1, 2)
	for i := range 256 {
		signs[i/128][i%128] = float32(random.Uint64()>>63)*2 - 1
	}
	return signs
}()

//go:norace
func (p *projection) describe(r raster, at image.Point) {
	h := gradients(r, at)
	var mean float32
	var ways [8]float32
	for i, v := range h {
		// The root keeps one strong edge from drowning the rest.
		h[i] = float32(math.Sqrt(float64(v)))
		mean += h[i] / float32(len(h))
		ways[i%8] += h[i] / 16
	}
	// Much is common to all spots on upright edges. Without it their keys spread better.
	for i := range h {
		h[i] -= (mean + ways[i%8]) / 2
	}
	for half := range flips {
		out := (*histogram)(p[128*half:])
		for i, v := range h {
			out[i] = v * flips[half][i]
		}
		out.hadamard()
	}
}

//go:norace
func (h *histogram) hadamard() {
	for step := 1; step < len(h); step *= 2 {
		for k := range len(h) / 2 {
			i := (k + k&^(step-1)) & 127
			j := (i + step) & 127
			h[i], h[j] = h[i]+h[j], h[i]-h[j]
		}
	}
}

func (p *projection) bits() (b bits) {
	for i, v := range p {
		b[i/64] |= uint64(math.Float32bits(v)>>31) << (i % 64)
	}
	return b
}

// gradients samples every other pixel of a window 29 wide, and shares each sample between the cells round it.
//
//go:norace
func gradients(r raster, at image.Point) (h histogram) {
	const samples, noise = 15, 1.5
	var cells [6][6][8]float32 // The outer ones are thrown away.
	for j := range samples {
		y := at.Y + 2*j - samples + 1
		if y < 1 || y >= r.h-1 {
			continue
		}
		var row [6][8]float32
		for i := range samples {
			x := at.X + 2*i - samples + 1
			if x < 1 || x >= r.w-1 {
				continue
			}
			gx, gy := r.slope(y*r.w + x)
			axis, diagonal, straight, slant := directions(gx, gy)
			straight, slant = max(straight-noise, 0), max(slant-noise, 0)
			cell, far := i/3, (float32(i%3)+0.5)/3
			row[cell][axis] += straight * (1 - far)
			row[cell+1][axis] += straight * far
			row[cell][diagonal] += slant * (1 - far)
			row[cell+1][diagonal] += slant * far
		}
		cell, far := j/3, (float32(j%3)+0.5)/3
		for i := 1; i <= 4; i++ {
			for d, v := range row[i] {
				cells[cell][i][d] += v * (1 - far)
				cells[cell+1][i][d] += v * far
			}
		}
	}
	for i := range 16 {
		copy(h[8*i:], cells[1+i/4][1+i%4][:])
	}
	return h
}

// directions splits a gradient between the nearest of four axes and the nearest of four diagonals.
func directions(x, y int) (axis, diagonal int, straight, slant float32) {
	left, up := x>>63&1, y>>63&1
	x, y = max(x, -x), max(y, -y)
	if axis = left; y > x {
		axis = 2 + up
	}
	return axis, 4 + left + 2*up, float32(max(x-y, y-x)), math.Sqrt2 * float32(min(x, y))
}
