package report

import (
	"cmp"
	"fmt"

	"tci/core"
	"tci/internal/record"
)

// take adds an event to its step, or to the page. Unknown events are skipped.
func (p *Page) take(s *step, event record.Event) error {
	data, err := event.Decode()
	switch d := data.(type) {
	case *record.Start:
		p.Build, p.Began, p.Armed = d.Build, d.Time, d.Armed
		if d.Known().Record.Pictures == "panel" {
			s.note("This record keeps only crops of panels. The rest of each frame is grey.")
		}
	case *record.Goal:
		p.Goal, p.Roles = d.Goal, d.Roles
	case *record.Summary:
		p.takeSummary(d)
	case *record.Call:
		p.takeCall(s, *d)
	case *record.Findings:
		s.Findings = append(s.Findings, p.findings(*d)...)
	case *record.Checks:
		s.expect(d.Checks)
	case *record.State:
		s.Read = fmt.Sprintf("%s (%s)", d.State, d.Source)
		if s.Frame == nil {
			s.Frame = p.Images.figure(d.Frame, core.Box{}, core.Box{}, "The view")
		}
	case *record.Step:
		s.Number, s.Action, s.Source, s.Why = d.Number, d.Step.Action.String(), d.Source, d.Step.Why
		s.expect(d.Step.Checks)
		if d.Step.Expected != "" {
			s.Expected = []string{d.Step.Expected}
		}
	case *record.Ground:
		p.takeGrounding(s, d)
	case *record.Evidence:
		p.takeEvidence(s, d, event.T)
	default:
		p.takeAction(s, data)
	}
	return err
}

func (p *Page) takeSummary(d *record.Summary) {
	p.Goal, p.Roles = cmp.Or(d.Goal, p.Goal), cmp.Or(d.Roles, p.Roles)
	p.Verdict, p.Reason, p.Truth, p.Answers, p.Checks = d.Verdict, d.Reason, d.Achieved, d.Answers, p.findings(d.Checks)
	p.takeActions(d.Actions)
	if d.Warning != "" {
		p.Warnings = append(p.Warnings, d.Warning)
	}
}

func (p *Page) takeCall(s *step, c record.Call) {
	shown := call{Call: c}
	for _, name := range c.Pictures {
		if v := p.Images.figure(name, core.Box{}, core.Box{}, "As the model got it"); v != nil {
			shown.Figures = append(shown.Figures, v)
		}
	}
	s.Calls, s.Time.Model, p.Calls = append(s.Calls, shown), s.Time.Model+c.Seconds, p.Calls+1
	p.Tokens.Add(c.Tokens)
}

// takeAction adds what the robot was told, and did.
func (p *Page) takeAction(s *step, data record.Data) {
	switch d := data.(type) {
	case *record.Aim:
		if d.Command.Verb.UI() && d.Box != (core.Box{}) && s.Frame != nil {
			s.Frame = cmp.Or(p.Images.figure(d.Frame, core.Box{}, d.Box, s.Frame.Caption), s.Frame)
		}
	case *core.Intent:
		s.Commands = append(s.Commands, command{Action: d.Command.String(), Status: noResult})
	case *core.Reply:
		s.Time.Robot += d.Seconds
		if len(s.Commands) > 0 {
			last := &s.Commands[len(s.Commands)-1]
			last.Status, last.Fine = cmp.Or(d.Outcome.Reach, string(d.Outcome.Status)), d.Outcome.Status == core.Finished
			if last.Status == "" || d.Outcome.Status == core.Forgotten {
				last.Status = "stopped, or its outcome is unknown"
			}
		}
	case *core.Refusal:
		s.Commands = append(s.Commands, command{Action: d.Command.String(), Status: "refused: " + d.Reason})
	case *record.Acted:
		part := grown(cmp.Or(d.Box, s.target), 1)
		before, after := p.Images.figure(d.Before, part, core.Box{}, "Before"), p.Images.figure(d.Frame, part, core.Box{}, "After")
		s.Pairs = append(s.Pairs, [2]*figure{before, after})
	default:
		if text := remark(data); text != "" {
			s.note(text)
		}
	}
}

// remark words an event that needs only a line, or returns "".
func remark(data record.Data) string {
	switch d := data.(type) {
	case *record.Perceived:
		return fmt.Sprintf("Noticed with no model: %s %s", d.Event.Kind, d.Event.Name)
	case *record.NotDone:
		return "Not done: " + d.Reason
	case *record.Confirm:
		if d.Yes {
			return "Approved: " + d.Action.String()
		}
		return "Not approved: " + d.Action.String()
	case *record.Person:
		return fmt.Sprintf("Asked “%s”, a person said “%s”", d.Question, d.Answer)
	case *record.Memory:
		return "Left the stored route: " + d.Left
	case *core.Stop:
		if d.Confirmed {
			return "The robot confirmed a stop"
		}
		return "The robot did NOT confirm the stop"
	case *record.Unfinished:
		return "An earlier run has no verdict: " + d.Dir
	case *record.Heard:
		return fmt.Sprintf("%s heard the goal as “%s”", d.Source, d.Words)
	}
	return ""
}

func (p *Page) takeEvidence(s *step, d *record.Evidence, t float64) {
	switch e := d.Evidence; {
	case e.Blank:
		s.note(fmt.Sprintf("Asked about a blank picture, %s said “%s”", e.Source, e.Answer))
	case e.Turned != "": // The answer itself repeats the last reading, which is shown already.
		s.note(fmt.Sprintf("Asked which answer is wrong, %s said “%s”", e.Source, e.Turned))
	case e.Source != core.SourcePixels || answerOf(e) != core.CannotTell:
		s.Seen = append(s.Seen, observation{d.Check, answerOf(e), e.Source, t, p.Images.figure(e.Frame, e.Crop, core.Box{}, "")})
	}
}

// takeGrounding shows the newest frame in which the target was found, or else the one in which it was not.
func (p *Page) takeGrounding(s *step, d *record.Ground) {
	g := d.Grounding
	if g.Note != "" {
		s.note(fmt.Sprintf("Pointing, by %s: %s", g.Source, g.Note))
	}
	caption := fmt.Sprintf("%s: not found", d.Target)
	if g.Found && !d.Captured.Before(s.found) {
		s.found, s.target, caption = d.Captured, g.Box, fmt.Sprintf("%s, found by %s", d.Target, g.Source)
	} else if s.target != (core.Box{}) {
		return
	}
	s.Frame = cmp.Or(p.Images.figure(d.Frame, core.Box{}, g.Box, caption), s.Frame)
}

func (s *step) expect(checks []core.Check) {
	for _, check := range checks {
		s.Expected = append(s.Expected, describe(check))
	}
}

// note adds a line, unless it repeats the line before.
func (s *step) note(text string) {
	if len(s.Notes) == 0 || s.Notes[len(s.Notes)-1] != text {
		s.Notes = append(s.Notes, text)
	}
}
