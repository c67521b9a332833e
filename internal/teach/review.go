package teach

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tci/internal/inspect"
	"tci/internal/memory"
	"tci/planner"
	"tci/planner/panel"
)

// Result is what was stored, and how the photo reads now.
type Result struct {
	Panel  string `json:"panel"`
	Screen string `json:"screen"`
	File   string `json:"file"`
	// Picture is the drawing to check. The drawing and the parts are in pixels of the photo.
	Picture  string                 `json:"picture"`
	Parts    []planner.Part         `json:"parts"`
	Values   map[string]*string     `json:"values"`
	Warnings []string               `json:"warnings"`
	Skipped  []inspect.SkippedPanel `json:"skipped"`
}

// review reads the photo as any later frame will be read, and draws it.
func (a *Annotation) review(m *memory.Memory, dir string) (Result, error) {
	folder := filepath.Join(dir, a.panel)
	t := Result{
		Panel: a.panel, Screen: a.Screen, File: filepath.Join(folder, panel.File),
		Picture: cmp.Or(a.Drawing, filepath.Join(folder, drawingName(a.Screen))),
		Parts:   append([]planner.Part{}, a.Parts...), Values: map[string]*string{}, Skipped: inspect.WarnSkipped(m),
	}
	matches, err := m.Recognise(a.stored, "")
	if err != nil {
		return t, err
	}
	own := slices.IndexFunc(matches, func(v memory.ScreenMatch) bool { return v.Panel.Name == a.panel && v.Screen.Name == a.Screen })
	if own < 0 {
		a.warn("the photo is not recognised as this screen; take a sharper one, with more of the panel's print in it")
	} else {
		values, err := matches[own].Values()
		if err != nil {
			return t, err
		}
		t.Values = inspect.NullIfUnread(values)
		a.warnOfLookAlikes(matches[own], matches)
	}
	t.Warnings = append([]string{}, a.warnings...)
	return t, inspect.SaveDrawing(t.Picture, a.photo, a.Parts, t.Values, a.varying)
}

func (a *Annotation) warnOfLookAlikes(own memory.ScreenMatch, matches []memory.ScreenMatch) {
	named := map[*panel.Panel]bool{own.Panel: true}
	for _, v := range slices.DeleteFunc(matches, inspect.AnotherDevice) {
		if v.Panel == own.Panel && v.Screen != own.Screen && v.Same {
			a.warn("the photo also looks the same as screen %q, so the two may be confused", v.Screen.Name)
		}
		elsewhere := v.Panel.Place != "" && own.Panel.Place != "" && !strings.EqualFold(v.Panel.Place, own.Panel.Place)
		switch {
		case named[v.Panel]:
		case elsewhere:
			a.warn("the photo also matches panel %q; reading either will need its place", v.Panel.Name)
		default:
			a.warn("the photo also matches panel %q; if that is another device, give each its own --place, and if not, forget one", v.Panel.Name)
		}
		named[v.Panel] = true
	}
}

var unsafeInFile = regexp.MustCompile(`[^\pL\pN _-]+`)

// drawingName turns any screen's name into a safe file name, which differs from screen to screen.
func drawingName(screen string) string {
	safe := fmt.Sprintf("%.40s", unsafeInFile.ReplaceAllString(screen, "_"))
	if safe != screen {
		safe += fmt.Sprintf("-%08x", crc32.ChecksumIEEE([]byte(screen)))
	}
	return "check-" + safe + ".jpg"
}
