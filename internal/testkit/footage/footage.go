// Package footage films a still picture with a made-up camera, for tests and
// benchmarks that need video together with its truth.
package footage

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"

	"gocv.io/x/gocv"

	"tci/core/pix"
)

// Pose is a camera in front of the picture.
type Pose struct {
	// X and Y are the picture's point in the middle of the frame.
	X, Y float64
	// Zoom is how many pixels of the frame one pixel of the picture covers at that point. The angles are in radians.
	Zoom, Roll, Yaw, Pitch float64
}

func (p Pose) matrix(size image.Point) [9]float64 {
	sin, cos := math.Sincos(p.Roll)
	a, b := p.Zoom*math.Cos(p.Yaw), p.Zoom*math.Cos(p.Pitch)
	g, h := p.Zoom*math.Sin(p.Yaw)/float64(size.X), p.Zoom*math.Sin(p.Pitch)/float64(size.X)
	x, y := float64(size.X)/2, float64(size.Y)/2
	m := [9]float64{a*cos + x*g, -b*sin + x*h, x, a*sin + y*g, b*cos + y*h, y, g, h, 1}
	for row := 0; row < 9; row += 3 {
		m[row+2] -= m[row]*p.X + m[row+1]*p.Y
	}
	return m
}

// Project takes a point of the picture to a frame of the size.
func (p Pose) Project(size image.Point, x, y float64) (float64, float64) {
	m := p.matrix(size)
	w := m[6]*x + m[7]*y + m[8]
	return (m[0]*x + m[1]*y + m[2]) / w, (m[3]*x + m[4]*y + m[5]) / w
}

// Bounds returns the rectangle round a box of the picture, in a frame of the size.
func (p Pose) Bounds(size image.Point, box image.Rectangle) (bounds image.Rectangle) {
	for _, corner := range []image.Point{box.Min, box.Max, {box.Min.X, box.Max.Y}, {box.Max.X, box.Min.Y}} {
		x, y := p.Project(size, float64(corner.X), float64(corner.Y))
		bounds = bounds.Union(image.Rect(int(x), int(y), int(x)+1, int(y)+1))
	}
	return bounds
}

// Shot is how one frame is taken.
type Shot struct {
	Pose
	// Smear is the motion during the exposure, and Defocus a Gaussian's width, in pixels.
	Smear   image.Point
	Defocus float64
	// Gain is light times exposure. Zero means 1.
	Gain float64
	// Finger is the tip of a finger that reaches in from below, or zero for none. Width is the finger's.
	Finger image.Point
	Width  int
	// Noise seeds the sensor's noise. Zero means none.
	Noise uint64
}

// Film takes one frame. Beyond the picture's edge is a bare wall.
func Film(picture *image.RGBA, size image.Point, shot Shot) *image.RGBA {
	var s pix.Scope
	defer s.Close()
	matrix, frame := s.Own(gocv.NewMatWithSize(3, 3, gocv.MatTypeCV64F)), s.New()
	copy(pix.Data[float64](matrix), new(shot.matrix(size))[:])
	gocv.WarpPerspectiveWithParams(*s.View(picture), frame, *matrix, size, gocv.InterpolationLinear, gocv.BorderConstant, grey(120))
	if shot.Finger != (image.Point{}) {
		// gocv takes these as blue, green, red.
		knuckle := shot.Finger.Add(image.Pt(shot.Width, 3*shot.Width))
		gocv.Line(frame, shot.Finger, knuckle, color.RGBA{R: 125, G: 150, B: 205, A: 255}, shot.Width)
		gocv.Line(frame, knuckle, image.Pt(size.X*3/4, size.Y*2), color.RGBA{R: 60, G: 55, B: 50, A: 255}, shot.Width*5/2)
		gocv.PutText(frame, "GRIP", knuckle.Sub(image.Pt(shot.Width, 0)), gocv.FontHersheySimplex, float64(shot.Width)/40, grey(230), 2)
	}
	if shot.Smear.X > 1 || shot.Smear.Y > 1 {
		gocv.Blur(*frame, frame, image.Pt(shot.Smear.X|1, shot.Smear.Y|1))
	}
	if shot.Defocus > 0 {
		gocv.GaussianBlur(*frame, frame, image.Point{}, shot.Defocus, shot.Defocus, gocv.BorderReplicate)
	}
	if shot.Gain != 0 {
		gocv.ConvertScaleAbs(*frame, frame, shot.Gain, 0)
	}
	if shot.Noise != 0 {
		start := int(shot.Noise*7919) % (len(grain) / 2)
		noise := &image.RGBA{Pix: grain[start:][:4*size.X*size.Y], Rect: image.Rectangle{Max: size}}
		gocv.AddWeighted(*frame, 1, *s.View(noise), 1, -grainLevels/2, frame)
	}
	return pix.Image(frame)
}

func grey(level uint8) color.RGBA { return color.RGBA{R: level, G: level, B: level, A: 255} }

const grainLevels = 12

// grain is enough for 1080p, twice over.
var grain = func() []byte {
	levels, random := make([]byte, 2*4*1920*1080), rand.NewChaCha8([32]byte{})
	_, _ = random.Read(levels)
	for i := range levels {
		levels[i] %= grainLevels + 1
	}
	return levels
}()

// Keypad draws a lift's panel of like keys on a rough wall, 1280 x 720, and returns the keys' boxes.
func Keypad(labelled bool) (*image.RGBA, []image.Rectangle) {
	var s pix.Scope
	defer s.Close()
	picture := s.Own(gocv.NewMatWithSizeFromScalar(gocv.NewScalar(150, 145, 135, 255), 720, 1280, gocv.MatTypeCV8UC4))
	random := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		gocv.Circle(picture, image.Pt(random.IntN(1280), random.IntN(720)), 4+random.IntN(25), grey(uint8(100+random.IntN(80))), -1)
	}
	gocv.Rectangle(picture, image.Rect(400, 130, 880, 590), grey(95), -1)
	var keys []image.Rectangle
	for i := range 25 {
		key := image.Rect(0, 0, 50, 50).Add(image.Pt(455+80*(i%5), 175+80*(i/5)))
		gocv.Rectangle(picture, key, grey(175), -1)
		gocv.Rectangle(picture, key.Inset(8), grey(60), -1)
		keys = append(keys, key)
		if labelled {
			gocv.PutText(picture, string(rune('A'+i)), key.Min.Add(image.Pt(16, 34)), gocv.FontHersheySimplex, 0.8, grey(170), 2)
		}
	}
	return pix.Image(picture), keys
}
