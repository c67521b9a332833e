package paneledit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tci/core"
	"tci/internal/inspect"
	"tci/planner"
	"tci/planner/panel"
)

// Document is what a person sees of a panel. Each Was field has the stored name or number of its item,
// by which a rename is recognised, and is empty for a new item.
type Document struct {
	Name string `json:"name"`
	// Revision is that of the panel which the document was made from. It is empty for a new panel.
	Revision string   `json:"revision"`
	Place    string   `json:"place"`
	Notes    string   `json:"notes"`
	Screens  []Screen `json:"screens"`
	// Forbidden has the forbidden names that belong to no box.
	Forbidden []string `json:"forbidden"`
	Goals     []Goal   `json:"goals"`
}

// Screen is one photo of the panel.
type Screen struct {
	Was  string `json:"was"`
	Name string `json:"name"`
	// Picture names the stored file. Photo is a JPEG file to take its place.
	Picture string `json:"picture"`
	Photo   []byte `json:"photo,omitempty"`
	Parts   []Part `json:"parts"`
}

// varies is the kind of a box that has no name, and may look different on the same screen.
const varies planner.PartKind = "varies"

// Part is a control, a lamp, a display, or a box that varies.
type Part struct {
	Was       string           `json:"was"`
	Kind      planner.PartKind `json:"kind"`
	Name      string           `json:"name"`
	Box       core.Box         `json:"box"`
	Forbidden bool             `json:"forbidden"`
}

// Goal can be reworded, and given more time. Its routes are in words, and cannot be changed.
type Goal struct {
	// Was counts from 1.
	Was    int      `json:"was"`
	Say    []string `json:"say"`
	Checks []Check  `json:"checks"`
	Routes []string `json:"routes"`
}

// Check is one check of a goal, with the stored looks of its subject.
type Check struct {
	Text   string  `json:"text"`
	Within float64 `json:"within"`
	Looks  []Look  `json:"looks"`
}

// Look is a subject in one state.
type Look struct {
	Picture string   `json:"picture"`
	Box     core.Box `json:"box"`
	State   string   `json:"state"`
}

func documentOf(p *panel.Panel) Document {
	d := Document{
		Name: p.Name, Revision: p.Revision(), Place: p.Place, Notes: p.Notes,
		Screens: []Screen{}, Goals: []Goal{}, Forbidden: append([]string{}, p.Forbidden...),
	}
	for _, stored := range p.Screens {
		screen := Screen{Was: stored.Name, Name: stored.Name, Picture: stored.Picture, Parts: []Part{}}
		for _, kind := range inspect.Kinds {
			for _, region := range *inspect.Regions(&stored, kind) {
				forbidden := kind == planner.ControlPart && p.Forbids(region.Name)
				screen.Parts = append(screen.Parts, Part{Was: region.Name, Kind: kind, Name: region.Name, Box: region.Box, Forbidden: forbidden})
				d.Forbidden = slices.DeleteFunc(d.Forbidden, func(name string) bool { return forbidden && core.SameName(name, region.Name) })
			}
		}
		for _, box := range stored.Varies {
			screen.Parts = append(screen.Parts, Part{Kind: varies, Box: box})
		}
		d.Screens = append(d.Screens, screen)
	}
	for i, stored := range p.Goals {
		goal := Goal{Was: i + 1, Say: stored.Say, Checks: []Check{}, Routes: []string{}}
		for _, check := range stored.Checks {
			goal.Checks = append(goal.Checks, Check{Text: check.String(), Within: check.Within, Looks: looksOf(p.ThingNamed(check.Subject))})
		}
		for _, route := range stored.Routes {
			goal.Routes = append(goal.Routes, routeText(route))
		}
		d.Goals = append(d.Goals, goal)
	}
	return d
}

func looksOf(thing *panel.Thing) []Look {
	looks := []Look{}
	if thing == nil {
		return looks
	}
	for _, look := range thing.Looks {
		state := look.Reads
		if state == "" && look.Not != "" {
			state = "not " + look.Not
		}
		looks = append(looks, Look{look.Picture, look.Box, state})
	}
	return looks
}

func routeText(route panel.Route) string {
	var start []string
	for _, subject := range slices.Sorted(maps.Keys(route.When)) {
		state := route.When[subject]
		if panel.IsPicture(state) {
			state = "as it was stored"
		}
		start = append(start, fmt.Sprintf("%s is %s", subject, state))
	}
	steps := core.Map(route.Steps, func(step panel.Transition) string { return step.Action.String() })
	if len(start) == 0 {
		return strings.Join(steps, ", ")
	}
	return "when " + strings.Join(start, " and ") + ": " + strings.Join(steps, ", ")
}
