// Package inspect reads the lamps and displays in one photo, by a stored panel or by given boxes, and draws what it found.
package inspect

import (
	"errors"
	"fmt"
	"image"
	"os"
	"slices"
	"strings"

	"tci/core"
	"tci/core/progress"
	"tci/internal/memory"
	"tci/perception/readout"
	"tci/planner"
)

// Reading is what is seen in a photo. Boxes are in the photo's pixels, and null when they are not wholly in view.
type Reading struct {
	Panel    *string              `json:"panel"`
	Screen   *string              `json:"screen"`
	Values   map[string]*string   `json:"values"`
	Controls map[string]*core.Box `json:"controls"`
	// Differences are where the photo is unlike the stored picture.
	Differences []core.Box `json:"differences"`
	// Candidates are the panels that match equally.
	Candidates []string       `json:"candidates"`
	Note       string         `json:"note,omitempty"`
	Skipped    []SkippedPanel `json:"skipped"`
	// Parts are placed in the photo.
	Parts []planner.Part `json:"-"`
}

// emptyReading has no nil list or map, which JSON would show as null.
func emptyReading() Reading {
	return Reading{
		Values: map[string]*string{}, Controls: map[string]*core.Box{},
		Differences: []core.Box{}, Candidates: []string{}, Skipped: []SkippedPanel{},
	}
}

// SkippedPanel is a stored panel that is damaged.
type SkippedPanel struct {
	Panel string `json:"panel"`
	Error string `json:"error"`
}

// WarnSkipped names each damaged panel on standard error, and returns them all.
func WarnSkipped(m *memory.Memory) []SkippedPanel {
	skipped := []SkippedPanel{}
	for _, err := range m.Skipped() {
		if damaged, ok := errors.AsType[memory.Damaged](err); ok {
			skipped = append(skipped, SkippedPanel{damaged.Name, damaged.Err.Error()})
		}
		fmt.Fprintln(os.Stderr, "tci:", progress.Plain(err.Error()))
	}
	return skipped
}

// ReadParts reads lamps and displays with no stored panel. second is a second reader of displays, and may be nil.
func ReadParts(photo *image.RGBA, parts []planner.Part, second readout.LineReader) (r Reading, err error) {
	r, values := emptyReading(), map[string]string{}
	for _, part := range parts {
		if values[part.Name], err = readout.Value(photo, string(part.Kind), part.Box, second); err != nil {
			return r, err
		}
	}
	r.Values, r.Parts = NullIfUnread(values), parts
	return r, nil
}

// ReadPanel recognises one of the stored panels in a photo, and reads it.
func ReadPanel(m *memory.Memory, photo *image.RGBA, place string) (Reading, error) {
	r := emptyReading()
	matches, err := m.Recognise(photo, place)
	matches = bestMatches(slices.DeleteFunc(matches, AnotherDevice), place)
	if err != nil || len(matches) == 0 {
		r.Note = "no stored panel is in the picture"
		return r, err
	}
	best := matches[0]
	if slices.ContainsFunc(matches, func(v memory.ScreenMatch) bool { return v.Panel != best.Panel }) {
		names := core.Map(matches, func(v memory.ScreenMatch) string { return v.Panel.Name })
		slices.Sort(names)
		r.Candidates = slices.Compact(names)
		r.Note = "these match equally: " + strings.Join(r.Candidates, ", ") + "; give each its own place, and name one with --place"
		return r, nil
	}
	r.Panel = &best.Panel.Name
	for _, box := range best.Differences {
		placed, _ := best.Place(box)
		r.Differences = append(r.Differences, placed)
	}
	switch {
	case !best.Same && len(best.Panel.Screens) > 1:
		r.Note = "it shows none of its stored screens; the nearest is " + best.Screen.Name
		return r, nil
	case !best.Same:
		r.Note = "it does not look quite as it was taught"
	case len(matches) > 1:
		r.Note = "in this view it also looks like screen " + matches[1].Screen.Name
	}
	err = r.readScreen(best)
	return r, err
}

// AnotherDevice is true of a match with a panel of only one screen, where the photo has other keys in the places of the stored keys.
func AnotherDevice(v memory.ScreenMatch) bool { return len(v.Panel.Screens) == 1 && v.OtherKeys() }

// bestMatches prefers the matches that look the same as their stored pictures, and among those the panels that name the place.
func bestMatches(matches []memory.ScreenMatch, place string) []memory.ScreenMatch {
	for _, preferred := range []func(memory.ScreenMatch) bool{
		func(v memory.ScreenMatch) bool { return v.Same },
		func(v memory.ScreenMatch) bool { return place != "" && v.Panel.Place != "" },
	} {
		if kept := core.Filter(matches, preferred); len(kept) > 0 {
			matches = kept
		}
	}
	return matches
}

func (r *Reading) readScreen(match memory.ScreenMatch) error {
	values, err := match.Values()
	r.Screen, r.Values = &match.Screen.Name, NullIfUnread(values)
	for _, part := range Parts(match.Screen) {
		var whole bool
		part.Box, whole = match.Place(part.Box)
		if part.Kind == planner.ControlPart {
			if !whole {
				r.Controls[part.Name] = nil
				continue
			}
			r.Controls[part.Name] = &part.Box
		}
		r.Parts = append(r.Parts, part)
	}
	return err
}

// NullIfUnread gives nil in place of each empty value.
func NullIfUnread(values map[string]string) map[string]*string {
	nullable := map[string]*string{}
	for name, value := range values {
		nullable[name] = nil
		if value != "" {
			nullable[name] = &value
		}
	}
	return nullable
}
