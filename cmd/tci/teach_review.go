package main

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tci/internal/memory"
	"tci/planner"
	"tci/planner/panel"
)

// taught is what was stored, and how the photo reads now.
type taught struct {
	Panel  string `json:"panel"`
	Screen string `json:"screen"`
	File   string `json:"file"`
	// Picture is the drawing to check. It and the parts are in pixels of the photo.
	Picture  string             `json:"picture"`
	Parts    []planner.Part     `json:"parts"`
	Values   map[string]*string `json:"values"`
	Warnings []string           `json:"warnings"`
	Skipped  []skippedPanel     `json:"skipped"`
}

// review reads the photo as any later one will be read, and draws it.
func (l *lesson) review(m *memory.Memory, dir, drawing string) (taught, error) {
	folder := filepath.Join(dir, l.panel)
	t := taught{
		Panel: l.panel, Screen: l.screen, File: filepath.Join(folder, panel.File), Picture: cmp.Or(drawing, filepath.Join(folder, drawingName(l.screen))),
		Parts: neverNull(l.parts), Values: map[string]*string{}, Skipped: nameSkipped(m),
	}
	views, err := m.Recognise(l.stored, "")
	if err != nil {
		return t, err
	}
	own := slices.IndexFunc(views, func(v memory.ScreenMatch) bool { return v.Panel.Name == l.panel && v.Screen.Name == l.screen })
	if own < 0 {
		l.warn("the photo is not recognised as this screen; take a sharper one, with more of the panel's print in it")
	} else {
		values, err := views[own].Values()
		if err != nil {
			return t, err
		}
		t.Values = nullIfUnread(values)
		l.warnOfTwins(views[own], views)
	}
	t.Warnings = neverNull(l.warnings)
	return t, saveDrawing(t.Picture, l.photo, l.parts, t.Values, l.varying)
}

func (l *lesson) warnOfTwins(own memory.ScreenMatch, views []memory.ScreenMatch) {
	named := map[*panel.Panel]bool{own.Panel: true}
	for _, v := range slices.DeleteFunc(views, anotherDevice) {
		if v.Panel == own.Panel && v.Screen != own.Screen && v.Same {
			l.warn("the photo also looks the same as screen %q, so the two may be confused", v.Screen.Name)
		}
		elsewhere := v.Panel.Place != "" && own.Panel.Place != "" && !strings.EqualFold(v.Panel.Place, own.Panel.Place)
		switch {
		case named[v.Panel]:
		case elsewhere:
			l.warn("the photo also matches panel %q; reading either will need its place", v.Panel.Name)
		default:
			l.warn("the photo also matches panel %q; if that is another device, give each its own --place, and if not, forget one", v.Panel.Name)
		}
		named[v.Panel] = true
	}
}

var unsafeInFile = regexp.MustCompile(`[^\pL\pN _-]+`)

// drawingName is one plain file name, and another for each screen.
func drawingName(screen string) string {
	safe := fmt.Sprintf("%.40s", unsafeInFile.ReplaceAllString(screen, "_"))
	if safe != screen {
		safe += fmt.Sprintf("-%08x", crc32.ChecksumIEEE([]byte(screen)))
	}
	return "check-" + safe + ".jpg"
}

func (t taught) text() string {
	var lines table
	lines.add("panel", "%s, in %s", t.Panel, t.File)
	lines.add("screen", "%s", t.Screen)
	for _, part := range t.Parts {
		text := part.Name + "=" + boxText(part.Box)
		if part.Kind != planner.ControlPart {
			text += ", " + *cmp.Or(t.Values[part.Name], new("unreadable"))
		}
		if part.Source != sourceFlag {
			text += ", proposed by " + part.Source
		}
		lines.add(string(part.Kind), "%s", text)
	}
	lines.add("check", "%s", t.Picture)
	return lines.String()
}
