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
	// levels is the mipmap: the canvas, and as many halvings of it as were needed.
	levels []*image.RGBA
	opaque bool
	// appearances and light are what the texture now shows.
	appearances []appearance
	light       float64
	// fitted are the photos at the size of their boxes.
	fitted map[*scenarios.Element]*image.RGBA
}

// appearancesAt returns how each of the surface's elements looks at a moment.
func (s *surface) appearancesAt(m snapshot, start time.Time) []appearance {
	appearances := make([]appearance, len(s.elements))
	for i := range appearances {
		appearances[i] = m.machine.appearanceOf(&s.elements[i])
		if appearances[i].moving {
			appearances[i].frame = int(m.at.Sub(start) / framePeriod)
		}
	}
	return appearances
}

// difference returns the part of the canvas that differs between two sets of appearances.
func (s *surface) difference(before, after []appearance) (region image.Rectangle) {
	for i := range after {
		if e := &s.elements[i]; before[i] != after[i] {
			region = region.Union(extent(e, before[i])).Union(extent(e, after[i]))
		}
	}
	return region.Intersect(image.Rectangle{Max: s.canvas})
}

// refresh paints what has changed.
func (s *surface) refresh(appearances []appearance, light float64) {
	whole := image.Rectangle{Max: s.canvas}
	region := whole
	if s.levels == nil {
		s.levels = []*image.RGBA{image.NewRGBA(whole)}
	} else if light == s.light {
		region = s.difference(s.appearances, appearances)
	}
	s.appearances, s.light = appearances, light
	if region.Empty() {
		return
	}
	// Erasing reads the pixels round it.
	if slices.ContainsFunc(s.elements, func(e scenarios.Element) bool { return e.Shape == "erase" }) {
		region = whole
	}
	s.paint(region)
	s.levels = s.levels[:1]
	if s.opaque {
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
