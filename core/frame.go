package core

import (
	"image"
	"time"
)

// Frame is one upright picture. Its pixels must not be changed once it has been returned to a caller.
type Frame struct {
	// Seq rises with every frame of a source.
	Seq uint64
	// Captured is when the light hit the sensor, on the loop's clock. It can
	// be much earlier than the frame's arrival.
	Captured time.Time
	Image    *image.RGBA
}

// Bounds is the box of the whole picture.
func (f Frame) Bounds() Box { return BoxOf(f.Image.Rect) }

// Point is x, y in pixels of the upright image.
type Point [2]int

// Box is x1, y1, x2, y2 in pixels of the upright image.
type Box [4]int

// BoxOf converts a rectangle.
func BoxOf(r image.Rectangle) Box { return Box{r.Min.X, r.Min.Y, r.Max.X, r.Max.Y} }

// Rect converts the box, putting its corners in order.
func (b Box) Rect() image.Rectangle { return image.Rect(b[0], b[1], b[2], b[3]) }

// Centre is where a control with this box is aimed at.
func (b Box) Centre() Point { return Point{(b[0] + b[2]) / 2, (b[1] + b[3]) / 2} }

// Contains reports whether p lies in the box.
func (b Box) Contains(p Point) bool { return image.Pt(p[0], p[1]).In(b.Rect()) }

// Area is the box's size in pixels.
func (b Box) Area() int { return b.Rect().Dx() * b.Rect().Dy() }

// LongSide is the greater of the box's width and height.
func (b Box) LongSide() int { return max(b.Rect().Dx(), b.Rect().Dy()) }

// ShortSide is the lesser of the box's width and height.
func (b Box) ShortSide() int { return min(b.Rect().Dx(), b.Rect().Dy()) }

// Overlaps reports whether two boxes share a pixel.
func (b Box) Overlaps(other Box) bool { return b.Rect().Overlaps(other.Rect()) }

// Inside returns the share of the box that lies in another, from 0 to 1.
func (b Box) Inside(other Box) float64 {
	return float64(BoxOf(b.Rect().Intersect(other.Rect())).Area()) / float64(max(b.Area(), 1))
}

// IoU returns the intersection of two boxes over their union.
func (b Box) IoU(other Box) float64 {
	both := BoxOf(b.Rect().Intersect(other.Rect())).Area()
	return float64(both) / float64(max(b.Area()+other.Area()-both, 1))
}

// Gap returns the pixels between two boxes, along the axis on which they are further apart. It is 0 if they touch.
func (b Box) Gap(other Box) int {
	return max(0, other[0]-b[2], b[0]-other[2], other[1]-b[3], b[1]-other[3])
}
