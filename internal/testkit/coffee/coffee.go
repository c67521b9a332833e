// Package coffee makes the panel of the VizLens coffee machine from its author's annotation.
package coffee

import (
	"encoding/json"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tci/core"
	"tci/internal/memory"
	"tci/perception"
	"tci/planner"
	"tci/planner/panel"
)

type machine struct {
	States []struct {
		StateID            int
		Image, Description string
	}
	Buttons []struct {
		ID, StateID    int
		X1, Y1, X2, Y2 float64
		Label          string
	}
	Transitions []struct{ ButtonID, TargetStateID int }
}

// orderLines is where a confirmation screen shows the order. The box is model-labelled.
var orderLines = core.Box{390, 268, 642, 438}

// Teach stores the machine in a folder of panels. Data is the folder with machine.json.
func Teach(data, panels string) error {
	text, err := os.ReadFile(filepath.Join(data, "machine.json"))
	if err != nil {
		return err
	}
	var m machine
	if err := json.Unmarshal(text, &m); err != nil {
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
			m.addKeys(p, &screen, state.StateID)
			if panel.Part(screen.Controls, "go") != nil {
				screen.Varies = []core.Box{orderLines}
			}
			p.Screens = append(p.Screens, screen)
		}
		return nil
	})
}

func (m machine) addKeys(p *panel.Panel, screen *panel.Screen, state int) {
	for _, b := range m.Buttons {
		i := slices.IndexFunc(m.Transitions, func(t struct{ ButtonID, TargetStateID int }) bool { return t.ButtonID == b.ID })
		if b.StateID == state && i >= 0 {
			screen.Controls = append(screen.Controls, core.Region{Name: b.Label, Box: core.Box{int(b.X1), int(b.Y1), int(b.X2), int(b.Y2)}})
			target := fmt.Sprint(m.Transitions[i].TargetStateID)
			p.Transitions = append(p.Transitions, panel.Transition{On: screen.Name, To: target, Step: press(b.Label)})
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
