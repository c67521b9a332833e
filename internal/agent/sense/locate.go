package sense

import (
	"context"
	"strings"

	"tci/core"
	"tci/internal/agent/aim"
	"tci/verify"
)

// location is where one subject has been found. All sessions of a run share it.
type location struct {
	aim.Hypotheses
	// current is the track that the subject was last taken to be on.
	current *aim.Track
	// views maps a planned view that did not show the subject to the view in which a search found it.
	views map[core.View]core.View
}

func (c *Collector) locationOf(name string) *location {
	if c.locations == nil {
		c.locations = map[string]*location{}
	}
	key := core.Spelling(strings.TrimPrefix(strings.ToLower(name), "the "))
	if c.locations[key] == nil {
		c.locations[key] = &location{views: map[core.View]core.View{}}
	}
	return c.locations[key]
}

// Forget drops where things were found, for a robot that has gone to another place.
func (c *Collector) Forget() { c.locations = nil }

// Suggest takes a planner's box round a check's subject as the pointing model's answer from that viewpoint.
func (c *Collector) Suggest(check core.Check, seen aim.Sighting) error {
	location := c.locationOf(check.Subject)
	if seen.Box == (core.Box{}) || !mayBeAhead(check) || (location.current != nil && location.current.PointedFrom(seen.Viewpoint)) {
		return nil
	}
	track, err := location.Add(seen)
	if err == nil && (location.current == nil || track.Standing() == core.Confirmed) {
		location.current = track
	}
	return err
}

// locate gives the subject's latest frame a box. It returns false if a model finds no such thing there.
// With no model, a subject that on-board sight cannot place has no box, and the whole frame is read.
func (r *responder) locate(ctx context.Context, s *subject) (bool, error) {
	if r.Planner.Pointing == nil || !r.aided {
		found, err := r.Planner.Locate(ctx, s.latest.Frame, s.check.Subject)
		// A caption or a display that bears the subject's name is no lamp, and would be read as an unlit one.
		canGlow := found.Kind.Control() || found.Kind == core.KindLamp
		if found.Found && (canGlow || s.check.Cue != core.Lamp) {
			s.boxes[s.latest.Viewpoint] = found.Box
		}
		// What was found from here is still there, though the detector may not know it in its new state.
		s.latest.Box = s.boxes[s.latest.Viewpoint]
		return true, err
	}
	location := r.locationOf(s.name)
	track, err := r.trackOf(ctx, location, s)
	if track == nil || err != nil {
		return false, err
	}
	location.current, s.track, s.latest = track, track, track.Latest
	return true, r.tellStandings(s)
}

// tellStandings tells the session of each track that has been confirmed or outvoted since it gave evidence.
func (r *responder) tellStandings(s *subject) error {
	for _, t := range r.locationOf(s.name).Tracks() {
		if told, known := s.standings[t.ID]; known && told != t.Standing() {
			s.standings[t.ID] = t.Standing()
			if err := r.mark(verify.Entry{Index: s.index, Mark: verify.Placed, Track: t.ID, Place: t.Standing()}); err != nil {
				return err
			}
		}
	}
	return nil
}

// mayFollow reports whether a subject's box may be tracked to its latest frame, so that the model need not point again.
func (r *responder) mayFollow(t *aim.Track, s *subject) bool {
	if t == nil || t.Standing() == core.Outlier {
		return false
	}
	if last := r.judge.Case(s.index).LastReading(); last.Track == t.ID && last.Answer == core.CannotTell {
		return t.Latest.Viewpoint == s.latest.Viewpoint
	}
	// A box in which the expected text was read is hardly on a neighbour.
	saysSo := s.check.Cue == core.Text && verify.Supports(s.check, r.judge.Case(s.index).Latest())
	return t.Latest.Viewpoint == s.latest.Viewpoint || t.PointedFrom(s.latest.Viewpoint) || t.Certain() || saysSo
}

func (r *responder) trackOf(ctx context.Context, location *location, s *subject) (*aim.Track, error) {
	shot := s.latest.Shot
	if t := location.current; r.mayFollow(t, s) {
		if found, _, err := t.Carry(shot); found || err != nil {
			return t, err
		}
	}
	box, found, err := r.Planner.PointAt(ctx, shot.Frame, s.check)
	if !found || err != nil {
		return nil, err
	}
	track, err := location.Add(aim.Sighting{Shot: shot, Box: box})
	if leader := location.Leader(); err == nil && leader != nil && track.Standing() == core.Outlier {
		if found, _, err := leader.Carry(shot); found || err != nil {
			return leader, err
		}
	}
	return track, err
}

func outlier(t *aim.Track) bool { return t != nil && t.Standing() == core.Outlier }
