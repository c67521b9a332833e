package paneledit

import (
	"fmt"
	"maps"
	"slices"

	"tci/internal/memory"
	"tci/planner/panel"
)

// review reads some screens' own pictures as any later frame will be read.
func review(m *memory.Memory, name string, screens []string) Saved {
	saved := Saved{Readings: []string{}, Warnings: []string{}}
	panels := m.Panels()
	i := slices.IndexFunc(panels, func(p *panel.Panel) bool { return p.Name == name })
	if i < 0 {
		saved.Warnings = append(saved.Warnings, "it is stored, but cannot be used; `tci panels list` says why")
		return saved
	}
	for _, screen := range screens {
		if err := saved.reviewScreen(m, panels[i], panels[i].ScreenNamed(screen)); err != nil {
			saved.Warnings = append(saved.Warnings, fmt.Sprintf("photo %q cannot be checked: %v", screen, err))
		}
	}
	if err := panels[i].CheckForbidden(); err != nil {
		saved.Warnings = append(saved.Warnings, "no armed run will start: "+err.Error())
	}
	saved.Warnings = slices.Compact(saved.Warnings)
	return saved
}

func (s *Saved) reviewScreen(m *memory.Memory, p *panel.Panel, screen *panel.Screen) error {
	if screen == nil || screen.Picture == "" {
		return nil
	}
	picture, err := m.Picture(p, screen.Picture)
	if err != nil {
		return err
	}
	views, err := m.Recognise(picture, p.Place)
	if err != nil {
		return err
	}
	for _, view := range views {
		if view.Panel.Name != p.Name && !view.OtherKeys() {
			const advice = "if that is another device, give each its own place, and if not, remove one"
			s.Warnings = append(s.Warnings, fmt.Sprintf("it also matches the panel %q; %s", view.Panel.Name, advice))
		}
	}
	own := slices.IndexFunc(views, func(v memory.ScreenMatch) bool { return v.Panel.Name == p.Name && v.Screen.Name == screen.Name })
	if own < 0 {
		s.Warnings = append(s.Warnings,
			fmt.Sprintf("photo %q is not recognised; take a sharper one, with more of the panel's print in it", screen.Name))
		return nil
	}
	values, err := views[own].Values()
	for _, part := range slices.Sorted(maps.Keys(values)) {
		if values[part] == "" {
			s.Readings = append(s.Readings, fmt.Sprintf("%s cannot be read in photo %q", part, screen.Name))
		} else {
			s.Readings = append(s.Readings, fmt.Sprintf("%s reads %q in photo %q", part, values[part], screen.Name))
		}
	}
	return err
}
