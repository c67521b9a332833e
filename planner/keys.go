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

func textOf(label core.Label) string { return label.Text }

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

// onControl reports whether the candidate's box is that of a detected control.
func (c candidate) onControl() bool { return c.Kind.Control() || c.Button != core.Box{} }

// findByName tries the kinds of match from strictest to loosest, and returns the controls of the first
// kind that has any. So a key beats the same words in a heading.
func findByName(all []candidate, wanted name) []candidate {
	pressable := core.Filter(all, func(c candidate) bool { return !c.Inert && !isHeading(c, all) })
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
		if found := distinct(core.Filter(pressable, matches)); len(found) > 0 {
			// A match of low confidence does not make a nearly certain one ambiguous.
			plain := slices.ContainsFunc(found, func(c candidate) bool { return c.Confidence >= 0.985 })
			return core.Filter(found, func(c candidate) bool { return !plain || c.Confidence >= 0.9 })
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

// isHeading reports whether text on no detected control is a heading or a note, on a panel whose keys
// were detected. The text is taken for a key that the detector missed if it is in a row or column with
// two labels, or if most names are on no control.
func isHeading(text candidate, all []candidate) bool {
	if text.onControl() || text.Kind == core.KindPlate {
		return false
	}
	named := core.Filter(all, func(c candidate) bool { return c.Text != "" && !c.Inert && c.Box != text.Box })
	box := text.Box.Rect()
	inLine := core.Filter(named, func(c candidate) bool {
		x, y := offset(text.Box, c.Box)
		width, height := max(box.Dx(), c.Box.Rect().Dx()), max(box.Dy(), c.Box.Rect().Dy())
		return (2*core.Abs(y) < box.Dy() && core.Abs(x) < 4*width) || (2*core.Abs(x) < box.Dy() && core.Abs(y) < 6*height)
	})
	keys := core.Filter(named, candidate.onControl)
	// Text of the same size as the name of a key in its row is probably another key's name.
	hasTwin := slices.ContainsFunc(inLine, func(c candidate) bool {
		size, own := c.lines[0].Box.Rect().Dy(), text.lines[0].Box.Rect().Dy()
		_, y := offset(text.Box, c.Box)
		return c.Button == core.Box{} && 2*core.Abs(y) < box.Dy() && 4*core.Abs(size-own) < own
	})
	return len(keys) >= 2 && 2*len(keys) > len(named)-len(keys) && len(inLine) < 2 && !hasTwin
}

// offset is the step from one box's centre to another's.
func offset(from, to core.Box) (x, y int) {
	return to.Centre()[0] - from.Centre()[0], to.Centre()[1] - from.Centre()[1]
}

// coincide reports whether either box has the other's centre in it.
func coincide(a, b core.Box) bool { return a.Contains(b.Centre()) || b.Contains(a.Centre()) }

// namesAt returns what is printed at a point, or names the control there. A plate stands for its button.
func namesAt(all []candidate, point core.Point) []candidate {
	return core.Filter(all, func(c candidate) bool { return c.Text != "" && (c.Box.Contains(point) || c.Outline.Contains(point)) })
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
