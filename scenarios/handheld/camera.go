package handheld

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"

	"gocv.io/x/gocv"
	"gonum.org/v1/gonum/spatial/r3"

	"tci/core/pix"
)

// camera is a pinhole at one moment.
type camera struct {
	Eye, Right, Up, Ahead r3.Vec
	Focal                 float64
	Size                  image.Point
}

func lookAt(eye, target r3.Vec, roll float64, size image.Point) camera {
	ahead := r3.Unit(r3.Sub(target, eye))
	right := r3.Unit(r3.Cross(ahead, r3.Vec{X: math.Sin(roll), Y: math.Cos(roll)}))
	return camera{eye, right, r3.Cross(right, ahead), ahead, 0.8 * float64(max(size.X, size.Y)), size}
}

// project also returns how many pixels a metre spans there.
func (c camera) project(p r3.Vec) (x, y, scale float64) {
	p = r3.Sub(p, c.Eye)
	scale = c.Focal / max(r3.Dot(p, c.Ahead), 0.03)
	return float64(c.Size.X)/2 + scale*r3.Dot(p, c.Right), float64(c.Size.Y)/2 - scale*r3.Dot(p, c.Up), scale
}

// toTexture takes the frame's pixels to those of a texture that is centred on the axis, at some depth.
func (c camera) toTexture(size image.Point, perMetre, z float64) (h [9]float64) {
	corner := r3.Add(r3.Scale(c.Focal, c.Ahead), r3.Sub(r3.Scale(float64(c.Size.Y)/2, c.Up), r3.Scale(float64(c.Size.X)/2, c.Right)))
	for i, ray := range []r3.Vec{c.Right, r3.Scale(-1, c.Up), corner} {
		w := -ray.Z
		x, y := c.Eye.X*w+(c.Eye.Z-z)*ray.X, c.Eye.Y*w+(c.Eye.Z-z)*ray.Y
		h[i], h[3+i], h[6+i] = float64(size.X)/2*w+perMetre*x, float64(size.Y)/2*w-perMetre*y, w
	}
	return h
}

// sampler draws a clip's random parameters.
type sampler struct{ *rand.Rand }

func (d sampler) between(low, high float64) float64 { return low + (high-low)*d.Float64() }
func (d sampler) about(most float64) float64        { return d.between(-most, most) }
func (d sampler) chance(p float64) bool             { return d.Float64() < p }

// tremor is a sum of waves from a sway to a shake, of about unit size.
func (d sampler) tremor() func(t float64) float64 {
	var waves [5][3]float64
	for i := range waves {
		hertz := d.between(0.2, 0.35) * math.Pow(2.1, float64(i))
		waves[i] = [3]float64{math.Pow(0.52, float64(i)), 2 * math.Pi * hertz, d.between(0, 2*math.Pi)}
	}
	return func(t float64) (sum float64) {
		for _, w := range waves {
			sum += w[0] * math.Sin(w[1]*t+w[2])
		}
		return sum
	}
}

// Ramp goes smoothly from 0 to 1 between two times.
func Ramp(t, from, to float64) float64 {
	x := min(max((t-from)/(to-from), 0), 1)
	return x * x * (3 - 2*x)
}

func mix(a, b r3.Vec, share float64) r3.Vec { return r3.Add(a, r3.Scale(share, r3.Sub(b, a))) }

