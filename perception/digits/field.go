package digits

import (
	"image"
	"slices"

	"gocv.io/x/gocv"

	"tci/internal/pix"
)

// field is a picture of one channel. It is never empty.
type field struct {
	w, h int
	v    []byte
}

func newField(w, h int) field { return field{w, h, make([]byte, w*h)} }

// at interpolates between pixels. Beyond the edge, the edge goes on.
func (f field) at(x, y float64) float64 {
	x, y = clamp(x, 0, float64(f.w)-1.001), clamp(y, 0, float64(f.h)-1.001)
	i, j := int(x), int(y)
	x, y, i = x-float64(i), y-float64(j), j*f.w+i
	a, b, c, d := float64(f.v[i]), float64(f.v[i+1]), float64(f.v[i+f.w]), float64(f.v[i+f.w+1])
	a, c = a+(b-a)*x, c+(d-c)*x
	return a + (c-a)*y
}

func (f field) through(filter func(s *pix.Scope, in gocv.Mat, out *gocv.Mat)) field {
	var s pix.Scope
	defer s.Close()
	out := s.New()
	filter(&s, *s.Bytes(f.v, f.w, image.Pt(f.w, f.h)), out)
	return field{out.Cols(), out.Rows(), out.ToBytes()}
}

func (f field) morph(op gocv.MorphType, w, h int) field {
	return f.through(func(s *pix.Scope, in gocv.Mat, out *gocv.Mat) {
		gocv.MorphologyEx(in, out, op, *s.Own(gocv.GetStructuringElement(gocv.MorphRect, image.Pt(w|1, h|1))))
	})
}

// thinnerThan keeps what is bright and cannot hold a rectangle of the size.
func (f field) thinnerThan(w, h int) field { return f.morph(gocv.MorphTophat, w, h) }

func (f field) brightestWithin(side int) field { return f.morph(gocv.MorphDilate, side, side) }

func (f field) smooth() field {
	return f.through(func(_ *pix.Scope, in gocv.Mat, out *gocv.Mat) {
		gocv.GaussianBlur(in, out, image.Pt(3, 3), 0, 0, gocv.BorderReplicate)
	})
}

// quantile is the level that a share of the pixels in r do not pass.
func (f field) quantile(r image.Rectangle, share float64) float64 {
	r = r.Intersect(image.Rect(0, 0, f.w, f.h))
	var counts [256]int
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for _, v := range f.v[y*f.w+r.Min.X : y*f.w+r.Max.X] {
			counts[v]++
		}
	}
	left := int(share * float64(r.Dx()*r.Dy()))
	for v, n := range counts {
		if left -= n; left < 0 {
			return float64(v)
		}
	}
	return 0
}

// quantile sorts the values. It is 0 where there are none.
func quantile(values []float64, share float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[int(share*float64(len(values)-1)+0.5)]
}

func median(values []float64) float64 { return quantile(values, 0.5) }

// clamp turns what is not a number into low.
func clamp(v, low, high float64) float64 {
	if v > high {
		return high
	}
	if v > low {
		return v
	}
	return low
}
