package nav

import (
	"context"
	"math"
	"slices"

	"tci/core"
)

// The loop's own marks. A planner's names cannot start with an underscore.
const (
	workMark = "_work"
	// ViewMark is where the robot returns to from a check's view, and ViewpointMark from a further viewpoint.
	ViewMark, ViewpointMark = "_back", "_view"
	// StartMark is where the robot set out for its first control, and SearchMark where a search began.
	StartMark, SearchMark = "_start", "_search"
)

// Excursion takes the robot away from a pose, and brings it back.
type Excursion struct {
	driver *Driver
	mark   string
	// Home is the viewpoint that it started from.
	Home int
	// tried has the moves that were sent since the robot left home, and made has those of them that finished.
	tried, made []core.Action
}

// Excursion starts an excursion from the present pose. Nested excursions need different marks.
func (d *Driver) Excursion(mark string) *Excursion {
	return &Excursion{driver: d, mark: mark, Home: d.poses.now}
}

// CanReturn reports whether the robot can come back to a pose exactly.
func (d *Driver) CanReturn() bool { return d.Armed && d.Can(core.Mark, core.ReturnTo) }

// Go makes some moves from home, and returns those that failed. It goes home first, unless the moves continue those already tried.
func (x *Excursion) Go(ctx context.Context, moves []core.Action) (skipped []core.Action, err error) {
	if err := x.turnDirectly(ctx, moves); err != nil {
		return nil, err
	}
	if len(moves) < len(x.tried) || !slices.Equal(moves[:len(x.tried)], x.tried) {
		if err := x.Return(ctx); err != nil {
			return nil, err
		}
	}
	for _, move := range moves[len(x.tried):] {
		if _, err := x.Step(ctx, move, func() (bool, error) { return x.driver.Move(ctx, move) }); err != nil {
			return nil, err
		}
	}
	return core.Filter(moves, func(move core.Action) bool { return !slices.Contains(x.made, move) }), nil
}

// turnDirectly turns straight from the present heading to the new one, if the new moves differ from the last only in that turn.
func (x *Excursion) turnDirectly(ctx context.Context, moves []core.Action) error {
	turns := func(move core.Action) bool { return move.Verb == core.Turn }
	i := slices.IndexFunc(moves, turns)
	if i < 0 || i != slices.IndexFunc(x.tried, turns) || moves[i] == x.tried[i] || !slices.Equal(x.tried, x.made) {
		return nil
	}
	onlyLooksFollow := !slices.ContainsFunc(x.tried[i+1:], func(move core.Action) bool { return move.Verb != core.Look })
	if !onlyLooksFollow || len(moves) != len(x.tried) || !slices.Equal(moves[:i], x.tried[:i]) {
		return nil
	}
	turn := core.Action{Verb: core.Turn, Degrees: math.Remainder(moves[i].Degrees-x.tried[i].Degrees, 360)}
	made, err := x.driver.Move(ctx, turn)
	if made {
		x.tried, x.made = slices.Clone(moves[:i+1]), slices.Clone(moves[:i+1])
		x.driver.poses.now = x.driver.poses.after(x.Home, x.made...)
	}
	return err
}

// Step adds one move, which the caller sends.
func (x *Excursion) Step(ctx context.Context, move core.Action, send func() (bool, error)) (bool, error) {
	if len(x.tried) == 0 {
		if err := x.driver.markHere(ctx, x.mark); err != nil {
			return false, err
		}
	}
	made, err := send()
	x.tried = append(x.tried, move)
	if made {
		x.made = append(x.made, move)
	}
	return made, err
}

// Cover adds any moves that do makes to the excursion. Home is marked just before the first, so not at all if there is none.
func (x *Excursion) Cover(ctx context.Context, do func() error) error {
	x.driver.beforeMove = func() error {
		_, err := x.Step(ctx, core.Action{Verb: core.Approach}, func() (bool, error) { return true, nil })
		return err
	}
	defer func() { x.driver.beforeMove = nil }()
	return do()
}

// Return goes home. A robot with no marks undoes what it can, which is all but driving backwards or forwards.
func (x *Excursion) Return(ctx context.Context) error {
	d, tried, made := x.driver, x.tried, x.made
	x.tried, x.made = nil, nil
	if len(tried) == 0 {
		return nil
	}
	if d.CanReturn() {
		return d.returnTo(ctx, x.mark, x.Home)
	}
	home := true
	for _, move := range slices.Backward(made) {
		undone := false
		if move.Verb != core.BackUp && move.Verb != core.Approach {
			var err error
			if undone, err = d.Move(ctx, core.Action{Verb: move.Verb, Degrees: -move.Degrees, Metres: -move.Metres}); err != nil {
				return err
			}
		}
		home = home && undone
	}
	if home {
		d.poses.now = x.Home
	}
	x.Home = d.poses.now
	return nil
}

// Away reports whether the robot may have left home.
func (x *Excursion) Away() bool { return len(x.tried) > 0 }

// Began reports whether one move, and no other, has been made since home.
func (x *Excursion) Began(move core.Action) bool {
	return len(x.tried) == 1 && slices.Equal(x.made, []core.Action{move})
}

func (d *Driver) markHere(ctx context.Context, name string) error {
	if marked, ok := d.poses.marks[name]; (ok && marked == d.poses.now && !d.poses.adrift) || !d.CanReturn() {
		return nil
	}
	_, err := d.Move(ctx, core.Action{Verb: core.Mark, Pose: name})
	return err
}

// returnTo goes back to a pose, but only if the named mark still holds that pose.
func (d *Driver) returnTo(ctx context.Context, name string, pose int) error {
	if marked, ok := d.poses.marks[name]; !ok || marked != pose || (d.poses.now == pose && !d.poses.adrift) {
		return nil
	}
	_, err := d.Move(ctx, core.Action{Verb: core.ReturnTo, Pose: name})
	return err
}

// MarkStart marks the present pose as the one that core.View's Start means. It reports whether the robot can come back to it.
func (d *Driver) MarkStart(ctx context.Context) (bool, error) {
	err := d.markHere(ctx, StartMark)
	marked, known := d.poses.marks[StartMark]
	return known && marked == d.poses.now, err
}

// LeaveWork marks the pose from which the last control was operated, before a planner's move takes the robot away from it.
func (d *Driver) LeaveWork(ctx context.Context, work int) error {
	if d.poses.now != work {
		return nil
	}
	return d.markHere(ctx, workMark)
}

// ReturnToWork undoes a planner's moves, since the checks' views are relative to where the robot worked.
func (d *Driver) ReturnToWork(ctx context.Context, work int) error {
	return d.returnTo(ctx, workMark, work)
}
