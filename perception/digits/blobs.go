package digits

import "image"

// blob is a connected set of pixels.
type blob struct {
	image.Rectangle
	pixels []image.Point
	// rim counts the sides of pixels that face outwards.
	rim int
}

// thickness is about that of the strokes that the blob is drawn with.
func (b blob) thickness() float64 { return 2.4 * float64(len(b.pixels)) / float64(b.rim) }

// blobs finds the sets of pixels that are 1, and changes them to 2.
func (f field) blobs() (found []blob) {
	pixels := make([]image.Point, 0, len(f.v)/8)
	for i, v := range f.v {
		if v != 1 {
			continue
		}
		start, seed := len(pixels), image.Pt(i%f.w, i/f.w)
		b := blob{Rectangle: image.Rectangle{seed, seed}}
		f.v[i], pixels = 2, append(pixels, seed)
		for next := start; next < len(pixels); next++ {
			p := pixels[next]
			b.Min.X, b.Max.X, b.Max.Y = min(b.Min.X, p.X), max(b.Max.X, p.X+1), max(b.Max.Y, p.Y+1)
			for _, q := range [4]image.Point{{p.X - 1, p.Y}, {p.X + 1, p.Y}, {p.X, p.Y - 1}, {p.X, p.Y + 1}} {
				if j := q.Y*f.w + q.X; uint(q.X) >= uint(f.w) || uint(q.Y) >= uint(f.h) || f.v[j] == 0 {
					b.rim++
				} else if f.v[j] == 1 {
					f.v[j], pixels = 2, append(pixels, q)
				}
			}
		}
		b.pixels = pixels[start:]
		found = append(found, b)
	}
	return found
}
