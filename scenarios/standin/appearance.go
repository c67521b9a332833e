package standin

import (
	"slices"
	"strings"
	"time"

	"tci/core"
	"tci/scenarios/sim"
)

// blinkSpan is long enough for a slow lamp to go on and off twice.
const blinkSpan = 8 * time.Second

// appearance is a state as it looks to somebody who watches for a while: a lamp in it may read blinking.
type appearance struct {
	sim.Scene
	things []sim.Object
}

func (s *Solver) appearanceOf(scene sim.Scene) appearance {
	things := scene.Objects()
	lit, flips := map[string]string{}, map[string]int{}
	note := func(things []sim.Object) {
		for _, thing := range things {
			if was, now := lit[identity(thing)], thing.Reads; now == "lit" || now == "unlit" {
				lit[identity(thing)] = now
				flips[identity(thing)] += oneIf(was != "" && was != now)
			}
		}
	}
	if note(things); len(lit) > 0 {
		for _, values := range s.timerStates(scene.Values, blinkSpan) {
			note(scene.In(values).Objects())
		}
	}
	for i, thing := range things {
		if flips[identity(thing)] > 2 {
			things[i].Reads = core.Blinking
		}
	}
	return appearance{scene, things}
}

// meets reports whether a check's subject is as expected.
func (a appearance) meets(check core.Check) bool {
	meant := Resolve(a.AllObjects(), check.Subject)
	var readings []string
	for _, thing := range a.things {
		if slices.ContainsFunc(meant, func(m sim.Object) bool { return m.ID == thing.ID || (m.Face && m.ID[0] == thing.ID[0]) }) {
			readings = append(readings, thing.Reads, thing.Text)
		}
	}
	if check.Cue == core.Text {
		readings = append(readings, strings.Join(readings, " | "))
	}
	return slices.ContainsFunc(readings, func(reading string) bool { return expects(check, reading) })
}

func (a appearance) meetsAll(checks []core.Check) bool {
	return !slices.ContainsFunc(checks, func(check core.Check) bool { return !a.meets(check) })
}

// expects reports whether a reading is the one that a check hopes for.
func expects(check core.Check, reading string) bool {
	if check.Whole {
		return core.Is(reading, check.Expect[0])
	}
	if check.Cue == core.Text {
		return !slices.ContainsFunc(check.Expect, func(phrase string) bool { return !core.Says(reading, phrase) })
	}
	same, _, _ := meanings(reading)
	return slices.ContainsFunc(same, func(word string) bool { return strings.EqualFold(word, check.Expect[0]) })
}
