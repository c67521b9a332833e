package labels

import (
	"context"
	"errors"
	"image"
	"slices"
	"strings"

	"tci/core"
	"tci/core/pix"
)

// Text below this confidence is mostly pictures mistaken for letters.
const minConfidence = 0.6

// PP-OCR takes a key's rim for one of these.
const rims = "日回口图囚曰目田囗囧国"

func legible(line core.Label) bool {
	return line.Confidence >= minConfidence && core.Spelling(line.Text) != "" && !strings.Contains(rims, line.Text)
}

// readLines reads all the text that PP-OCR finds.
func (r *Reader) readLines(ctx context.Context, picture *image.RGBA, parts []*part) (lines []core.Label, err error) {
	if r.detector == nil {
		return nil, nil
	}
	boxes, err := r.detect(picture)
	if err != nil {
		return nil, err
	}
	for _, box := range boxes {
		pieces, err := r.readLine(picture, widened(box, parts), parts)
		if err = errors.Join(err, context.Cause(ctx)); err != nil {
			return nil, err
		}
		lines = append(lines, core.Filter(pieces, legible)...)
	}
	return lines, nil
}

// widened extends a word towards the edges of its key. PP-OCR's box often leaves out a sign, as in "Temp -".
func widened(line image.Rectangle, parts []*part) image.Rectangle {
	key := smallest(parts, func(p *part) bool { return p.bearsName() && core.BoxOf(line).Inside(p.box) > 0.7 })
	if key == nil || 2*line.Dx() < 3*line.Dy() {
		return line
	}
	face := key.box.Rect().Inset(height(key.box) / 8)
	line.Min.X = min(line.Min.X, max(face.Min.X, line.Min.X-line.Dy()))
	line.Max.X = max(line.Max.X, min(face.Max.X, line.Max.X+line.Dy()))
	return line
}

// readLine reads a tall box turned each way too, since a label may run up or down a panel.
func (r *Reader) readLine(picture *image.RGBA, box image.Rectangle, parts []*part) ([]core.Label, error) {
	const fewestTurned = 3 // A 6 on its side is much like other characters.
	crop := pix.Crop(picture, box)
	characters, err := r.recognise(crop)
	if err != nil || box.Dy()*2 < box.Dx()*3 {
		return split(characters, box, parts), err
	}
	best := spell(characters, box)
	for _, quarters := range []int{1, 3} {
		if len(characters) > 0 && best.Confidence >= certain {
			break
		}
		turned, err := r.recognise(pix.Turn(crop, quarters))
		if err != nil {
			return nil, err
		}
		line := spell(turned, box)
		if len(turned) >= fewestTurned && (line.Confidence > best.Confidence || (line.Confidence > 0.9 && len(characters) < fewestTurned)) {
			best, characters = line, turned
		}
	}
	return []core.Label{best}, nil
}

// split cuts a line that runs over several keys, as "7 8 9" may.
func split(characters []character, box image.Rectangle, parts []*part) (pieces []core.Label) {
	// In line heights. The characters of one word are closer than this.
	const leastGap = 0.6
	xOf := func(c character) int { return box.Min.X + int(c.x*float64(box.Dy())) }
	keyUnder := func(c character) int {
		at := core.Point{xOf(c), core.BoxOf(box).Centre()[1]}
		return slices.IndexFunc(parts, func(p *part) bool { return p.sure && p.bearsName() && p.box.Contains(at) })
	}
	start, last, rest := 0, 0, box
	for i, c := range characters {
		if c.text == " " {
			continue
		}
		before, after := keyUnder(characters[last]), keyUnder(c)
		if before >= 0 && after >= 0 && before != after && c.x-characters[last].x >= leastGap {
			piece := rest
			piece.Max.X, rest.Min.X = xOf(characters[last])+box.Dy()/2, xOf(c)-box.Dy()/2
			pieces, start = append(pieces, spell(characters[start:last+1], piece)), i
		}
		last = i
	}
	return append(pieces, spell(characters[start:], rest))
}
