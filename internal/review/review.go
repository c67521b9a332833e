// Package review narrates and judges a first-person video, with no robot. Its evidence is the video's history: the
// states that each part was seen in. The checks, the questions to a model and the judge are those of a live run.
package review

import (
	"context"
	"math"
	"slices"
	"time"

	"tci/core"
	"tci/internal/record"
	"tci/perception/video"
	"tci/planner"
	"tci/verify"
)

// Video is a recording to narrate or to judge.
type Video struct {
	*video.History
	Planner *planner.Planner
	Store   record.Store
	// Start is the capture time of the first frame.
	Start time.Time
	// Beeps gives the times of the beeps in the sound. It is called only for a check that listens, and may be nil.
	Beeps func() []time.Duration
	// Tell gets each line of the timeline, with the box that it is about, if any, in the video's own pixels.
	Tell func(at time.Duration, topic, text string, box core.Box)

	latest core.Frame
}

// NoPanel is said of a video in which no key, lamp or display was found.
const NoPanel = "no panel was found in the video"

// frame returns the frame at a time. Asked twice in a row, it returns the same image, which the record and the label
// reader cache by.
func (v *Video) frame(at time.Duration) (_ core.Frame, err error) {
	if captured := v.Start.Add(at); v.latest.Image == nil || !v.latest.Captured.Equal(captured) {
		v.latest.Captured = captured
		v.latest.Image, err = v.Frame(at)
	}
	return v.latest, err
}

// log returns a log whose lines are dated at the given time.
func (v *Video) log(at time.Duration) record.Log {
	return record.Log{Store: v.Store, Say: func(topic, text string) { v.Tell(at, topic, text, core.Box{}) }}
}

// Seconds is a time in the video, as records have it.
func Seconds(at time.Duration) float64 { return math.Round(at.Seconds()*100) / 100 }

type review struct {
	*Video
	result   record.Result
	sessions int
	// steps counts the presses that were asked for, and last is the action that was taken for the last of them, if it was seen.
	steps int
	last  *video.Action
	// printed has the label reader's answers about whole frames.
	printed map[printedKey]core.Evidence
}

// Judge takes a task or, if that is nil, an open goal.
func (v *Video) Judge(ctx context.Context, goal string, task *planner.Task) (_ record.Result, err error) {
	r := &review{Video: v, result: record.NoResult(), printed: map[printedKey]core.Evidence{}}
	if len(v.Surfaces) == 0 {
		r.result.Reason = NoPanel
		return r.result, nil
	}
	var checks []core.Check
	if task != nil {
		checks, err = task.Checks, r.followTask(ctx, task)
	} else {
		checks, err = r.pursueGoal(ctx, goal)
	}
	if err == nil {
		err = r.conclude(ctx, checks)
	}
	return r.result, err
}

func (r *review) announce(checks []core.Check, source string) error {
	for _, check := range checks {
		r.log(0).Say("success", check.String())
	}
	return r.log(0).Add(record.Checks{Source: source, Checks: checks})
}

func (r *review) touches() []video.Action {
	return core.Filter(r.Actions, func(a video.Action) bool { return a.Touch != nil })
}

// endsInAction is true if a hand is still there at the end, and has not been seen to finish a touch.
func (r *review) endsInAction() bool {
	const recently = 300 * time.Millisecond
	touches := r.touches()
	finished := len(touches) > 0 && touches[len(touches)-1].Touch.End < r.Length-recently
	return !finished && slices.ContainsFunc(r.Surfaces, func(s *video.Surface) bool { return s.HandIn(r.Length-recently, r.Length) })
}

func (r *review) conclude(ctx context.Context, checks []core.Check) error {
	for _, check := range checks {
		findings, err := r.judgeAtEnd(ctx, check)
		if err != nil {
			return err
		}
		r.result.Checks = append(r.result.Checks, findings...)
	}
	verdict, reason := verify.Decide(r.result.Checks)
	early := slices.ContainsFunc(r.result.Checks, func(f verify.Finding) bool {
		return f.Status == verify.Open && r.Start.Add(r.Length).Before(f.Deadline())
	})
	switch touches := len(r.touches()); {
	case verdict == core.Verified:
	case !r.HasPanel() && len(r.Actions) == 0:
		verdict, reason = core.Unknown, NoPanel+", and "+reason
	case verdict == core.Unknown && r.endsInAction():
		reason = "the video ends during an action; " + reason
	case touches == 0:
		verdict, reason = core.Unknown, "no hand was seen to act, and "+reason
	// The person may have been about to go on.
	case verdict == core.Failed && touches < r.steps:
		verdict, reason = core.Unknown, "the video does not show every step, and "+reason
	case verdict == core.Unknown && early:
		reason = "the video ends before the effect is due; " + reason
	}
	r.result.Verdict, r.result.Reason = verdict, reason
	return nil
}
