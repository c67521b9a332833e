package planner

import (
	"context"
	"slices"

	"tci/core"
)

// alarmKey is how a model is asked for the keys that have only a symbol.
const alarmKey = "the alarm bell or emergency call button"

// suggestsAlarm reports whether a request is about a panel that may have such a key.
func suggestsAlarm(request string) bool {
	signs := []string{"floor", "lift", "elevator", "alarm", "bell", "emergency", "sos"}
	return slices.ContainsFunc(core.Words(request), func(word string) bool { return slices.Contains(signs, word) })
}

// Nearby names what lies at a target's box, whatever the target was called: the
// labels there and, where the request suggests one, an alarm key.
func (p *Planner) Nearby(ctx context.Context, frame core.Frame, box core.Box, request string) ([]core.Region, error) {
	var regions []core.Region
	if p.sight() != nil {
		seen, err := p.survey(ctx, frame, box)
		if err != nil {
			return nil, err
		}
		regions = regionsOf(seen.all, box.Centre())
	}
	if p.Pointing != nil && suggestsAlarm(request) {
		answer, err := p.ask(ctx, p.Pointing, Question{Kind: Point, Frame: frame, Subject: alarmKey})
		if err != nil {
			return nil, err
		}
		regions = append(regions, core.Region{Name: "the alarm button", Box: answer.Box})
	}
	return slices.DeleteFunc(regions, func(r core.Region) bool { return !r.Box.Rect().Overlaps(box.Rect()) }), nil
}

// regionsOf lets loose text stand for what is beside it, unless the point is on a key with a name of its own.
// A key that only looks like an alarm goes to the gate as one, however unsure the reading.
func regionsOf(all []candidate, point core.Point) []core.Region {
	named := slices.ContainsFunc(namesAt(all, point), func(c candidate) bool { return isSure(c.Label) })
	var regions []core.Region
	for _, c := range keep(all, func(c candidate) bool { return c.Text != "" }) {
		box := c.Box.Rect()
		if !c.onControl() && !named {
			box = box.Inset(-2 * shortSide(c.Box))
		}
		regions = append(regions, core.Region{Name: nameOf(c), Box: core.BoxOf(box)})
	}
	return regions
}
