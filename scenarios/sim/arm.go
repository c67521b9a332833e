package sim

import (
	"image"
	"image/color"
	"math"

	"gocv.io/x/gocv"

	"tci/core/pix"
)

var shoulder = image.Pt(Width*2/3, Height+200)

// tip is where the finger is in the picture, if it is there.
func (s posture) tip() (image.Point, bool) {
	if s.finger != nil {
		for _, target := range s.pose.outline([]vector{*s.finger}) {
			return shoulder.Add(pix.Scaled(target.Sub(shoulder), s.extension)), true
		}
	}
	return image.Point{}, false
}

// drawThinArm covers the control that was operated, and little else.
func drawThinArm(picture *image.RGBA, tip image.Point) {
	var scope pix.Scope
	defer scope.Close()
	gocv.Line(scope.View(picture), shoulder, tip, color.RGBA{R: 70, G: 70, B: 70, A: 255}, 50)
	gocv.Line(scope.View(picture), shoulder, tip.Add(shoulder.Sub(tip).Div(5)), color.RGBA{R: 190, G: 190, B: 190, A: 255}, 130)
}

// armPieces are the finger, the gripper, the wrist and the forearm of a varied
// world: from and to, in pixels back from the tip, with half the width at each.
var armPieces = []struct {
	from, to, narrow, wide float64
	fill                   string
}{
	{-35, 60, 45, 70, "#2c2d31"}, {30, 140, 230, 300, "#5b5f66"}, {140, 185, 270, 290, "#232428"}, {185, 1300, 430, 800, "#9da3ab"},
}

// armAxis is the angle from the tip to the shoulder, in degrees clockwise from the top.
func armAxis(tip image.Point) float64 {
	return math.Atan2(float64(shoulder.X-tip.X), float64(tip.Y-shoulder.Y)) * 180 / math.Pi
}

// drawArm covers much of the view, as an arm beside a camera does.
func drawArm(b brush, tip image.Point) {
	origin, axis := point{float64(tip.X), float64(tip.Y)}, armAxis(tip)
	at := func(back, aside float64) point { return origin.polar(back, axis).polar(aside, axis+90) }
	for _, p := range armPieces {
		const chamfer = 25
		outline := polygon{
			at(p.from, chamfer-p.narrow), at(p.from, p.narrow-chamfer), at(p.from+chamfer, p.narrow),
			at(p.to, p.wide), at(p.to, -p.wide), at(p.from+chamfer, -p.narrow),
		}
		b.fill(outline, gradient(at(p.from, p.narrow), at(p.from, -p.wide), hex(p.fill).mix(white, 0.15), hex(p.fill).times(0.55)))
	}
}

// behindArm reports whether drawArm covers a pixel.
func behindArm(tip, pixel image.Point) bool {
	way, d := point{}.polar(1, armAxis(tip)), pixel.Sub(tip)
	back, aside := float64(d.X)*way.x+float64(d.Y)*way.y, math.Abs(float64(d.X)*way.y-float64(d.Y)*way.x)
	for _, p := range armPieces {
		if share := (back - p.from) / (p.to - p.from); share >= 0 && share <= 1 && aside <= p.narrow+(p.wide-p.narrow)*share {
			return true
		}
	}
	return false
}

// DrawArm draws a varied world's arm on one of the camera's pictures, a share of the way to a pixel. It is for
// videos in which the arm retracts slowly, since the simulated robot's own arm retracts at once.
func DrawArm(picture *image.RGBA, target image.Point, extension float64) {
	drawArm(brush{picture, 0.85}, shoulder.Add(pix.Scaled(target.Sub(shoulder), extension)))
}
