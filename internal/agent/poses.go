package agent

import (
	"fmt"
	"math"

	"tci/core"
)

// The loop's own marks. A planner's names cannot start with an underscore.
const workMark, backMark, viewMark = "_work", "_back", "_view"

// poses numbers the places that the camera has been, without knowing where
// they are: the same moves from the same pose give the same number.
type poses struct {
	now int
	// work is where the last control was operated. Views are relative to it.
	work  int
	marks map[string]int
	paths map[string]int
	// headings has the degrees that each pose is turned, from the start or the last approach.
	headings map[int]float64
	// latest is the last move, and tooFar is true once the robot has said that its target is out of reach.
	latest core.Action
	tooFar bool
	// adrift is true after a move that was cut short, somewhere on its way.
	adrift bool
}

func (p *poses) follow(action core.Action, outcome core.Outcome) {
	if p.marks == nil {
		p.marks, p.paths, p.headings = map[string]int{}, map[string]int{}, map[int]float64{}
	}
	finished := outcome.Status == core.Finished
	marked, known := p.marks[action.Pose]
	if p.tooFar = outcome.Reach == "unreachable" || outcome.Status == core.Unreachable; action.Verb.ChangesView() {
		p.latest = action
	}
	switch {
	case action.Verb == core.Mark && finished:
		p.marks[action.Pose] = p.now
	case action.Verb == core.ReturnTo && finished && known:
		p.now, p.adrift = marked, false
	// A blocked move may have gone nowhere, so it makes no separate viewpoint.
	case action.Verb.ChangesView() && outcome.Status == core.Blocked:
		p.adrift = true
	case action.Verb.ChangesView() && finished:
		p.now = p.after(p.now, action)
	}
}

// after numbers the pose that moves lead to.
func (p *poses) after(pose int, moves ...core.Action) int {
	if p.paths == nil {
		p.marks, p.paths, p.headings = map[string]int{}, map[string]int{}, map[int]float64{}
	}
	for _, move := range moves {
		path := fmt.Sprint(pose, " ", move)
		if p.paths[path] == 0 {
			if p.paths[path] = len(p.paths) + 1; move.Verb != core.Approach {
				p.headings[p.paths[path]] = p.headings[pose] + move.Degrees + move.Pan
			}
		}
		pose = p.paths[path]
	}
	return pose
}

// surelyMoves is false for a move that could leave the view much as it is.
func (p *poses) surelyMoves(action core.Action) bool {
	const metres, degrees = 0.1, 3
	switch action.Verb {
	case core.Approach:
		return p.tooFar
	case core.Look:
		return p.latest.Verb == core.Look && math.Hypot(action.Pan-p.latest.Pan, action.Tilt-p.latest.Tilt) >= degrees
	case core.ReturnTo:
		// Other moves may have brought it back already. The loop's own never do.
		return (action.Pose == backMark || action.Pose == viewMark) && p.latest.Verb != core.Look && !p.adrift
	}
	return math.Abs(action.Metres) >= metres || math.Abs(action.Degrees) >= degrees
}
