package agent

import (
	"slices"

	"tci/core"
	"tci/perception"
)

// spot is where one thing has been pointed at. A model's box lands on a
// neighbour now and then, and does so again when asked from the same viewpoint,
// so the boxes from separate viewpoints are tracked onto each other and vote.
type spot struct{ places []*place }

// place is one thing in the room that boxes have landed on.
type place struct {
	// latest is the newest sighting of it, which was in this epoch of the run.
	latest     sighting
	epoch      int
	viewpoints []int
	// rivals were seen to be something else.
	rivals []*place
}

// Only the newest few places are tried, since each try is a search of the frame.
const placesTried = 3

// add returns the place that a box is on.
func (s *spot) add(seen sighting, viewpoint, epoch int) (*place, error) {
	var found *place
	var rivals []*place
	for _, p := range s.likeliest() {
		now, err := follow(p.latest, seen.frame)
		switch {
		case err != nil:
			return nil, err
		case !now.Found:
		case found == nil && seen.box.Contains(now.Centre) && now.Box.Contains(seen.box.Centre()):
			found = p
		// After an action or a wait, the thing itself may have moved.
		case p.epoch == epoch || !now.Changed:
			rivals = append(rivals, p)
		}
	}
	if found == nil {
		found = &place{}
		s.places = append(s.places, found)
	}
	if found.latest, found.epoch = seen, epoch; !slices.Contains(found.viewpoints, viewpoint) {
		found.viewpoints = append(found.viewpoints, viewpoint)
	}
	for _, rival := range rivals {
		found.rivals, rival.rivals = append(found.rivals, rival), append(rival.rivals, found)
	}
	return found, nil
}

func (s *spot) likeliest() []*place {
	places := slices.Clone(s.places)
	slices.Reverse(places)
	slices.SortStableFunc(places, func(a, b *place) int { return len(b.viewpoints) - len(a.viewpoints) })
	return places[:min(len(places), placesTried)]
}

func (p *place) standing() core.Place {
	switch {
	case slices.ContainsFunc(p.rivals, func(rival *place) bool { return len(rival.viewpoints) >= len(p.viewpoints) }):
		return core.Astray
	case len(p.viewpoints) > 1:
		return core.Agreed
	}
	return ""
}

// agreed returns the place that separate viewpoints agree on, or nil.
func (s *spot) agreed() *place {
	for _, p := range s.likeliest() {
		if p.standing() == core.Agreed {
			return p
		}
	}
	return nil
}

func (s *spot) seenFrom(viewpoint int) bool {
	return slices.ContainsFunc(s.places, func(p *place) bool { return slices.Contains(p.viewpoints, viewpoint) })
}

// follow finds a sighting's box in another frame.
func follow(seen sighting, frame core.Frame) (perception.Sighting, error) {
	if seen.frame.Image == frame.Image {
		return perception.Sighting{Found: true, Box: seen.box, Centre: seen.box.Centre()}, nil
	}
	target, err := perception.NewTarget(seen.frame, seen.box)
	if err != nil {
		return perception.Sighting{}, err
	}
	defer target.Close()
	return target.In(frame)
}
