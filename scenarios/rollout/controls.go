package rollout

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"tci/core"
	"tci/perception/video"
)

// control is a control that an action names.
type control struct {
	name, source string
	box          core.Box
}

var (
	sequel = regexp.MustCompile(`(?i)[,;.]?\s+(?:and\s+)?then,?\s+|;\s+`)
	verb   = regexp.MustCompile(`(?i)^(?:first,? )?(?:press and hold|long[- ]press|press|push|tap|touch|hit|click|hold|` +
		`flip|toggle|rotate|turn|swipe|slide)(?: down on| on)?\s+`)
	manner = regexp.MustCompile(`(?i)\s+(?:once|twice|\w+ times|for \d.*|(?:anti|counter)?-?clockwise.*|` +
		`to (?:turn|start|stop|switch|set|select|open|close) .*)$`)
)

// targetsOf returns the controls that some actions name, in order.
func targetsOf(actions []string) (targets []string) {
	for _, action := range actions {
		for _, step := range sequel.Split(strings.TrimRight(strings.Join(strings.Fields(action), " "), ".!"), -1) {
			if target := manner.ReplaceAllString(verb.ReplaceAllString(step, ""), ""); target != "" {
				targets = append(targets, target)
			}
		}
	}
	return slices.Compact(targets)
}

// checkControls compares the touches with the controls that the actions name, in order.
func (ev *evaluation) checkControls(ctx context.Context) error {
	if len(ev.history.Touches) == 0 {
		return nil
	}
	named, why, err := ev.ground(ctx)
	if err != nil || why != "" {
		ev.leaveUnjudged(why, WrongControl)
		return err
	}
	touches := ev.history.Touches
	// A hand may hover on its way, so a stray touch counts only if a named control gets none.
	stray := slices.DeleteFunc(slices.Clone(touches), func(t video.Touch) bool {
		return slices.ContainsFunc(named, func(c control) bool { return ev.isOn(t, c) })
	})
	next, previous := 0, control{}
	for _, c := range named {
		on := func(t video.Touch) bool { return ev.isOn(t, c) }
		switch i, ever := slices.IndexFunc(touches[next:], on), slices.IndexFunc(touches, on); {
		case i >= 0:
			next, previous = next+i, c
		case ev.bent(c.box):
			ev.leaveUnjudged(deformed, WrongControl)
			return nil
		case ever >= 0:
			frames := append(ev.showTouch(touches[ever], c), ev.showTouch(touches[next], previous)...)
			ev.report(WrongOrder, fmt.Sprintf("It touches %q before %q.", c.name, previous.name), frames, c.source)
			return nil
		case len(stray) > 0:
			longest := slices.MaxFunc(stray, func(a, b video.Touch) int { return int((a.End - a.Start) - (b.End - b.Start)) })
			frames := append(ev.frames(ev.around(longest.Point), 0), ev.showTouch(longest, c)...)
			frames[0].Named = c.box
			ev.report(WrongControl, fmt.Sprintf("The finger rests elsewhere, and never on %q.", c.name), frames, c.source)
			return nil
		default:
			ev.report(WrongOrder, fmt.Sprintf("It leaves out the step on %q.", c.name), ev.showTouch(touches[len(touches)-1], c), c.source)
			return nil
		}
	}
	return nil
}

// ground finds each named control in the first frame, or says why not.
func (ev *evaluation) ground(ctx context.Context) (named []control, why string, err error) {
	switch {
	case len(ev.Actions) == 0:
		return nil, "a goal names no control", nil
	case ev.planner.Pointing == nil && ev.planner.Labels == nil:
		return nil, "finding the control needs the label reader, or a model that points", nil
	case !ev.history.Starts:
		return nil, "the video does not start with the first frame", nil
	}
	for _, target := range targetsOf(ev.Actions) {
		found, err := ev.planner.Ground(ctx, core.Frame{Image: ev.First}, target)
		if unusable(err) || (err == nil && !found.Found) {
			return nil, fmt.Sprintf("%q was not found in the first frame", target), nil
		} else if err != nil {
			return nil, "", err
		}
		named = append(named, control{target, found.Source, ev.history.FromGiven(found.Box)})
	}
	return named, "", nil
}

// isOn reports whether a touch is on a control, allowing for the breadth of a fingertip.
func (ev *evaluation) isOn(t video.Touch, c control) bool {
	return slices.ContainsFunc(append([]core.Point{t.Point}, t.Rivals...), func(p core.Point) bool {
		outside := math.Hypot(float64(max(c.box[0]-p[0], 0, p[0]-c.box[2])), float64(max(c.box[1]-p[1], 0, p[1]-c.box[3])))
		return outside <= 0.025*float64(max(ev.history.Canvas.X, ev.history.Canvas.Y))
	})
}

func (ev *evaluation) showTouch(t video.Touch, c control) []EvidenceFrame {
	frames := ev.frames(ev.around(t.Point), t.Start)
	frames[0].Named = ev.history.Carry(c.box, t.Start)
	return frames
}
