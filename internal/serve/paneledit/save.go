package paneledit

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"tci/core"
	"tci/internal/inspect"
	"tci/internal/memory"
	"tci/perception/recognise"
	"tci/planner"
	"tci/planner/panel"
)

// These are far more than any panel has.
const maxScreens, maxParts = 100, 200

// Saved is a panel as it now is, and how its screens read.
type Saved struct {
	Panel Document `json:"panel"`
	// Readings are sentences about the lamps and displays of the screens that changed.
	Readings []string `json:"readings"`
	Warnings []string `json:"warnings"`
}

// keepFunc stores a picture in the panel's folder, and returns its file name.
type keepFunc = func(*image.RGBA) (string, error)

// Save stores a document in the panel of that name, and then gives the panel the document's name.
// It stores nothing if the panel has changed since the document was opened.
func (f Folder) Save(name string, d Document) (Saved, error) {
	d.Name = strings.TrimSpace(d.Name)
	if err := panel.CheckRename(f.Dir, name, d.Name); err != nil {
		return Saved{}, err
	}
	m, err := memory.Open(f.Dir)
	if err != nil {
		return Saved{}, err
	}
	var changed []string
	err = m.Update(name, func(p *panel.Panel, keep keepFunc) (err error) {
		name = p.Name
		if p.Revision() != d.Revision {
			return conflict(p.Name, d)
		}
		if d.Revision == "" {
			d.Place = cmp.Or(d.Place, f.Place)
		}
		changed, err = d.apply(p, keep)
		return err
	})
	if err != nil {
		return Saved{}, err
	}
	saved := review(m, name, changed)
	if err := panel.Rename(f.Dir, name, d.Name); err != nil {
		saved.Warnings, d.Name = append(saved.Warnings, "it keeps its name: "+err.Error()), name
	}
	saved.Panel, err = f.Open(d.Name)
	return saved, err
}

func conflict(name string, d Document) error {
	if d.Revision == "" {
		return fmt.Errorf("%w: there is a panel %q already; open that one, or choose another name", ErrConflict, name)
	}
	return fmt.Errorf("%w: the panel %q has been changed or removed since it was opened, by a run or by someone else", ErrConflict, name)
}

// apply returns the names of the screens whose pictures or boxes have changed.
func (d Document) apply(p *panel.Panel, keep keepFunc) (changed []string, err error) {
	switch {
	case len(d.Screens) > maxScreens:
		return nil, fmt.Errorf("a panel can have %d photos at most", maxScreens)
	case d.Revision == "" && len(d.Screens) == 0:
		return nil, errors.New("a new panel needs a photo")
	}
	if err := d.applyGoals(p); err != nil {
		return nil, err
	}
	var screens []panel.Screen
	forbidden := slices.Clone(d.Forbidden)
	for _, edited := range d.Screens {
		old := cmp.Or(p.ScreenNamed(edited.Was), &panel.Screen{})
		screen, err := edited.stored(*old, keep)
		if err != nil {
			return nil, fmt.Errorf("photo %q: %w", edited.Name, err)
		}
		screens = append(screens, screen)
		if screen.Picture != old.Picture || !slices.Equal(screen.Parts(), old.Parts()) {
			changed = append(changed, screen.Name)
		}
		for _, part := range edited.Parts {
			name := strings.TrimSpace(part.Name)
			if part.Forbidden && part.Kind == planner.ControlPart && !slices.Contains(forbidden, name) {
				forbidden = append(forbidden, name)
			}
		}
	}
	if err := p.Rework(screens, d.renames()); err != nil {
		return nil, err
	}
	p.Place, p.Notes, p.Forbidden = strings.TrimSpace(d.Place), d.Notes, forbidden
	return changed, nil
}

func (d Document) applyGoals(p *panel.Panel) error {
	var goals []panel.Goal
	for _, edited := range d.Goals {
		if edited.Was < 1 || edited.Was > len(p.Goals) || len(edited.Checks) != len(p.Goals[edited.Was-1].Checks) {
			return errors.New("a goal or a check cannot be added here; teach it by showing it")
		}
		goal := p.Goals[edited.Was-1]
		goal.Say, goal.Checks = nil, slices.Clone(goal.Checks)
		for _, wording := range edited.Say {
			if strings.TrimSpace(wording) == "" {
				continue
			}
			wording, err := planner.CheckGoal(wording)
			if err != nil {
				return err
			}
			goal.Say = append(goal.Say, wording)
		}
		if len(goal.Say) == 0 {
			return errors.New("a goal has no words; give it some, or remove it")
		}
		for i, check := range edited.Checks {
			goal.Checks[i].Within = check.Within
		}
		goals = append(goals, goal)
	}
	p.Goals = goals
	return nil
}

func (d Document) renames() map[string]panel.Renames {
	all := map[string]panel.Renames{}
	for _, screen := range d.Screens {
		renames := panel.Renames{Screen: strings.TrimSpace(screen.Name), Controls: map[string]string{}, Gauges: map[string]string{}}
		for _, part := range screen.Parts {
			switch {
			case part.Was == "" || part.Kind == varies:
			case part.Kind == planner.ControlPart:
				renames.Controls[part.Was] = strings.TrimSpace(part.Name)
			default:
				renames.Gauges[part.Was] = strings.TrimSpace(part.Name)
			}
		}
		if screen.Was != "" {
			all[screen.Was] = renames
		}
	}
	return all
}

// stored converts an edited screen. It keeps those fields of the old screen that a document does not show.
func (s Screen) stored(old panel.Screen, keep keepFunc) (screen panel.Screen, err error) {
	screen = panel.Screen{Name: strings.TrimSpace(s.Name), Picture: old.Picture, Says: old.Says}
	if len(s.Parts) > maxParts {
		return screen, fmt.Errorf("it can have %d boxes at most", maxParts)
	}
	var named []planner.Part
	for _, part := range s.Parts {
		given := planner.Part{Kind: part.Kind, Region: core.Region{Name: strings.TrimSpace(part.Name), Box: part.Box}}
		switch regions := inspect.Regions(&screen, part.Kind); {
		case part.Kind == varies:
			screen.Varies = append(screen.Varies, part.Box)
		case regions == nil:
			return screen, fmt.Errorf("a box's kind is %.40q; use control, lamp, display or varies", part.Kind)
		case given.Name == "":
			return screen, fmt.Errorf("a %s has no name", part.Kind)
		case slices.ContainsFunc(named, given.Clashes):
			return screen, fmt.Errorf("two boxes are named %q, and case does not count; give each its own name", given.Name)
		default:
			*regions, named = append(*regions, given.Region), append(named, given)
		}
	}
	if s.Photo == nil {
		return screen, nil
	}
	photo, err := DecodePhoto(s.Photo)
	if err != nil {
		return screen, err
	}
	if _, err := recognise.Describe(photo); err != nil {
		return screen,
			fmt.Errorf("it could not be recognised later: %w; take a sharp one that shows the panel's print, or more of what is round it", err)
	}
	screen.Picture, err = keep(photo)
	return screen, err
}
