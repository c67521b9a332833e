// Package review judges a first-person video, with no robot. The hand in the video acts, and its
// owner chooses the viewpoints. The questions, the evidence and the judge are those of a live run.
package review

import (
	"context"
	"fmt"
	"slices"
	"time"

	"tci/core"
	"tci/internal/agent/sense"
	"tci/internal/record"
	"tci/perception"
	"tci/planner"
	"tci/verify"
)

// Video is one to judge.
type Video struct {
	Outline perception.Outline
	// Frame returns the frame at a place in the video.
	Frame   func(at time.Duration) (core.Frame, error)
	Planner *planner.Planner
	Store   record.Store
	// Start is the capture time of the first frame.
	Start time.Time
	// Tell gets each line of the timeline, with the box that it is about, if any.
	Tell func(at time.Duration, topic, text string, box core.Box)
}

type review struct {
	footage
	log       record.Log
	collector *sense.Collector
	goal      *sense.Watch
	result    record.Result
}

// Judge takes a task or, if that is nil, an open goal.
func (v Video) Judge(ctx context.Context, goal string, task *planner.Task) (record.Result, error) {
	r := &review{footage: footage{Video: v}, result: record.NoResult()}
	r.log = record.Log{Store: v.Store, Say: func(topic, text string) { v.Tell(r.now.Sub(v.Start), topic, text, core.Box{}) }}
	r.collector = &sense.Collector{Viewer: &r.footage, Planner: v.Planner, Log: r.log}
	err := r.load(0)
	switch {
	case err != nil:
	case len(r.shots) == 0:
		r.result.Reason = "the video has no clear frame before its first action"
	case task != nil:
		err = r.followTask(ctx, task)
	default:
		err = r.pursueGoal(ctx, goal)
	}
	return r.result, err
}

// ended is true once there is a reason for the verdict.
func (r *review) ended() bool { return r.result.Reason != "" }

func (r *review) openGoal(checks []core.Check, source string) (err error) {
	r.goal, err = r.collector.OpenGoal(checks, source, nil)
	return err
}

// lookBack takes a baseline from the latest frame that shows each subject. With nothing that
// places a subject it takes them all, since its words may be missing from one only for being out of view.
func (r *review) lookBack(ctx context.Context, w *sense.Watch) error {
	for _, shot := range slices.Backward(r.shots) {
		if enough, err := r.collector.Sample(ctx, w, r.turnTo(shot)); enough || err != nil {
			return err
		}
	}
	return nil
}

// propose says what the loop would do, from the last frame before the hand came.
func (r *review) propose(ctx context.Context, step planner.Step, source string) error {
	if len(r.shots) > 0 {
		r.turnTo(r.shots[len(r.shots)-1])
	}
	r.result.Steps++
	if err := r.log.Step(r.result.Steps, source, step); err != nil || len(r.shots) == 0 || !step.Action.Verb.Aimed() {
		return err
	}
	found, err := r.Planner.Ground(ctx, r.current.Frame, step.Action.Target)
	if err != nil {
		return err
	}
	text := fmt.Sprintf("%s, at %v by %s", step.Action, found.Box.Centre(), found.Source)
	if !found.Found {
		text = fmt.Sprintf("%s, but %s did not find it", step.Action, found.Source)
	}
	r.Tell(r.now.Sub(r.Start), "would do", text, found.Box)
	picture, err := r.log.Picture(r.current.Frame, found.Box)
	if err != nil {
		return err
	}
	return r.log.Add(record.Ground{Picture: picture, Target: step.Action.Target, Grounding: found})
}

// watchAction lets the nth action, from 0, go by.
func (r *review) watchAction(n int, watches ...*sense.Watch) error {
	reach, before := r.Outline.Reaches[n], r.current
	if r.now = r.Start.Add(reach.Start); reach.Cut {
		r.log.Say("hand", "it comes, and is still there at the end")
		r.result.Reason = "the video ends during an action"
		return nil
	}
	r.log.Say("hand", fmt.Sprintf("it comes, and leaves at %.1f s", reach.End.Seconds()))
	if len(r.shots) > 0 {
		before = r.shots[len(r.shots)-1]
	}
	for _, w := range watches {
		if err := w.Operated(r.Start.Add(reach.End-time.Millisecond), before); err != nil {
			return err
		}
	}
	return r.load(n + 1)
}

// conclude gives the goal's verdict from the frames after the last action.
func (r *review) conclude(ctx context.Context) error {
	unseen, from := len(r.Outline.Reaches) == 0, 0
	if unseen && len(r.shots) > 1 {
		// The action may have been out of view. A change can still be seen.
		if _, err := r.collector.Sample(ctx, r.goal, r.turnTo(r.shots[0])); err != nil {
			return err
		}
		if err := r.goal.Operated(r.shots[0].Captured, r.shots[0]); err != nil {
			return err
		}
		from = 1
	}
	r.rewind(from)
	findings, err := r.collector.Collect(ctx, r.goal, false)
	verdict, reason := verify.Decide(findings)
	early := slices.ContainsFunc(findings, func(f verify.Finding) bool { return f.Status == verify.Open && r.end.Before(f.Deadline()) })
	switch {
	case verdict != core.Verified && unseen:
		verdict, reason = core.Unknown, "no hand was seen to act, and "+reason
	case verdict == core.Unknown && early:
		reason = "the video ends before the effect is due; " + reason
	}
	r.result.Verdict, r.result.Reason, r.result.Checks = verdict, reason, append(r.result.Checks, findings...)
	return err
}
