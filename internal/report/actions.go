package report

import (
	"cmp"
	"fmt"

	"tci/core"
	"tci/internal/record"
)

// interaction is an action in a replayed video.
type interaction struct {
	T       float64
	Action  string
	Changes []stateChange
	Pairs   [][2]*figure
}

type stateChange struct{ Part, Before, After string }

func (p *Page) takeActions(actions []record.Interaction) {
	picture := func(when string, state record.PartState) *figure {
		return p.Images.figure(state.Frame, grown(state.Crop, 1), core.Box{}, fmt.Sprintf("%s, %.1f to %.1f s", when, state.From, state.To))
	}
	for _, a := range actions {
		shown := interaction{T: a.T, Action: a.Action}
		for _, c := range a.Changes {
			shown.Changes = append(shown.Changes, stateChange{c.Part, cmp.Or(c.Before.Value, "not read"), cmp.Or(c.After.Value, "changed")})
			shown.Pairs = append(shown.Pairs, [2]*figure{picture("Before", c.Before), picture("After", c.After)})
		}
		p.Actions = append(p.Actions, shown)
	}
}
