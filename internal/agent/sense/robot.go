package sense

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"tci/core"
	"tci/internal/agent/aim"
	"tci/internal/agent/nav"
)

// Robot is the Viewer that drives to its viewpoints.
type Robot struct {
	*nav.Driver
	Aimer *aim.Aimer

	// toView takes the robot from where a round of looking began to a view, and toViewpoint from there to a further viewpoint.
	toView, toViewpoint *nav.Excursion
	view                core.View
	// tried has the ways from this view that are not to be taken again before the next wait.
	tried map[string]bool
	// ranges has the metres to each subject from this view.
	ranges map[string]float64
}

// Now implements Viewer.
func (r *Robot) Now() time.Time { return r.Clock.Now() }

// FeedWatchdog implements Viewer.
func (r *Robot) FeedWatchdog(phase time.Duration) { r.Robot.FeedWatchdog(phase) }

func (r *Robot) moves(view core.View) []core.Action {
	return nav.Moves(view, r.Robot.Abilities())
}

// ViewpointOf implements Viewer.
func (r *Robot) ViewpointOf(view core.View) int {
	switch {
	case r.toView == nil:
		return r.ViewpointAfter(r.Viewpoint(), r.moves(view))
	case view == r.view && r.CanReturn():
		return r.toViewpoint.Home // A wall may have cut the way there short.
	}
	return r.ViewpointAfter(r.toView.Home, r.moves(view))
}

// goTo reports whether the robot has the view's heading. Backing up may end early, at a wall.
func (r *Robot) goTo(ctx context.Context, view core.View) (bool, error) {
	if r.toView == nil {
		r.toView = r.Excursion(nav.ViewMark)
	} else if err := r.toViewpoint.Return(ctx); err != nil {
		return false, err
	}
	moves := r.moves(view)
	skipped, err := r.toView.Go(ctx, moves)
	if r.toViewpoint == nil || view != r.view {
		r.view, r.toViewpoint, r.tried, r.ranges = view, r.Excursion(nav.ViewpointMark), map[string]bool{}, map[string]float64{}
	}
	turns := func(move core.Action) bool { return move.Degrees != 0 || move.Pan != 0 }
	return view.Turn == 0 || (slices.ContainsFunc(moves, turns) && !slices.ContainsFunc(skipped, turns)), err
}

// Look implements Viewer. In a dry run, a view that needs a move is only announced.
func (r *Robot) Look(ctx context.Context, view core.View, exact bool) (nav.Shot, bool, error) {
	facing, err := r.goTo(ctx, view)
	if err != nil || (exact && !facing) || (!r.Armed && len(r.moves(view)) > 0) {
		return nav.Shot{}, false, err
	}
	shot, err := r.Driver.Look(ctx)
	return shot, err == nil, err
}

// Shift implements Viewer. It goes round the subject, and then towards it. An illegible subject is approached first.
func (r *Robot) Shift(ctx context.Context, view core.View, hint Hint) (nav.Shot, bool, error) {
	if !r.Armed {
		return nav.Shot{}, false, nil
	}
	if _, known := r.ranges[hint.Check.Subject]; !known || r.toView == nil || view != r.view {
		if err := r.measureRange(ctx, view, hint); err != nil {
			return nav.Shot{}, false, err
		}
	}
	for _, way := range r.ways(hint) {
		name := fmt.Sprint(way)
		expected := r.ViewpointAfter(r.toViewpoint.Home, way)
		if r.tried[name] || hint.Used[expected] {
			continue
		}
		reached, err := r.take(ctx, way, hint.Seen)
		if err != nil {
			return nav.Shot{}, false, err
		}
		// A way that ends at another viewpoint than expected, as after a blocked return, would otherwise be taken for ever.
		if r.tried[name] = !reached || !r.CanReturn() || r.Viewpoint() != expected; reached {
			shot, err := r.Driver.Look(ctx)
			return shot, err == nil, err
		}
	}
	return nav.Shot{}, false, nil
}

