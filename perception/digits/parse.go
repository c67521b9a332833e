package digits

import (
	"slices"
)

// The widths of a cell, between the middles of its uprights.
const narrowest, widest = 8, 27

// evidence tells how much more a place looks lit than not, summed over a segment's area.
type evidence struct {
	// upper and lower are for an upright at each column.
	upper, lower []float64
	// bars are running sums along the top, middle and bottom.
	bars [3][]float64
	// half is half a stroke's thickness, in whole columns.
	half int
}

func (s *strip) evidence() evidence {
	w, half := s.ink.w, int(s.thickness/2+0.5)
	sum := func(x, from, to int) (total float64) {
		for y := from; y <= to; y++ {
			total += float64(s.ink.v[y*w+x])
		}
		return min(total/s.level[x]/float64(to-from+1), 1) - 0.48
	}
	e, reach := evidence{upper: make([]float64, w), lower: make([]float64, w), half: half}, max(half-1, 0)
	for x := range w {
		upper, lower := sum(x, top+half+2, middle-half-2), sum(x, middle+half+2, bottom-half-2)
		for i := max(0, x-reach-1); i <= min(w-1, x+reach+1); i++ {
			weight := height / 2 * (1 - abs(float64(i-x))/(float64(reach)+1.2)) / (float64(reach) + 1.2)
			e.upper[i], e.lower[i] = e.upper[i]+weight*upper, e.lower[i]+weight*lower
		}
	}
	for i, y := range []int{top, middle, bottom} {
		e.bars[i] = make([]float64, w+1)
		for x := range w {
			e.bars[i][x+1] = e.bars[i][x] + max(sum(x, y-2, y-1), sum(x, y-1, y), sum(x, y, y+1), sum(x, y+1, y+2))
		}
	}
	return e
}

type candidate struct {
	pattern
	width int
	score float64
}

// cell is the character that fits best between two columns, if any does.
func (e evidence) cell(left, right int) candidate {
	bar := func(i int) float64 {
		// The ends of a bar are lit by the uprights too, so its middle decides.
		sums, centre := e.bars[i], (left+right)/2
		if sums[centre+2] < sums[centre-1] {
			return 0
		}
		return sums[max(right-e.half, centre+1)] - sums[min(left+e.half+1, centre)]
	}
	c := candidate{width: right - left}
	weakest, least := 0, 1.5
	for s, score := range [segments]float64{bar(0), e.upper[right], e.lower[right], bar(2), e.lower[left], e.upper[left], bar(1)} {
		if score > 0 {
			if c.pattern, c.score = c.pattern|1<<s, c.score+score; score < least {
				weakest, least = s, score
			}
		}
	}
	if characters[c.pattern] == 0 && least < 1.5 {
		c.pattern, c.score = c.pattern&^(1<<weakest), c.score-least
	}
	if characters[c.pattern] == 0 || c.pattern == one {
		c = candidate{}
	}
	if up, down := e.upper[right], e.lower[right]; up > 0 && down > 0 && up+down > c.score {
		return candidate{one, 0, up + down}
	}
	return c
}

// parse finds the characters of about one width that explain most of the ink.
func (s *strip) parse() (glyphs []glyph) {
	e := s.evidence()
	var cells [widest + 3][]candidate
	for width := narrowest - 2; width <= widest+2; width++ {
		cells[width] = make([]candidate, s.ink.w)
		for right := range s.ink.w {
			if right >= width {
				cells[width][right] = e.cell(right-width, right)
			} else if e.upper[right] > 0 && e.lower[right] > 0 {
				cells[width][right] = candidate{one, 0, e.upper[right] + e.lower[right]}
			}
		}
	}
	best := 0.0
	for width := max(narrowest, int(1.7*s.thickness)); width <= widest; width += 1 + width/19 {
		found, score := chain(cells[width-2:width+3], width, int(s.thickness+1.5))
		// Where only ones are lit, the usual width wins.
		if score -= 0.02 * abs(float64(width)-0.47*height); score > best {
			glyphs, best = found, score
		}
	}
	return glyphs
}

// chain picks cells that keep a gap between them, by dynamic programming.
func chain(cells [][]candidate, width, gap int) (glyphs []glyph, score float64) {
	const cost, oddWidth = 1.5, 0.25
	n := len(cells[0])
	totals, picks := make([]float64, n+1), make([]*candidate, n)
	for x := range n {
		totals[x+1] = totals[x]
		for i := range cells {
			c := &cells[i][x]
			if c.score <= cost {
				continue
			}
			if total := totals[max(0, x-c.width-gap+1)] + c.score - cost - oddWidth*float64((i-2)*(i-2)); total > totals[x+1] {
				totals[x+1], picks[x] = total, c
			}
		}
	}
	for x := n - 1; x >= 0; x-- {
		if c := picks[x]; c != nil {
			g := glyph{pattern: c.pattern, left: float64(x - c.width), right: float64(x)}
			if c.pattern == one {
				g.left = float64(x - width)
			}
			glyphs, x = append(glyphs, g), x-c.width-gap+1
		}
	}
	slices.Reverse(glyphs)
	return glyphs, totals[n]
}
