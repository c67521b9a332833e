package aim

import (
	"cmp"
	"context"
	"math"
	"slices"

	"tci/core"
	"tci/internal/agent/nav"
)

const (
	// A run searches at most this often at one place, and each search goes close to at most so many panels.
	maxSearches, maxVisits = 2, 3
	// In metres. A panel within nearCandidate in the first view is visited before the robot looks round.
	// No panel beyond furthestCandidate is visited.
	nearCandidate, furthestCandidate = 2, 6
)

// Recogniser reports whether a shot shows what is searched for. promising is false if the detector finds nothing in it.
type Recogniser func(shot nav.Shot, promising bool) (bool, error)

// gaze is a direction from where a search began: of the base, and of the head on it.
type gaze struct{ turn, pan, tilt float64 }

// candidate is a panel that was seen from too far away to tell whether it has the control.
type candidate struct {
	Sighting
	gaze
	// bearing is in degrees from where the search began. metres is zero if the robot cannot say.
	bearing, metres float64
}

type search struct {
	*Aimer
	shows     Recogniser
	excursion *nav.Excursion
	// at is the present gaze. Its tilt is NaN until the head has been set.
	at         gaze
	candidates []candidate
	visited    []candidate
}

// MaySearch is false once a control has been operated here. A key that is then missing is on another screen, not another device.
func (a *Aimer) MaySearch() bool {
	return a.Driver.Armed && !a.Plain && !a.touched && a.searches < maxSearches
}

// Search looks round, with the head first and then the base, and goes close to the panels that it sees.
// It leaves the robot facing what it has found, or else back where it began.
func (a *Aimer) Search(ctx context.Context, name string, shows Recogniser) (found bool, err error) {
	a.searches++
	a.Log.Say("search", name+" is not in view, so the robot looks round")
	s := &search{Aimer: a, shows: shows, excursion: a.Driver.Excursion(nav.SearchMark), at: gaze{tilt: math.NaN()}}
	wasCloseUp := a.closeUp
	a.closeUp = false
	if err := a.Driver.Retract(ctx); err != nil {
		return false, err
	}
	first, found, err := s.scan(ctx)
	if found || err != nil {
		return found, err
	}
	if wasCloseUp {
		s.visited, s.candidates = s.candidates, nil
	}
	if found, err := s.visitCandidates(ctx, 1, nearCandidate); found || err != nil {
		return found, err
	}
	if found, err := s.sweep(ctx, first.Frame); found || err != nil {
		return found, err
	}
	if found, err := s.visitCandidates(ctx, maxVisits, furthestCandidate); found || err != nil {
		return found, err
	}
	a.closeUp = wasCloseUp
	return false, s.excursion.Return(ctx)
}

// gazes covers the circle with views that overlap. A head also looks down, where a control is when the robot stands close, and up.
func gazes(across, down float64, robot core.Abilities, pans bool) (all []gaze) {
	tilts, sides := []float64{0}, []float64{0}
	if robot.Can(core.Look) {
		tilts = []float64{math.Round(-0.25 * down), math.Round(-0.9 * down)}
	}
	step := math.Round(0.7 * across)
	if robot.Can(core.Look) && (pans || !robot.Can(core.Turn)) {
		sides = []float64{0, step, -step}
	}
	stations := 1.0
	if robot.Can(core.Turn) {
		stations = math.Ceil(360 / (step * float64(len(sides))))
	}
	for station := range int(stations) {
		turn := math.Round(360 * float64(station) / stations)
		for _, pan := range sides {
			for _, tilt := range tilts {
				all = append(all, gaze{turn, pan, tilt})
			}
		}
		if station == 0 && robot.Can(core.Look) {
			all = append(all, gaze{tilt: math.Round(0.5 * down)})
		}
	}
	return all
}

func (s *search) sweep(ctx context.Context, frame core.Frame) (bool, error) {
	across, down := s.Driver.FieldOfView(frame)
	for todo := gazes(across, down, s.Driver.Robot.Abilities(), true); len(todo) > 0; todo = todo[1:] {
		next := todo[0]
		turned, err := s.face(ctx, next)
		found := false
		if turned && err == nil {
			_, found, err = s.scan(ctx)
		}
		switch {
		case err != nil:
			return false, err
		case found && s.Driver.Can(core.Turn) && next.pan != 0:
			_, err = s.face(ctx, gaze{turn: next.turn + next.pan, tilt: next.tilt})
			return true, err
		case found:
			return true, nil
		case !turned && next.pan != 0 && next.turn == 0 && s.Driver.Can(core.Turn):
			todo = gazes(across, down, s.Driver.Robot.Abilities(), false) // The head only tilts.
		}
	}
	return false, nil
}

