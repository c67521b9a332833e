package looks

import (
	"image"
	"image/draw"
	"math"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/internal/pix"
	"tci/perception/internal/plane"
)

const (
	// A larger picture is shrunk to mostSide. Lengths in this package are in pixels after that.
	leastSide, mostSide = 32, 1280
	levels              = 5
)

// view is a picture, with its brightness at each halving.
type view struct {
	colour *image.RGBA
	greys  [levels]grey
	// whole is the picture as it was given.
	whole  image.Rectangle
	fields [levels]*field
}

// grey's pixel x,y lies on x,y times 2^level of the view.
type grey struct {
	pix           []byte
	width, height int
}

// viewOf returns nil for a picture that is too small to use.
func viewOf(picture *image.RGBA) *view {
	if picture == nil || picture.Rect.Empty() {
		return nil
	}
	v := &view{whole: picture.Rect}
	if size := picture.Rect.Size(); picture.Rect.Min != (image.Point{}) || picture.Stride != 4*size.X {
		packed := image.NewRGBA(image.Rectangle{Max: size})
		draw.Draw(packed, packed.Rect, picture, picture.Rect.Min, draw.Src)
		picture = packed
	}
	if v.colour = pix.Within(picture, mostSide); min(v.colour.Rect.Dx(), v.colour.Rect.Dy()) < leastSide {
		return nil
	}
	var s pix.Scope
	defer s.Close()
	m := s.Grey(v.colour)
	for level := range v.greys {
		v.greys[level] = grey{m.ToBytes(), m.Cols(), m.Rows()}
		half := s.New()
		gocv.PyrDown(*m, half, image.Point{}, gocv.BorderReplicate)
		m = half
	}
	return v
}

func (v *view) zoom() float64 {
	return float64(max(v.colour.Rect.Dx(), v.colour.Rect.Dy())) / float64(max(v.whole.Dx(), v.whole.Dy()))
}

// inward takes a box of the given picture to the view, and outward takes one back.
func (v *view) inward(box image.Rectangle) image.Rectangle {
	box = box.Sub(v.whole.Min)
	corner, size := pix.Scaled(box.Min, v.zoom()), pix.Scaled(box.Size(), v.zoom())
	corner = image.Pt(min(corner.X, v.colour.Rect.Dx()-1), min(corner.Y, v.colour.Rect.Dy()-1))
	return image.Rectangle{corner, corner.Add(image.Pt(max(size.X, 1), max(size.Y, 1)))}.Intersect(v.colour.Rect)
}

func (v *view) outward(box image.Rectangle) core.Box {
	box = box.Intersect(v.colour.Rect)
	return core.BoxOf(image.Rectangle{pix.Scaled(box.Min, 1/v.zoom()), pix.Scaled(box.Max, 1/v.zoom())}.Add(v.whole.Min).Intersect(v.whole))
}

func (g *grey) crop(part image.Rectangle) grey {
	crop := grey{width: part.Dx(), height: part.Dy()}
	for y := part.Min.Y; y < part.Max.Y; y++ {
		crop.pix = append(crop.pix, g.pix[y*g.width:][part.Min.X:part.Max.X]...)
	}
	return crop
}

// holds is false for NaN too.
func (g *grey) holds(x, y float32) bool {
	return x >= 0 && y >= 0 && x < float32(g.width-1) && y < float32(g.height-1)
}

// at blends four pixels, at a point that the grey holds.
func (g *grey) at(x, y float32) float32 {
	column, row := int(x), int(y)
	u, v, p := x-float32(column), y-float32(row), g.pix[row*g.width+column:]
	a, b, c, d := float32(p[0]), float32(p[1]), float32(p[g.width]), float32(p[g.width+1])
	upper := a + u*(b-a)
	return upper + v*(c+u*(d-c)-upper)
}

// gap is how far a point is outside a box.
func gap(p plane.Point, box image.Rectangle) float64 {
	x, y := max(float64(box.Min.X)-p.X, p.X-float64(box.Max.X-1), 0), max(float64(box.Min.Y)-p.Y, p.Y-float64(box.Max.Y-1), 0)
	return math.Sqrt(x*x + y*y)
}

func area(r image.Rectangle) float64 { return float64(r.Dx() * r.Dy()) }

func clamp[T int | float32 | float64](value, least, most T) T { return min(max(value, least), most) }

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
