package labels

import (
	"image"
	"slices"
	"strings"

	"tci/core"
	"tci/perception/nets"
)

// withReadouts has the display reader read each display that has at most one line. PP-OCR misses many seven-segment
// lines, and drops their signs and points. PP-OCR's line is kept where the display reader is unsure, or where it holds
// more than a number.
func withReadouts(picture *image.RGBA, parts []*part, lines []core.Label) []core.Label {
	for _, p := range parts {
		isOn := func(line core.Label) bool { return line.Box.Inside(p.box) > 0.5 }
		on := core.Filter(lines, isOn)
		moreThanANumber := len(on) > 1 || len(on) == 1 && strings.Trim(on[0].Text, "0123456789.,:- ") != ""
		if p.kind != core.KindDisplay || !p.sure || moreThanANumber {
			continue
		}
		reading, box := nets.Default().ReadDisplay(picture, p.box.Rect()), core.BoxOf(middle(p.box.Rect(), 0.9, 0.8))
		if len(on) == 1 {
			reading, box = reading.WithSecondOpinion(on[0].Text, on[0].Confidence), on[0].Box
		}
		if !reading.Sure {
			continue
		}
		line := core.Label{Text: reading.Text, Confidence: max(reading.Probability, firm), Box: box}
		if len(on) == 1 && on[0].Confidence >= certain && !addsOnlyMarks(reading.Text, on[0].Text) {
			line.Confidence = doubted
		}
		lines = append(slices.DeleteFunc(lines, isOn), line)
	}
	return lines
}

var marks = strings.NewReplacer(" ", "", "-", "", ".", "", ",", "", ":", "")

// addsOnlyMarks reports whether a reading has the digits of PP-OCR's, and at least its signs and points.
func addsOnlyMarks(reading, seen string) bool {
	return marks.Replace(reading) == marks.Replace(seen) && len(reading) >= len(strings.ReplaceAll(seen, " ", ""))
}
