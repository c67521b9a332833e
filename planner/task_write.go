package planner

import (
	"math"
	"slices"
	"time"

	"tci/core"
)

// WriteStep is the reverse of WrittenStep.Read. It leaves out a model's words,
// and the count or angle that a setting replaces.
func WriteStep(step Step) WrittenStep {
	a := step.Action
	s := WrittenStep{Expect: WriteChecks(step.Checks), Silent: step.Silent}
	switch a.Verb {
	case core.Press:
		s.Press, s.Direction = a.Target, a.Direction
		if a.Count != 1 {
			s.Count = &a.Count
		}
	case core.Hold:
		s.Hold, s.For = a.Target, duration(a.Seconds)
	case core.Flip:
		s.Flip, s.Direction = a.Target, a.Direction
	case core.Rotate:
		s.Rotate, s.Degrees, s.Detents = a.Target, a.Degrees, a.Detents
	case core.Swipe:
		s.Swipe, s.Direction, s.Metres = a.Target, a.Direction, a.Metres
	case core.Approach:
		s.Approach = a.Target
	case core.BackUp:
		s.BackUp = a.Metres
	case core.Strafe:
		s.Strafe = a.Metres
	case core.Turn:
		s.Turn = a.Degrees
	case core.Look:
		s.Look = &writtenLook{a.Pan, a.Tilt}
	case core.Mark:
		s.Mark = a.Pose
	case core.ReturnTo:
		s.ReturnTo = a.Pose
	case core.GoTo:
		s.GoTo = a.Place
	case core.Wait:
		s.Wait = duration(a.Seconds)
	case core.Ask:
		s.Ask = a.Text
	}
	if step.Setting != nil {
		c := step.Setting.Check
		s.Count, s.Degrees, s.Detents = nil, 0, 0
		s.Until = writtenSetting{LookAt: c.Subject, Shows: expected(c), Each: step.Setting.Each, View: c.View, Within: writeWithin(c)}
	}
	return s
}

// WriteChecks is the reverse of ReadChecks. It leaves out what is the default.
func WriteChecks(checks []core.Check) []WrittenCheck {
	var written []WrittenCheck
	for _, check := range checks {
		c := writeEvidence(check)
		c.View, c.Within, c.For, c.Everywhere = check.View, writeWithin(check), duration(check.For), check.Everywhere
		if !check.Change {
			c.Kind = "state"
		}
		if check.Surroundings != awayFromPanel(check.View, check.Everywhere) {
			c.Surroundings = &check.Surroundings
		}
		written = append(written, c)
	}
	return written
}

func writeEvidence(check core.Check) WrittenCheck {
	c := WrittenCheck{LookAt: check.Subject}
	switch check.Cue {
	case core.Text:
		if check.Whole {
			c.Is = expected(check)
		} else {
			c.Says = check.Expect
		}
	case core.Lamp:
		c.Lamp = expected(check)
		if check.Question != lampQuestion(check.Subject) || !slices.Equal(check.Answers, lampAnswers) {
			c.Ask, c.Answers = check.Question, check.Answers
		}
	case core.Brightness:
		c.Room = expected(check)
	case core.Motion:
		c.Motion = expected(check)
	case core.Sound:
		c.Sound = "beep"
	case core.Appearance:
		c.Ask, c.Answers, c.Answer = check.Question, check.Answers, expected(check)
	}
	return c
}

func expected(check core.Check) string {
	if len(check.Expect) == 0 {
		return ""
	}
	return check.Expect[0]
}

func writeWithin(check core.Check) *time.Duration {
	if d := duration(check.Within); d != defaultWithin {
		return &d
	}
	return nil
}

func duration(seconds float64) time.Duration {
	return time.Duration(math.Round(seconds * float64(time.Second)))
}
