package scenarios

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"tci/core/textfile"
)

// screenVariable holds the number of the photo that is shown.
const screenVariable = "screen"

// machine is a state machine as exported from a VizLens database.
type machine struct {
	States []struct {
		StateID int
		Image   string
	}
	Buttons []struct {
		ID, StateID    int
		X1, Y1, X2, Y2 float64
		Label          string
	}
	Transitions []struct{ ButtonID, TargetStateID int }
}

// loadPhotos puts the machine's screens and buttons under the face's own
// elements, and gives every photo its full path.
func (d *Device) loadPhotos(dir, dataDir string) error {
	const noData = "is made of photos; name their folder with --data DIR or TCI_TESTDATA"
	if d.Photos != nil && dataDir == "" {
		return errors.New(noData)
	}
	if d.Photos != nil {
		data, err := os.ReadFile(filepath.Join(dataDir, d.Photos.Machine))
		if err != nil {
			return fmt.Errorf("needs its photos: %w", err)
		}
		var m machine
		if err := json.Unmarshal(textfile.Decode(data), &m); err != nil {
			return fmt.Errorf("cannot read %s: %w", d.Photos.Machine, err)
		}
		d.Face = append(d.Photos.elements(m, d.Canvas), d.Face...)
	}
	for i, element := range d.Face {
		if element.Photo == "" {
			continue
		}
		beside := filepath.Join(dir, element.Photo)
		switch _, err := os.Stat(beside); {
		case dir != "" && err == nil:
			d.Face[i].Photo = beside
		case dataDir == "":
			return fmt.Errorf("%s, or put %s beside the scenario's file", noData, element.Photo)
		default:
			d.Face[i].Photo = filepath.Join(dataDir, element.Photo)
		}
	}
	return nil
}

func (p *Photos) elements(m machine, canvas [2]int) []Element {
	on := func(screen int) Condition { return Condition{When: Values{screenVariable: {strconv.Itoa(screen)}}} }
	var elements []Element
	for _, state := range m.States {
		photo := filepath.Join(filepath.Dir(p.Machine), p.Folder, state.Image)
		elements = append(elements, Element{Condition: on(state.StateID), Box: [4]int{0, 0, canvas[0], canvas[1]}, Photo: photo})
	}
	for _, button := range m.Buttons {
		rule := Rule{Set: map[string]string{}}
		for _, transition := range m.Transitions {
			if transition.ButtonID != button.ID {
				continue
			}
			rule.Set[screenVariable] = strconv.Itoa(transition.TargetStateID)
			for name, screens := range p.Remember {
				if slices.Contains(screens, button.StateID) {
					rule.Set[name] = button.Label
				}
			}
		}
		elements = append(elements, Element{
			Condition: on(button.StateID), Name: button.Label, Reads: button.Label, On: map[string][]Rule{"press": {rule}},
			Box: [4]int{int(button.X1), int(button.Y1), int(button.X2), int(button.Y2)},
		})
	}
	return elements
}
