package digits

// A segment is a at the top, b to f clockwise from there, or g in the middle.
type segment int

const (
	segA segment = iota
	segB
	segC
	segD
	segE
	segF
	segG
	segments
)

func (s segment) upright() bool { return s != segA && s != segD && s != segG }

// pattern has a bit for each lit segment.
type pattern uint8

const (
	one   pattern = 1<<segB | 1<<segC
	minus pattern = 1 << segG
	eight pattern = 1<<segments - 1
)

func (p pattern) has(s segment) bool { return p>>s&1 == 1 }

// characters is 0 for a pattern that means nothing. Where one is both a digit and a letter, it is the digit.
var characters = func() (table [eight + 1]rune) {
	for lit, character := range map[string]rune{
		"abcdef": '0', "bc": '1', "abdeg": '2', "abcdg": '3', "bcfg": '4', "acdfg": '5', "acdefg": '6',
		"abc": '7', "abcf": '7', "abcdefg": '8', "abcdfg": '9', "abcfg": '9',
		"abcefg": 'A', "cdefg": 'b', "adef": 'C', "deg": 'c', "bcdeg": 'd', "adefg": 'E', "aefg": 'F',
		"bcefg": 'H', "cefg": 'h', "bcde": 'J', "bcd": 'J', "def": 'L', "abcef": 'N', "ceg": 'n', "cdeg": 'o', "abefg": 'P',
		"eg": 'r', "defg": 't', "bcdef": 'U', "cde": 'u', "bcdfg": 'y', "g": '-', "abfg": '°',
	} {
		var p pattern
		for _, s := range lit {
			p |= 1 << (s - 'a')
		}
		table[p] = character
	}
	return table
}()

// glyph is a cell of a strip. Its uprights run along two columns.
type glyph struct {
	pattern
	left, right float64
	// level is the ink of its lit segments.
	level float64
	// mark is the point or colon that follows it, if any.
	mark string
}

// along returns a point on a segment's middle line, from 0 at one end to 1 at the other.
func (g glyph) along(s segment, t float64) point {
	ends := [segments][4]float64{{0, 0, 1, 0}, {1, 0, 1, 1}, {1, 1, 1, 2}, {0, 2, 1, 2}, {0, 1, 0, 2}, {0, 0, 0, 1}, {0, 1, 1, 1}}
	e := &ends[s]
	return point{g.left + (e[0]+t*(e[2]-e[0]))*(g.right-g.left), top + (e[1]+t*(e[3]-e[1]))*height/2}
}

// start is where the glyph's ink begins.
func (g glyph) start() float64 {
	if g.pattern == one {
		return g.right
	}
	return g.left
}
