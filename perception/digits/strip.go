package digits

import "image"

// Rows of a strip. The top, middle and bottom segments run along the first three.
const (
	top, middle, bottom = 12, 28, 44
	height              = bottom - top
	rows                = bottom + top + 1
)

// strip is a row of digits made level, upright and of a fixed height, with what lies beside it.
type strip struct {
	projection
	// The quad's sides are at these columns.
	left, right float64
	// raw is the channel, and ink is what is thin in it.
	raw, ink field
	// level is the ink of a lit segment at each column, and peak is that of the boldest.
	level []float64
	peak  float64
	// thickness is that of an upright segment.
	thickness float64
}

// place returns where a point of the strip is in the patch.
func (s *strip) place(x, y float64) point {
	return s.at((x-s.left)/(s.right-s.left), (y-top)/height)
}

// newStrip takes the thickness of a bar in the patch for a row of dashes, and 0 for any other.
func newStrip(f field, q quad, style style, bar float64) (*strip, bool) {
	width := height * q.width() / q.height()
	s := &strip{projection: q.projection(), right: width}
	if !(width > 4 && width < 30*height && s.g > -0.4 && s.g < 0.7 && abs(s.h) < 0.35) {
		return nil, false
	}
	before, after := s.room(f, 0, -1), s.room(f, width, 1)
	s.left, s.right = before, before+width
	s.sample(f, int(s.right+after)+2)
	s.ink = s.raw.thinnerThan(style.broad, style.broad)
	s.measureLevels(style.digit, bar > 0)
	if s.thickness = bar * height / q.height(); bar == 0 {
		s.measureThickness()
	}
	return s, s.peak >= minContrast && s.thickness >= 1 && s.thickness <= 0.3*height
}

// room is how far the row can be followed from a column before it leaves the field.
func (s *strip) room(f field, from, direction float64) float64 {
	n := 4.0
	for ; n < 3*height; n += 2 {
		x := from + direction*n
		if depth := 1 + s.g*x/s.right; depth < 0.5 || !s.place(x, middle).in(image.Rect(0, 0, f.w, f.h), 0) {
			break
		}
	}
	return n
}

func (s *strip) sample(f field, columns int) {
	s.raw = newField(columns, rows)
	for x := range columns {
		// Down one column, perspective is too slight to need more than a point in the middle.
		a, b, c := s.place(float64(x), 0), s.place(float64(x), middle), s.place(float64(x), rows-1)
		p, step := a, point{(b.x - a.x) / middle, (b.y - a.y) / middle}
		for y := range rows {
			if y == middle {
				step = point{(c.x - b.x) / middle, (c.y - b.y) / middle}
			}
			s.raw.v[y*columns+x] = byte(f.at(p.x, p.y) + 0.5)
			p = point{p.x + step.x, p.y + step.y}
		}
	}
}

func (s *strip) measureLevels(dimmest float64, dashes bool) {
	noise := byte(s.ink.quantile(image.Rect(int(s.left)-4, top-4, int(s.right)+4, bottom+4), 0.3))
	for i, v := range s.ink.v {
		s.ink.v[i] = max(v, noise) - noise
	}
	boldest := make([]float64, s.ink.w)
	for x := range boldest {
		for _, from := range []int{top + 4, middle + 4} {
			sum := 0
			for y := from; y <= from+8; y++ {
				sum += int(s.ink.v[y*s.ink.w+x])
			}
			boldest[x] = max(boldest[x], float64(sum)/9)
		}
		if dashes {
			boldest[x] = float64(s.ink.v[middle*s.ink.w+x])
		}
	}
	s.peak = quantile(append([]float64(nil), boldest[int(s.left):int(s.right)+1]...), 0.95)
	s.level = make([]float64, len(boldest))
	for x := range s.level {
		s.level[x] = max(dimmest*s.peak, 1)
		for _, v := range boldest[max(0, x-height/4):min(len(boldest), x+height/4+1)] {
			if v > s.level[x] {
				s.level[x] = min(v, 1.2*s.peak)
			}
		}
	}
}

func (s *strip) measureThickness() {
	var runs []float64
	for _, y := range []int{top + 7, top + 9, bottom - 9, bottom - 7} {
		run := 0.0
		for x := max(0, int(s.left)-3); x < min(s.ink.w, int(s.right)+8); x++ {
			if v := float64(s.ink.v[y*s.ink.w+x]) / s.level[x]; v > 0.35 {
				run += clamp((v-0.35)/0.3, 0, 1)
			} else if run > 0.8 {
				runs, run = append(runs, run), 0
			}
		}
	}
	s.thickness = median(runs)
}
