package nav

import (
	"fmt"
	"math"
	"slices"

	"tci/core"
)

// poses numbers the camera's poses, without knowing where
// they are: the same moves from the same pose give the same number.
type poses struct {
	now   int
	marks map[string]int
	paths map[string]int
	// headings has the degrees that each pose is turned, from the start or the last approach.
	headings map[int]float64
	// lastMove is the latest action that changed the view.
	lastMove core.Action
	// tooFar is true once the robot has said that its target is out of reach.
	tooFar bool
	// adrift is true after a move that was cut short, somewhere on its way.
	adrift bool
}

func newPoses() poses {
	return poses{marks: map[string]int{}, paths: map[string]int{}, headings: map[int]float64{}}
}

func (p *poses) follow(action core.Action, outcome core.Outcome) {
	finished := outcome.Status == core.Finished
	marked, known := p.marks[action.Pose]
	if action.Verb != core.Mark {
		p.tooFar = outcome.Reach == "unreachable" || outcome.Status == core.Unreachable
	}
	if action.Verb.ChangesView() {
		p.lastMove = action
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
	for _, move := range moves {
		if marked, known := p.marks[move.Pose]; move.Verb == core.ReturnTo && known {
			pose = marked
			continue
		}
		path := fmt.Sprint(pose, " ", move)
		if p.paths[path] == 0 {
			p.paths[path] = len(p.paths) + 1
			if move.Verb != core.Approach && move.Verb != core.GoTo {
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
		return p.lastMove.Verb == core.Look && math.Hypot(action.Pan-p.lastMove.Pan, action.Tilt-p.lastMove.Tilt) >= degrees
	case core.ReturnTo:
		// A planner's own moves may have brought the robot back to its mark already. An excursion's moves never do.
		excursion := action.Pose == ViewMark || action.Pose == ViewpointMark
		return excursion && !slices.Contains([]core.Verb{core.Look, core.Approach, core.ReturnTo}, p.lastMove.Verb) && !p.adrift
	}
	return math.Abs(action.Metres) >= metres || math.Abs(action.Degrees) >= degrees
}
