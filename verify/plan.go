package verify

import (
	"slices"
	"time"

	"tci/core"
)

// Moves returns the motions that reach a view, leaving out those that the
// robot lacks. A robot that cannot turn pans its head instead.
func Moves(view core.View, robot core.Abilities) []core.Action {
	var moves []core.Action
	if view.BackUp > 0 && robot.Can(core.BackUp) {
		moves = append(moves, core.Action{Verb: core.BackUp, Metres: view.BackUp})
	}
	head := core.Action{Verb: core.Look, Pan: view.Turn, Tilt: view.Tilt}
	if view.Turn != 0 && robot.Can(core.Turn) {
		moves, head.Pan = append(moves, core.Action{Verb: core.Turn, Degrees: view.Turn}), 0
	}
	if (head.Pan != 0 || head.Tilt != 0) && robot.Can(core.Look) {
		moves = append(moves, head)
	}
	return moves
}

// SecondViews returns motions to a separate viewpoint that should keep the
// subject in view, the best first. Close to a panel, only backing up does.
func SecondViews(check core.Check, robot core.Abilities) []core.Action {
	const step, shortStep = 0.3, 0.1
	moves := []core.Action{
		{Verb: core.BackUp, Metres: step},
		{Verb: core.Strafe, Metres: shortStep},
		{Verb: core.Strafe, Metres: -shortStep},
	}
	if check.Surroundings {
		moves = []core.Action{{Verb: core.Strafe, Metres: step}, {Verb: core.Strafe, Metres: -step}, moves[0]}
	}
	return slices.DeleteFunc(moves, func(move core.Action) bool { return !robot.Can(move.Verb) })
}

// Search returns the views in which to look for a check's subject: the planned
// one and, for something in the surroundings, the rest of the circle.
func Search(check core.Check) []core.View {
	views := []core.View{check.View}
	if check.Surroundings {
		for _, turn := range []float64{180, 120, -120, 60, -60} {
			if view := (core.View{BackUp: check.View.BackUp, Turn: turn}); view != check.View {
				views = append(views, view)
			}
		}
	}
	return views
}

// NextReading returns when to ask a model again about a subject that keeps
// changing: a few times before the deadline, and once just after it.
func (c Case) NextReading(now time.Time) time.Time {
	const readings, least = 3, 2 * time.Second
	next := now.Add(max(least, core.Seconds(c.Check.Within)/readings))
	if deadline := c.Deadline(); deadline.Before(next) {
		return deadline
	}
	return next
}
