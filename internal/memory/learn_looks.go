package memory

import (
	"cmp"
	"strings"

	"tci/core"
	"tci/perception/looks"
	"tci/planner/panel"
)

// Each look costs time in every frame, so a thing with this many learns no more.
const maxLooks = 16

// learnOutcome stores how a check's subject looks when the check is met, and how it looked at the start. It returns a
// name for the starting state, which becomes the route's precondition, or "".
func (l *learner) learnOutcome(seen MetCheck) (start string) {
	if len(seen.After) == 0 {
		return ""
	}
	expected := strings.Join(seen.Check.Expect, separator)
	met := panel.Look{Reads: expected}
	if seen.Check.Cue == core.Motion {
		met.Reads = "" // One picture cannot show that.
	}
	for _, example := range seen.After {
		l.learnLook(seen.Check.Subject, example, met)
	}
	// A model's reading of the start was never verified. So it is stored only as what the look seemed, and as not being
	// the end state.
	before := panel.Look{Seems: expected}
	if seen.Changed {
		before.Not, before.Seems = met.Reads, seen.Seemed
	}
	for _, example := range seen.Before {
		if example = withBox(seen.After, example); example.Box == (core.Box{}) {
			continue
		}
		if look := l.learnLook(seen.Check.Subject, example, before); look != nil && start == "" {
			start = cmp.Or(strings.Split(look.Reads, separator)[0], look.Seems, look.Picture)
		}
	}
	if seen.Check.Cue == core.Motion {
		return before.Seems
	}
	return start
}

// withBox fills in a missing box, by finding the object of the other pictures in this one.
func withBox(from []Example, to Example) Example {
	for _, other := range from {
		if to.Box != (core.Box{}) {
			break
		}
		if box, found := looks.Carry(looks.Look{Picture: other.Picture, Box: other.Box}, to.Picture); found {
			to.Box = box
		}
	}
	return to
}

// learnControl keeps how a control looks from afar, for the approach.
func (l *learner) learnControl(at step) {
	if at.Afar.Picture == nil {
		return
	}
	if afar := withBox([]Example{at.Aimed}, at.Afar); afar.Box != (core.Box{}) {
		l.learnLook(at.Action.Target, afar, panel.Look{})
	}
}

// learnLook adds a look to a thing. If the picture matches a stored look, it adds what is known to that look instead.
// It returns nil if the thing has no room for more.
func (l *learner) learnLook(name string, example Example, known panel.Look) *panel.Look {
	thing := l.panel.ThingNamed(name)
	if thing == nil {
		l.panel.Things = append(l.panel.Things, panel.Thing{Name: name})
		thing = &l.panel.Things[len(l.panel.Things)-1]
	}
	if len(thing.Looks) > 0 {
		stored, err := matcherOf(thing, l.picture)
		if l.fail(err) {
			return nil
		}
		if seen := stored.In(example.Picture); seen.Found && seen.Box.Contains(example.Box.Centre()) && len(seen.Like) > 0 {
			look := &thing.Looks[seen.Like[0]]
			mergeLook(look, known)
			return look
		}
	}
	if len(thing.Looks) >= maxLooks {
		return nil
	}
	known.Picture, known.Box = l.file(example.Picture), core.BoxOf(example.Box.Rect().Intersect(example.Picture.Rect))
	thing.Looks = append(thing.Looks, known)
	return &thing.Looks[len(thing.Looks)-1]
}

// mergeLook adds what is known to a stored look. A verified reading cancels a Not that contradicts it.
func mergeLook(look *panel.Look, known panel.Look) {
	has := func(readings string) bool {
		return strings.Contains(separator+look.Reads+separator, separator+readings+separator)
	}
	switch {
	case known.Reads == "" || has(known.Reads):
	case look.Reads == "":
		look.Reads = known.Reads
	default:
		look.Reads += separator + known.Reads
	}
	look.Not, look.Seems = cmp.Or(look.Not, known.Not), cmp.Or(look.Seems, known.Seems)
	if look.Not != "" && has(look.Not) {
		look.Not = ""
	}
}
