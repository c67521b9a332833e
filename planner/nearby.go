package planner

import (
	"context"
	"slices"

	"tci/core"
)

// alarmKey is the subject that a model is asked to point at, to find an alarm key that bears only a symbol.
const alarmKey = "the alarm bell or emergency call button"

// suggestsAlarm reports whether a request is about a panel that may have such a key.
func suggestsAlarm(request string) bool {
	return hasWord(request, "floor", "lift", "elevator", "alarm", "bell", "emergency", "sos")
}

// Nearby names what lies at a target's box, whatever the target was called: the
// labels there and, where the request suggests one, an alarm key.
func (p *Planner) Nearby(ctx context.Context, frame core.Frame, box core.Box, request string) ([]core.Region, error) {
	var regions []core.Region
	if p.onBoardReader() != nil {
		seen, err := p.scan(ctx, frame, box)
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
	return slices.DeleteFunc(regions, func(r core.Region) bool { return !r.Box.Overlaps(box) }), nil
}

// regionsOf turns labels into regions for the gate. Text on no control is enlarged to cover what is beside it, unless the point is
// on a key with a name of its own. Unsure readings are included, so that a key that may be an alarm is treated as one.
func regionsOf(all []candidate, point core.Point) []core.Region {
	named := slices.ContainsFunc(namesAt(all, point), func(c candidate) bool { return isSure(c.Label) })
	var regions []core.Region
	for _, c := range core.Filter(all, func(c candidate) bool { return c.Text != "" }) {
		box := c.Box.Rect()
		if !c.onControl() && !named {
			box = box.Inset(-2 * c.Box.ShortSide())
		}
		regions = append(regions, core.Region{Name: nameOf(c), Box: core.BoxOf(box)})
	}
	return regions
}
