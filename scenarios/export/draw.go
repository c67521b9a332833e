package export

import (
	"image"
	"image/color"
	"image/draw"

	"gocv.io/x/gocv"

	"tci/core/pix"
)

// Markers are magenta, which few panels are. Both colours stay the same when OpenCV swaps red and blue.
var (
	magenta = color.RGBA{R: 200, B: 200, A: 255}
	white   = color.RGBA{R: 255, G: 255, B: 255, A: 255}
)

func drawMarkers(picture *image.RGBA, markers []marker) {
	const font, filled = gocv.FontHersheySimplex, -1
	var scope pix.Scope
	defer scope.Close()
	canvas := scope.View(picture)
	for i, m := range markers {
		scale, thickness := float64(m.radius)/18, max(1, m.radius/6)
		size := gocv.GetTextSize(letter(i), font, scale, thickness)
		gocv.Circle(canvas, m.at, m.radius+2, white, filled)
		gocv.Circle(canvas, m.at, m.radius, magenta, filled)
		corner := m.at.Add(image.Pt(1-size.X/2, size.Y/2-1))
		gocv.PutTextWithParams(canvas, letter(i), corner, font, scale, white, thickness, gocv.LineAA, false)
	}
}

// drawRing shows where the robot touches, since a field run's frames do not show the arm.
func drawRing(picture *image.RGBA, at image.Point) {
	var scope pix.Scope
	defer scope.Close()
	unit := max(1, max(picture.Rect.Dx(), picture.Rect.Dy())/320)
	gocv.Circle(scope.View(picture), at, 10*unit, white, 3*unit)
	gocv.Circle(scope.View(picture), at, 10*unit, magenta, 2*unit)
}

// letterbox scales a picture to fit a size, and fills the rest with black bars.
func letterbox(picture *image.RGBA, size image.Point) *image.RGBA {
	own := picture.Rect.Size()
	scaled := pix.Resize(picture, pix.Scaled(own, min(float64(size.X)/float64(own.X), float64(size.Y)/float64(own.Y))))
	if scaled.Rect.Size() == size {
		return scaled
	}
	canvas := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(canvas, scaled.Rect.Add(size.Sub(scaled.Rect.Size()).Div(2)), scaled, image.Point{}, draw.Src)
	return canvas
}
