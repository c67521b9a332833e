package planner

import (
	"cmp"
	"fmt"
	"slices"

	"tci/core"
)

// confident is the label reader's confidence above which a misreading is rare.
const confident = 0.8

const noLabel = "no label says that"

// keysOf joins the lines of each label that runs over several. A key's box is
// the button that it stands beside, or else its outline, where it has one.
func keysOf(labels []core.Label) []core.Label {
	var keys []core.Label
	for _, line := range labels {
		i := slices.IndexFunc(keys, func(key core.Label) bool { return continues(key, line) })
		if i < 0 {
			keys = append(keys, line)
			continue
		}
		keys[i].Text += " " + line.Text
		keys[i].Box = core.BoxOf(keys[i].Box.Rect().Union(line.Box.Rect()))
		keys[i].Confidence = min(keys[i].Confidence, line.Confidence)
		keys[i].Button, keys[i].Outline = cmp.Or(keys[i].Button, line.Button), cmp.Or(keys[i].Outline, line.Outline)
	}
	for i, key := range keys {
		keys[i].Box = cmp.Or(key.Button, key.Outline, key.Box)
	}
	return keys
}

func outlined(key core.Label) bool { return key.Outline != core.Box{} || key.Button != core.Box{} }

func continues(key, line core.Label) bool {
	if key.Symbol != "" || line.Symbol != "" || (key.Button != core.Box{} && line.Button != core.Box{} && key.Button != line.Button) {
		return false
	}
	if key.Outline != (core.Box{}) && line.Outline != (core.Box{}) {
		return key.Outline == line.Outline
	}
	// An outline may have caught only part of a key.
	if outline := cmp.Or(key.Outline, line.Outline).Rect(); !outline.Empty() && (!outline.Overlaps(key.Box.Rect()) || !outline.Overlaps(line.Box.Rect())) {
		return false
	}
	above, below := key.Box.Rect(), line.Box.Rect()
	offCentre := key.Box.Centre()[0] - line.Box.Centre()[0]
	return below.Min.Y > above.Min.Y && 5*(below.Min.Y-above.Max.Y) < below.Dy() && max(offCentre, -offCentre) < below.Dy()
}

// findKey takes the surest kind of match that there is, and only if it is the
// one of its kind. A key beats the same words in a heading or on a display.
func findKey(keys []core.Label, wanted name) Grounding {
	pressable := slices.DeleteFunc(slices.Clone(keys), func(key core.Label) bool { return key.Inert || isCaption(key, keys) })
	for _, matches := range []func(core.Label) bool{
		func(key core.Label) bool { return wanted.is(key) && key.Outline != core.Box{} && key.Symbol == "" },
		func(key core.Label) bool { return wanted.is(key) && outlined(key) },
		wanted.is,
		wanted.resembles,
		wanted.underGlare,
	} {
		found := slices.DeleteFunc(slices.Clone(pressable), func(key core.Label) bool { return !matches(key) })
		if len(found) == 1 {
			return Grounding{Found: true, Box: found[0].Box, Source: SourceLabels}
		}
		if len(found) > 1 {
			return Grounding{Source: SourceLabels, Note: fmt.Sprintf("%d labels say that", len(found))}
		}
	}
	if slices.ContainsFunc(keys, wanted.is) {
		return Grounding{Source: SourceLabels, Note: "it is written there, but on no key that could be found"}
	}
	return Grounding{Source: SourceLabels, Note: noLabel}
}

// isCaption reports whether bare text is a heading or a note, on a panel whose keys have outlines. It is taken for
// a key whose outline was missed if it stands in a row or column with two labels.
func isCaption(text core.Label, keys []core.Label) bool {
	framed, inLine := 0, 0
	box := text.Box.Rect()
	for _, key := range keys {
		if outlined(key) {
			framed++
		}
		from, to := text.Box.Centre(), key.Box.Centre()
		x, y := max(from[0]-to[0], to[0]-from[0]), max(from[1]-to[1], to[1]-from[1])
		size := box.Union(key.Box.Rect().Add(box.Min.Sub(key.Box.Rect().Min))).Size()
		if key != text && !key.Inert && ((2*y < box.Dy() && x < 4*size.X) || (2*x < box.Dy() && y < 6*size.Y)) {
			inLine++
		}
	}
	return !outlined(text) && framed >= 2 && inLine < 2
}

func keyAt(keys []core.Label, point core.Point) (core.Label, bool) {
	i := slices.IndexFunc(keys, func(key core.Label) bool { return key.Box.Contains(point) })
	if i < 0 { // A plate stands for its button.
		i = slices.IndexFunc(keys, func(key core.Label) bool { return key.Outline.Contains(point) })
	}
	if i < 0 {
		return core.Label{}, false
	}
	return keys[i], true
}

// nameOf is what a person would call a key.
func nameOf(key core.Label) string {
	if key.Symbol == core.Left || key.Symbol == core.Right {
		return string(key.Symbol) + " arrow"
	}
	return cmp.Or(string(key.Symbol), oneLine(key.Text))
}
