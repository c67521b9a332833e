package verify

import (
	"cmp"
	"math"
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

// SecondViews returns single motions to a separate viewpoint that should keep
// the subject in view, the best first, for a robot that cannot come back.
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

// Around returns ways to further viewpoints of a subject, each from the check's
// own view, the best first. They differ by 30 cm in range or 20° in bearing,
// since a reader repeats its mistakes over less. The subject is so many
// metres away, and degrees to the left.
func Around(distance, bearing float64, robot core.Abilities) [][]core.Action {
	const step, angle, widest, radians = 0.35, 27, 1.2, math.Pi / 180
	left, distance := distance*math.Sin(bearing*radians), distance*math.Cos(bearing*radians)
	aside := func(ahead, side float64) []core.Action {
		metres := side * math.Round(min(widest, ahead*math.Tan(angle*radians)+max(0, side*left))*100) / 100
		turn := core.View{Turn: math.Round(math.Atan2(left-metres, ahead) / radians)}
		return append([]core.Action{{Verb: core.Strafe, Metres: metres}}, Moves(turn, robot)...)
	}
	var ways [][]core.Action
	for steps := range 3 {
		var back []core.Action
		if steps > 0 {
			back = []core.Action{{Verb: core.BackUp, Metres: step * float64(steps)}}
			ways = append(ways, back)
		}
		ways = append(ways, slices.Concat(back, aside(distance+step*float64(steps), 1)), slices.Concat(back, aside(distance+step*float64(steps), -1)))
	}
	ways[0], ways[1], ways[2] = ways[2], ways[0], ways[1] // A step back is the quickest.
	return slices.DeleteFunc(ways, func(way []core.Action) bool {
		return slices.ContainsFunc(way, func(move core.Action) bool { return !robot.Can(move.Verb) })
	})
}

// Towards returns ways to nearer viewpoints, for a robot with its back to a wall.
// No action drives forwards, so it turns side on and strafes.
func Towards(distance, bearing float64, robot core.Abilities) (ways [][]core.Action) {
	const step, nearest, farthest = 0.35, 0.8, 1.4
	for steps := 1.0; steps*step <= min(farthest, distance-nearest) && robot.Can(core.Turn, core.Strafe); steps++ {
		ways = append(ways, []core.Action{{Verb: core.Turn, Degrees: bearing + 90}, {Verb: core.Strafe, Metres: -math.Round(steps*step*100) / 100}, {Verb: core.Turn, Degrees: -90}})
	}
	return ways
}

// InOrder sorts checks as they should be read. A change may pass, so those come
// first, the soonest due first. A state must hold at the end, so it is read
// after everything that takes longer.
func InOrder(a, b core.Check) int {
	rank := func(c core.Check) float64 {
		if c.Change {
			return -1 / c.Within
		}
		return 1 / c.Within
	}
	return cmp.Compare(rank(a), rank(b))
}

// Search returns the views in which to look for a check's subject: the planned
// one, and then the rest of the circle or, for something on the panel, a wider view of it.
func Search(check core.Check) []core.View {
	views := []core.View{check.View}
	others := []core.View{{BackUp: check.View.BackUp}, {BackUp: check.View.BackUp + 0.5}}
	if check.Surroundings {
		others = nil
		for _, turn := range []float64{180, 120, -120, 60, -60, 0} {
			others = append(others, core.View{BackUp: check.View.BackUp, Turn: turn})
		}
	}
	for _, view := range others {
		if view != check.View {
			views = append(views, view)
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
