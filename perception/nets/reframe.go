package nets

import (
	"image"
	"image/color"
	"math"

	"gocv.io/x/gocv"

	"tci/core/pix"
)

// In a reframed crop, the characters fill framedShare of the height. A line that fills looseShare of its own box is not
// reframed.
const framedShare, looseShare = 0.72, 0.64

// reframe returns a level, closer view of a line that is small or tilted in its box, or else nil.
// The view keeps the box's whole width, so that no sign or digit is cut off.
func (n *network) reframe(picture *image.RGBA, box image.Rectangle) *image.RGBA {
	columns, edges := n.scanLine(picture, box, lineCrops[0].stretch)
	width, height := float64(box.Dx()), float64(box.Dy())
	// A straight line is fitted to the characters' middles, in pixels from the box's centre.
	var weights, sumX, sumY, sumXX, sumXY, sumHeight float64
	for i, column := range columns {
		top, bottom := float64(edges[i])*height, float64(edges[len(columns)+i])*height
		weight, x, y := 1-column[0], ((float64(i)+0.5)/float64(len(columns))-0.5)*width, (top+bottom)/2
		weights += weight
		sumX, sumY = sumX+weight*x, sumY+weight*y
		sumXX, sumXY = sumXX+weight*x*x, sumXY+weight*x*y
		sumHeight += weight * (bottom - top)
	}
	characters := sumHeight / weights
	if !(weights > 0.5 && characters > height/8 && characters < height*looseShare) {
		return nil
	}
	meanX, meanY := sumX/weights, sumY/weights
	// One or two characters say little about the tilt, so their slope is drawn towards level.
	slope := (sumXY/weights - meanX*meanY) / (sumXX/weights - meanX*meanX + characters*characters/16)

	// The box is first brought to about the view's scale, since a warp does not average pixels.
	const cropHeight = 2 * lineHeight
	scale := min(cropHeight*framedShare/characters, 16*cropHeight/width)
	source := cut(picture, box, image.Pt(max(1, int(width*scale)), max(1, int(height*scale))))
	sin, cos := math.Sincos(math.Atan(slope))
	size := image.Pt(int(width*scale/cos)+1, int(characters*scale/framedShare)+1)
	x, y := width/2*scale, (height/2+meanY-slope*meanX)*scale

	var s pix.Scope
	defer s.Close()
	matrix, view := s.Own(gocv.NewMatWithSize(2, 3, gocv.MatTypeCV64F)), s.New()
	copy(pix.Data[float64](matrix), []float64{cos, sin, float64(size.X)/2 - cos*x - sin*y, -sin, cos, float64(size.Y)/2 + sin*x - cos*y})
	gocv.WarpAffineWithParams(*s.View(source), view, *matrix, size, gocv.InterpolationLinear, gocv.BorderReplicate, color.RGBA{})
	return pix.Image(view)
}
