package recognise

import (
	"errors"
	"image"
	"math"
	"slices"

	"tci/core"
)

// Entry is one stored picture.
type Entry struct {
	// Features come from Describe. Picture is called only when the pixels are needed.
	Features []byte
	Picture  func() (*image.RGBA, error)
	// Parts are the boxes of its controls, lamps and displays. They say where in the picture the panel is.
	Parts []core.Box
	// Varies may look different in a frame that is still of this picture.
	Varies []core.Box
	// Panel is the same for the screens of one device, which never hide each other.
	Panel string
}

// entry is what an index keeps of one. It does not change.
type entry struct {
	number        int
	panel         string
	picture       func() (*image.RGBA, error)
	bounds        image.Rectangle
	parts, varies []image.Rectangle
	// hull holds the parts, and unit is the side of a typical one.
	hull image.Rectangle
	unit int
	// reach is as far as the panel could go.
	reach image.Rectangle
	// The first nearSpots of the spots lie by the parts.
	spots     []spot
	nearSpots int
}

func newEntry(given Entry) (*entry, error) {
	if given.Picture == nil {
		return nil, errors.New("the entry has no picture")
	}
	bounds, spots, err := decode(given.Features)
	if err != nil {
		return nil, err
	}
	e := &entry{panel: given.Panel, picture: given.Picture, bounds: bounds, parts: clipped(given.Parts, bounds), varies: clipped(given.Varies, bounds)}
	e.measure()
	e.choose(spots)
	return e, nil
}

func clipped(boxes []core.Box, bounds image.Rectangle) (inside []image.Rectangle) {
	for _, box := range boxes {
		if r := box.Rect().Intersect(bounds); !r.Empty() {
			inside = append(inside, r)
		}
	}
	return inside
}

func (e *entry) measure() {
	// A screen's title may be many keys away from the only key that is known.
	const keysAway, leastUnit = 9, 16
	if len(e.parts) == 0 {
		e.hull, e.reach, e.unit = e.bounds, e.bounds, leastUnit
		return
	}
	var areas []int
	for _, part := range e.parts {
		e.hull, areas = e.hull.Union(part), append(areas, area(part))
	}
	slices.Sort(areas)
	e.unit = max(leastUnit, int(math.Sqrt(float64(areas[len(areas)/2]))))
	e.reach = e.around(e.hull, max(keysAway*e.unit, longer(e.hull)))
}

func longer(r image.Rectangle) int { return max(r.Dx(), r.Dy()) }

func (e *entry) around(r image.Rectangle, margin int) image.Rectangle {
	return r.Inset(-margin).Intersect(e.bounds)
}

// choose keeps the spots by the parts, and fewer of the others within reach.
func (e *entry) choose(spots []spot) {
	const most, mostAfar = 1600, 500
	nearby := e.around(e.hull, max(e.unit, longer(e.hull)/4))
	near, far := make([]spot, 0, len(spots)), []spot(nil)
	for _, s := range spots {
		if s.at().In(nearby) {
			near = append(near, s)
		} else if s.at().In(e.reach) {
			far = append(far, s)
		}
	}
	near = thinned(near, most)
	e.spots, e.nearSpots = slices.Concat(near, thinned(far, min(mostAfar, most-len(near)))), len(near)
}

// thinned keeps an even sample, in place.
func thinned[T any](all []T, most int) []T {
	if len(all) <= most {
		return all
	}
	for i := range most {
		all[i] = all[i*len(all)/most]
	}
	return all[:most]
}
