package sim

import (
	"image"
	"math"
	"slices"
	"time"

	"tci/core/pix"
	"tci/scenarios"
)

// texture is a surface's paint.
type texture struct {
	// levels are the canvas, and as many halvings of it as were needed.
	levels []*image.RGBA
	opaque bool
	// looks and light are what it shows.
	looks []look
	light float64
	// fitted are the photos at the size of their boxes.
	fitted map[*scenarios.Element]*image.RGBA
}

// looksAt returns how each of the surface's elements looks at a moment.
func (s *surface) looksAt(m moment, start time.Time) []look {
	looks := make([]look, len(s.elements))
	for i := range looks {
		if looks[i] = m.machine.lookOf(&s.elements[i]); looks[i].moving {
			looks[i].beat = int(m.at.Sub(start) / framePeriod)
		}
	}
	return looks
}

// difference returns the part of the canvas that differs between two sets of looks.
func (s *surface) difference(before, after []look) (region image.Rectangle) {
	for i := range after {
		if e := &s.elements[i]; before[i] != after[i] {
			region = region.Union(extent(e, before[i])).Union(extent(e, after[i]))
		}
	}
	return region.Intersect(image.Rectangle{Max: s.canvas})
}

// refresh paints what has changed.
func (s *surface) refresh(looks []look, light float64) {
	whole := image.Rectangle{Max: s.canvas}
	region := whole
	if s.levels == nil {
		s.levels = []*image.RGBA{image.NewRGBA(whole)}
	} else if light == s.light {
		region = s.difference(s.looks, looks)
	}
	if s.looks, s.light = looks, light; region.Empty() {
		return
	}
	// Erasing reads the pixels round it.
	if slices.ContainsFunc(s.elements, func(e scenarios.Element) bool { return e.Shape == "erase" }) {
		region = whole
	}
	s.paint(region)
	if s.levels = s.levels[:1]; s.opaque {
		s.opaque = s.levels[0].SubImage(region).(*image.RGBA).Opaque()
	} else {
		s.opaque = s.levels[0].Opaque()
	}
}

func (s *surface) photo(e *scenarios.Element) *image.RGBA {
	if s.fitted == nil {
		s.fitted = map[*scenarios.Element]*image.RGBA{}
	}
	if s.fitted[e] == nil {
		s.fitted[e] = pix.Resize(s.photos[e.Photo], boxOf(*e).Size())
	}
	return s.fitted[e]
}

// level picks a texture with no more than about two texels a pixel, against aliasing.
func (s *surface) level(camera pose) *image.RGBA {
	distance := camera.at.minus(s.corner).dot(s.normal())
	texels := float64(s.canvas.X) / s.across.length() * distance / focal
	wanted := max(0, int(math.Log2(texels*1.2)))
	for last := s.levels[len(s.levels)-1]; len(s.levels) <= wanted && min(last.Rect.Dx(), last.Rect.Dy()) >= 8; {
		last = pix.Resize(last, last.Rect.Max.Div(2))
		s.levels = append(s.levels, last)
	}
	return s.levels[min(wanted, len(s.levels)-1)]
}
