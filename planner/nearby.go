package planner

import (
	"context"
	"slices"

	"tci/core"
)

// alarmKey is how a model is asked for the keys that have only a symbol.
const alarmKey = "the alarm bell or emergency call button"

// suggestsAlarm reports whether the panel may have such a key. Most pictures show a floor, so that word counts only in a request.
func suggestsAlarm(request, state string) bool {
	has := func(text string, signs ...string) bool {
		return slices.ContainsFunc(core.Words(text), func(word string) bool { return slices.Contains(signs, word) })
	}
	return has(request, "floor", "lift") || has(request+" "+state, "elevator", "alarm", "bell", "emergency", "sos")
}

// Nearby names what lies at a target's box, whatever the target was called: the
// labels there and, where the request or the blind reading suggests one, an alarm key.
func (p *Planner) Nearby(ctx context.Context, frame core.Frame, box core.Box, request, state string) ([]core.Region, error) {
	var regions []core.Region
	if p.Labels != nil {
		_, keys, err := p.search(ctx, frame, nameIn(""), box)
		if err != nil {
			return nil, err
		}
		regions = regionsOf(keys, box.Centre())
	}
	if p.Pointing != nil && suggestsAlarm(request, state) {
		answer, err := p.ask(ctx, p.Pointing, Question{Kind: Point, Frame: frame, Subject: alarmKey})
		if err != nil {
			return nil, err
		}
		regions = append(regions, core.Region{Name: "the alarm button", Box: answer.Box})
	}
	return slices.DeleteFunc(regions, func(r core.Region) bool { return !r.Box.Rect().Overlaps(box.Rect()) }), nil
}

// regionsOf lets a label with no outline stand for what is beside it, unless the point is on a key of its own.
func regionsOf(keys []core.Label, point core.Point) []core.Region {
	under, labelled := keyAt(keys, point)
	var regions []core.Region
	for _, key := range keys {
		box := key.Box.Rect()
		if !outlined(key) && (!labelled || under.Confidence < confident) {
			box = box.Inset(-2 * min(box.Dx(), box.Dy()))
		}
		regions = append(regions, core.Region{Name: nameOf(key), Box: core.BoxOf(box)})
	}
	return regions
}
