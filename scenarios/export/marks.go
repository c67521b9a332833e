package export

import (
	"cmp"
	"math"

	"tci/core"
	"tci/scenarios/groundtruth"
)

// marks are the flags that SWITCH's scheme puts on an action.
type marks struct {
	Error      bool `json:"error"`
	Corrective bool `json:"corrective"`
	Optional   bool `json:"optional"`
	// Cause says what the error was.
	Cause string `json:"cause,omitempty"`
	Truth string `json:"truth"`
}

func (m *marks) err(cause string) { m.Error, m.Cause = true, cmp.Or(m.Cause, cause) }

// markAll sets the marks that follow from the record alone. A check before the first control is operated is
// only a baseline, and so is optional.
func (e *episode) markAll() {
	operated := false
	for _, s := range e.steps {
		operated = operated || s.kind == kindUI
		s.marks.Truth, s.marks.Optional = e.source(), s.kind == kindVerification && !operated && len(e.operations()) > 0
		if s.status != "" && s.status != core.Finished {
			s.marks.err("the robot reported " + oneLine(string(s.status)))
		}
	}
}

// markByReadings takes the action after an error to be its correction. A record cannot show that an action was needless.
func (e *episode) markByReadings() {
	e.markAll()
	erred := false
	for _, s := range e.operations() {
		s.marks.Corrective, erred = erred, s.marks.Error
	}
}

// markByTruth goes by the number of touches that the goal still takes. After a setback,
// actions are corrective until that number is back down to target.
func (e *episode) markByTruth() {
	for _, s := range e.steps {
		s.marks = marks{}
	}
	e.markAll()
	const none = -1
	target, left := none, none // left is the number after the previous action.
	for _, s := range e.operations() {
		if s.act == nil {
			continue
		}
		if cause := errorOf(*s.act); cause != "" {
			s.marks.err(cause)
		}
		if s.act.Before == nil || s.act.After == nil {
			s.marks.Optional = !s.marks.Error
			if s.marks.Error && s.act.Contacts == 0 && target == none {
				target = math.MaxInt // Any progress makes up for this error.
			}
			continue
		}
		before, after := *s.act.Before, *s.act.After
		if left != none && before > left && target == none {
			target = left // Somebody else has undone some of the progress.
		}
		left = after
		switch {
		case s.marks.Error && target == none:
			target = max(0, min(before, after-1))
		case s.marks.Error:
		case after == before:
			s.marks.Optional = true
		case target != none:
			s.marks.Corrective = true
			if after <= target {
				target = none
			}
		}
	}
}

func errorOf(act groundtruth.Act) string {
	switch {
	case act.Touched == "":
		return "it touched no control"
	case act.Meant != "" && act.Meant != act.Touched:
		return "it touched " + oneLine(act.Touched)
	case act.Fault != "":
		return "it met the fault " + oneLine(act.Fault)
	case act.Before == nil:
		return ""
	case act.After == nil || *act.After > *act.Before:
		return "it set the goal back"
	case *act.After < *act.Before && *act.Before-*act.After < act.Contacts:
		return "it went too far"
	}
	return ""
}
