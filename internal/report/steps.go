package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"tci/core"
	"tci/internal/record"
	"tci/planner"
	"tci/verify"
)

const noResult = "no result"

// step is one action with all that led to it and came of it. The first step is the run's start, and has no number.
type step struct {
	Number              int
	Action, Source, Why string
	At                  float64
	Time                spent
	Read                string
	Expected            []string
	Frame               *figure
	// Pairs are the control before and after each touch.
	Pairs    [][2]*figure
	Commands []command
	Seen     []observation
	Findings []finding
	Notes    []string
	Calls    []call

	// target is the control's latest box, and found is the capture time of the frame that it was found in.
	target core.Box
	found  time.Time
}

type command struct {
	Action, Status string
	Fine           bool
}

// observation is one piece of evidence.
type observation struct {
	Check, Answer, Source string
	At                    float64
	Figure                *figure
}

type finding struct {
	Check, Status, Reason string
	Before, After         *figure
}

type call struct {
	record.Call
	Figures []*figure
}

// bySteps splits the events by step. The description and the model call that chose a step come before the step's own event.
func bySteps(events []record.Event) (parts [][]record.Event) {
	leads := func(event record.Event) bool {
		data, _ := event.Decode() // A damaged event stays with the step before.
		call, isCall := data.(*record.Call)
		_, isState := data.(*record.State)
		return isState || (isCall && slices.Contains([]planner.Kind{planner.Describe, planner.NextStep}, planner.Kind(call.Kind)))
	}
	from := 0
	for i, event := range events {
		if event.Event == (record.Step{}).EventName() {
			for i > from && leads(events[i-1]) {
				i--
			}
			parts, from = append(parts, events[from:i]), i
		}
	}
	return slices.DeleteFunc(append(parts, events[from:]), func(part []record.Event) bool { return len(part) == 0 })
}

func (p *Page) addStep(events []record.Event) {
	s := &step{At: p.Time.Total}
	for _, event := range events {
		if err := p.take(s, event); err != nil {
			s.Notes = append(s.Notes, fmt.Sprintf("A “%s” line at %s could not be read.", event.Event, seconds(event.T)))
		}
	}
	s.Time.Total = max(0, events[len(events)-1].T-s.At)
	p.Time = spent{p.Time.Model + s.Time.Model, p.Time.Robot + s.Time.Robot, s.At + s.Time.Total}
	p.Steps = append(p.Steps, s)
}

func describe(check core.Check) string {
	if len(check.Expect) == 0 {
		return check.Subject
	}
	return check.String()
}

func answerOf(e core.Evidence) string {
	if e.Compared != "" && e.Answer == core.CannotTell {
		return e.Compared
	}
	return cmp.Or(e.Answer, e.Compared)
}

func (p *Page) findings(given []verify.Finding) (shown []finding) {
	last := func(all []core.Evidence, when string) *figure {
		for _, wanted := range []func(core.Evidence) bool{
			func(e core.Evidence) bool { return e.Answer != core.CannotTell && e.Place != core.Outlier },
			func(core.Evidence) bool { return true },
		} {
			for _, e := range slices.Backward(all) {
				if wanted(e) {
					return p.Images.figure(e.Frame, e.Crop, core.Box{}, fmt.Sprintf("%s: “%s”, by %s", when, answerOf(e), e.Source))
				}
			}
		}
		return nil
	}
	for _, f := range given {
		shown = append(shown, finding{describe(f.Check), string(f.Status), f.Reason, last(f.Baseline, "Before"), last(f.Evidence, "After")})
	}
	return shown
}
