package lamps

import "image"

// scene is a picture of a panel, with the boxes of its lamps.
type scene struct {
	picture *image.RGBA
	lamps   []image.Rectangle
	// white is the level of its palest things, other than the lamps.
	white float32
}

// survey visits a grid of the pixels in a rectangle that are in view, so its cost does not grow with the picture.
func (s scene) survey(r image.Rectangle, across int, visit func(at image.Point, c colour)) {
	r = r.Intersect(s.picture.Rect)
	columns, rows := min(across, r.Dx()), min(across, r.Dy())
	for y := range rows {
		for x := range columns {
			at := r.Min.Add(image.Pt((2*x+1)*r.Dx()/(2*columns), (2*y+1)*r.Dy()/(2*rows)))
			if c, seen := s.pixel(at); seen {
				visit(at, c)
			}
		}
	}
}

func (s scene) pixel(at image.Point) (c colour, seen bool) {
	pixel := s.picture.RGBAAt(at.X, at.Y)
	return colour{float32(pixel.R), float32(pixel.G), float32(pixel.B)}, pixel.A == 255
}

func (s scene) onLamp(at image.Point) bool {
	for _, box := range s.lamps {
		if at.In(box) {
			return true
		}
	}
	return false
}

func newScene(picture *image.RGBA, lamps []image.Rectangle) scene {
	s := scene{picture: picture, lamps: lamps}
	var levels histogram
	s.survey(picture.Rect, 64, func(at image.Point, c colour) {
		if !s.onLamp(at) {
			levels.add(c.bottom())
		}
	})
	s.white = levels.highest(1 + levels.n/100)
	return s
}

// rival is the level of the pale things within three box sizes of a lamp. They must cover about a sixth of the lamp's
// area to count.
func (s scene) rival(box image.Rectangle) float32 {
	var levels histogram
	reach, all := box.Size().Mul(3), 0
	s.survey(image.Rectangle{Min: box.Min.Sub(reach), Max: box.Max.Add(reach)}, 48, func(at image.Point, c colour) {
		all++
		if c.top() > dim && c.chroma() < strong*c.top() && !at.In(box.Inset(-box.Dx()/6)) && !s.onLamp(at) {
			levels.add(c.top())
		}
	})
	return levels.highest(1 + all/300)
}

// gainTo is the median ratio of another scene's levels to this one's, in each channel.
func (s scene) gainTo(other scene) colour {
	const unit = 64 // A ratio of 1, as a level.
	var ratios [3]histogram
	s.survey(s.picture.Rect, 40, func(at image.Point, before colour) {
		after, seen := other.pixel(at)
		was, is := before.channels(), after.channels()
		for c := range ratios {
			if seen && min(was[c], is[c]) > 20 && max(was[c], is[c]) < clipped {
				ratios[c].add(unit * is[c] / was[c])
			}
		}
	})
	gain := [3]float32{1, 1, 1}
	for c := range ratios {
		if ratios[c].n > 0 {
			gain[c] = max(1, ratios[c].median()) / unit
		}
	}
	return colourOf(gain)
}
