package planted

import (
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"os"

	"tci/core/pix"
	"tci/scenarios/sim"
)

const fps, width, height = 10, 640, 360

// viewport is the part of the simulator's picture that a video starts with. The rest is room to drift.
var viewport = image.Rect(64, 36, sim.Width-64, sim.Height-36)

// film is one video being made. Its times are in seconds.
type film struct {
	*setup
	plant  string
	random *rand.Rand
	// When the hand sets out, touches, lets go and is gone; when the device responds; and the video's length.
	comes, touches, leaves, gone, answers, length float64
}

func (f *film) between(low, high float64) float64 { return low + (high-low)*f.random.Float64() }

func (f *film) shoot(path string, before, after *image.RGBA, control string) (err error) {
	f.comes = f.between(0.5, 0.9)
	f.touches = f.comes + f.between(0.5, 0.9)
	f.leaves = f.touches + f.between(0.2, 0.5)
	f.gone = f.leaves + f.between(0.4, 0.7)
	f.answers, f.length = f.touches+f.between(0, 0.4), f.gone+0.8
	if f.plant == Early {
		f.answers = f.touches - f.between(0.35, 0.9)
	}
	if f.Scenario == washer {
		f.length += 1.2
	}
	if err := os.Remove(path); err != nil && !os.IsNotExist(err) {
		return err
	}
	video, err := pix.NewVideo(path, fps)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, video.Close()) }()
	overlay, hand, camera := f.overlay(before, after), f.hand(f.boxes[control]), f.camera()
	for t := 0.0; t < f.length && err == nil; t += 1.0 / fps {
		scene := after
		if t < f.answers {
			scene = before
		}
		picture := pix.Clone(scene)
		overlay(picture, t)
		hand(picture, t)
		err = video.Add(camera(picture, t))
	}
	return err
}

// camera drifts, rolls and zooms a little, as one that is held does. Its exposure wavers.
func (f *film) camera() func(picture *image.RGBA, t float64) *image.RGBA {
	const grain = 5
	dx, dy, roll, zoom, pace := f.between(-12, 12), f.between(-8, 8), f.between(-0.012, 0.012), f.between(0, 0.04), f.between(0.7, 1.8)
	noise := make([]byte, 2*4*width*height)
	for i := 0; i < len(noise); i += 4 {
		level := byte(f.random.IntN(grain))
		noise[i], noise[i+1], noise[i+2] = level, level, level
	}
	return func(picture *image.RGBA, t float64) *image.RGBA {
		var scope pix.Scope
		defer scope.Close()
		small := pix.Resize(picture, image.Pt(width*sim.Width/viewport.Dx(), height*sim.Height/viewport.Dy()))
		sway, scale := math.Sin(pace*t), 1-zoom*t/f.length
		a, b := scale*math.Cos(roll*sway), scale*math.Sin(roll*sway)
		x, y := float64(small.Rect.Dx())/2+dx*sway, float64(small.Rect.Dy())/2+dy*math.Sin(1.4*pace*t)
		back := [9]float64{a, -b, x - a*width/2 + b*height/2, b, a, y - b*width/2 - a*height/2, 0, 0, 1}
		gain := 1 + 0.03*math.Sin(2*pace*t)
		moved := pix.Image(scope.Warp(scope.View(small), back, image.Pt(width, height)))
		return pix.Amplify(moved, [3]float64{gain, gain, gain}, grain/2, noise[4*f.random.IntN(width*height):][:4*width*height])
	}
}
