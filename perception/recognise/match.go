package recognise

import (
	"image"

	"tci/core"
	"tci/core/pix"
	"tci/perception/internal/plane"
)

// Match is an entry that was found.
type Match struct {
	Entry int
	// Same is true if what is in view looks as it does in the picture, apart from what varies.
	Same bool
	// Differences are where it does not, in pixels of the picture.
	Differences []core.Box
	// Seen is the share of the panel that is in view.
	Seen float64

	// h takes the picture to the frame.
	h              plane.Homography
	picture, frame image.Rectangle
	closeness      float64
}

func (m Match) rank() float64 {
	if m.Same {
		return m.closeness + 2
	}
	return m.closeness
}

// Place returns a box of the picture in the frame, and whether all of it is in view.
func (m Match) Place(box core.Box) (core.Box, bool) {
	r := m.h.Bounds(box.Rect())
	// A box at the very rim may be placed a pixel beyond it.
	if !r.Empty() && r.In(m.frame.Inset(-1)) {
		r = r.Intersect(m.frame)
		return core.BoxOf(r), !r.Empty()
	}
	return core.BoxOf(r), false
}

// Scale is the frame's pixels for one of the picture's, at a box. It is 0 for a box behind the camera.
func (m Match) Scale(box core.Box) float64 {
	if scale := m.h.Scale(plane.Centre(box.Rect())); scale > 0 {
		return scale
	}
	return 0
}

// Flatten warps the frame into the stored picture's viewpoint and size. What is out of view is transparent.
func (m Match) Flatten(frame *image.RGBA) *image.RGBA {
	out := image.NewRGBA(m.picture)
	if frame == nil || frame.Rect.Empty() {
		return out
	}
	frame = plane.Packed(frame)
	spans, back := m.inView(frame.Rect), m.h
	// Sampling a much larger frame would skip pixels, and with them small lamps.
	middle := m.h.Inverse().Of(plane.Centre(m.h.Bounds(m.picture).Intersect(frame.Rect)))
	if scale := m.h.Scale(middle); scale >= 2 && min(frame.Rect.Dx(), frame.Rect.Dy()) >= leastSide {
		size := frame.Rect.Max.Div(2)
		frame, back = pix.Resize(pix.Crop(frame, image.Rectangle{Max: size.Mul(2)}), size), back.Then(plane.Zoom(0.5, 0.5))
	}
	pix.WarpOnto(out, frame, back, spans, true)
	return out
}

// inView returns the pixels of the picture that fall within a frame. Each of the frame's sides cuts a row once.
func (m Match) inView(frame image.Rectangle) (spans []pix.Span) {
	h, right, bottom := m.h, float64(frame.Max.X), float64(frame.Max.Y)
	// Each side is the half-plane a*x + b*y + c*w >= 0, with half a pixel to spare.
	sides := [4][3]float64{{1, 0, 1}, {0, 1, 1}, {-1, 0, right}, {0, -1, bottom}}
	for y := range m.picture.Max.Y {
		from, to := 0.0, float64(m.picture.Max.X)
		for _, s := range sides {
			term := func(i int) float64 { return s[0]*h[i] + s[1]*h[3+i] + s[2]*h[6+i] }
			switch slope, start := term(0), term(1)*float64(y)+term(2); {
			case slope > 0:
				from = max(from, -start/slope+1)
			case slope < 0:
				to = min(to, -start/slope+1)
			case start <= 0:
				to = 0
			}
		}
		if from < to {
			spans = append(spans, pix.Span{Y: int32(y), From: int32(from), To: int32(to)})
		}
	}
	return spans
}
