package doctor

import (
	"image"
	"image/color"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/pix"
)

// The picture is far from square and from 1000 wide, and each key far from its
// corner and diagonal, so that a box in another convention misses its key.
var (
	pictureSize = image.Pt(1280, 720)
	displayBox  = core.Box{100, 70, 800, 250}
	lampBox     = core.Box{960, 90, 1100, 230}
	keys        = []core.Region{
		{Name: "Start", Box: core.Box{950, 530, 1180, 640}},
		{Name: "Small", Box: core.Box{100, 340, 330, 450}},
		{Name: "Large", Box: core.Box{950, 340, 1180, 450}},
		{Name: "Cancel", Box: core.Box{100, 530, 330, 640}},
	}
)

func grey(level uint8) color.RGBA { return color.RGBA{level, level, level, 255} }

// drawPanel draws a drinks machine with a display, a lamp and four keys.
func drawPanel(display string, lit bool) core.Frame {
	var s pix.Scope
	defer s.Close()
	canvas := s.Own(gocv.NewMatWithSizeFromScalar(gocv.NewScalar(175, 170, 160, 255), pictureSize.Y, pictureSize.X, gocv.MatTypeCV8UC4))
	gocv.Rectangle(canvas, image.Rectangle{Max: pictureSize}.Inset(30), grey(70), -1)
	plate(canvas, displayBox, display, 3, grey(10), grey(250))
	for _, key := range keys {
		plate(canvas, key.Box, key.Name, 1.7, grey(225), grey(15))
	}
	centre := image.Pt(lampBox.Centre()[0], lampBox.Centre()[1])
	gocv.Circle(canvas, centre, 62, grey(150), -1)
	gocv.Circle(canvas, centre, 54, color.RGBA{18, 30, 18, 255}, -1)
	for radius := 70; lit && radius > 0; radius -= 2 {
		white := uint8(min(250, 30+5*(70-radius)))
		gocv.Circle(canvas, centre, radius, color.RGBA{white, 255, white, 255}, -1)
	}
	return core.Frame{Image: pix.Image(canvas)}
}

func plate(canvas *gocv.Mat, box core.Box, text string, scale float64, ground, ink color.RGBA) {
	const font = gocv.FontHersheyDuplex
	stroke := int(2 * scale)
	gocv.Rectangle(canvas, box.Rect(), ground, -1)
	size, centre := gocv.GetTextSize(text, font, scale, stroke), box.Centre()
	gocv.PutTextWithParams(canvas, text, image.Pt(centre[0]-size.X/2, centre[1]+size.Y/2), font, scale, ink, stroke, gocv.LineAA, false)
}
