package looks

import (
	"image"
	"image/draw"
	"math"

	"tci/internal/pix"
	"tci/perception/internal/plane"
)

// face is a thing's pixels in one look, with a margin.
type face struct {
	patch *image.RGBA
	// inner is the box in the patch, which from takes to the look. Zoom is its pixels to one of the look's.
	inner image.Rectangle
	from  plane.Homography
	zoom  float64
}

func faceOf(v *view, box image.Rectangle) *face {
	const mostPixels = 60000
	part := box.Inset(-int(clamp(0.2*math.Sqrt(area(box)), 14, 30))).Intersect(v.colour.Rect)
	crop := image.NewRGBA(image.Rectangle{Max: part.Size()})
	draw.Draw(crop, crop.Rect, v.colour, part.Min, draw.Src)
	f := &face{zoom: min(1, math.Sqrt(mostPixels/area(part)))}
	f.patch = pix.Resize(crop, pix.Scaled(part.Size(), f.zoom))
	to := plane.Into(part).Then(plane.Zoom(float64(f.patch.Rect.Dx())/float64(part.Dx()), float64(f.patch.Rect.Dy())/float64(part.Dy())))
	f.inner, f.from = to.Bounds(box).Intersect(f.patch.Rect), to.Inverse()
	return f
}
