package export

import (
	"cmp"

	"tci/core"
	"tci/scenarios/groundtruth"
)

// marks are SWITCH's, on an action.
type marks struct {
	Error      bool `json:"error"`
	Corrective bool `json:"corrective"`
	Optional   bool `json:"optional"`
	// Cause says what the error was.
	Cause string `json:"cause,omitempty"`
	Truth string `json:"truth"`
}

func (m *marks) err(cause string) { m.Error, m.Cause = true, cmp.Or(m.Cause, cause) }

// markAll gives the marks that need no more than the record. A look before the first control is a baseline, which the goal can do without.
func (e *episode) markAll() {
	operated := false
	for _, s := range e.steps {
		operated = operated || s.kind == kindUI
		s.marks.Truth, s.marks.Optional = e.source(), s.kind == kindVerification && !operated && len(e.operations()) > 0
		if s.status != "" && s.status != core.Finished {
			s.marks.err("the robot reported " + line(string(s.status)))
		}
	}
}

// markByReadings takes the action after an error to be its correction. Nothing in a record tells a needless one.
func (e *episode) markByReadings() {
	e.markAll()
	erred := false
	for _, s := range e.operations() {
		s.marks.Corrective, erred = erred, s.marks.Error
	}
}

// markByTruth goes by the touches that the goal still takes. Actions are corrective until what a setback cost is made up.
func (e *episode) markByTruth() {
	for _, s := range e.steps {
		s.marks = marks{}
	}
	e.markAll()
	const none = -1
	owed, left := none, none
	for _, s := range e.operations() {
		if s.act == nil {
			continue
		}
		if cause := errorOf(*s.act); cause != "" {
			s.marks.err(cause)
		}
		if s.act.Before == nil || s.act.After == nil {
			s.marks.Optional = !s.marks.Error
			if s.marks.Error && s.act.Contacts == 0 && owed == none {
				owed = 1 << 30 // Any progress makes up for it.
			}
			continue
		}
		before, after := *s.act.Before, *s.act.After
		if left != none && before > left && owed == none {
			owed = left // Somebody else has undone some of it.
		}
		switch left = after; {
		case s.marks.Error && owed == none:
			owed = max(0, min(before, after-1))
		case s.marks.Error:
		case after == before:
			s.marks.Optional = true
		case owed != none:
			if s.marks.Corrective = true; after <= owed {
				owed = none
			}
		}
	}
}

func errorOf(act groundtruth.Act) string {
	switch {
	case act.Touched == "":
		return "it touched no control"
	case act.Meant != "" && act.Meant != act.Touched:
		return "it touched " + line(act.Touched)
	case act.Fault != "":
		return "it met the fault " + line(act.Fault)
	case act.Before == nil:
		return ""
	case act.After == nil || *act.After > *act.Before:
		return "it set the goal back"
	case *act.After < *act.Before && *act.Before-*act.After < act.Contacts:
		return "it went too far"
	}
	return ""
}
