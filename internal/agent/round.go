package agent

import (
	"fmt"
	"slices"

	"tci/core"
)

// headings cover the circle with a camera that sees 60° or more.
var headings = []float64{0, 60, 120, 180, -120, -60}

// allRound gives a check that must hold everywhere one watch for each heading.
func allRound(watches []*watch, robot core.Abilities) (spread []*watch) {
	for _, w := range watches {
		if !w.Check.Everywhere || !robot.Can(core.Turn) {
			spread = append(spread, w)
			continue
		}
		for _, turn := range headings {
			check := w.Check
			check.View.Turn = turn
			sector := watchesOf([]core.Check{check})[0]
			sector.origin, sector.sector = w.origin, true
			spread = append(spread, sector)
		}
	}
	return spread
}

// vacant is true of a heading in which the subject has never been seen.
func (w *watch) vacant() bool {
	return w.sector && !slices.ContainsFunc(slices.Concat(w.Baseline, w.Evidence), func(e core.Evidence) bool { return e.Crop != core.Box{} })
}

// occupied leaves out the vacant headings. If all of a check's are, one stays to say so.
func occupied(watches []*watch) []*watch {
	return slices.DeleteFunc(slices.Clone(watches), func(w *watch) bool {
		return w.vacant() && (w.Check.View.Turn != 0 || slices.ContainsFunc(watches, func(other *watch) bool { return other.origin == w.origin && !other.vacant() }))
	})
}

// name tells one heading's subject from another's.
func (w *watch) name() string {
	if !w.sector {
		return w.Check.Subject
	}
	turn := w.Check.View.Turn
	return fmt.Sprintf("%s (%g° to the %s)", w.Check.Subject, max(turn, -turn), map[bool]string{true: "right", false: "left"}[turn < 0])
}
