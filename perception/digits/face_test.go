package digits

import (
	"fmt"
	"strings"
)

// face is the design of a display's digits. Lengths are in heights of a digit, between the middles of its bars.
type face struct {
	width, thickness, pitch, gap, slant float64
	// blunt is 0 for pointed ends and 1 for square ones. Mitred segments meet at the outer corners.
	blunt  float64
	mitred bool
	// colon is the extra room that a colon takes.
	colon float64
	lit   map[rune]string
}

func newFace(d dice) face {
	f := face{width: d.in(0.36, 0.6), thickness: d.in(0.08, 0.19), slant: pick(d, 0, d.in(0.05, 0.2), d.in(0.05, 0.2))}
	f.thickness = min(f.thickness, 0.38*f.width)
	f.pitch, f.gap = f.width+2*f.thickness+d.in(0.04, 0.2), d.in(0.008, 0.028)
	f.blunt, f.mitred, f.colon = pick(d, 0, 0, 0.4, 0.7), d.chance(0.4), pick(d, 0, d.in(0.1, 0.4))
	f.lit = map[rune]string{
		'0': "abcdef", '1': "bc", '2': "abdeg", '3': "abcdg", '4': "bcfg", '5': "acdfg", '6': "acdefg", '7': pick(d, "abc", "abcf"),
		'8': "abcdefg", '9': pick(d, "abcdfg", "abcfg"), 'A': "abcefg", 'b': "cdefg", 'C': "adef", 'c': "deg", 'd': "bcdeg", 'E': "adefg",
		'F': "aefg", 'H': "bcefg", 'h': "cefg", 'J': "bcde", 'L': "def", 'n': "ceg", 'o': "cdeg", 'P': "abefg", 'r': "eg", 't': "defg",
		'U': "bcdef", 'u': "cde", 'y': "bcdfg", '-': "g",
	}
	return f
}

func randomText(d dice) string {
	switch d.IntN(10) {
	case 0, 1, 2:
		return fmt.Sprintf(pick(d, "%2d:%02d", "%02d:%02d"), d.IntN(24), d.IntN(60))
	case 3, 4:
		return fmt.Sprintf("%*.*f", 4+d.IntN(3), 1+d.IntN(2), d.in(-30, 200))
	case 5:
		return fmt.Sprintf("%*d", 1+d.IntN(4), d.IntN(pick(d, 10, 100, 100)))
	case 6, 7:
		return fmt.Sprintf("%*d", 3+d.IntN(2), d.IntN(pick(d, 300, 2000, 1000000)))
	case 8:
		return pick(d, "End", "Err", "E2", "bEEF", "dEAd", "0FF", "door", "Hot", "L0", "H1", "F3", "Loc", "CLn", "PUrE", "rdy", "Auto", "5h", "J2", "on")
	}
	return pick(d, "888", "88:88", "11:11", "--:--", "---", "P 10", "12 34", "E-04", "0.00", "111", "0:00", "1")
}

// segment is the outline of one, from a to g, in a cell that starts at x.
func (f face) segment(name rune, x float64) (s shape) {
	ends := map[rune][4]float64{
		'a': {0, 0, 1, 0}, 'b': {1, 0, 1, .5}, 'c': {1, .5, 1, 1}, 'd': {1, 1, 0, 1}, 'e': {0, 1, 0, .5}, 'f': {0, .5, 0, 0}, 'g': {0, .5, 1, .5},
	}[name]
	a, b, t := point{x + ends[0]*f.width, ends[1]}, point{x + ends[2]*f.width, ends[3]}, f.thickness/2
	length := a.from(b)
	dx, dy := (b.x-a.x)/length, (b.y-a.y)/length
	// Each end is a list of distances along the segment and out of the digit.
	end := func(y float64) []point {
		if f.mitred && y != 0.5 {
			return []point{{t, -t}, {-t * 0.4, t * 0.4}, {t * 0.2, t}}
		}
		return []point{{t, -t}, {t * f.blunt * 0.7, -t * f.blunt * 0.7}, {t * f.blunt * 0.7, t * f.blunt * 0.7}, {t, t}}
	}
	add := func(along, out float64) {
		s = append(s, f.lean(a.x+dx*along+dy*out, a.y+dy*along-dx*out))
	}
	for _, p := range end(a.y) {
		add(p.x+f.gap, p.y)
	}
	for far, i := end(b.y), 1; i <= len(far); i++ {
		add(length-far[len(far)-i].x-f.gap, far[len(far)-i].y)
	}
	return s
}

func (f face) lean(x, y float64) point { return point{x - f.slant*(y-0.5), y} }

func (f face) dot(x, y float64) shape {
	p := f.lean(x, y)
	return ellipse(p.x, p.y, f.thickness*0.55, f.thickness*0.55)
}

// piece is a segment or a dot.
type piece struct {
	shape
	lit  bool
	cell int
}

// layOut returns the pieces of a text, and where each of its cells starts.
func (f face) layOut(text string) (pieces []piece, cells []float64) {
	x, between := 0.0, (f.pitch-f.width)/2
	for i, r := range text {
		switch cell := len(cells); r {
		case '.':
		case ':':
			at := x - between + f.colon/2
			pieces, x = append(pieces, piece{f.dot(at, 0.3), true, cell - 1}, piece{f.dot(at, 0.7), true, cell - 1}), x+f.colon
		default:
			for _, name := range "abcdefg" {
				pieces = append(pieces, piece{f.segment(name, x), strings.ContainsRune(f.lit[r], name), cell})
			}
			cells, x = append(cells, x), x+f.pitch
			if !strings.Contains(text, ":") {
				pieces = append(pieces, piece{f.dot(x-between, 1.01), strings.HasPrefix(text[i+1:], "."), cell})
			}
		}
	}
	return pieces, cells
}
