package nav

import (
	"math"
	"math/cmplx"

	"tci/core"
)

// WorkingDistance is the metres from its target at which an approach is taken to end. The robot does not report it.
const WorkingDistance = 0.3

// odometer reckons the base's way from the commands.
type odometer struct {
	moves  int
	metres float64
	// ahead is the last range that the robot gave from this pose.
	ahead float64
	poses map[int]floorPose
}

// floorPose has a place on the floor as a complex number, and a heading in radians.
type floorPose struct {
	at      complex128
	heading float64
}

func (o *odometer) follow(action core.Action, outcome core.Outcome, from, to int) {
	if action.Verb == core.Locate && outcome.Range > 0 {
		o.ahead = outcome.Range
	}
	if !action.Verb.ChangesView() || !outcome.Started() || outcome.Status == core.Unreachable {
		return
	}
	if action.Verb.MovesBase() {
		o.moves++
	}
	if o.poses == nil {
		o.poses = map[int]floorPose{}
	}
	start := o.poses[from]
	end, forwards := start, cmplx.Rect(1, start.heading)
	switch action.Verb {
	case core.ReturnTo:
		end = o.poses[to]
	case core.Approach:
		end.at += forwards * complex(max(0, o.ahead-WorkingDistance), 0)
	case core.BackUp:
		end.at -= forwards * complex(action.Metres, 0)
	case core.Strafe:
		end.at += forwards * complex(0, action.Metres)
	case core.Turn:
		end.heading += action.Degrees * math.Pi / 180
	}
	if to != from {
		o.poses[to], o.metres, o.ahead = end, o.metres+cmplx.Abs(end.at-start.at), 0
	}
}

// Travel returns the base's moves so far, and their length to a centimetre.
func (d *Driver) Travel() (moves int, metres float64) {
	return d.odometer.moves, math.Round(d.odometer.metres*100) / 100
}