// measureRange asks the robot how far the subject is from the view, or else guesses.
func (r *Robot) measureRange(ctx context.Context, view core.View, hint Hint) error {
	if _, err := r.goTo(ctx, view); err != nil {
		return err
	}
	metres := nav.WorkingDistance + view.BackUp
	if hint.Check.Surroundings {
		metres = 2
	}
	var err error
	if hint.Seen.Box != (core.Box{}) && r.Can(core.Locate) {
		var located core.Outcome
		if _, located, err = r.Aimer.Send(ctx, core.Action{Verb: core.Locate}, aim.Target{Sighting: hint.Seen}); located.Range > 0 {
			metres = max(0.1, math.Round(located.Range*10)/10) // Rounded, so that the same view gives the same moves.
		}
	}
	r.ranges[hint.Check.Subject] = metres
	return aim.IgnoreRefusal(err)
}

func (r *Robot) ways(hint Hint) [][]core.Action {
	abilities, distance, bearing := r.Robot.Abilities(), r.ranges[hint.Check.Subject], 0.0
	placed := hint.Seen.Box != core.Box{}
	if placed {
		bearing = r.Bearing(hint.Seen.Frame, hint.Seen.Box)
	}
	var head *core.Action
	if moves := r.moves(r.view); len(moves) > 0 && moves[len(moves)-1].Verb == core.Look {
		head = &moves[len(moves)-1]
	}
	around := nav.Around(distance, bearing, head, abilities)
	if !r.CanReturn() {
		return around[:min(3, len(around))]
	}
	var closeUp, towards [][]core.Action
	if approach := (core.Action{Verb: core.Approach, Target: hint.Check.Subject}); placed && r.Can(core.Approach) {
		closeUp = [][]core.Action{{approach}, {approach, {Verb: core.BackUp, Metres: 0.35}}}
	}
	// With a wall or the panel behind it, the robot tries no way that starts backwards.
	backToPanel := math.Abs(r.view.Turn) > 135 && r.view.BackUp < nav.WorkingDistance
	if len(around) > 0 && (backToPanel || r.tried[fmt.Sprint(around[0])]) {
		around = slices.DeleteFunc(around, func(way []core.Action) bool { return way[0].Verb == core.BackUp })
		if head != nil {
			bearing += head.Pan
		}
		towards = nav.Towards(distance, bearing, abilities)
	}
	if hint.Illegible {
		return slices.Concat(closeUp, around, towards)
	}
	return slices.Concat(around, towards, closeUp)
}

// take reports whether all of a way's moves were made.
func (r *Robot) take(ctx context.Context, way []core.Action, seen aim.Sighting) (bool, error) {
	if way[0].Verb == core.Approach && !r.toViewpoint.Began(way[0]) {
		if err := r.toViewpoint.Return(ctx); err != nil {
			return false, err
		}
		made, err := r.toViewpoint.Step(ctx, way[0], func() (bool, error) {
			_, outcome, err := r.Aimer.Send(ctx, way[0], aim.Target{Sighting: seen})
			return outcome.Status == core.Finished, aim.IgnoreRefusal(err)
		})
		if !made || err != nil {
			return false, err
		}
	}
	skipped, err := r.toViewpoint.Go(ctx, way)
	return len(skipped) == 0, err
}

// Film implements Viewer.
func (r *Robot) Film(ctx context.Context, gap time.Duration) (nav.Shot, bool, error) {
	shot, err := r.Glance(ctx, gap)
	return shot, err == nil, err
}

// Await implements Viewer.
func (r *Robot) Await(ctx context.Context, view core.View, wait nav.Wait) (woke, ok bool, err error) {
	if !r.Now().Before(wait.Deadline) {
		return false, true, nil
	}
	if _, err := r.goTo(ctx, view); err != nil {
		return false, false, err
	}
	clear(r.tried)
	woke, err = r.Driver.Await(ctx, wait)
	return woke, err == nil, err
}

// Leave implements Viewer.
func (r *Robot) Leave(ctx context.Context) error {
	toView, toViewpoint := r.toView, r.toViewpoint
	if r.toView, r.toViewpoint = nil, nil; toView == nil {
		return nil
	}
	if !toView.Away() || !r.CanReturn() {
		if err := toViewpoint.Return(ctx); err != nil {
			return err
		}
	}
	return toView.Return(ctx)
}
