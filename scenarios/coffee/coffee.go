// Package coffee makes the panel of the VizLens coffee machine from its author's annotation.
package coffee

import (
	"fmt"
	"image"
	"path/filepath"
	"strings"

	"tci/core"
	"tci/internal/memory"
	"tci/perception"
	"tci/planner"
	"tci/planner/panel"
	"tci/scenarios/vizlens"
)

// orderLines is where a confirmation screen shows the order. The box is model-labelled.
var orderLines = core.Box{390, 268, 642, 438}

// Teach stores the machine in a folder of panels. Data is the folder with machine.json.
func Teach(data, panels string) error {
	m, err := vizlens.Read(filepath.Join(data, "machine.json"))
	if err != nil {
		return err
	}
	stored, err := memory.Open(panels)
	if err != nil {
		return err
	}
	return stored.Update("coffee", func(p *panel.Panel, keep func(*image.RGBA) (string, error)) error {
		*p = panel.Panel{Name: p.Name, Goals: goals()}
		for _, state := range m.States {
			photo, err := perception.LoadPhoto(filepath.Join(data, "screens", state.Image))
			if err != nil {
				return err
			}
			screen := panel.Screen{Name: fmt.Sprint(state.StateID), Says: strings.Split(state.Description, ", ")}
			if screen.Picture, err = keep(photo); err != nil {
				return err
			}
			addKeys(m, p, &screen, state.StateID)
			if panel.Part(screen.Controls, "go") != nil {
				screen.Varies = []core.Box{orderLines}
			}
			p.Screens = append(p.Screens, screen)
		}
		return nil
	})
}

func addKeys(m *vizlens.Machine, p *panel.Panel, screen *panel.Screen, state int) {
	for _, b := range m.Buttons {
		if target, leads := m.Target(b); leads && b.StateID == state {
			screen.Controls = append(screen.Controls, core.Region{Name: b.Label, Box: b.Box()})
			p.Transitions = append(p.Transitions, panel.Transition{On: screen.Name, To: fmt.Sprint(target), Step: press(b.Label)})
		}
	}
}

func press(control string, says ...string) planner.Step {
	step := planner.Step{Action: core.Action{Verb: core.Press, Target: control, Count: 1}}
	if says != nil {
		step.Checks = []core.Check{{Cue: core.Text, Subject: "the screen", Expect: says, Within: 5}}
	}
	return step
}

// goals have blanks, so two of them cover every drink. The label reader reads the order back before GO.
func goals() []panel.Goal {
	goal := func(say string, steps ...planner.Step) panel.Goal {
		var route panel.Route
		for _, step := range steps {
			route.Steps = append(route.Steps, panel.Transition{Step: step})
		}
		prepared := core.Check{Cue: core.Text, Subject: "the screen", Expect: []string{"your drink is being prepared"}, Change: true, Within: 5}
		return panel.Goal{Say: []string{say}, Checks: []core.Check{prepared}, Routes: []panel.Route{route}}
	}
	return []panel.Goal{
		goal("Make a {size}, {strength} {drink}",
			press("{drink}"), press("{size}"), press("{strength}", "{drink}", "{size}", "{strength}")),
		goal("Make a {strength} {drink} with {coffee}", press("{drink}"), press("{strength}", "{drink}", "{strength}"), press("{coffee}")),
	}
}
