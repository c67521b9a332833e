package footage

import (
	"image"
	"math"
	"math/rand/v2"
)

// FPS is the frame rate of a path.
const FPS = 30

// Shake adds a hand's tremor at a time in seconds, of about size pixels of the frame.
func (p Pose) Shake(t, size float64, seed uint64) Pose {
	wave := func(axis float64) (sum float64) {
		for i, hz := range []float64{0.7, 2.3, 5.1} {
			sum += math.Sin(2*math.Pi*hz*t+float64(seed)*axis*float64(i+1)) / float64(1+i*i)
		}
		return sum
	}
	p.X, p.Y, p.Roll = p.X+size*wave(1)/p.Zoom, p.Y+size*wave(2.3)/p.Zoom, p.Roll+size*wave(3.7)/1000
	return p
}

// Path is six seconds of a hand-held camera at a target. It starts with the
// picture in view, comes three times as close while turning up to 25°, loses
// focus, has a finger reach over the target, and swings away and back.
func Path(picture, target image.Rectangle, size image.Point, seed uint64) []Shot {
	random := rand.New(rand.NewPCG(seed, 7))
	within := func(most float64) float64 { return most * (2*random.Float64() - 1) }
	zoom := math.Sqrt(float64(size.X*size.Y) / float64(picture.Dx()*picture.Dy()))
	x, y := float64(target.Min.X+target.Max.X)/2, float64(target.Min.Y+target.Max.Y)/2
	first := Pose{X: x + within(0.25*float64(size.X)/zoom), Y: y + within(0.25*float64(size.Y)/zoom), Zoom: zoom}
	last := Pose{X: x + within(40/zoom), Y: y + within(25/zoom), Zoom: 3 * zoom, Roll: within(0.25), Yaw: within(0.44), Pitch: within(0.25)}
	tremor, bearing := 3+8*random.Float64(), within(math.Pi)
	blurAt, fingerAt, awayAt := 0.5+4*random.Float64(), 0.3+2*random.Float64(), 0.5+3.5*random.Float64()
	// bump rises from 0 to 1 and back over the length.
	bump := func(t, start, length float64) float64 {
		return math.Pow(math.Sin(math.Pi*min(max((t-start)/length, 0), 1)), 2)
	}
	at := func(t float64) Pose {
		share := (1 - math.Cos(math.Pi*min(t/4.5, 1))) / 2
		mix := func(a, b float64) float64 { return a + share*(b-a) }
		p := Pose{Zoom: mix(first.Zoom, last.Zoom), Roll: mix(0, last.Roll), Yaw: mix(0, last.Yaw), Pitch: mix(0, last.Pitch)}
		away := 1.1 * bump(t, awayAt, 1.6)
		p.X = x + (mix((first.X-x)*first.Zoom, (last.X-x)*last.Zoom)+away*float64(size.X)*math.Cos(bearing))/p.Zoom
		p.Y = y + (mix((first.Y-y)*first.Zoom, (last.Y-y)*last.Zoom)+away*float64(size.Y)*math.Sin(bearing))/p.Zoom
		return p.Shake(t, tremor, seed)
	}
	shots := make([]Shot, 6*FPS)
	for i := range shots {
		t := float64(i) / FPS
		shot := Shot{Pose: at(t), Gain: 1 + 0.25*math.Sin(t*1.5), Noise: uint64(i + 1)}
		// The shutter is open for a third of each frame.
		x1, y1 := shot.Project(size, x, y)
		x2, y2 := at(t-1.0/3/FPS).Project(size, x, y)
		if i > 0 {
			shot.Smear = image.Pt(int(math.Abs(x2-x1)), int(math.Abs(y2-y1)))
		}
		if focus := bump(t, blurAt, 0.8); focus > 0.1 {
			shot.Defocus = 4 * focus
		}
		if reach := min(1, 1.5*bump(t, fingerAt, 2.5)); reach > 0.01 {
			shot.Width = min(size.Y/4, int(1.1*shot.Zoom*float64(min(target.Dx(), target.Dy()))))
			shot.Finger = image.Pt(int(x1), int(y1+(1-reach)*float64(size.Y)))
		}
		shots[i] = shot
	}
	return shots
}
