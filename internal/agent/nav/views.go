package nav

import (
	"cmp"
	"math"
	"slices"

	"tci/core"
)

// Any head is taken to pan this many degrees each way.
const easyPan = 45

// Moves returns the motions that reach a view, leaving out those that the robot lacks. The head makes a small turn, and
// any turn that the base cannot. A view with a turn sets the head's tilt even to zero, since an approach may have left it looking down.
func Moves(view core.View, robot core.Abilities) []core.Action {
	if view.Start {
		return []core.Action{{Verb: core.ReturnTo, Pose: StartMark}}
	}
	var moves []core.Action
	if view.BackUp > 0 && robot.Can(core.BackUp) {
		moves = append(moves, core.Action{Verb: core.BackUp, Metres: view.BackUp})
	}
	head := core.Action{Verb: core.Look, Pan: view.Turn, Tilt: view.Tilt}
	if byHead := math.Abs(view.Turn) <= easyPan && robot.Can(core.Look); view.Turn != 0 && robot.Can(core.Turn) && !byHead {
		moves, head.Pan = append(moves, core.Action{Verb: core.Turn, Degrees: view.Turn}), 0
	}
	if (view.Turn != 0 || view.Tilt != 0 || view.Level) && robot.Can(core.Look) {
		moves = append(moves, head)
	}
	return moves
}

// Around returns ways to further viewpoints of a subject, each from the check's own view, the cheapest first. They differ
// by 35 cm in range or 27° in bearing, since a reader repeats its mistakes over less. distance is in metres, and bearing in
// degrees to the left of the camera. head is the view's look action, or nil. If it is set, the head can turn in place of the base.
func Around(distance, bearing float64, head *core.Action, robot core.Abilities) [][]core.Action {
	const step, angle, widest, radians = 0.35, 27, 1.2, math.Pi / 180
	look := *cmp.Or(head, &core.Action{Verb: core.Look})
	back := step
	if look.Pan != 0 { // The base then backs up at an angle to the line of sight.
		back = math.Round(100*step/max(0.5, math.Cos((bearing+look.Pan)*radians))) / 100
	}
	left, distance := distance*math.Sin((bearing+look.Pan)*radians), distance*math.Cos((bearing+look.Pan)*radians)
	aside := func(steps int, side float64) (way []core.Action) {
		ahead := distance + back*float64(steps)
		metres := side * math.Round(min(widest, ahead*math.Tan(angle*radians)+max(0, side*left))*100) / 100
		degrees := math.Round(math.Atan2(left-metres, ahead) / radians)
		face := core.Action{Verb: core.Turn, Degrees: degrees - look.Pan}
		if (head != nil && math.Abs(degrees) <= easyPan) || !robot.Can(core.Turn) {
			face = core.Action{Verb: core.Look, Pan: degrees, Tilt: look.Tilt}
		}
		way = slices.Repeat([]core.Action{{Verb: core.BackUp, Metres: back}}, steps)
		if side != 0 {
			way = append(way, core.Action{Verb: core.Strafe, Metres: metres})
		}
		if (side != 0 || look.Pan != 0) && degrees != look.Pan && robot.Can(face.Verb) {
			way = append(way, face)
		}
		return way
	}
	// A way that continues the one before it needs no return in between.
	ways := [][]core.Action{aside(1, 0), aside(1, 1), aside(0, -1), aside(0, 1), aside(1, -1), aside(2, 0), aside(2, 1), aside(2, -1)}
	return slices.DeleteFunc(ways, func(way []core.Action) bool {
		return slices.ContainsFunc(way, func(move core.Action) bool { return !robot.Can(move.Verb) })
	})
}

// Towards returns ways to nearer viewpoints, for a robot with its back to a wall.
// No action drives forwards, so it turns side on and strafes.
func Towards(distance, bearing float64, robot core.Abilities) (ways [][]core.Action) {
	const step, nearest, farthest = 0.35, 0.8, 1.4
	for steps := 1.0; steps*step <= min(farthest, distance-nearest) && robot.Can(core.Turn, core.Strafe); steps++ {
		strafe := core.Action{Verb: core.Strafe, Metres: -math.Round(steps*step*100) / 100}
		ways = append(ways, []core.Action{{Verb: core.Turn, Degrees: bearing + 90}, strafe, {Verb: core.Turn, Degrees: -90}})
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
