package recognise

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"tci/core"
	"tci/internal/testkit"
	"tci/scenarios"
	"tci/scenarios/sim"
)

// sample is a robot's frame, and the true boxes in it.
type sample struct {
	name            string
	frame           *image.RGBA
	controls, reads map[[2]int]core.Box
}

// shots looks at a scenario's first device with controls: from the start, and after an approach.
func shots(name string, seed uint64, start map[string]string) (taken []sample) {
	scenario := testkit.Must(scenarios.Load(name, ""))
	if start == nil {
		start = scenario.State
	}
	s := newStage(scenario, seed, start)
	defer s.Close()
	things := sim.AllObjects(scenario)
	device := things[slices.IndexFunc(things, isControl)].Device
	for _, place := range []string{"far", "near"} {
		controls := s.boxes(func(t sim.Object) bool { return t.Device == device && isControl(t) })
		reads := s.boxes(func(t sim.Object) bool { return t.Device == device && t.Reads != "" && !isControl(t) })
		if len(controls) == 0 {
			break
		}
		taken = append(taken, sample{fmt.Sprintf("%s-%d-%s", name, seed, place), s.Picture(), controls, reads})
		if keys := sorted(controls); place == "far" {
			s.approach(keys[len(keys)/2])
		}
	}
	return taken
}

func (s sample) entry() Entry { return entryOf(s.frame, sorted(s.controls), sorted(s.reads)) }

// miss is the most by which a match misplaces the middle of a control, in pixels of the smaller of the two views.
func miss(m Match, stored, seen sample) (worst float64) {
	middle := func(b core.Box) (x, y float64) { return float64(b[0]+b[2]) / 2, float64(b[1]+b[3]) / 2 }
	for id, box := range stored.controls {
		if truth, ok := seen.controls[id]; ok {
			placed, _ := m.Place(box)
			x, y := middle(placed)
			u, v := middle(truth)
			worst = max(worst, max(x-u, u-x, y-v, v-y)/max(1, m.Scale(box)))
		}
	}
	return worst
}

func devices() []string {
	if *sweep == 0 {
		return []string{"light-switch", "microwave", "fan", "elevator-call"}
	}
	return slices.DeleteFunc(scenarios.Bundled(), func(name string) bool { return name == "coffee-machine" || !chosen(name) })
}

func TestFindsDevicesInTheirRoomsAndNoOthers(t *testing.T) {
	x, counts := &Index{}, outcomes(t)
	var stored []sample
	var owners []string
	for _, name := range devices() {
		for _, s := range shots(name, 100, nil) {
			keep(s.name, s.frame)
			testkit.Must(x.Add(s.entry()))
			stored, owners = append(stored, s), append(owners, name)
		}
	}
	for _, name := range devices() {
		for seed := range seedsToTry() {
			for _, seen := range shots(name, seed, nil) {
				matches := testkit.Must(x.Find(seen.frame))
				for i, s := range stored {
					at, outcome := slices.IndexFunc(matches, func(m Match) bool { return m.Entry == i }), "same"
					// The air conditioners share a remote control.
					switch kin := owners[i] == name || strings.HasPrefix(name, "air-cond") && strings.HasPrefix(owners[i], "air-cond"); {
					case owners[i] != name && (at < 0 || kin):
						continue
					case !kin:
						outcome = "wrong"
					case at < 0:
						outcome = "null"
					case miss(matches[at], s, seen) > 2:
						outcome = fmt.Sprintf("misplaced by %.0f", miss(matches[at], s, seen))
					case !matches[at].Same:
						outcome = "different"
					}
					if s.name[len(s.name)-3:] != seen.name[len(seen.name)-3:] {
						counts["at another distance "+outcome]++
					} else {
						counts[outcome]++
					}
					if outcome != "same" {
						keep(seen.name, seen.frame)
						report(t, outcome)("%s (%d) in %s is %s: %s", s.name, i, seen.name, outcome, summary(matches[max(at, 0):at+1]))
					}
				}
			}
		}
	}
}
