package planner

import (
	"cmp"
	"context"
	"encoding/json"

	"tci/core"
)

const (
	// A reply lists at most this many further steps, and boxes.
	maxAhead, maxPlaces = 6, 10
	// aheadTokens is the room that those take in a reply.
	aheadTokens = 1200
)

// Plan is all that one call to a planner gave.
type Plan struct {
	// Checks is set if the checks were asked for. Otherwise Steps has at least one step.
	Checks []core.Check
	Steps  []Step
	// hints has the boxes under their names.
	hints map[string]Hint
}

// Hint is a box that a model gave, before anything has checked it.
type Hint struct {
	Box      core.Box
	source   string
	zoomable bool
}

// Hint returns where the planner put a target or a subject. Its box is zero if the planner gave none.
func (p Plan) Hint(name string) Hint { return p.hints[name] }

// Plan asks for the checks or the next step, with as much of what follows as the planner is sure of.
// It asks for boxes too if the planner is also the model that points.
func (p *Planner) Plan(ctx context.Context, kind Kind, frame core.Frame, brief Brief) (Plan, error) {
	brief.Ahead = !p.Plain
	brief.Boxes = brief.Ahead && p.Pointing != nil && p.Pointing.Name == p.Planning.Name && !p.PointsApart
	answer, err := p.ask(ctx, p.Planning, Question{Kind: kind, Frame: frame, Brief: &brief})
	plan := Plan{Checks: answer.Checks, Steps: answer.Then, hints: map[string]Hint{}}
	if kind == NextStep {
		plan.Steps = append([]Step{answer.Step}, answer.Then...)
	}
	for _, place := range answer.Places {
		plan.hints[place.Name] = Hint{place.Box, cmp.Or(answer.By, p.Planning.Name), answer.zoomable}
	}
	return plan, err
}

// asksBoxes is false for a fallback model that plans, but cannot point.
func (q query) asksBoxes() bool { return q.ahead && q.Brief.Boxes && q.profile.Points }

func (q query) aheadPrompt() (text string) {
	if q.ahead {
		text = q.fill(template("ahead-"+string(q.Kind))) + "\n"
	}
	if q.asksBoxes() {
		text += q.fill(template("ahead-boxes")) + "\n"
	}
	return text
}

func (q query) aheadProperties() (properties []Field) {
	if q.ahead {
		properties = append(properties, Field{"then", list(object(stepProperties(q)...), 0, maxAhead)})
	}
	if q.asksBoxes() {
		place := object(Field{"name", text(120)}, q.boxField())
		properties = append(properties, Field{"boxes", list(place, 0, maxPlaces)})
	}
	return properties
}

// withAhead adds a reply's further steps and boxes to its answer. They only save later calls, so a faulty one
// does not fail the reply: the steps end before a faulty step, and a faulty box is left out.
func (q query) withAhead(answer Answer, reply string) Answer {
	var r struct{ Then, Boxes []json.RawMessage }
	if !q.ahead || DecodeReply(reply, &r) != nil {
		return answer
	}
	for _, item := range r.Then[:min(len(r.Then), maxAhead)] {
		next, err := parseStep(q, string(item))
		if err != nil {
			break
		}
		answer.Then = append(answer.Then, next.Step)
	}
	for _, item := range r.Boxes[:min(len(r.Boxes), maxPlaces)] {
		var named struct{ Name string }
		if pointed, err := parseBox(q, string(item)); err == nil && q.asksBoxes() && json.Unmarshal(item, &named) == nil {
			answer.Places = append(answer.Places, core.Region{Name: oneLine(named.Name), Box: pointed.Box})
		}
	}
	return answer
}
