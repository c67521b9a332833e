package verify

import (
	"slices"

	"tci/core"
)

type stance int

const (
	silent stance = iota
	supports
	opposes
)

func stanceOf(check core.Check, e core.Evidence) stance {
	missing := func(phrase string) bool { return !core.Says(e.Answer, phrase) }
	switch {
	case e.Answer == core.CannotTell:
		return silent
	case check.Cue == core.Text && !slices.ContainsFunc(check.Expect, missing):
		return supports
	case check.Cue != core.Text && e.Answer == check.Expect[0]:
		return supports
	}
	return opposes
}

// Supports reports whether the evidence shows what the check expects, whatever
// its weight.
func Supports(check core.Check, e core.Evidence) bool { return stanceOf(check, e) == supports }

// Compare words a brightness level against the latest one from the same
// viewpoint in the baseline.
func Compare(e core.Evidence, baseline []core.Evidence) string {
	// Automatic exposure hides much of a change, and noise makes a little.
	const share, levels = 0.15, 6
	for _, before := range slices.Backward(baseline) {
		if before.Viewpoint != e.Viewpoint {
			continue
		}
		switch enough := max(levels, share*max(before.Level, e.Level)); {
		case e.Level-before.Level >= enough:
			return core.Brighter
		case before.Level-e.Level >= enough:
			return core.Darker
		}
		break
	}
	return core.CannotTell
}
