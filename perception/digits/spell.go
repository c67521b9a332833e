package digits

import (
	"errors"
	"strings"
)

// pitch is the step from one cell to the next.
func (r *reading) pitch() float64 {
	var steps []float64
	for i, g := range r.glyphs[1:] {
		if before := r.glyphs[i]; before.mark != ":" && before.pattern != minus {
			steps = append(steps, g.right-before.right)
		}
	}
	if len(steps) == 0 {
		return 1.25*r.width() + 1.5*r.thickness
	}
	return min(quantile(steps, 0.3), max(1.9*r.width(), r.width()+2.5*r.thickness, 0.85*height))
}

// spell writes the glyphs out, with a space for each wide gap.
func (r *reading) spell() (string, error) {
	var text strings.Builder
	pitch := r.pitch()
	for i, g := range r.glyphs {
		if i > 0 {
			before := r.glyphs[i-1]
			step := g.right - before.right
			// A point, a colon or a short minus may have a place of its own.
			near, far := 1.27, 1.36
			if before.mark != "" || before.pattern == minus {
				near, far = 1.7, 1.85
			}
			switch {
			case before.mark == ":" && (g.mark != "" || i == len(r.glyphs)-1):
				return "", errors.New("a colon is followed by fewer than two digits")
			case before.pattern != minus && (step < 0.78*pitch || step < g.right-g.left+0.7*r.thickness):
				return "", errors.New("the cells are unevenly spaced")
			case before.mark == ":" && step < 2.4*pitch:
			case step > 4.5*pitch || step > near*pitch && step < far*pitch:
				return "", errors.New("a gap may or may not be a space")
			case step > far*pitch && step < 1.7*pitch && len(r.glyphs) < 5:
				return "", errors.New("a narrow gap may be a colon's")
			case step > far*pitch:
				text.WriteByte(' ')
			}
		}
		text.WriteString(string(characters[g.pattern]) + g.mark)
	}
	if strings.Trim(text.String(), "-°.: ") == "" && (!onlyDashes(r.glyphs) || !strings.HasPrefix(text.String(), "--")) {
		return "", errors.New("there are only signs")
	}
	return text.String(), nil
}
