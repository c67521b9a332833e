package inspect

import (
	"cmp"
	"slices"
	"strings"

	"tci/core"
)

// DetectedControls returns each control among the labels once, but for those that a known box covers.
// A control is named by the lines that are printed on it, or else by the lines beside it.
func DetectedControls(labels []core.Label, known []core.Box) (controls []core.Label) {
	for _, label := range labels {
		box := cmp.Or(label.Outline, label.Box)
		covered := slices.ContainsFunc(known, func(other core.Box) bool { return other.Contains(box.Centre()) })
		if !label.Kind.Control() || label.Faint || covered {
			continue
		}
		printedOn := joinText(labels, func(l core.Label) bool { return l.Outline == box })
		printedBeside := joinText(labels, func(l core.Label) bool { return l.Button == box })
		controls = append(controls, core.Label{Text: cmp.Or(printedOn, printedBeside), Kind: label.Kind, Box: box})
		known = append(slices.Clip(known), box)
	}
	return controls
}

func joinText(labels []core.Label, belongs func(core.Label) bool) string {
	var lines []string
	for _, label := range labels {
		if line := cmp.Or(string(label.Symbol), label.Text); line != "" && belongs(label) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, " ")
}
