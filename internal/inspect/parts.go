package inspect

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"tci/core"
	"tci/planner"
	"tci/planner/panel"
)

// Kinds are the kinds of named part that a screen has, in the order in which they are listed.
var Kinds = []planner.PartKind{planner.ControlPart, planner.LampPart, planner.DisplayPart}

// SourceFlag is the source of a part whose box a person gave.
const SourceFlag = "flag"

// Regions returns a screen's list of one kind of part, or nil for an unknown kind.
func Regions(s *panel.Screen, kind planner.PartKind) *[]core.Region {
	switch kind {
	case planner.ControlPart:
		return &s.Controls
	case planner.LampPart:
		return &s.Lamps
	case planner.DisplayPart:
		return &s.Displays
	}
	return nil
}

// Parts returns a screen's controls, lamps and displays.
func Parts(s *panel.Screen) (parts []planner.Part) {
	for _, kind := range Kinds {
		for _, region := range *Regions(s, kind) {
			parts = append(parts, planner.Part{Kind: kind, Region: region})
		}
	}
	return parts
}

// ParseParts parses the values of --control, --lamp and --display.
func ParseParts(photo image.Rectangle, controls, lamps, displays []string) (parts []planner.Part, err error) {
	for i, texts := range [][]string{controls, lamps, displays} {
		for _, text := range texts {
			if parts, err = AddPart(parts, photo, Kinds[i], text); err != nil {
				return nil, fmt.Errorf("--%s %w", Kinds[i], err)
			}
		}
	}
	return parts, nil
}

// AddPart parses NAME=X1,Y1,X2,Y2, and appends it to parts. Like the parsers below, it words an error to follow a flag's name.
func AddPart(parts []planner.Part, photo image.Rectangle, kind planner.PartKind, text string) (_ []planner.Part, err error) {
	part := planner.Part{Kind: kind, Source: SourceFlag}
	if part.Name, part.Box, err = ParseNamedBox(text); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(parts, part.Clashes) {
		return nil, fmt.Errorf("repeats the name %q, and case does not count; give each its own", part.Name)
	}
	part.Box, err = clip(part.Box, photo, text)
	return append(parts, part), err
}

// ParseNamedBox parses NAME=X1,Y1,X2,Y2. The box may be pasted from JSON.
func ParseNamedBox(text string) (name string, box core.Box, err error) {
	at := strings.LastIndex(text, "=")
	name = strings.TrimSpace(text[:max(at, 0)])
	malformed := fmt.Errorf("is %q; write it like power=350,215,400,255, with the corners in pixels", text)
	if name == "" {
		return "", box, malformed
	}
	box, err = parseCorners(text, at+1, malformed)
	return name, box, err
}

// ParseBox parses X1,Y1,X2,Y2, which must lie in the photo.
func ParseBox(photo image.Rectangle, text string) (core.Box, error) {
	box, err := parseCorners(text, 0, fmt.Errorf("is %q; write it like 350,215,400,255, with the corners in pixels", text))
	if err != nil {
		return box, err
	}
	return clip(box, photo, text)
}

// BoxText writes a box as the parsers read it.
func BoxText(b core.Box) string { return fmt.Sprintf("%d,%d,%d,%d", b[0], b[1], b[2], b[3]) }

func parseCorners(text string, start int, malformed error) (box core.Box, err error) {
	numbers := strings.FieldsFunc(text[start:], func(r rune) bool { return strings.ContainsRune(", \t[]()", r) })
	if len(numbers) != len(box) {
		return box, malformed
	}
	for i, number := range numbers {
		value, err := strconv.ParseFloat(number, 64)
		if err != nil || !(math.Abs(value) < 1e6) {
			return box, malformed
		}
		box[i] = int(math.Round(value))
	}
	if box[2] <= box[0] || box[3] <= box[1] {
		return box, fmt.Errorf("is %q; give the top left corner and then the bottom right, not a width and height", text)
	}
	return box, nil
}

// clip trims a box that was drawn a little over the photo's edge. A box that is far over the edge was measured on another picture.
func clip(box core.Box, photo image.Rectangle, text string) (core.Box, error) {
	whole := box.Rect()
	inside := whole.Intersect(photo)
	if 5*inside.Dx() < 4*whole.Dx() || 5*inside.Dy() < 4*whole.Dy() {
		return box, fmt.Errorf("is %q, which is outside the photo; that is %dx%d when upright, so give the box in those pixels",
			text, photo.Dx(), photo.Dy())
	}
	return core.BoxOf(inside), nil
}
