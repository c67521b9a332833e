package nav

import (
	"math"
	"slices"

	"tci/core"
)

// Moves returns the motions that reach a view, leaving out those that the
// robot lacks. A robot that cannot turn pans its head instead. A view with a turn
// sets the head's tilt even to zero, since an approach may have left it looking down.
func Moves(view core.View, robot core.Abilities) []core.Action {
	var moves []core.Action
	if view.BackUp > 0 && robot.Can(core.BackUp) {
		moves = append(moves, core.Action{Verb: core.BackUp, Metres: view.BackUp})
	}
	head := core.Action{Verb: core.Look, Pan: view.Turn, Tilt: view.Tilt}
	if view.Turn != 0 && robot.Can(core.Turn) {
		moves, head.Pan = append(moves, core.Action{Verb: core.Turn, Degrees: view.Turn}), 0
	}
	if (view.Turn != 0 || view.Tilt != 0 || view.Level) && robot.Can(core.Look) {
		moves = append(moves, head)
	}
	return moves
}

// Around returns ways to further viewpoints of a subject, each from the check's
// own view, the best first. They differ by 35 cm in range or 27° in bearing,
// since a reader repeats its mistakes over less. The subject is so many
// metres away, and degrees to the left.
func Around(distance, bearing float64, robot core.Abilities) [][]core.Action {
	const step, angle, widest, radians = 0.35, 27, 1.2, math.Pi / 180
	left, distance := distance*math.Sin(bearing*radians), distance*math.Cos(bearing*radians)
	aside := func(ahead, side float64) []core.Action {
		metres := side * math.Round(min(widest, ahead*math.Tan(angle*radians)+max(0, side*left))*100) / 100
		// The head keeps its tilt, so only the first move of the turn is made.
		turn := Moves(core.View{Turn: math.Round(math.Atan2(left-metres, ahead) / radians)}, robot)
		return append([]core.Action{{Verb: core.Strafe, Metres: metres}}, turn[:min(1, len(turn))]...)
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

// Search returns the views in which to look for a subject that its check's own view does not
// show: the rest of the circle or, for something on the panel, wider views of it.
func Search(check core.Check) []core.View {
	others := []core.View{{BackUp: check.View.BackUp}, {BackUp: check.View.BackUp + 0.35}, {BackUp: check.View.BackUp + 0.8}}
	if check.Surroundings {
		others = nil
		for _, turn := range []float64{180, 120, -120, 60, -60, 0} {
			others = append(others, core.View{BackUp: check.View.BackUp, Turn: turn, Level: turn == 0})
		}
	}
	return slices.DeleteFunc(others, func(view core.View) bool { return view == check.View })
}
