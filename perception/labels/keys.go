package labels

import (
	"image"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/pix"
	"tci/perception/nets"
)

const (
	// PP-OCR is this sure only of clean print.
	certain = 0.985
	// A reading of this confidence is good enough to press on.
	firm = 0.8
	// The confidence is capped at this when other evidence contradicts a reading.
	doubted = 0.7
)

// isShort reports whether a text may be a symbol that was taken for letters, or part of a number.
func isShort(text string) bool { return len([]rune(text)) <= 3 }

var numberPattern = regexp.MustCompile(`^\d+$`)

func isNumber(text string) bool { return numberPattern.MatchString(text) }

// readName settles what a key or plate says. Words come from PP-OCR. A symbol or a short name is weighed between PP-OCR
// and the key reader.
func (r *Reader) readName(picture *image.RGBA, p *part) error {
	if !p.bearsName() {
		return nil
	}
	if len(p.lines) > 1 {
		// A short line that is unsure is Braille, mostly.
		p.lines = core.Filter(p.lines, func(line core.Label) bool { return line.Confidence >= 0.9 || !isShort(line.Text) })
	}
	if len(p.lines) > 1 || (len(p.lines) == 1 && !isShort(p.lines[0].Text) && p.lines[0].Confidence >= 0.95) {
		p.sure = true
		return nil
	}
	readings := p.lines
	best := bestName(p, readings)
	// PP-OCR reads a tight crop best, and the name's share of the key is unknown, so two crops are tried.
	for _, share := range [][2]float64{{0.7, 0.65}, {0.95, 0.85}} {
		if r.recogniser == nil || best.Confidence >= certain || !p.worthReading() {
			break
		}
		face := middle(p.box.Rect(), share[0], share[1])
		characters, err := r.recognise(stretched(pix.Crop(picture, face)))
		if err != nil {
			return err
		}
		if reading := spell(characters, face); legible(reading) {
			readings = append(readings, reading)
		}
		best = bestName(p, readings)
	}
	// The picture's edge may have cut off a digit, and half of 17 is 7.
	cutAside := p.box[0] <= picture.Rect.Min.X || p.box[2] >= picture.Rect.Max.X
	if isShort(best.Text) && !p.box.Rect().Inset(-1).In(picture.Rect) && (cutAside || best.Confidence < certain) {
		best.Confidence = min(best.Confidence, doubted)
	}
	p.lines = nil
	if best.Text != "" && (p.sure || best.Confidence >= firm) {
		p.lines, p.sure = []core.Label{best}, true
	}
	return nil
}

// worthReading spares PP-OCR the keys that are plainly blank or plainly bear a symbol, and most false detections.
func (p *part) worthReading() bool {
	// The key reader squeezes a wide key into a square, and may lose a faint word.
	if p.key.Sure && (p.key.Name == nets.Blank || p.key.IsSign()) && width(p.box) < 2*height(p.box) {
		return len(p.lines) > 0
	}
	return p.sure || p.key.Sure || len(p.lines) > 0
}

// Both readers mix these up, and the key reader has one class for each pair.
var twins = strings.NewReplacer("o", "0", "i", "1")

// bestName returns the name with the most evidence. Each reader gives odds for its own answer. PP-OCR's errors on one
// key are correlated, so its further readings count for little. The confidence is the name's share of all the odds.
func bestName(p *part, readings []core.Label) core.Label {
	// Slashes are kept in the spelling, since the key reader knows none and takes I/O for 10.
	spellingOf := func(label core.Label) string {
		return string(label.Symbol) + twins.Replace(core.Spelling(label.Text)) + strings.Repeat("/", strings.Count(label.Text, "/"))
	}
	odds := map[string]float64{}
	for _, reading := range readings {
		own, before := ocrOdds(reading, p.key), odds[spellingOf(reading)]
		odds[spellingOf(reading)] = max(own, before) * (1 + min(own, before, 2)/2)
	}
	own, ownOdds := keyLabel(p), keyOdds(p.key)
	var best core.Label
	rivals := 1.0
	switch {
	case own.Text != "":
		odds[spellingOf(own)] = (1+odds[spellingOf(own)]*agreement)*(1+ownOdds) - 1
		readings = append(slices.Clone(readings), own)
	case p.key.Name == nets.Blank:
		rivals += ownOdds
	case !slices.ContainsFunc(readings, func(reading core.Label) bool { return !isNumber(reading.Text) }):
		rivals += ownOdds / 8 // The key reader knows numbers, and saw none.
	}
	for _, reading := range readings {
		if best.Text == "" || odds[spellingOf(reading)] > odds[spellingOf(best)] {
			best = reading
		}
	}
	most := 1.0
	for spelling, o := range odds {
		switch {
		case spelling == spellingOf(best):
		case isMisspelling(spelling, spellingOf(best)):
			most = 0.9
		default:
			rivals += o
		}
	}
	if spellingOf(best) == spellingOf(own) && isNumber(own.Text) {
		best.Text = own.Text
	}
	best.Confidence = min(most, odds[spellingOf(best)]/(odds[spellingOf(best)]+rivals))
	if best.Confidence < 0.2 && !best.Symbol.CallsForHelp() {
		return core.Label{}
	}
	return best
}

