package labels

import (
	"cmp"
	"image"
	"slices"

	"tci/core"
	"tci/internal/pix"
	"tci/perception/symbols"
)

const (
	// A reading this sure needs no second.
	sure = 0.985
	// Below this, a line may be a row of keys that was taken for letters.
	firm = 0.8
	// The confidence that is left to a reading that something speaks against. It is too low to press on.
	doubted   = 0.7
	mostReads = 5
)

// keys sorts the outlines into keys, largest first. Each has several, for its bezel, rim and face.
func (p *page) keys() (keys [][]image.Rectangle) {
	var panels []image.Rectangle // Or keys that glare has cut up.
	for _, outline := range slices.Backward(p.outlines) {
		i := slices.IndexFunc(keys, func(key []image.Rectangle) bool {
			return within(outline, key[0]) && area(key[0]) < 9*area(outline) && !slices.Contains(panels, key[0])
		})
		if i >= 0 {
			// The others are glints and letters.
			if rim := keys[i][0]; area(outline)*6 > area(rim) && outline.Dy()*3 > rim.Dy() && centre(rim).In(middle(outline, 0.6, 0.6)) {
				keys[i] = append(keys[i], outline)
			}
			continue
		}
		if holdsTwo(slices.DeleteFunc(slices.Clone(p.outlines), func(other image.Rectangle) bool {
			return !within(other, outline) || other.Dx() > 3*other.Dy() || other.Dy() > 3*other.Dx()
		})) {
			panels = append(panels, outline)
		}
		keys = append(keys, []image.Rectangle{outline})
	}
	return keys
}

// readKey finds a key's symbol or text, or that it is blank.
func (p *page) readKey(faces []image.Rectangle) error {
	// What was doubtful on a piece of the key is read afresh.
	p.labels = slices.DeleteFunc(p.labels, func(label core.Label) bool {
		return label.Outline != core.Box{} && label.Confidence <= doubted && within(label.Outline.Rect(), faces[0]) && area(faces[0]) < 9*area(label.Outline.Rect())
	})
	on := p.linesOn(faces[0])
	var readings []core.Label
	if len(on) > 0 {
		line := p.labels[on[0]]
		if len(on) > 1 || line.Outline != (core.Box{}) || !sitsOn(line.Box.Rect(), faces[0]) {
			return nil
		}
		line.Outline = core.BoxOf(slices.MinFunc(faces, func(a, b image.Rectangle) int {
			return cmp.Compare(distance(a, line.Box.Rect()), distance(b, line.Box.Rect()))
		}))
		readings = append(readings, line)
	} else if isBlank(p.picture, faces[len(faces)/2]) {
		p.blank = append(p.blank, faces[0])
		return nil
	}
	label, err := p.readFaces(faces, readings)
	if err != nil || label.Text == "" {
		return err
	}
	p.blank = slices.DeleteFunc(p.blank, func(piece image.Rectangle) bool { return within(piece, faces[0]) })
	label.Glare = inGlare(p.picture, label.Outline.Rect())
	p.labels = append(slices.DeleteFunc(p.labels, func(line core.Label) bool {
		return line.Outline == core.Box{} && isShort(line) && centre(line.Box.Rect()).In(faces[0])
	}), label)
	return nil
}

// sitsOn reports whether text is where a key's name would be, and not a caption in a printed frame.
func sitsOn(text, key image.Rectangle) bool {
	return centre(text).In(middle(key, 0.6, 0.7)) && key.Dy() <= 8*text.Dy() && key.Dx() <= max(6*text.Dx(), 2*key.Dy())
}

// readFaces reads crops until two agree. A symbol wins over the letter that the recogniser takes it for.
func (p *page) readFaces(faces []image.Rectangle, readings []core.Label) (core.Label, error) {
	if best, settled := verdictOf(readings); settled && isNumber(best.Text) {
		return best, nil
	}
	var crops []core.Label
	var symbol core.Label
	for _, face := range faces[:min(len(faces), 3)] {
		sign, outline := symbols.On(p.picture, face), core.BoxOf(face)
		if sign.Symbol != "" && sign.Score > symbol.Confidence && sign.Box.Dx()*10 >= face.Dx() {
			symbol = core.Label{Text: sign.Symbol.Likeness(), Symbol: sign.Symbol, Confidence: sign.Score, Box: core.BoxOf(sign.Box), Outline: outline}
		}
		// The word fills an unknown share of the key, and the recogniser likes it tight. The mark may be only one character.
		if mark, band := sign.Box, middle(face, 0.55, 0); !mark.Empty() && area(mark)*2 < area(face) && len(crops) < 3 {
			tight := image.Rect(band.Min.X, mark.Min.Y, band.Max.X, mark.Max.Y).Union(mark).Inset(-mark.Dy() / 5)
			crops = slices.Insert(crops, 0, core.Label{Box: core.BoxOf(tight), Outline: outline})
		}
		crops = append(crops, core.Label{Box: core.BoxOf(middle(face, 0.65, 0.6)), Outline: outline})
		if face == faces[0] {
			aboveBraille := middle(face, 0.65, 0.5).Sub(image.Pt(0, face.Dy()/10))
			crops = append(crops, core.Label{Box: core.BoxOf(aboveBraille), Outline: outline}, core.Label{Box: core.BoxOf(middle(face, 0.9, 0.7)), Outline: outline})
		}
	}
	for _, crop := range crops[:min(len(crops), mostReads)] {
		if _, settled := verdictOf(readings); settled {
			break
		}
		reading, err := p.recognise(stretched(pix.Crop(p.picture, crop.Box.Rect())))
		if err != nil {
			return reading, err
		}
		reading.Box, reading.Outline, reading.Text = crop.Box, crop.Outline, cmp.Or(strokes[reading.Text], reading.Text)
		if legible(reading) {
			readings = append(readings, reading)
		}
	}
	best, _ := verdictOf(readings)
	if symbol.Text != "" && (best.Confidence < sure || (len([]rune(best.Text)) <= 2 && !isNumber(best.Text))) {
		return symbol, nil
	}
	return best, nil
}

// The recogniser takes a lone plus or minus for the Chinese ten or one.
var strokes = map[string]string{"十": "+", "一": "-", "—": "-"}

func isNumber(text string) bool {
	return text != "" && !slices.ContainsFunc([]byte(text), func(b byte) bool { return b < '0' || b > '9' })
}

// verdictOf returns the reading with the most weight behind it. It is doubted if another has nearly as much.
func verdictOf(readings []core.Label) (best core.Label, settled bool) {
	var most, total float64
	var agreeing, firmly int
	for _, reading := range readings {
		weight, count, good := 0.0, 0, 0
		for _, other := range readings {
			if slices.Equal(core.Words(other.Text), core.Words(reading.Text)) {
				// The odds, since 0.99 says far more than 0.9.
				weight, count = weight+other.Confidence/(1.01-other.Confidence), count+1
				if other.Confidence >= firm {
					good++
				}
			}
		}
		total += reading.Confidence / (1.01 - reading.Confidence)
		if weight > most || (weight == most && reading.Confidence > best.Confidence) {
			best, most, agreeing, firmly = reading, weight, count, good
		}
	}
	if most < 0.7*total || (firmly < 2 && best.Confidence < map[bool]float64{true: 0.9, false: 0.97}[agreeing == len(readings)]) {
		best.Confidence = min(best.Confidence, doubted)
	}
	return best, best.Confidence >= sure || (firmly > 1 && best.Confidence > 0.9)
}