// face reports whether the robot has made the moves.
func (s *search) face(ctx context.Context, to gaze) (made bool, err error) {
	step := func(move core.Action) (bool, error) {
		return s.excursion.Step(ctx, move, func() (bool, error) { return s.Driver.Move(ctx, move) })
	}
	if degrees := math.Remainder(to.turn-s.at.turn, 360); degrees != 0 {
		if made, err = step(core.Action{Verb: core.Turn, Degrees: degrees}); !made {
			return false, err
		}
		s.at.turn = to.turn
	}
	if to != s.at && !math.IsNaN(to.tilt) && s.Driver.Can(core.Look) {
		if made, err = step(core.Action{Verb: core.Look, Pan: to.pan, Tilt: to.tilt}); !made {
			return false, err
		}
		s.at = to
	}
	return true, nil
}

// scan notes the panels in a view that does not show what is searched for.
func (s *search) scan(ctx context.Context) (shot nav.Shot, found bool, err error) {
	shot, boxes, found, err := s.examine(ctx)
	across, _ := s.Driver.FieldOfView(shot.Frame)
	for _, box := range boxes {
		if found || err != nil {
			break
		}
		left := across * (0.5 - float64(box.Centre()[0])/float64(shot.Image.Rect.Dx()))
		next := candidate{Sighting: Sighting{shot, box}, gaze: s.at, bearing: s.at.turn + s.at.pan + left}
		const apart = 8 // Degrees.
		same := func(other candidate) bool { return math.Abs(math.Remainder(other.bearing-next.bearing, 360)) < apart }
		if slices.ContainsFunc(slices.Concat(s.candidates, s.visited), same) {
			continue
		}
		var ranges []float64
		if ranges, err = s.Driver.Ranges(ctx, box.Centre()); err == nil {
			next.metres = ranges[0]
			s.candidates = append(s.candidates, next)
		}
	}
	return shot, found, err
}

func (s *search) examine(ctx context.Context) (shot nav.Shot, panels []core.Box, found bool, err error) {
	if shot, err = s.Driver.Look(ctx); err != nil {
		return shot, nil, false, err
	}
	s.Driver.Robot.FeedWatchdog(s.Planner.Timeout())
	panels, able, err := s.Planner.FindPanels(ctx, shot.Frame)
	if err == nil {
		found, err = s.shows(shot, len(panels) > 0 || !able)
	}
	return shot, panels, found, err
}

// visitCandidates goes to the nearest panels or, with no ranges, to those that look largest.
func (s *search) visitCandidates(ctx context.Context, most int, metres float64) (bool, error) {
	slices.SortStableFunc(s.candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(cmp.Or(a.metres, nearCandidate), cmp.Or(b.metres, nearCandidate)), b.Box.Area()-a.Box.Area())
	})
	for ; most > 0 && len(s.candidates) > 0 && s.candidates[0].metres <= metres && s.Driver.Can(core.Approach); most-- {
		next := s.candidates[0]
		s.candidates, s.visited = s.candidates[1:], append(s.visited, next)
		if found, err := s.visit(ctx, next); found || err != nil {
			return found, err
		}
		if err := s.excursion.Return(ctx); err != nil {
			return false, err
		}
		s.at = gaze{tilt: math.NaN()}
		if !s.Driver.CanReturn() {
			s.candidates = nil // They were seen from a pose that is lost.
		}
	}
	return false, nil
}

func (s *search) visit(ctx context.Context, to candidate) (found bool, err error) {
	if faced, err := s.face(ctx, to.gaze); !faced {
		return false, err
	}
	approach := core.Action{Verb: core.Approach, Target: "a panel"}
	near, err := s.excursion.Step(ctx, approach, func() (bool, error) {
		_, outcome, err := s.Send(ctx, approach, Target{Sighting: to.Sighting})
		return outcome.Status == core.Finished || outcome.Status == core.Blocked, IgnoreRefusal(err)
	})
	if s.closeUp = near; near && err == nil {
		_, _, found, err = s.examine(ctx)
	}
	s.closeUp = found
	return found, err
}
