package agent

import (
	"math"
	"slices"

	"tci/core"
	"tci/perception"
)

// spot is where one thing has been pointed at. A model's box lands on a
// neighbour now and then, and does so again when asked from the same viewpoint,
// so the boxes from separate viewpoints are tracked onto each other and vote.
type spot struct {
	places []*place
	// suspect is true once operating it has not had its effect.
	suspect bool
	used    int // The epoch in which it was last asked for.
}

// place is one thing in the room that boxes have landed on.
type place struct {
	// latest is the newest sighting of it, which was in this epoch of the run.
	latest sighting
	epoch  int
	// boxes has the box from each viewpoint that gave this place.
	boxes map[int]core.Box
	// votes are those that were far enough apart to err separately.
	votes []outlook
	// rivals were seen to be something else.
	rivals []*place
	// still is true if it was seen not to move before anything was done, and moving once it was seen to.
	still, moving bool
	// sure is true of one that the memory has found, which needs no votes.
	sure bool
}

// outlook is how a thing was seen: from what heading, and how large.
type outlook struct{ heading, size float64 }

func (o outlook) like(other outlook) bool {
	const degrees, ratio = 15, 1.25
	return math.Abs(math.Remainder(o.heading-other.heading, 360)) < degrees && max(o.size, other.size) < ratio*min(o.size, other.size)
}

// Only the likeliest few places are tried.
const placesTried = 3

// add returns the place that a box is on.
func (s *spot) add(seen sighting, viewpoint int, heading float64, epoch int) (*place, error) {
	found := s.repeated(seen.box, viewpoint)
	var rivals []*place
	for _, p := range s.likeliest() {
		// Each try is a search of the frame, so none is made that could change nothing.
		if found != nil && (p == found || found.standing() == core.Agreed || slices.Contains(found.rivals, p) || len(found.votes) > len(p.votes)) {
			continue
		}
		now, err := follow(p.latest, seen.frame)
		switch {
		case err != nil:
			return nil, err
		case !now.Found:
		case found == nil && overlap(seen.box, now.Box) > sameShare:
			found = p
		// After an action or a wait, the thing itself may have moved.
		case !seen.box.Contains(now.Centre) && !now.Box.Contains(seen.box.Centre()) && (p.epoch == epoch || !now.Changed):
			rivals = append(rivals, p)
		}
	}
	if found == nil {
		found = &place{boxes: map[int]core.Box{}}
		s.places = append(s.places, found)
	}
	found.latest, found.epoch, found.boxes[viewpoint] = seen, epoch, seen.box
	size := seen.box.Rect().Size()
	if vote := (outlook{heading, math.Hypot(float64(size.X), float64(size.Y))}); !slices.ContainsFunc(found.votes, vote.like) {
		found.votes = append(found.votes, vote)
	}
	for _, rival := range rivals {
		found.rivals, rival.rivals = append(found.rivals, rival), append(rival.rivals, found)
	}
	if len(s.places) > 2*placesTried {
		s.places = slices.DeleteFunc(slices.Clone(s.places), func(p *place) bool { return p != found && !slices.Contains(s.likeliest(), p) })
	}
	return found, nil
}

// repeated returns the place that had much the same box from the same viewpoint, or nil.
func (s *spot) repeated(box core.Box, viewpoint int) *place {
	for _, p := range s.places {
		if overlap(p.boxes[viewpoint], box) > 0.5 {
			return p
		}
	}
	return nil
}

// Boxes that share this much are of one thing. Its depth shifts it against its background.
const sameShare = 0.25

// overlap is the share of two boxes' bounds that both cover.
func overlap(a, b core.Box) float64 {
	both, either := a.Rect().Intersect(b.Rect()).Size(), a.Rect().Union(b.Rect()).Size()
	return float64(both.X*both.Y) / float64(max(1, either.X*either.Y))
}

func (s *spot) likeliest() []*place {
	places := slices.Clone(s.places)
	slices.Reverse(places)
	slices.SortStableFunc(places, func(a, b *place) int { return len(b.votes) - len(a.votes) })
	return places[:min(len(places), placesTried)]
}

// lead is its viewpoints less those of its best rival.
func (p *place) lead() int {
	if p.sure {
		return firmLead
	}
	best := 0
	for _, rival := range p.rivals {
		// Steam or a flame cannot be tracked. What was found is the wall behind it.
		if !p.moving || !rival.moving {
			best = max(best, len(rival.votes))
		}
	}
	return len(p.votes) - best
}

func (p *place) standing() core.Place {
	switch {
	case p.lead() < 0, p.lead() == 0 && len(p.votes) == 1 && len(p.rivals) == 1:
		return core.Astray
	// Where no place wins, tracking is as likely to be at fault as pointing.
	case p.sure, p.lead() > 0 && len(p.votes) > 1:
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

// overrule returns the place that other viewpoints agree on, in the frame of a box that went astray.
func (s *spot) overrule(pointed *place, epoch int) (*place, error) {
	best := s.agreed()
	if best == nil || pointed.standing() != core.Astray {
		return pointed, nil
	}
	here, err := follow(best.latest, pointed.latest.frame)
	if err != nil || !here.Found {
		return pointed, err
	}
	best.latest, best.epoch = sighting{frame: pointed.latest.frame, box: here.Box}, epoch
	return best, nil
}

func (s *spot) seenFrom(viewpoint int) bool {
	return slices.ContainsFunc(s.places, func(p *place) bool { return p.boxes[viewpoint] != core.Box{} })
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
