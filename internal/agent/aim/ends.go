package aim

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"tci/core"
	"tci/planner"
)

// controlPoint is a point on a control, right and down from its middle, in shares of its width and height.
type controlPoint [2]float64

func (p controlPoint) in(centre core.Point, box core.Box) core.Point {
	size := box.Rect().Size()
	return core.Point{centre[0] + int(math.Round(p[0]*float64(size.X))), centre[1] + int(math.Round(p[1]*float64(size.Y)))}
}

// ends has the two ends of each axis, the one with the lesser coordinate first.
var ends = [2][]string{{"left", "right"}, {"up", "down"}}

func endOf(axis int, sign float64) string {
	if sign < 0 {
		return ends[axis][0]
	}
	return ends[axis][1]
}

// axisOf returns an end's axis, and its sign along that.
func axisOf(end string) (axis int, sign float64) {
	if slices.Contains(ends[1], end) {
		axis = 1
	}
	return axis, float64(2*slices.Index(ends[axis], end) - 1)
}

// OppositeEnd returns the other end of the same axis, such as "down" for "up". It is "" for a word that names no end.
func OppositeEnd(end string) string {
	axis, sign := axisOf(end)
	if endOf(axis, sign) != end {
		return ""
	}
	return endOf(axis, -sign)
}

// Operation is an action as it will be sent, with the point to touch on its control.
type Operation struct {
	Action core.Action
	Target
	// Guessed is true if the end was neither given nor measured, so that it is worth storing once it has worked.
	Guessed bool
	// certain is true if the end was measured beyond doubt, so that the other end is not worth a try.
	certain bool
	// given is true if a person or a model named the end. Trying the other end would then undo what they want.
	given bool
}

// Plan decides how a control is operated: a rocker is pressed on its raised half, and a lever is flipped away from where it stands.
// The action's own direction is followed, unless it comes from the memory. A two-way switch may stand either way,
// so a measurement outranks the memory.
func (a *Aimer) Plan(ctx context.Context, action core.Action, target Target, recalled bool) (op Operation, err error) {
	op = Operation{Action: action, Target: target}
	named := planner.KindNamed(target.Name)
	if target.Kind == core.KindText {
		if op.Kind, err = a.Planner.KindAt(ctx, target.Frame, target.Box); err != nil {
			return op, err
		}
	}
	plainKey := named == core.KindKey && action.Direction == "" && action.Verb == core.Press
	if (action.Verb != core.Press && action.Verb != core.Flip) || action.Count > 1 || plainKey {
		op.Kind = cmp.Or(op.Kind, named)
		return op, nil
	}
	elongated := !target.named && 3*target.Box.ShortSide() < 2*target.Box.LongSide()
	declared := named.TwoEnded() || action.Verb == core.Flip || action.Direction != ""
	if !declared && !op.Kind.TwoEnded() && !elongated {
		return op, nil
	}
	reading, err := a.readEnd(ctx, target, action.Direction)
	if err != nil || (!declared && reading.kind == core.KindText && (reading.flat || !op.Kind.TwoEnded())) {
		return op, err
	}
	switch {
	case reading.kind != core.KindText && named != core.KindLever:
		op.Kind = reading.kind
	case named == core.KindLever || action.Verb == core.Flip:
		op.Kind = core.KindLever
	case op.Kind != core.KindLever || reading.flat:
		op.Kind = core.KindRocker
	}
	if reading.kind != op.Kind {
		reading.sure, reading.certain = "", false
	}
	given, stored := action.Direction, a.Memory.End(a.Goal, target.Name)
	if recalled && action.Verb == core.Press {
		given, stored = "", given
	}
	tried := a.control(target.Name, target.Epoch).otherEnd
	op.throw(cmp.Or(tried, given, reading.sure, stored, reading.likely), a.Driver.Robot.Abilities())
	op.given = given != ""
	op.Guessed, op.certain = tried != "" || given+reading.sure == "", reading.certain && op.Action.Direction == reading.sure
	a.Log.Say("point", fmt.Sprintf("it is a %s: %s %s", op.Kind, op.Action.Verb, op.Action.Direction))
	return op, nil
}

// throw makes the action that takes the control towards an end. A robot that cannot flip pushes a lever from the other side.
func (op *Operation) throw(end string, robot core.Abilities) {
	const fromPivot = 0.28
	op.Action.Direction = end
	axis, sign := axisOf(end)
	if robot.Can(core.Flip) && (op.Kind == core.KindLever || !robot.Can(core.Press)) {
		op.Action.Verb, op.Action.Count = core.Flip, 0
		return
	}
	if op.Kind == core.KindLever {
		sign = -sign
	}
	op.Action.Verb, op.Action.Count, op.at[axis] = core.Press, 1, sign*fromPivot
}

// endReading is what a control's relief says. kind and sure are empty unless it is clear. likely always names an end.
type endReading struct {
	kind         core.LabelKind
	sure, likely string
	// flat is true if the control was measured, and has no raised end. certain is true if sure is beyond doubt.
	flat, certain bool
}

// readEnd tries the likelier axis first. Most switches rock up and down, even square ones.
func (a *Aimer) readEnd(ctx context.Context, target Target, direction string) (reading endReading, err error) {
	axes := []int{1, 0}
	if size := target.Box.Rect().Size(); direction != "" {
		axis, _ := axisOf(direction)
		axes = []int{axis}
	} else if 4*size.X > 5*size.Y {
		axes = []int{0, 1}
	}
	for _, axis := range axes {
		shape, measured, err := a.measureRelief(ctx, target, axis)
		reading.likely = cmp.Or(reading.likely, endOf(axis, shape.rise))
		switch {
		case !measured:
			return reading, err
		case shape.spike > leverSpike:
			return endReading{kind: core.KindLever, sure: endOf(axis, -shape.lean), certain: math.Abs(shape.lean) > leastLean}, nil
		case shape.tilted():
			return endReading{kind: core.KindRocker, sure: endOf(axis, shape.rise), certain: shape.certain()}, nil
		}
		reading.flat = shape.stdError < leastRise
	}
	return reading, nil
}
