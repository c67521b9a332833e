package recognise

import (
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"tci/core"
	"tci/internal/testkit"
	"tci/perception"
	"tci/scenarios"
	"tci/scenarios/sim"
)

const screens = 14

// coffeeEntries are the real machine's screens, with their buttons as parts.
func coffeeEntries(t testing.TB) (*scenarios.Scenario, []Entry) {
	data := testkit.Need(t, "TCI_TESTDATA")
	scenario := testkit.Must(scenarios.Load("coffee-machine", data))
	var entries []Entry
	for screen := range screens {
		var parts, varies []core.Box
		for _, thing := range sim.AllObjects(scenario) {
			if isControl(thing) && slices.Contains(thing.When["screen"], strconv.Itoa(screen)) {
				parts = append(parts, thing.Box)
			}
		}
		if screen == 4 || screen == 8 || screen == 11 {
			varies = []core.Box{{396, 270, 640, 436}}
		}
		photo := testkit.Must(perception.LoadPhoto(filepath.Join(data, fmt.Sprintf("coffee-machine/screens/%02d-crop.jpg", screen))))
		entries = append(entries, entryOf(photo, parts, varies))
	}
	return scenario, entries
}

func TestTellsTheCoffeeScreensApart(t *testing.T) {
	scenario, entries := coffeeEntries(t)
	x, counts := indexOf(entries...), outcomes(t)
	title := core.Box{130, 115, 260, 148} // Model-labelled: the word in which the confirmations differ.
	check := func(name string, screen int, frame *image.RGBA) {
		matches, outcome := testkit.Must(x.Find(frame)), "null"
		for _, m := range matches {
			_, titled := m.Place(title)
			switch {
			case m.Same && m.Entry == screen && outcome == "null":
				outcome = "right"
			case m.Same && titled:
				outcome = "wrong"
			case m.Same:
				outcome = "alike without the title"
			}
		}
		if counts[outcome]++; outcome == "null" || outcome == "wrong" {
			keep(name, frame)
			report(t, outcome)("%s is %s: %v", name, outcome, summary(matches))
		}
	}
	for seed := range seedsToTry() {
		for screen := range screens {
			if *sweep == 0 && !slices.Contains([]int{2, 7, 8, 11}, screen) {
				continue
			}
			s := newStage(scenario, seed*screens+uint64(screen), map[string]string{"screen": strconv.Itoa(screen), "drink": "cafe latte"})
			check(fmt.Sprintf("screen-%d-seed-%d-start", screen, seed), screen, s.Picture())
			if keys := sorted(s.boxes(isControl)); len(keys) > 0 {
				s.approach(keys[int(seed)%len(keys)])
				check(fmt.Sprintf("screen-%d-seed-%d-near", screen, seed), screen, s.Picture())
			}
			s.Close()
		}
	}
}

func sorted(boxes map[[2]int]core.Box) (list []core.Box) {
	for _, box := range boxes {
		list = append(list, box)
	}
	slices.SortFunc(list, func(a, b core.Box) int { return slices.Compare(a[:], b[:]) })
	return list
}

func summary(matches []Match) (text string) {
	for _, m := range matches {
		text += fmt.Sprintf("[entry %d, %.2f alike, %.2f seen, differs at %v]",
			m.Entry, m.closeness, m.Seen, m.Differences[:min(3, len(m.Differences))])
	}
	return text
}
