package rollout

import (
	"context"
	"slices"
	"time"

	"tci/core"
	"tci/perception/video"
)

// The answers that make the error.
const (
	Drum = "a machine's drum or turntable"
	Open = "open"
)

var (
	whatMoves = core.Check{
		Cue: core.Appearance, Subject: "the thing in the middle", Question: "What is in the middle of the picture?",
		Answers: []string{"something else", Drum}, Expect: []string{Drum},
	}
	itsDoor = core.Check{
		Cue: core.Appearance, Subject: "the machine's door", Question: "Is the machine's door open or closed?",
		Answers: []string{"closed", Open}, Expect: []string{Open},
	}
)

// checkDoors looks for a drum that turns with its door open. Pixels find what keeps moving, and a model is asked what
// it is and whether the door is open. The model is not told of the motion.
func (ev *evaluation) checkDoors(ctx context.Context) error {
	const most, apart = 2, 300 * time.Millisecond
	moving := slices.DeleteFunc(slices.Clone(ev.history.Departures), func(c video.Departure) bool { return c.Moving == 0 || c.Edge })
	if len(moving) > 0 && ev.planner.Reading == nil {
		ev.leaveUnjudged("something keeps moving, and only a model can say whether a door stands open", CommonSense)
		return nil
	}
	slices.SortStableFunc(moving, func(a, b video.Departure) int { return b.Box.Area() - a.Box.Area() })
	for _, c := range moving[:min(len(moving), most)] {
		// The hand has had time to leave by then, and the motion is known to go on.
		at := min(c.Moving+apart, ev.history.Length)
		frame, err := ev.frame(at)
		if err != nil {
			return err
		}
		box := ev.history.Carry(c.Box, at).Rect()
		crop := core.BoxOf(box.Inset(-max(box.Dx(), box.Dy())).Intersect(frame.Image.Rect))
		is, source, err := ev.holds(ctx, frame, whatMoves, crop)
		if is {
			is, source, err = ev.holds(ctx, frame, itsDoor, crop)
		}
		if is {
			ev.report(CommonSense, "A drum turns while its door is open.", ev.frames(c.Box, c.Moving, at, min(at+apart, ev.history.Length)), source)
		}
		if is || err != nil {
			return err
		}
	}
	return nil
}

// holds asks the model a check's question, and then its negation. It is true only if both answers agree with what the
// check expects.
func (ev *evaluation) holds(ctx context.Context, frame core.Frame, check core.Check, crop core.Box) (is bool, source string, err error) {
	e, err := ev.planner.Read(ctx, frame, check, crop)
	if err == nil && e.Answer == check.Expect[0] {
		e.Turned, err = ev.planner.AskNegated(ctx, frame, check, e)
	}
	if unusable(err) {
		e.Answer, err = core.CannotTell, nil
	}
	switch {
	case err != nil:
		return false, "", err
	case e.Answer == core.CannotTell, e.Turned == core.CannotTell, e.Turned == e.Answer:
		ev.leaveUnjudged("something keeps moving, and the model could not say what, or whether a door stands open", CommonSense)
		return false, "", nil
	}
	return e.Answer == check.Expect[0], e.Source, nil
}
