package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"tci/core"
	"tci/internal/record"
	"tci/planner"
	"tci/verify"
)

// as decodes an event's data for one use.
func as[T any](event record.Event, use func(T)) error {
	var data T
	err := json.Unmarshal(event.Data, &data)
	if err == nil {
		use(data)
	}
	return err
}

// take adds an event to its step, or to the page. Those that it does not know are skipped.
func (p *Page) take(s *step, event record.Event) error {
	switch event.Event {
	case "start":
		return as(event, func(d struct {
			Build    string
			Time     time.Time
			Armed    bool
			Settings struct{ Record struct{ Pictures string } }
		},
		) {
			if p.Build, p.Began, p.Armed = d.Build, d.Time, d.Armed; d.Settings.Record.Pictures == "panel" {
				s.Notes = append(s.Notes, "This record keeps only crops of panels. The rest of each frame is grey.")
			}
		})
	case "goal", "verdict":
		return as(event, p.takeSummary)
	case "model":
		return as(event, func(c record.Call) { p.takeCall(s, c) })
	case "findings":
		return as(event, func(given []verify.Finding) { s.Findings = append(s.Findings, p.findings(given)...) })
	case "perceived":
		return as(event, func(d struct{ Event struct{ Event, Name string } }) {
			s.note(fmt.Sprintf("Noticed with no model: %s %s", d.Event.Event, d.Event.Name))
		})
	case "checks":
		return as(event, func(d struct{ Checks []core.Check }) { s.expect(d.Checks) })
	case "state", "step", "ground", "aim", "command", "result", "acted", "evidence", "refused", "not_done", "confirm", "person", "memory", "stop", "unfinished", "heard":
		return as(event, func(d happening) { p.takeHappening(s, event, d) })
	}
	return nil
}

type summary struct {
	Goal, Reason, Warning string
	Roles                 planner.Roles
	Verdict               core.Verdict
	Achieved              *bool
	Answers               map[string]int
	Checks                []verify.Finding
}

func (p *Page) takeSummary(d summary) {
	p.Goal, p.Roles = cmp.Or(d.Goal, p.Goal), cmp.Or(d.Roles, p.Roles)
	p.Verdict, p.Reason, p.Truth, p.Answers, p.Checks = d.Verdict, d.Reason, d.Achieved, d.Answers, p.findings(d.Checks)
	if d.Warning != "" {
		p.Warnings = append(p.Warnings, d.Warning)
	}
}

func (p *Page) takeCall(s *step, c record.Call) {
	shown := call{Call: c}
	for _, name := range c.Pictures {
		if v := p.Album.view(name, core.Box{}, core.Box{}, "As the model got it"); v != nil {
			shown.Views = append(shown.Views, v)
		}
	}
	s.Calls, s.Time.Model, p.Calls = append(s.Calls, shown), s.Time.Model+c.Seconds, p.Calls+1
	p.Tokens.Add(c.Tokens)
}

// happening has the keys of all the events within a step.
type happening struct {
	Source, State, Frame, Before, Target, Check   string
	Reason, Question, Answer, Left, Record, Words string
	Captured                                      time.Time
	Number                                        int
	Step                                          planner.Step
	Grounding                                     planner.Grounding
	Command, Action                               core.Action
	Outcome                                       core.Outcome
	Evidence                                      core.Evidence
	Box                                           core.Box
	Seconds                                       float64
	Yes, Confirmed                                bool
}

func (p *Page) takeHappening(s *step, event record.Event, d happening) {
	switch event.Event {
	case "state":
		if s.Read = fmt.Sprintf("%s (%s)", d.State, d.Source); s.Frame == nil {
			s.Frame = p.Album.view(d.Frame, core.Box{}, core.Box{}, "The view")
		}
	case "step":
		s.Number, s.Action, s.Source, s.Why = d.Number, d.Step.Action.String(), d.Source, d.Step.Why
		if s.expect(d.Step.Checks); d.Step.Expected != "" {
			s.Expected = []string{d.Step.Expected}
		}
	case "ground":
		p.takeGrounding(s, d)
	case "aim":
		if d.Command.Verb.UI() && d.Box != (core.Box{}) && s.Frame != nil {
			s.Frame = cmp.Or(p.Album.view(d.Frame, core.Box{}, d.Box, s.Frame.Caption), s.Frame)
		}
	case "command":
		s.Commands = append(s.Commands, command{Action: d.Command.String(), Status: noResult})
	case "result":
		if s.Time.Robot += d.Seconds; len(s.Commands) > 0 {
			last := &s.Commands[len(s.Commands)-1]
			last.Status, last.Fine = cmp.Or(d.Outcome.Reach, string(d.Outcome.Status)), d.Outcome.Status == core.Finished
			if last.Status == "" || d.Outcome.Status == core.Forgotten {
				last.Status = "stopped, or its outcome is unknown"
			}
		}
	case "refused":
		s.Commands = append(s.Commands, command{Action: d.Command.String(), Status: "refused: " + d.Reason})
	case "acted":
		part := grown(cmp.Or(d.Box, s.target), 1)
		s.Pairs = append(s.Pairs, [2]*view{p.Album.view(d.Before, part, core.Box{}, "Before"), p.Album.view(d.Frame, part, core.Box{}, "After")})
	case "evidence":
		e := d.Evidence
		if e.Turned != "" { // It is the last reading's line again.
			s.note(fmt.Sprintf("Asked which answer is wrong, %s said “%s”", e.Source, e.Turned))
			return
		}
		s.Seen = append(s.Seen, sight{d.Check, answerOf(e), e.Source, event.T, p.Album.view(e.Frame, e.Crop, core.Box{}, "")})
	default:
		s.note(map[string]string{
			"not_done":   "Not done: " + d.Reason,
			"confirm":    map[bool]string{true: "Approved: ", false: "Not approved: "}[d.Yes] + d.Action.String(),
			"person":     fmt.Sprintf("Asked “%s”, a person said “%s”", d.Question, d.Answer),
			"memory":     "Left the stored route: " + d.Left,
			"stop":       map[bool]string{true: "The robot confirmed a stop", false: "The robot did NOT confirm the stop"}[d.Confirmed],
			"unfinished": "An earlier run has no verdict: " + d.Record,
			"heard":      fmt.Sprintf("%s heard the goal as “%s”", d.Source, d.Words),
		}[event.Event])
	}
}

// takeGrounding shows the newest frame in which the target was found, or else the one in which it was not.
func (p *Page) takeGrounding(s *step, d happening) {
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
	s.Frame = cmp.Or(p.Album.view(d.Frame, core.Box{}, g.Box, caption), s.Frame)
}

func (s *step) expect(checks []core.Check) {
	for _, check := range checks {
		s.Expected = append(s.Expected, describe(check))
	}
}

// note says a thing once, however often it happens in a row.
func (s *step) note(text string) {
	if len(s.Notes) == 0 || s.Notes[len(s.Notes)-1] != text {
		s.Notes = append(s.Notes, text)
	}
}
