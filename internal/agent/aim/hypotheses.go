package aim

import (
	"math"
	"slices"

	"tci/core"
	"tci/internal/agent/nav"
)

// Hypotheses are the objects in the room that one name has been pointed at. A model's box
// lands on a neighbour now and then, and does so again from the same viewpoint. So the
// boxes from separate viewpoints are tracked onto each other, and vote.
type Hypotheses struct {
	tracks []*Track
	count  int
	// misses counts the viewpoints, gone to for a second opinion, in which the name was not found.
	misses int
}

// Track is one object that boxes have landed on.
type Track struct {
	// ID counts from 1.
	ID     int
	Latest Sighting
	// Moving is true once it was seen to keep moving.
	Moving bool
	// boxes has the track's box from each viewpoint in which it was pointed at.
	boxes map[int]core.Box
	// votes are the views that were far enough apart to err separately.
	votes []aspect
	// refuted is true once a reader has found the subject beside its box, and not in it.
	refuted bool
	// rivals are the tracks that were seen to be on other objects.
	rivals []*Track
}

// aspect is how an object was seen: from what heading, and how large.
type aspect struct{ heading, size float64 }

func (a aspect) like(other aspect) bool {
	const degrees, ratio = 15, 1.25
	return math.Abs(math.Remainder(a.heading-other.heading, 360)) < degrees && max(a.size, other.size) < ratio*min(a.size, other.size)
}

const (
	// Only the likeliest few tracks are followed, since each try is a search of the frame.
	tracksTried = 3
	// Boxes that overlap this much are on one object. The share is low, since parallax shifts an object against its background.
	sameOverlap = 0.25
)

// Add returns the track that a box is on.
func (h *Hypotheses) Add(seen Sighting) (*Track, error) {
	found, rivals, err := h.match(seen)
	if err != nil {
		return nil, err
	}
	if found == nil {
		h.count++
		found = &Track{ID: h.count, boxes: map[int]core.Box{}}
		h.tracks = append(h.tracks, found)
	}
	found.Latest, found.boxes[seen.Viewpoint] = seen, seen.Box
	size := seen.Box.Rect().Size()
	if vote := (aspect{seen.Heading, math.Hypot(float64(size.X), float64(size.Y))}); !slices.ContainsFunc(found.votes, vote.like) {
		found.votes = append(found.votes, vote)
	}
	for _, rival := range rivals {
		found.rivals, rival.rivals = append(found.rivals, rival), append(rival.rivals, found)
	}
	// Each track holds a frame, so only a few are kept.
	if likeliest := h.likeliest(); len(h.tracks) > 2*tracksTried {
		h.tracks = slices.DeleteFunc(h.tracks, func(t *Track) bool { return t != found && !slices.Contains(likeliest, t) })
	}
	return found, nil
}

// match returns the track that a box is on, if any, and the tracks that are seen to be elsewhere.
func (h *Hypotheses) match(seen Sighting) (found *Track, rivals []*Track, err error) {
	if i := slices.IndexFunc(h.tracks, func(t *Track) bool { return t.boxes[seen.Viewpoint].IoU(seen.Box) > 0.5 }); i >= 0 {
		found = h.tracks[i]
	}
	for _, t := range h.likeliest() {
		if found != nil && !found.challengedBy(t) {
			continue
		}
		now, err := t.Latest.Follow(seen.Frame)
		apart := !seen.Box.Contains(now.Centre) && !now.Box.Contains(seen.Box.Centre())
		switch {
		case err != nil:
			return nil, nil, err
		case !now.Found:
		case found == nil && seen.Box.IoU(now.Box) > sameOverlap:
			found = t
		// After an action or a wait, the thing itself may have moved.
		case apart && (t.Latest.Epoch == seen.Epoch || !now.Changed):
			rivals = append(rivals, t)
		}
	}
	return found, rivals, nil
}

// challengedBy reports whether another track could still outvote this one, and is not yet known to be its rival.
func (t *Track) challengedBy(other *Track) bool {
	return other != t && t.Standing() != core.Confirmed && !slices.Contains(t.rivals, other) && len(t.votes) <= len(other.votes)
}

// Tracks returns the tracks that are still kept.
func (h *Hypotheses) Tracks() []*Track { return h.tracks }

func (h *Hypotheses) likeliest() []*Track {
	tracks := slices.Clone(h.tracks)
	slices.Reverse(tracks)
	slices.SortStableFunc(tracks, func(a, b *Track) int { return len(b.votes) - len(a.votes) })
	return tracks[:min(len(tracks), tracksTried)]
}

// margin is the track's votes less those of its best rival.
func (t *Track) margin() int {
	best := 0
	for _, rival := range t.rivals {
		// Two moving tracks are no rivals. Steam or a flame cannot be tracked, so each may have followed the wall behind it.
		if !rival.refuted && (!t.Moving || !rival.Moving) {
			best = max(best, len(rival.votes))
		}
	}
	return len(t.votes) - best
}

// Standing says how far the track can be trusted.
func (t *Track) Standing() core.Place {
	switch {
	case t.refuted, t.margin() < 0, t.margin() == 0 && len(t.votes) == 1 && len(t.rivals) == 1:
		return core.Outlier
	case t.margin() > 0 && len(t.votes) > 1:
		return core.Confirmed
	}
	// Where no track wins, tracking is as likely to be at fault as pointing.
	return ""
}

// Refute makes the track an outlier for good.
func (t *Track) Refute() { t.refuted = true }

// Leader returns the track that separate viewpoints agree on, or nil.
func (h *Hypotheses) Leader() *Track {
	for _, t := range h.likeliest() {
		if t.Standing() == core.Confirmed {
			return t
		}
	}
	return nil
}

// Carry moves a track on to a shot, with no vote. It reports whether the track was found there, and whether it looks as it did.
func (t *Track) Carry(shot nav.Shot) (found, same bool, err error) {
	now, err := t.Latest.Follow(shot.Frame)
	if err == nil && now.Found {
		t.Latest = Sighting{shot, now.Box}
	}
	return now.Found, now.Found && !now.Changed, err
}

func (h *Hypotheses) seenFrom(viewpoint int) bool {
	return slices.ContainsFunc(h.tracks, func(t *Track) bool { return t.PointedFrom(viewpoint) })
}

// PointedFrom reports whether a box from the viewpoint has landed on the track.
func (t *Track) PointedFrom(viewpoint int) bool { return t.boxes[viewpoint] != core.Box{} }

// Certain is true of a track that leads by so many viewpoints that one more could not outvote it.
func (t *Track) Certain() bool { return t.margin() >= 3 }
