package panel

import (
	"slices"
	"strings"

	"tci/core"
)

func sameAs(name string) func(string) bool {
	return func(other string) bool { return core.SameName(name, other) }
}

// pointerTo returns the first item that fits, or nil.
func pointerTo[T any](items []T, fits func(T) bool) *T {
	if i := slices.IndexFunc(items, fits); i >= 0 {
		return &items[i]
	}
	return nil
}

// Part returns the region that some words name, or else the one whose name they quote. It is nil if there is none.
func Part(parts []core.Region, words string) *core.Region {
	part := pointerTo(parts, func(part core.Region) bool { return core.SameName(words, part.Name) })
	if quoted := strings.Split(words, `"`); part == nil && len(quoted) == 3 {
		return Part(parts, quoted[1])
	}
	return part
}

// ScreenNamed returns nil if there is none.
func (p *Panel) ScreenNamed(name string) *Screen {
	return pointerTo(p.Screens, func(screen Screen) bool { return screen.Name == name })
}

// ThingNamed returns the thing that some words name, or nil.
func (p *Panel) ThingNamed(words string) *Thing {
	return pointerTo(p.Things, func(thing Thing) bool { return core.SameName(words, thing.Name) })
}

// Meets reports whether the screen says all that a check expects.
func (s Screen) Meets(check core.Check) bool {
	says := strings.Join(s.Says, "\n")
	return check.Cue == core.Text && !slices.ContainsFunc(check.Expect, func(phrase string) bool { return !core.Says(says, phrase) })
}
