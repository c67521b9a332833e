package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tci/core"
	"tci/scenarios/groundtruth"
)

// object is a control, or anything else that has a state, as one shot shows it.
type object struct {
	groundtruth.Object
	// source is the reader that read or found the object, and cue the kind of evidence that it used.
	source string
	cue    core.Cue
	// question, if set, is what the value answers. answers are the options that a field run's reader chose the value from.
	question string
	answers  []string
	// read is all the text that was read on the object. The value may be only a part of that.
	read string
}

// excludes reports whether a value is surely not the object's. If one text contains the other, both may be true.
func (t object) excludes(value string) bool {
	switch {
	case t.Value == "" || value == "" || sameWords(t.Value, value):
		return false
	case t.Text:
		whole := cmp.Or(t.read, t.Value)
		unread := func(phrase string) bool { return !core.Says(whole, phrase) }
		return !core.Says(value, t.Value) && slices.ContainsFunc(strings.Split(value, phraseGap), unread)
	}
	return t.answers == nil || slices.Contains(t.answers, value)
}

func (t object) differs(other object) bool { return t.excludes(other.Value) && other.excludes(t.Value) }

// stated returns a statement that the object has a value.
func (t object) stated(value string) string {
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

// nameIn returns the name of the object that a check is about. In a field run, a closed question
// counts as an object of its own, since its answers mean nothing without it.
func (e *episode) nameIn(check core.Check) string {
	if e.truth != nil {
		return check.Subject
	}
	if isClosedQuestion(check) {
		return oneLine(check.Question)
	}
	return normalName(check.Subject)
}

func isClosedQuestion(check core.Check) bool {
	return check.Question != "" && (check.Cue == core.Appearance || slices.Contains(check.Answers, "yes"))
}

// meets reports whether a value is what a check expects.
func meets(check core.Check, value string) bool {
	if check.Cue == core.Text {
		return !slices.ContainsFunc(check.Expect, func(phrase string) bool { return !core.Says(value, phrase) })
	}
	return len(check.Expect) > 0 && sameWords(check.Expect[0], value)
}

// checksOn returns the goal's checks that are about an object.
func (e *episode) checksOn(t object) []core.Check {
	return core.Filter(e.checks, func(c core.Check) bool { return strings.EqualFold(e.nameIn(c), t.Name) })
}

// proves reports whether the goal has checks on an object, and the object meets them all.
func (e *episode) proves(t object) bool {
	checks := e.checksOn(t)
	return len(checks) > 0 && !slices.ContainsFunc(checks, func(c core.Check) bool { return !meets(c, cmp.Or(t.read, t.Value)) })
}

// alikeInSize reports whether an object is seen from much the same distance in two pictures.
func alikeInSize(a, b object) bool {
	one, other := a.Box.Rect().Dx(), b.Box.Rect().Dx()
	return 2*min(one, other) >= max(one, other)
}

func (t object) String() string { return fmt.Sprint(t.Name, "=", t.Value) }
