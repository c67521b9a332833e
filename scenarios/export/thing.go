package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tci/core"
	"tci/scenarios/groundtruth"
)

// thing is a control, or something that has a state.
type thing struct {
	groundtruth.Thing
	// source read or found it, by the cue.
	source string
	cue    core.Cue
	// question, if there is one, is what the value answers. A run's own has closed answers.
	question string
	answers  []string
	// read is all the text that was read on it, of which the value may be a part.
	read string
}

// excludes reports whether a value is surely not the thing's. Where one wording holds the other, both may be true.
func (t thing) excludes(value string) bool {
	switch {
	case t.Value == "" || value == "" || sameWords(t.Value, value):
		return false
	case t.Text:
		whole := cmp.Or(t.read, t.Value)
		return !core.Says(value, t.Value) && slices.ContainsFunc(strings.Split(value, phraseGap), func(phrase string) bool { return !core.Says(whole, phrase) })
	}
	return t.answers == nil || slices.Contains(t.answers, value)
}

func (t thing) differs(other thing) bool { return t.excludes(other.Value) && other.excludes(t.Value) }

// stated words the thing as having a value.
func (t thing) stated(value string) string {
	if t.Text {
		value = `"` + value + `"`
	}
	if t.question != "" {
		return t.question + " " + value
	}
	if t.Control && t.cue == core.Lamp {
		return t.Name + " button: " + value
	}
	return t.Name + ": " + value
}

// phraseGap joins the phrases that a check expects.
const phraseGap = " … "

// nameIn is the name of the thing that a check is about. A run's own closed question
// is its own thing, since its answers mean nothing without it.
func (e *episode) nameIn(check core.Check) string {
	if e.truth != nil {
		return check.Subject
	}
	if worded(check) {
		return line(check.Question)
	}
	return bare(check.Subject)
}

func worded(check core.Check) bool {
	return check.Question != "" && (check.Cue == core.Appearance || slices.Contains(check.Answers, "yes"))
}

// meets reports whether a value is what a check expects.
func meets(check core.Check, value string) bool {
	if check.Cue == core.Text {
		return !slices.ContainsFunc(check.Expect, func(phrase string) bool { return !core.Says(value, phrase) })
	}
	return len(check.Expect) > 0 && sameWords(check.Expect[0], value)
}

// checksOn returns the goal's checks that are about a thing.
func (e *episode) checksOn(t thing) []core.Check {
	return where(e.checks, func(c core.Check) bool { return strings.EqualFold(e.nameIn(c), t.Name) })
}

// proves reports whether a thing is one that the goal's checks are about, and as they expect.
func (e *episode) proves(t thing) bool {
	checks := e.checksOn(t)
	return len(checks) > 0 && !slices.ContainsFunc(checks, func(c core.Check) bool { return !meets(c, cmp.Or(t.read, t.Value)) })
}

// alikeInSize reports whether a thing is seen from much the same distance in two pictures.
func alikeInSize(a, b thing) bool {
	one, other := a.Box.Rect().Dx(), b.Box.Rect().Dx()
	return 2*min(one, other) >= max(one, other)
}

func (t thing) String() string { return fmt.Sprint(t.Name, "=", t.Value) }
