package digits

import (
	"image"
	"math"

	"tci/internal/pix"
)

const (
	// boxArea is the size in pixels that every box is brought to, which bounds the time.
	boxArea = 15000
	// minSide is the least box, in the picture's pixels, that could hold a digit.
	minSide = 8
)

// patch is the box and a margin round it, which shows whether the box cuts a digit.
type patch struct {
	*image.RGBA
	box image.Rectangle
	// zoom is the patch's pixels to one of the picture's.
	zoom float64
}

func cutOut(picture *image.RGBA, box image.Rectangle) (patch, bool) {
	// A box may overhang the picture by a slip of the hand, but not by a digit.
	seen := box.Intersect(picture.Rect)
	side := min(seen.Dx(), seen.Dy())
	if side < minSide || seen.Dx() > 30*side || seen.Dy() > 6*side || !box.In(picture.Rect.Inset(-side/6)) || !inView(picture, seen) {
		return patch{}, false
	}
	around := widen(picture, seen, seen.Dy()*3/10+1, seen.Dy()/7+2)
	zoom := min(3, math.Sqrt(boxArea/float64(seen.Dx()*seen.Dy())))
	p := patch{RGBA: pix.Resize(thinOut(picture, around, int(0.5/zoom)), pix.Scaled(around.Size(), zoom)), zoom: zoom}
	p.box = image.Rectangle{pix.Scaled(seen.Min.Sub(around.Min), zoom), pix.Scaled(seen.Max.Sub(around.Min), zoom)}
	return p, true
}

// inView looks only at the rectangle's edge and a grid, since what is out of view is no speck.
func inView(picture *image.RGBA, r image.Rectangle) bool {
	const steps = 32
	for j := range steps + 1 {
		for i := range steps + 1 {
			if picture.Pix[picture.PixOffset(r.Min.X+(r.Dx()-1)*i/steps, r.Min.Y+(r.Dy()-1)*j/steps)+3] < 250 {
				return false
			}
		}
	}
	return true
}

// widen adds what it can of a margin on each side, keeping to what is in view.
func widen(picture *image.RGBA, r image.Rectangle, dx, dy int) image.Rectangle {
	for _, by := range [4][4]int{{-dx, 0, 0, 0}, {0, 0, dx, 0}, {0, -dy, 0, 0}, {0, 0, 0, dy}} {
		for part := 1; part <= 4; part *= 2 {
			wider := image.Rect(r.Min.X+by[0]/part, r.Min.Y+by[1]/part, r.Max.X+by[2]/part, r.Max.Y+by[3]/part).Intersect(picture.Rect)
			if inView(picture, wider) {
				r = wider
				break
			}
		}
	}
	return r
}

// thinOut copies every nth pixel of a rectangle, since averaging all of a large one is slow.
func thinOut(picture *image.RGBA, r image.Rectangle, n int) *image.RGBA {
	if n < 2 {
		out := image.NewRGBA(image.Rectangle{Max: r.Size()})
		for y := range r.Dy() {
			copy(out.Pix[y*out.Stride:][:out.Stride], picture.Pix[picture.PixOffset(r.Min.X, r.Min.Y+y):])
		}
		return out
	}
	out := image.NewRGBA(image.Rectangle{Max: r.Size().Div(n)})
	for y := range out.Rect.Dy() {
		from, to := picture.Pix[picture.PixOffset(r.Min.X+n/2, r.Min.Y+y*n+n/2):], out.Pix[y*out.Stride:]
		for x := range out.Rect.Dx() {
			*(*[4]byte)(to[4*x:]) = [4]byte(from[4*x*n:])
		}
	}
	return out
}

func (p patch) holds(q point, inset float64) bool { return q.in(p.Rect, inset) }
