package rollout

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"tci/core"
	"tci/perception/video"
	"tci/planner"
	"tci/verify"
)

// judgeChecks reads the checks in the first frame and in two frames at the end. Those two stand in for two viewpoints,
// since a video has only one. The end of the video is every check's deadline.
func (ev *evaluation) judgeChecks(ctx context.Context, checks []core.Check, by ...string) error {
	last := ev.history.Last()
	var frames [3]core.Frame
	for i, at := range []time.Duration{0, last[0], last[1]} {
		var err error
		if frames[i], err = ev.frame(at); err != nil {
			return err
		}
	}
	var findings []verify.Finding
	var shown core.Box
	for _, check := range checks {
		if check.Cue == core.Sound {
			continue
		}
		check.Within = 0
		c, box, err := ev.gather(ctx, check, frames)
		if err != nil && !unusable(err) {
			return err
		}
		if findings = append(findings, c.Judge()); shown == (core.Box{}) || c.Judge().Status == verify.Unmet {
			shown = box
		}
		for _, e := range c.Evidence {
			by = append(by, e.Source)
		}
	}
	verdict, why := verify.Decide(findings)
	reached := map[core.Verdict]Answer{core.Verified: Yes, core.Failed: No, core.Unknown: Unknown}[verdict]
	if reached == Yes {
		why += ": " + strings.Join(core.Map(findings, func(f verify.Finding) string { return f.Check.String() }), "; ")
	}
	ev.setReached(reached, "By the checks, "+why+".", shown, by...)
	return nil
}

// gather collects a check's evidence. It also returns the subject's box, which is zero if no model points.
func (ev *evaluation) gather(ctx context.Context, check core.Check, frames [3]core.Frame) (c verify.Case, box core.Box, err error) {
	c = verify.Case{Check: check, Acted: frames[0].Captured}
	if check.Cue != core.Brightness {
		var found bool
		if box, found, err = ev.planner.PointAt(ctx, frames[0], check); err != nil || !found {
			return c, box, err
		}
		if box != (core.Box{}) {
			box = ev.history.OnCanvas(box, 0)
		}
	}
	for i, frame := range frames {
		seen, err := ev.read(ctx, check, frame, box, i > 0)
		for _, e := range seen {
			if e.Viewpoint, e.Captured = i, frame.Captured; i == 0 {
				c.Baseline = append(c.Baseline, e)
			} else {
				c.Evidence = append(c.Evidence, e)
			}
		}
		if err != nil {
			return c, box, err
		}
	}
	return c, box, nil
}

func (ev *evaluation) read(ctx context.Context, check core.Check, frame core.Frame, box core.Box, atEnd bool) ([]core.Evidence, error) {
	measured := func(answer string) ([]core.Evidence, error) {
		return []core.Evidence{{Source: core.SourcePixels, Measured: true, Answer: answer}}, nil
	}
	var crop core.Box
	if box != (core.Box{}) {
		crop = planner.CropOf(check, ev.history.Carry(box, frame.Captured.Sub(epoch)), frame)
	}
	switch light := math.Log(ev.history.Gain); {
	case check.Cue == core.Brightness && atEnd && light > lightStep:
		return measured(core.Brighter)
	case check.Cue == core.Brightness && atEnd && light < -lightStep:
		return measured(core.Darker)
	case check.Cue == core.Motion && box != (core.Box{}):
		moves := slices.ContainsFunc(ev.history.Departures, func(c video.Departure) bool {
			return c.Moving > 0 && c.Box.Overlaps(box) && (atEnd && c.Still == 0 || !atEnd && c.Before <= 2*slack)
		})
		if moves {
			return measured(core.Moving)
		}
		return measured(core.Still)
	case check.Cue == core.Text && ev.planner.Labels != nil:
		e, _, err := ev.planner.Measure(ctx, frame, check.Subject, crop, false)
		if err != nil {
			return nil, err
		}
		if e.Answer != core.CannotTell || ev.planner.Reading == nil {
			return []core.Evidence{e}, nil
		}
	case check.Cue == core.Brightness, check.Cue == core.Motion, ev.planner.Reading == nil:
		return nil, nil
	}
	e, err := ev.planner.Read(ctx, frame, check, crop)
	if err == nil && atEnd && check.Cue != core.Text && e.Answer != core.CannotTell {
		e.Turned, err = ev.planner.AskNegated(ctx, frame, check, e)
	}
	if err != nil {
		return nil, err
	}
	// If no pixel of the subject changed, different readings before and after must not count as a change.
	onSubject := func(c video.Departure) bool { return box == core.Box{} || c.Box.Overlaps(box) }
	if atEnd && ev.history.Followed == 1 && !slices.ContainsFunc(ev.history.Departures, onSubject) {
		e.Compared = core.Same
	}
	return []core.Evidence{e}, nil
}
