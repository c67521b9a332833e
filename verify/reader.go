package verify

import (
	"slices"

	"tci/core"
)

// These rules ask whether a model's answer could have come out otherwise.

// Flips reports whether the reader named another answer when the question was turned round.
func Flips(e core.Evidence) bool {
	return e.Turned != "" && e.Turned != e.Answer && e.Turned != core.CannotTell
}

func failedToFlip(e core.Evidence) bool { return e.Turned != "" && !Flips(e) }

// counts is false of a closed answer that may be only the reader's lean. Such an answer must flip when the
// question is turned round, or differ from the same reader's baseline where the subject did not stay the same.
func (c Case) counts(e core.Evidence, change comparison) bool {
	if !isReading(e) || c.Check.Cue == core.Text || Flips(e) {
		return true
	}
	// One flip shows that this answer is no lean, so it need not be turned round again from each viewpoint.
	flipped := slices.ContainsFunc(c.Evidence, func(o core.Evidence) bool { return o.Source == e.Source && o.Answer == e.Answer && Flips(o) })
	if flipped && !slices.ContainsFunc(c.Evidence, failedToFlip) {
		return true
	}
	before, read := newest(c.Baseline, func(old core.Evidence) bool { return old.Source == e.Source && c.definite(old) })
	return e.Turned == "" && read && before.Answer != e.Answer && change.sameSince == nil
}

// leans is true once a reader has failed to flip more often than it has flipped, and at least twice.
func leans(evidence []core.Evidence) bool {
	failures := len(where(evidence, failedToFlip))
	return failures >= 2 && failures > len(where(evidence, Flips))
}

// testResult says whether the reader has shown that it looks at its pictures.
type testResult int

const (
	untested testResult = iota
	passed
	failed
)

// readerTest goes by the answers about a blank picture. A reader that ignores its pictures either
// varies on the blank one, as a coin does, or answers it as it does the real ones.
func (c Case) readerTest() testResult {
	readings := where(slices.Concat(c.Baseline, c.Evidence), isReading)
	if c.Standard != Full {
		return passed
	}
	if c.Check.Cue == core.Text {
		return c.transcriberTest(readings)
	}
	if len(c.Blanks) == 0 {
		return untested
	}
	habit := c.Blanks[0].Answer
	switch {
	case slices.ContainsFunc(c.Blanks, func(e core.Evidence) bool { return e.Answer != habit }):
		return failed
	case habit == core.CannotTell && len(c.Blanks) >= blanksDeclined:
		return passed
	case len(c.Blanks) < blanksAlike:
		return untested
	case slices.ContainsFunc(readings, func(e core.Evidence) bool { return c.definite(e) && e.Answer != habit }):
		return passed
	}
	return failed
}

// transcriberTest is easier, since a reader that is never told the expected words cannot hit on them by chance.
func (c Case) transcriberTest(readings []core.Evidence) testResult {
	switch {
	case slices.ContainsFunc(c.Blanks, c.supports):
		return failed
	case len(c.Blanks) > 0, slices.ContainsFunc(readings, c.opposes):
		return passed
	}
	return untested
}
