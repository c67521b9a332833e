// Command faces photographs the bundled scenarios' devices, and writes a data folder for the recipes in training/.
//
//	go run ./scenarios/faces DIR
//
// Every fourth scenario is set aside for tests.
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tci/core"
	"tci/core/pix"
	"tci/scenarios"
	"tci/scenarios/sim"
)

const picturesPerScenario = 12

var (
	kinds = map[string]string{
		"rocker": "rocker", "lever": "lever", "knob": "knob", "slider": "slider", "segments": "display", "lcd": "display",
		"led": "lamp", "button": "key", "round_button": "key", "key": "key",
	}
	signs = map[string]string{
		"bell": "alarm bell", "play": "right", "play_pause": "play pause", "stop": "unknown", "bulb": "light",
		"drop": "other", "snow": "other", "flame": "other",
	}
)

// row is a line of controls-SPLIT.jsonl or readings-SPLIT.jsonl.
type row struct {
	Image string   `json:"image"`
	Kind  string   `json:"kind"`
	Label string   `json:"label,omitempty"`
	Value string   `json:"value,omitempty"`
	Box   core.Box `json:"box"`
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: faces DIR")
	}
	// The coffee machine's faces are real photos, which are not for training.
	names := slices.DeleteFunc(slices.Clone(scenarios.Bundled()), func(name string) bool { return name == "coffee-machine" })
	if err := write(os.Args[1], names, picturesPerScenario); err != nil {
		log.Fatal(err)
	}
}

func write(dir string, names []string, pictures int) error {
	files := map[string][]byte{}
	add := func(name string, rows []row) {
		for _, r := range rows {
			line, _ := json.Marshal(r)
			files[name] = append(append(files[name], line...), '\n')
		}
	}
	for i, name := range names {
		split := "train"
		if i%4 == 3 {
			split = "test"
		}
		for n := range pictures {
			file := fmt.Sprintf("%s-%d.jpg", name, n)
			jpeg, controls, readings, err := photograph(name, file, uint64(1000*i+n))
			if err != nil {
				return err
			}
			files[file] = jpeg
			add("controls-"+split+".jsonl", controls)
			add("readings-"+split+".jsonl", readings)
		}
	}
	err := os.MkdirAll(dir, 0o755)
	for name, data := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), data, 0o644))
	}
	return err
}

// photograph takes one picture of a scenario, with its lamps and numbers set at random.
func photograph(name, file string, seed uint64) (jpeg []byte, controls, readings []row, err error) {
	scenario, err := scenarios.Load(name, "")
	if err != nil {
		return nil, nil, nil, err
	}
	random := rand.New(rand.NewPCG(seed, 0))
	shuffleFaces(scenario, random)
	world, err := sim.New(scenario, sim.NewClock(), sim.Options{Seed: seed, Vary: true, NoFaults: true})
	if err != nil {
		return nil, nil, nil, err
	}
	defer world.Close()
	scene := world.Oracle().Now()
	things := scene.Objects()
	subjects := slices.DeleteFunc(slices.Clone(things), func(t sim.Object) bool { return t.On == nil && t.Lit == nil })
	if len(subjects) > 0 {
		scene = scene.Towards(scene.At(subjects[random.IntN(len(subjects))]), min(1, 0.5+random.Float64()))
	}
	for _, thing := range things {
		sight, kind := scene.Project(thing), kindOf(thing, scenario)
		if sight.Box.Area() == 0 {
			continue
		}
		r := row{Image: file, Kind: kind, Label: cmp.Or(thing.Text, signs[thing.Icon], thing.Icon, "empty"), Box: sight.Box}
		if sight.Share < 0.9 || (thing.Text != "" && (thing.Icon != "" || thing.Hazard != "")) {
			r.Label = "unknown"
		}
		if kind == "knob" {
			r.Box = dial(thing, sight.Box)
		}
		if kind != "" {
			controls = append(controls, r)
		}
		if value, kind := valueOf(thing); kind != "" && sight.Share > 0.99 {
			readings = append(readings, row{Image: file, Kind: kind, Value: value, Box: sight.Box})
		}
	}
	jpeg, err = pix.JPEG(world.Stage().Picture(scene))
	return jpeg, controls, readings, err
}

func shuffleFaces(scenario *scenarios.Scenario, random *rand.Rand) {
	scenario.State["staged"], scenario.Starts = "lit", nil
	for _, device := range scenario.Devices {
		for i := range device.Face {
			e := &device.Face[i]
			if e.Lit != nil && e.Shape != "lcd" {
				e.Lit = scenarios.Values{"staged": {[]string{"lit", "unlit"}[random.IntN(2)]}}
			}
			if e.Shape == "segments" {
				n := random.IntN(1000)
				e.Text = []string{fmt.Sprint(n / 5), fmt.Sprint(n % 10), fmt.Sprintf("%d:%02d", n/60, n%60), fmt.Sprintf("%d.%d", n/10, n%10)}[n%4]
			}
			// Only named elements are listed by Scene.Objects.
			if kinds[e.Shape] != "" {
				e.Name = cmp.Or(e.Name, fmt.Sprint(e.Shape, i))
			}
		}
	}
}

func kindOf(thing sim.Object, scenario *scenarios.Scenario) string {
	size := scenario.Devices[thing.ID[0]].Size
	small := size[0] < 0.3 && size[2] < 0.02
	switch {
	case thing.Face && thing.Operable && small && (strings.Contains(thing.Name, "switch") || strings.Contains(thing.Name, "dimmer")):
		return "switch plate"
	case kinds[thing.Shape] != "":
		return kinds[thing.Shape]
	case thing.On["press"] != nil || thing.On["hold"] != nil:
		return "key"
	case thing.On != nil || thing.Reads != "":
		return "unlabelled"
	}
	return ""
}

// dial is the part of a knob's box that turns, without its scale.
func dial(knob sim.Object, box core.Box) core.Box {
	r := box.Rect()
	inset := min(r.Dx(), r.Dy()) * 11 / 100
	if knob.Values != nil {
		inset = min(r.Dx(), r.Dy()) * 26 / 100
	}
	return core.BoxOf(r.Inset(inset))
}

func valueOf(thing sim.Object) (value, kind string) {
	switch {
	case thing.Shape == "segments":
		return thing.Text, "display"
	case thing.Lit["staged"] != nil && (kinds[thing.Shape] != "" || thing.Shape == "shade" || thing.Shape == "ellipse"):
		return thing.Lit["staged"][0], "lamp"
	}
	return "", ""
}
