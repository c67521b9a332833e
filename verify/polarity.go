package verify

import (
	"slices"

	"tci/core"
)

// polarity is whether evidence is for a check or against it.
type polarity int

const (
	contrary polarity = iota - 1
	neutral
	supporting
)

func polarityOf(check core.Check, e core.Evidence) polarity {
	// A measurement cannot tell a neighbour's lamp from the subject, so it counts only in a confirmed box.
	unconfirmed := e.Measured && e.Watched == 0 && check.Cue != core.Text && e.Crop != core.Box{} && e.Place != core.Confirmed
	switch {
	case e.Answer == core.CannotTell, e.Place == core.Outlier, unconfirmed:
		return neutral
	case wantsBlinking(check) && e.Watched == 0, !wantsBlinking(check) && e.Watched > 0 && e.Answer == core.Steady:
		return neutral
	case meets(check, e.Answer):
		return supporting
	}
	return contrary
}

func meets(check core.Check, answer string) bool {
	switch {
	case check.Cue != core.Text:
		return answer == check.Expect[0]
	case check.Whole:
		return core.Is(answer, check.Expect[0])
	}
	return !slices.ContainsFunc(check.Expect, func(phrase string) bool { return !core.Says(answer, phrase) })
}

// Supports reports whether the evidence shows what the check expects, whatever its weight.
func Supports(check core.Check, e core.Evidence) bool { return polarityOf(check, e) == supporting }

func (c Case) supports(e core.Evidence) bool { return polarityOf(c.Check, e) == supporting }

func (c Case) opposes(e core.Evidence) bool { return polarityOf(c.Check, e) == contrary }

func (c Case) definite(e core.Evidence) bool { return polarityOf(c.Check, e) != neutral }

// LampAnswer returns the check's own answer for the state "lit" or "unlit", or CannotTell if it has none.
// "Yes" and "no" never match, since the question may be worded either way round.
func LampAnswer(check core.Check, state string) string {
	i := slices.IndexFunc(check.Answers, func(answer string) bool { return core.LampState(answer) == state })
	if state == "" || check.Cue != core.Lamp || len(check.Answers) != 2 || i < 0 {
		return core.CannotTell
	}
	return check.Answers[i]
}

// newest returns the last evidence that fits. If none does, it returns a CannotTell and false.
func newest(evidence []core.Evidence, fits func(core.Evidence) bool) (core.Evidence, bool) {
	for _, e := range slices.Backward(evidence) {
		if fits(e) {
			return e, true
		}
	}
	return core.Evidence{Answer: core.CannotTell}, false
}
