package scenarios

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"tci/scenarios/vizlens"
)

// screenVariable holds the number of the photo that is shown.
const screenVariable = "screen"

// loadPhotos puts a photographed device's screens and buttons under the face's own
// elements, and gives every photo its full path.
func (d *Device) loadPhotos(dir, dataDir string) error {
	const noData = "is made of photos; name their folder with --data DIR or TCI_TESTDATA"
	if d.Photos != nil && dataDir == "" {
		return errors.New(noData)
	}
	if d.Photos != nil {
		m, err := vizlens.Read(filepath.Join(dataDir, d.Photos.Machine))
		if err != nil {
			return fmt.Errorf("needs its photos: %w", err)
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

func (p *Photos) elements(m *vizlens.Machine, canvas [2]int) []Element {
	on := func(screen int) Condition { return Condition{When: Values{screenVariable: {strconv.Itoa(screen)}}} }
	var elements []Element
	for _, state := range m.States {
		photo := filepath.Join(filepath.Dir(p.Machine), p.Folder, state.Image)
		elements = append(elements, Element{Condition: on(state.StateID), Box: [4]int{0, 0, canvas[0], canvas[1]}, Photo: photo})
	}
	for _, button := range m.Buttons {
		rule := Rule{Set: map[string]string{}}
		if target, leads := m.Target(button); leads {
			rule.Set[screenVariable] = strconv.Itoa(target)
			for name, screens := range p.Remember {
				if slices.Contains(screens, button.StateID) {
					rule.Set[name] = button.Label
				}
			}
		}
		elements = append(elements, Element{
			Condition: on(button.StateID), Name: button.Label, Reads: button.Label, On: map[string][]Rule{"press": {rule}},
			Box: button.Box(),
		})
	}
	return elements
}
