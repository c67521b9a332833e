package lamps

import "image"

// outshone is true of a bright lens with no overexposed core, if a lamp of the same hue and size nearby has one. The
// neighbour shows how this lamp would look to this camera if it were lit.
func (s scene) outshone(box image.Rectangle, f features) bool {
	if f.level == 0 || f.core >= 40 || f.burnt > 0 || f.area < 0.1 {
		return false
	}
	for _, place := range s.overexposedNear(box, f.colour.hue()) {
		other := s.features(place)
		alike := other.colour.dot(f.colour.hue()) > 0.9*other.colour.chroma() && other.area < 3*f.area && f.area < 2*other.area
		if alike && other.overexposed() && other.core >= 90 && other.burnt >= f.area/8 {
			return true
		}
	}
	return false
}

// overexposedNear finds a few boxes of this box's size, within eight sizes of it, that have a white centre in a ring of
// the hue.
func (s scene) overexposedNear(box image.Rectangle, hue colour) (places []image.Rectangle) {
	const most = 3
	size := box.Size()
	s.survey(image.Rectangle{Min: box.Min.Sub(size.Mul(8)), Max: box.Max.Add(size.Mul(8))}, 100, func(at image.Point, c colour) {
		if len(places) == most || c.bottom() < clipped-10 || (scene{lamps: places}).onLamp(at) {
			return
		}
		for _, way := range ways {
			if !s.fadesTo(hue, at, way, max(size.X, size.Y)/2) {
				return
			}
		}
		// The middle of a blob is white a little way all round.
		for _, way := range ways {
			if c, _ := s.pixel(at.Add(way.Mul(size.X / 12))); c.bottom() < clipped-10 {
				return
			}
		}
		corner := at.Sub(size.Div(2))
		places = append(places, image.Rectangle{Min: corner, Max: corner.Add(size)})
	})
	return places
}

// fadesTo reports whether a hue is met within so many pixels along a way.
func (s scene) fadesTo(hue colour, from, way image.Point, reach int) bool {
	const steps = 6
	for step := 1; step <= steps; step++ {
		if c, _ := s.pixel(from.Add(way.Mul(reach * step / steps))); c.top() > dim && c.dot(hue) > strong*c.top() {
			return true
		}
	}
	return false
}
