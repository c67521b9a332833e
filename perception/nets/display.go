package nets

import (
	"cmp"
	"image"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Line is what a display shows.
type Line struct {
	// Text is the best guess, without spaces, units, captions or a last point. It is empty for a dark display.
	Text        string
	Probability float64
	// Sure is true if there is text, and its probability is at or above the display reader's threshold.
	Sure bool

	// candidates are the likeliest texts, with their probabilities.
	candidates map[string]float64
	threshold  float64
}

const (
	lineHeight = 40
	// Once in so many columns, the display reader scores the characters and gives the line's top and bottom.
	lineStride = 4
	// Lower boxes than this hold too few pixels for a point to show.
	leastLineHeight = 10
)

var displayRole = role{"display", [2]shape{{1, 6, lineHeight, 32}, {1, 6, lineHeight, 320}}, func(input shape, classes int) shape {
	return shape{1, classes + 2, 1, input[3] / lineStride}
}}

// lineCrops are the crops in which a line is read: a margin across and down, in box heights, and a horizontal stretch.
// Their results are averaged, since an error from glare or from the box's edge is seldom the same in all.
var lineCrops = []struct{ across, down, stretch float64 }{{0, 0, 1.1}, {0.06, 0.06, 1.35}, {0, -0.04, 0.95}}

// Seven segments have one shape for O and 0, and for S and 5.
var words = map[string]string{"0FF": "OFF", "0n": "On", "C00L": "COOL", "0PEn": "OPEn", "PAU5E": "PAUSE", "5t0P": "StOP", "L0": "LO"}

// ReadDisplay reads one line of segments or dots.
// Transparent pixels are what a warp found out of view, and a box with any has no text.
func (n *Networks) ReadDisplay(picture *image.RGBA, box image.Rectangle) Line {
	box = box.Intersect(picture.Rect)
	if box.Dy() < leastLineHeight || !picture.SubImage(box).(*image.RGBA).Opaque() {
		return Line{}
	}
	if view := n.display.reframe(picture, box); view != nil {
		picture, box = view, view.Rect
	}
	candidates := map[string]float64{}
	x, y := centre(box)
	width, height := float64(box.Dx()), float64(box.Dy())
	for _, view := range lineCrops {
		seen := around(x, y, width+2*view.across*height, height*(1+2*view.down))
		for text, probability := range n.display.readLine(picture, seen, view.stretch) {
			// A point after the last digit changes no value, and is often no more than a speck.
			candidates[strings.TrimSuffix(text, ".")] += probability / float64(len(lineCrops))
		}
	}
	// A 6 with no tail has the shape of a b. Between letters, one that may be either is the letter.
	for text, probability := range maps.Clone(candidates) {
		if lettered := sixInAWord.ReplaceAllString(text, "${1}b$2"); lettered != text && candidates[lettered] > probability/5 {
			candidates[lettered] += probability
			delete(candidates, text)
		}
	}
	return bestLine(candidates, n.display.Threshold)
}

var sixInAWord = regexp.MustCompile(`(\pL)6(\pL)`)

func (n *network) readLine(picture *image.RGBA, box image.Rectangle, stretch float64) map[string]float64 {
	columns, _ := n.scanLine(picture, box, stretch)
	return beamSearch(columns, n.Classes)
}

// scanLine gives each column's probabilities of the classes, and then the line's tops and its bottoms.
func (n *network) scanLine(picture *image.RGBA, box image.Rectangle, stretch float64) (columns [][]float64, edges []float32) {
	width := 16 * min(max(int(float64(box.Dx())/float64(box.Dy())*lineHeight*stretch/16+0.5), 2), 20)
	output := n.run(cut(picture, box, image.Pt(width, lineHeight)), true)
	columns = make([][]float64, width/lineStride)
	for i := range columns {
		columns[i] = softmax(output[i:], len(n.Classes), len(columns))
	}
	return columns, output[len(n.Classes)*len(columns):]
}

func bestLine(candidates map[string]float64, threshold float64) Line {
	line := Line{candidates: candidates, threshold: threshold}
	for _, text := range slices.Sorted(maps.Keys(candidates)) {
		if candidates[text] > line.Probability {
			line.Text, line.Probability = cmp.Or(words[text], text), candidates[text]
		}
	}
	line.Sure = line.Probability >= threshold && strings.Trim(line.Text, ".:") != ""
	return line
}
