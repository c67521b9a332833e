package verify

import (
	"slices"

	"tci/core"
)

// These rules catch a model whose answer does not depend on the picture.

// Flips reports whether the reader named a different answer when it was asked which answer is wrong.
func Flips(e core.Evidence) bool {
	return e.Turned != "" && e.Turned != e.Answer && e.Turned != core.CannotTell
}

func failedToFlip(e core.Evidence) bool { return e.Turned != "" && !Flips(e) }

// counts is false of a multiple-choice reading that may be only the reader's bias. To count, the reading must flip, or else
// differ from the same reader's baseline answer while the subject's pixels are not known to be unchanged.
func (c Case) counts(e core.Evidence, change comparison) bool {
	if !isReading(e) || c.Check.Cue == core.Text || Flips(e) {
		return true
	}
	// One flip shows that this answer is no bias, so the negated question need not be asked from every viewpoint.
	flipped := slices.ContainsFunc(c.Evidence, func(o core.Evidence) bool { return o.Source == e.Source && o.Answer == e.Answer && Flips(o) })
	if flipped && !slices.ContainsFunc(c.Evidence, failedToFlip) {
		return true
	}
	before, read := newest(c.Baseline, func(old core.Evidence) bool { return old.Source == e.Source && c.definite(old) })
	return e.Turned == "" && read && before.Answer != e.Answer && change.sameSince == nil
}

// isBiased is true once a reader has failed to flip at least twice, and more often than it has flipped.
func isBiased(evidence []core.Evidence) bool {
	failures := len(core.Filter(evidence, failedToFlip))
	return failures >= 2 && failures > len(core.Filter(evidence, Flips))
}

// testResult says whether the reader has shown that its answers depend on the picture.
type testResult int

const (
	untested testResult = iota
	passed
	failed
)

// blankTest judges the reader by its answers about a blank picture. A reader that ignores its pictures either answers the
// blank one at random, or answers it as it does the real ones. Only the Full standard asks for the test.
func (c Case) blankTest() testResult {
	readings := core.Filter(c.allEvidence(), isReading)
	if c.Standard != Full {
		return passed
	}
	if c.Check.Cue == core.Text {
		return c.transcriberTest(readings)
	}
	if len(c.Blanks) == 0 {
		return untested
	}
	firstAnswer := c.Blanks[0].Answer
	switch {
	case slices.ContainsFunc(c.Blanks, func(e core.Evidence) bool { return e.Answer != firstAnswer }):
		return failed
	case firstAnswer == core.CannotTell && len(c.Blanks) >= blanksDeclined:
		return passed
	case len(c.Blanks) < blanksAlike:
		return untested
	case slices.ContainsFunc(readings, func(e core.Evidence) bool { return c.definite(e) && e.Answer != firstAnswer }):
		return passed
	}
	return failed
}

// transcriberTest is the blank test of a text check. It is easier to pass, since a reader that is
// never told the expected words cannot produce them by chance.
func (c Case) transcriberTest(readings []core.Evidence) testResult {
	switch {
	case slices.ContainsFunc(c.Blanks, c.supports):
		return failed
	case len(c.Blanks) > 0, slices.ContainsFunc(readings, c.opposes):
		return passed
	}
	return untested
}
