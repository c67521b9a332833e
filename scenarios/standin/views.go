package standin

import (
	"cmp"
	"image"
	"math"
	"slices"

	"tci/core"
	"tci/scenarios/sim"
)

// viewOf returns the least move from which a thing is seen well enough in every one of the scenes.
func viewOf(thing sim.Object, enough func(sighting) bool, scenes ...sim.Scene) (core.View, bool) {
	// In metres. Backing up a little is simpler than turning.
	for _, try := range []struct {
		backUp float64
		turn   bool
	}{{0, false}, {0.15, false}, {0.3, false}, {0, true}, {0.6, false}, {0.3, true}, {0.6, true}, {1, true}, {1.4, true}} {
		view := core.View{BackUp: try.backUp}
		if try.turn {
			view = facing(scenes[0], thing, view)
		}
		if !slices.ContainsFunc(scenes, func(scene sim.Scene) bool {
			there, clear := scene.From(view)
			return !clear || !enough(sighting{thing, there.Project(thing)})
		}) {
			return view, true
		}
	}
	return facing(scenes[0], thing, core.View{}), false
}

// facing adds the turn and tilt that bring a thing near the middle of the picture.
func facing(scene sim.Scene, thing sim.Object, view core.View) core.View {
	const near = 8 // Degrees.
	there, _ := scene.From(view)
	turn, tilt, tilted := there.Bearing(thing)
	if math.Abs(turn) > near {
		view.Turn = math.Round(turn)
	}
	if math.Abs(tilt-tilted) > near {
		view.Tilt = cmp.Or(math.Round(tilt), 1) // No tilt would leave the head as it is.
	}
	return view
}

// Beyond this angle from square on, in degrees, a face is too slanted to use.
const steepest = 65

func square(s sighting) bool { return math.Abs(s.Aside) <= steepest }

// readable leaves room for the robot's errors. Something large need not fit.
func readable(s sighting) bool {
	const large = sim.Height / 2
	return s.legible() && s.side() >= 2*leastRead && square(s) && (clearOfEdges(s, 25) || (s.Text == "" && s.side() >= large))
}

func clearOfEdges(s sighting, pixels int) bool {
	return !s.rect().Empty() && s.rect().In(image.Rect(0, 0, sim.Width, sim.Height).Inset(pixels))
}

func pointable(s sighting) bool {
	return s.side() >= leastFound && square(s) && (clearOfEdges(s, 4) || s.side() >= sim.Height/2)
}

// moveToReach returns a move that must come before a control can be operated.
func moveToReach(scene sim.Scene, control sim.Object) (core.Action, bool) {
	for _, shown := range scene.Objects() {
		if shown.ID == control.ID {
			control = shown
		}
	}
	view, found := viewOf(control, pointable, scene)
	switch {
	case view.BackUp > 0:
		return core.Action{Verb: core.BackUp, Metres: view.BackUp}, true
	case view.Turn != 0:
		return core.Action{Verb: core.Turn, Degrees: view.Turn}, true
	case view.Tilt != 0:
		return core.Action{Verb: core.Look, Tilt: view.Tilt}, true
	case !found && scene.Project(control).Box == core.Box{}:
		// It is straight ahead, and hidden. Its face is best seen from square on.
		return core.Action{Verb: core.Strafe, Metres: math.Copysign(0.6, scene.Project(control).Aside)}, true
	}
	return core.Action{}, false
}
