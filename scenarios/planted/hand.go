package planted

import (
	"image"
	"image/color"
	"math"

	"gocv.io/x/gocv"

	"tci/core/pix"
	"tci/scenarios/handheld"
	"tci/scenarios/sim"
)

// handStrokes are an arm, a fist, a thumb and a finger: from and to, in pixels
// back from the fingertip and to its side, with the breadth and the shade of each.
var handStrokes = [][6]float64{
	{380, 60, 1500, 140, 210, 0.8},
	{250, 60, 340, 65, 220, 0.9},
	{175, 55, 250, 55, 56, 0.82},
	{190, 112, 250, 112, 56, 0.78},
	{215, -62, 330, -30, 60, 0.95},
	{10, 0, 240, 0, 50, 1},
}

// hand is the robot's arm in one video of three, and otherwise a drawn hand from some side.
func (f *film) hand(control image.Rectangle) func(picture *image.RGBA, t float64) {
	aim := func(from, to int) int { return from + int(float64(to-from)*f.between(0.3, 0.7)) }
	target := image.Pt(aim(control.Min.X, control.Max.X), aim(control.Min.Y, control.Max.Y))
	robot, angle, size := f.random.IntN(3) == 0, f.between(-0.9, 0.9), f.between(0.7, 1.1)
	if f.Scenario == washer {
		size /= 2
	}
	skin := [][3]float64{{226, 178, 150}, {190, 135, 100}, {120, 80, 58}}[f.random.IntN(3)]
	// The hand is hidden between from and to, so that it appears or vanishes at once, or blinks out during the touch.
	from, to := math.Inf(1), 0.0
	if f.plant == Vanish {
		gap := [][2]float64{{0, f.touches}, {f.leaves, f.length}, {f.touches + 0.1, f.touches + 0.3}}[f.random.IntN(3)]
		from, to = gap[0], gap[1]
	}
	return func(picture *image.RGBA, t float64) {
		stretch := handheld.Ramp(t, f.comes, f.touches) - handheld.Ramp(t, f.leaves, f.gone)
		switch {
		case stretch <= 0 || (t >= from && t < to):
		case robot && stretch < 0.1: // It is still out of view.
		case robot:
			sim.DrawArm(picture, target, stretch)
		default:
			away := (1 - stretch) * float64(sim.Height+60-target.Y) / math.Cos(angle)
			at := func(back, aside float64) image.Point {
				back, aside = back*size+away, aside*size
				return target.Add(image.Pt(int(back*math.Sin(angle)+aside*math.Cos(angle)), int(back*math.Cos(angle)-aside*math.Sin(angle))))
			}
			var scope pix.Scope
			defer scope.Close()
			for _, s := range handStrokes {
				// gocv takes a matrix's first channel for blue.
				ink := color.RGBA{B: byte(skin[0] * s[5]), G: byte(skin[1] * s[5]), R: byte(skin[2] * s[5]), A: 255}
				gocv.Line(scope.View(picture), at(s[0], s[1]), at(s[2], s[3]), ink, int(s[4]*size))
			}
		}
	}
}
