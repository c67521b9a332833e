package perception

import (
	"bytes"
	"image"
	"slices"

	"gocv.io/x/gocv"

	"tci/internal/pix"
)

// gainOver is the median ratio of levels, which exposure and the room's light set.
func (t *steadied) gainOver(other *steadied) float64 {
	const sparse, noise = 211, 4
	gains := []float64{1}
	for i := 0; i < len(t.outside); i += sparse {
		if !t.outside[i] && !other.outside[i] {
			gains = append(gains, (float64(t.rgb[3*i+1])+noise)/(float64(other.rgb[3*i+1])+noise))
		}
	}
	slices.Sort(gains)
	return gains[len(gains)/2]
}

// against marks with 1 each pixel that differs by more than noise, the gain and a pixel's misalignment explain.
//
//go:norace
func (t *steadied) against(other *steadied) []byte {
	var lit [256]int
	gain := t.gainOver(other)
	for level := range lit {
		lit[level] = int(min(gain*float64(level), 255))
	}
	mask, row := make([]byte, len(t.outside)), 3*t.size.X
	for i := t.size.X + 1; i < len(mask)-t.size.X-1; i++ {
		const least = 14
		k, most := 0, least
		for c := 3 * i; c < 3*i+3; c++ {
			if d := int(t.rgb[c]) - lit[other.rgb[c]]; max(d, -d) > most {
				k, most = c, max(d, -d)
			}
		}
		if most == least || t.outside[i] || other.outside[i] {
			continue
		}
		now, old := int(t.rgb[k]), lit[other.rgb[k]]
		nowLow, nowHigh, oldLow, oldHigh := now, now, old, old
		for _, step := range [...]int{-row - 3, -row, -row + 3, -3, 3, row - 3, row, row + 3} {
			a, b := int(t.rgb[k+step]), lit[other.rgb[k+step]]
			nowLow, nowHigh, oldLow, oldHigh = min(nowLow, a), max(nowHigh, a), min(oldLow, b), max(oldHigh, b)
		}
		// Blur and the codec take a share of the contrast that both have.
		tolerance := least + min(now, old)/25 + min(nowHigh-nowLow, oldHigh-oldLow)/8
		if max(now-oldHigh, oldLow-now, old-nowHigh, nowLow-old) > tolerance {
			mask[i] = 1
		}
	}
	return mask
}

func countOf(mask []byte) int { return bytes.Count(mask, []byte{1}) }

// countIn counts a mask's marks in a box. A nil mask has none.
func (s *Story) countIn(mask []byte, box image.Rectangle) (n int) {
	box = box.Intersect(image.Rectangle{Max: s.size})
	for y := box.Min.Y; y < box.Max.Y && mask != nil; y++ {
		n += countOf(mask[y*s.size.X+box.Min.X : y*s.size.X+box.Max.X])
	}
	return n
}

func (s *Story) morphed(mask []byte, how gocv.MorphType, side int) []byte {
	var scope pix.Scope
	defer scope.Close()
	out := scope.New()
	gocv.MorphologyEx(*scope.Bytes(mask, s.size.X, s.size), out, how, *scope.Own(gocv.GetStructuringElement(gocv.MorphRect, image.Pt(side, side))))
	return out.ToBytes()
}

// blob is marks that lie together.
type blob struct {
	box    image.Rectangle
	pixels []image.Point
}

// blobs joins marks across a gap, and leaves out those of fewer than the least.
//
//go:norace
func (s *Story) blobs(mask []byte, gap, least int) []blob {
	var scope pix.Scope
	defer scope.Close()
	labelled := scope.New()
	all := make([]blob, gocv.ConnectedComponents(*scope.Bytes(s.morphed(mask, gocv.MorphDilate, gap), s.size.X, s.size), labelled))
	labels := pix.Data[int32](labelled)
	for i, mark := range mask {
		if mark != 0 {
			b, p := &all[labels[i]], image.Pt(i%s.size.X, i/s.size.X)
			b.box, b.pixels = b.box.Union(image.Rect(p.X, p.Y, p.X+1, p.Y+1)), append(b.pixels, p)
		}
	}
	return slices.DeleteFunc(all, func(b blob) bool { return len(b.pixels) < least })
}

// rim returns the pixels of a blob that lie along the edge of what some takes share.
//
//go:norace
func (s *Story) rim(b blob, takes ...*steadied) (pixels []image.Point) {
	const band = 8
	inner := image.Rectangle{Max: s.size}.Inset(band)
	for _, p := range b.pixels {
		out := !p.In(inner)
		for _, step := range [...]int{-band, band, -band * s.size.X, band * s.size.X} {
			for _, t := range takes {
				out = out || t.outside[p.Y*s.size.X+p.X+step]
			}
		}
		if out {
			pixels = append(pixels, p)
		}
	}
	return pixels
}