// isMisspelling reports whether two readings are of the same long word. They do not compete then, though the spelling
// is in doubt.
func isMisspelling(a, b string) bool {
	return min(len(a), len(b)) >= 6 && !strings.ContainsAny(a+b, "23456789+-") && levenshtein.ComputeDistance(a, b) <= 2
}

// agreement multiplies the odds of a reading by PP-OCR when the key reader chose the same name.
const agreement = 4

// ocrOdds gives the odds that a reading by PP-OCR is right. They are low for a zero or a lone letter, which PP-OCR sees
// in any ring or screw, and for letters on a key with a symbol.
func ocrOdds(reading core.Label, key nets.KeyReading) float64 {
	odds := 0.25 * reading.Confidence / (1.005 - reading.Confidence)
	switch {
	case !isShort(reading.Text), strings.Contains(reading.Text, "/"):
		return odds * 4 // A word is not seen by chance.
	case strings.ContainsAny(reading.Text, "123456789"):
		return odds
	case key.Sure && key.IsSign() && len([]rune(reading.Text)) < 3:
		return odds / 32
	case len([]rune(reading.Text)) == 1:
		return odds / 4
	case !key.Sure:
		return odds * 3
	}
	return odds
}

func keyOdds(key nets.KeyReading) float64 {
	return 2 * key.Probability * key.Probability / (1.02 - key.Probability)
}

// keyLabel is the key reader's name or symbol, if it gave one.
func keyLabel(p *part) core.Label {
	label := core.Label{Text: p.key.Name, Box: core.BoxOf(middle(p.box.Rect(), 0.7, 0.65))}
	switch symbol := core.Symbol(p.key.Name); {
	case slices.Contains([]string{nets.Blank, nets.Words, nets.Other}, p.key.Name):
		return core.Label{}
	case symbol == core.Plus || symbol == core.Minus:
		label.Text = symbol.Likeness() // As PP-OCR spells them.
	case p.key.IsSign():
		label.Text, label.Symbol = symbol.Likeness(), symbol
	}
	return label
}

// middle returns the centre of a box, with the given shares of its width and height.
func middle(box image.Rectangle, across, down float64) image.Rectangle {
	inset := image.Pt(int(float64(box.Dx())*(1-across)/2), int(float64(box.Dy())*(1-down)/2))
	return image.Rectangle{Min: box.Min.Add(inset), Max: box.Max.Sub(inset)}
}

// stretched returns a crop at full contrast, for engraved and faded print.
func stretched(crop *image.RGBA) *image.RGBA {
	const mostGain = 5
	low, high := 255, 0
	for pixel := range slices.Chunk(crop.Pix, 4) {
		low, high = min(low, int(slices.Min(pixel[:3]))), max(high, int(slices.Max(pixel[:3])))
	}
	span := max(high-low, 255/mostGain)
	out := image.NewRGBA(crop.Rect)
	for i, value := range crop.Pix {
		out.Pix[i] = byte(min(255, max(0, int(value)-low)*255/span))
	}
	return out
}

// inGlare reports whether a patch of the key is saturated. White lettering is too thin to count, and a white key is too large.
func inGlare(picture *image.RGBA, key image.Rectangle) bool {
	const saturated, least, most = 240, 0.05, 0.6
	var s pix.Scope
	defer s.Close()
	white := s.Grey(pix.Crop(picture, key))
	gocv.Threshold(*white, white, saturated, 255, gocv.ThresholdBinary)
	stroke := max(3, key.Dy()/6)
	gocv.MorphologyEx(*white, white, gocv.MorphOpen, *s.Square(stroke))
	share := float64(gocv.CountNonZero(*white)) / float64(white.Total())
	return share >= least && share <= most
}