// walk returns the camera's path. It comes to a distance from the focus by the time arrives, and turns away from the
// time swings.
func (d sampler) walk(focus r3.Vec, distance, arrives, swings float64, size image.Point) func(t float64) camera {
	near := r3.Add(focus, r3.Scale(distance, r3.Vec{X: d.about(0.3), Y: d.between(-0.05, 0.3), Z: 1}))
	far := r3.Add(focus, r3.Scale(distance*d.between(1.3, 3), r3.Vec{X: d.about(0.4), Y: d.between(0, 0.3), Z: 1}))
	aside := r3.Scale(distance, r3.Vec{X: d.about(0.3), Y: d.about(0.2)})
	drift := r3.Scale(distance, r3.Vec{X: d.about(0.03), Z: d.about(0.02)})
	away := r3.Scale(distance, r3.Vec{X: math.Copysign(1.1, d.about(1)), Y: d.between(0, 0.5)})
	shake, tilt := distance*d.between(0.012, 0.035), d.about(0.08)
	var tremors [6]func(float64) float64
	for i := range tremors {
		tremors[i] = d.tremor()
	}
	return func(t float64) camera {
		come := Ramp(t, -0.4, arrives)
		sway := r3.Scale(shake/2, r3.Vec{X: tremors[0](t), Y: tremors[1](t), Z: tremors[2](t)})
		eye := r3.Add(r3.Add(mix(far, near, come), r3.Scale(t, drift)), sway)
		target := r3.Add(mix(r3.Add(focus, aside), focus, come), r3.Scale(shake*(2-come), r3.Vec{X: tremors[3](t), Y: tremors[4](t)}))
		return lookAt(eye, r3.Add(target, r3.Scale(Ramp(t, swings, swings+0.9), away)), tilt+0.025*tremors[5](t), size)
	}
}

// sensor returns a function that degrades a picture as a phone's camera does. vx and vy are the picture's speed, in
// pixels a second.
func (d sampler) sensor() func(picture *image.RGBA, t, vx, vy float64) *image.RGBA {
	const readout = 0.025
	shutter, bands, pace, exposure := d.between(1.0/90, 1.0/30), d.between(0, 0.05), d.between(3, 20), d.tremor()
	cast := [3]float64{d.between(0.92, 1.08), 1, d.between(0.88, 1.08)}
	var noise []byte
	return func(picture *image.RGBA, t, vx, vy float64) *image.RGBA {
		var s pix.Scope
		defer s.Close()
		size := picture.Rect.Size()
		rows := float64(size.Y)
		skewed := warp(picture, [9]float64{1, -vx * readout / rows, vx * readout / 2, 0, 1 - vy*readout/rows, vy * readout / 2, 0, 0, 1}, size)
		if smear := image.Pt(int(vx*shutter/2), int(vy*shutter/2)); smear != (image.Point{}) {
			reach := min(max(smear.X, -smear.X, smear.Y, -smear.Y), 15)
			kernel, middle := s.Own(gocv.NewMatWithSizeFromScalar(gocv.Scalar{}, 2*reach+1, 2*reach+1, gocv.MatTypeCV32F)), image.Pt(reach, reach)
			gocv.Line(kernel, middle.Sub(smear), middle.Add(smear), color.RGBA{B: 1}, 1)
			kernel.DivideFloat(float32(kernel.Sum().Val1))
			blurred := s.New()
			gocv.Filter2D(*s.View(skewed), blurred, -1, *kernel, image.Pt(-1, -1), 0, gocv.BorderReplicate)
			skewed = pix.Image(blurred)
		}
		for len(noise) < 2*len(skewed.Pix) {
			level := byte(d.IntN(7))
			noise = append(noise, level, level, level, 0)
		}
		for y := range size.Y {
			gain := 1 + 0.09*exposure(t/2) + bands*math.Sin(14*float64(y)/rows+pace*t)
			row := &image.RGBA{Pix: skewed.Pix[y*skewed.Stride:][:skewed.Stride], Stride: skewed.Stride, Rect: image.Rect(0, 0, size.X, 1)}
			copy(row.Pix, pix.Amplify(row, [3]float64{gain * cast[0], gain, gain * cast[2]}, 3, noise[4*d.IntN(size.X*size.Y):]).Pix)
		}
		return skewed
	}
}

func warp(texture *image.RGBA, back [9]float64, size image.Point) *image.RGBA {
	picture := image.NewRGBA(image.Rectangle{Max: size})
	pix.WarpOnto(picture, texture, back, pix.Rows(size), true)
	return picture
}
