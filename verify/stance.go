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
	case e.Answer == core.CannotTell, e.Place == core.Astray:
		return silent
	// Pixels cannot tell a neighbour's lamp from the subject, so they wait for a second viewpoint's box.
	case e.Measured && e.Place != core.Agreed && e.Crop != core.Box{} && check.Cue != core.Text:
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

// LampAnswer puts a comparison that found a lamp lit or unlit in the check's own
// words. A yes or a no is not among them, since the question may be either way round.
func LampAnswer(check core.Check, compared string) string {
	i := slices.IndexFunc(check.Answers, func(answer string) bool { return core.LampState(answer) == compared })
	if compared == "" || check.Cue != core.Lamp || len(check.Answers) != 2 || i < 0 {
		return core.CannotTell
	}
	return check.Answers[i]
}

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
