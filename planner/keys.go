package planner

import (
	"cmp"
	"fmt"
	"slices"

	"tci/core"
)

// confident is the label reader's confidence above which a misreading is rare.
const confident = 0.8

func isSure(label core.Label) bool { return label.Confidence >= confident }

// candidate is a part or a paragraph, with all its lines as one text. Its Box is where a press would go.
type candidate struct {
	core.Label
	lines []core.Label
}

// candidatesIn joins the lines that share a paragraph or a control. A symbol stands alone.
func candidatesIn(labels []core.Label) []candidate {
	var all []candidate
	for _, line := range labels {
		line.Outline = cmp.Or(line.Paragraph, line.Outline, line.Box)
		i := slices.IndexFunc(all, func(c candidate) bool {
			return c.Outline == line.Outline && c.Text != "" && line.Text != "" && c.Symbol == "" && line.Symbol == ""
		})
		if i < 0 {
			c := candidate{line, []core.Label{line}}
			c.Box = cmp.Or(line.Button, line.Outline)
			all = append(all, c)
			continue
		}
		all[i].Text += " " + line.Text
		all[i].Confidence = min(all[i].Confidence, line.Confidence)
		all[i].lines = append(all[i].lines, line)
	}
	return all
}

// onControl reports whether the candidate's box is a detected control's.
func (c candidate) onControl() bool { return c.Kind.Control() || c.Button != core.Box{} }

func keep[T any](all []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !wanted(item) })
}

// findByName returns the controls of the surest kind of match that there is. A key beats the same words in a heading.
func findByName(all []candidate, wanted name) []candidate {
	pressable := keep(all, func(c candidate) bool { return !c.Inert && !isHeading(c, all) })
	for _, matches := range []func(candidate) bool{
		func(c candidate) bool { return wanted.is(c) && c.Kind.Control() && c.Symbol == "" },
		func(c candidate) bool { return wanted.is(c) && c.onControl() && c.Symbol == "" },
		func(c candidate) bool { return wanted.isFunctionOf(c) && c.onControl() },
		func(c candidate) bool { return wanted.is(c) && c.Kind.Control() },
		func(c candidate) bool { return wanted.is(c) && c.onControl() },
		wanted.is,
		wanted.isFunctionOf,
		wanted.resembles,
		wanted.underGlare,
	} {
		if found := distinct(keep(pressable, matches)); len(found) > 0 {
			// A key that barely reads so is no rival to one that plainly does.
			plain := slices.ContainsFunc(found, func(c candidate) bool { return c.Confidence >= 0.985 })
			return keep(found, func(c candidate) bool { return !plain || c.Confidence >= 0.9 })
		}
	}
	return nil
}

// distinct keeps one candidate for each box, since a control can have a name on it and another beside it.
func distinct(all []candidate) (kept []candidate) {
	for _, c := range all {
		if !slices.ContainsFunc(kept, func(other candidate) bool { return other.Box == c.Box }) {
			kept = append(kept, c)
		}
	}
	return kept
}

// isHeading reports whether loose text is a heading or a note, on a panel whose keys were detected. It is taken for
// a key that the detector missed if it stands in a row or column with two labels, or most names are as loose.
func isHeading(text candidate, all []candidate) bool {
	if text.onControl() || text.Kind == core.KindPlate {
		return false
	}
	named := keep(all, func(c candidate) bool { return c.Text != "" && !c.Inert && c.Box != text.Box })
	box := text.Box.Rect()
	inLine := keep(named, func(c candidate) bool {
		x, y := offset(text.Box, c.Box)
		width, height := max(box.Dx(), c.Box.Rect().Dx()), max(box.Dy(), c.Box.Rect().Dy())
		return (2*abs(y) < box.Dy() && abs(x) < 4*width) || (2*abs(x) < box.Dy() && abs(y) < 6*height)
	})
	keys := keep(named, candidate.onControl)
	// A word that is printed like the name of the key next to it is another key's.
	hasTwin := slices.ContainsFunc(inLine, func(c candidate) bool {
		size, own := c.lines[0].Box.Rect().Dy(), text.lines[0].Box.Rect().Dy()
		_, y := offset(text.Box, c.Box)
		return c.Button == core.Box{} && 2*abs(y) < box.Dy() && 4*abs(size-own) < own
	})
	return len(keys) >= 2 && 2*len(keys) > len(named)-len(keys) && len(inLine) < 2 && !hasTwin
}

// offset is the step from one box's centre to another's.
func offset(from, to core.Box) (x, y int) {
	return to.Centre()[0] - from.Centre()[0], to.Centre()[1] - from.Centre()[1]
}

func abs(n int) int { return max(n, -n) }

// namesAt returns what is printed at a point, or names the control there. A plate stands for its button.
func namesAt(all []candidate, point core.Point) []candidate {
	return keep(all, func(c candidate) bool { return c.Text != "" && (c.Box.Contains(point) || c.Outline.Contains(point)) })
}

// nameOf is what a person would call a key.
func nameOf(key candidate) string {
	switch key.Symbol {
	case core.Left, core.Right:
		return fmt.Sprint(key.Symbol, " arrow")
	case core.Phone:
		return "emergency phone"
	case "", core.Plus, core.Minus:
		return oneLine(key.Text)
	}
	return string(key.Symbol)
}
