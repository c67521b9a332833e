package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tci/core"
	"tci/perception"
	"tci/planner"
	"tci/verify"
)

// Review is the loop over a first-person video, with no robot. The hand in the
// video acts, and its owner chooses the viewpoints. The questions, the evidence
// and the rules of the verdict are those of a live run.
type Review struct {
	Outline perception.Outline
	// Frame returns the frame at a place in the video. The places only go forwards.
	Frame   func(at time.Duration) (core.Frame, error)
	Planner *planner.Planner
	Record  Record
	// Start is the capture time of the video's first frame.
	Start time.Time
	// Tell gets each line of the timeline, with the box that it is about, if any.
	Tell func(at time.Duration, topic, text string, box core.Box)
}

// A stretch between two actions is seen in at most this many frames.
const framesAStretch = 8

// bystander stands where the robot would. It has always just moved, so no crop is used twice.
type bystander struct {
	Robot
	at *time.Time
}

func (bystander) Expect(time.Duration) {}
func (b bystander) Moved() time.Time   { return *b.at }

type review struct {
	Review
	*run
	now time.Time
	// stretch is the frames since the last action.
	stretch []glimpse
}

// Run judges a task or, if that is nil, an open goal.
func (v Review) Run(ctx context.Context, goal string, task *planner.Task) (Result, error) {
	r := &review{Review: v, now: v.Start}
	r.run = &run{result: NoResult(), Loop: Loop{
		Planner: v.Planner, Record: v.Record, Robot: bystander{at: &r.now}, MaxSteps: len(v.Outline.Reaches) + 1,
		Say: func(topic, text string) { v.Tell(r.now.Sub(v.Start), topic, text, core.Box{}) },
	}}
	err := r.load(0)
	if err == nil && len(r.stretch) == 0 {
		err = end(core.Unknown, "the video has no clear frame before its first action")
	}
	if err == nil && task != nil {
		err = r.followTask(ctx, task)
	} else if err == nil {
		err = r.pursueGoal(ctx, goal)
	}
	if ended, ok := errors.AsType[ending](err); ok {
		r.result.Verdict, r.result.Reason, err = ended.verdict, ended.reason, nil
	}
	return r.result, err
}

// load takes the frames that follow the nth action.
func (r *review) load(n int) error {
	from, to := time.Duration(0), r.Outline.Length
	if n > 0 {
		from = r.Outline.Reaches[n-1].End
	}
	if n < len(r.Outline.Reaches) {
		to = r.Outline.Reaches[n].Start
	}
	moments := slices.DeleteFunc(slices.Clone(r.Outline.Moments), func(m perception.Moment) bool { return m.At < from || m.At > to })
	// Every viewpoint's last frame comes before any other.
	for i := 0; len(moments) > framesAStretch && i < len(moments)-1; i++ {
		if moments[i].Viewpoint == moments[i+1].Viewpoint {
			moments, i = slices.Delete(moments, i, i+1), i-1
		}
	}
	r.stretch = nil
	for _, moment := range perception.Spread(moments, framesAStretch) {
		frame, err := r.Frame(moment.At)
		if err != nil {
			return err
		}
		r.stretch = append(r.stretch, glimpse{frame, moment.Viewpoint})
	}
	return nil
}

func (r *review) turnTo(g glimpse) core.Frame {
	r.now, r.poses.now = g.Captured, g.viewpoint
	return g.Frame
}

// lookBack takes a baseline from the stretch's latest frame that shows each subject.
func (r *review) lookBack(ctx context.Context, watches []*watch) error {
	for _, w := range watches {
		var seen []core.Evidence
		for _, g := range slices.Backward(r.stretch) {
			probe := watchesOf([]core.Check{w.Check})[0]
			if err := r.gather(ctx, probe, r.turnTo(g), func(core.Evidence) bool { return true }); err != nil {
				return err
			}
			// Other words may be another part of the panel, so for text it looks further.
			if seen = append(probe.Evidence, seen...); probe.visible() && (w.Check.Cue != core.Text || r.Planner.Pointing != nil) {
				break
			}
		}
		w.Evidence = append(w.Evidence, seen...)
	}
	return nil
}

// weigh reads the checks in the stretch, each until it is met.
func (r *review) weigh(ctx context.Context, watches []*watch) ([]verify.Finding, error) {
	baselines := map[*watch][]core.Evidence{}
	for _, w := range watches {
		baselines[w] = w.Baseline
	}
	for _, g := range r.stretch {
		for _, w := range watches {
			if w.Judge().Status == verify.Met {
				continue
			}
			// With nothing that points, words may have been absent only because their place was out of view.
			if w.Check.Cue == core.Text && r.Planner.Pointing == nil {
				w.Baseline = slices.DeleteFunc(slices.Clone(baselines[w]), func(e core.Evidence) bool {
					return e.Viewpoint != g.viewpoint && !verify.Supports(w.Check, e)
				})
			}
			if _, err := r.examine(ctx, w, r.turnTo(g)); err != nil {
				return nil, err
			}
		}
	}
	return r.judge(watches)
}

// propose says what it would do, from the last frame before the hand came.
func (r *review) propose(ctx context.Context, step planner.Step, source string) error {
	if len(r.stretch) == 0 {
		return r.begin(step, source)
	}
	frame := r.turnTo(r.stretch[len(r.stretch)-1])
	if err := r.begin(step, source); err != nil || !step.Action.Verb.Aimed() {
		return err
	}
	found, err := r.think().Ground(ctx, frame, step.Action.Target)
	if err != nil {
		return err
	}
	text := fmt.Sprintf("%s, at %v by %s", step.Action, found.Box.Centre(), found.Source)
	if !found.Found {
		text = fmt.Sprintf("%s, but %s did not find it", step.Action, found.Source)
	}
	r.Tell(r.now.Sub(r.Start), "would do", text, found.Box)
	return r.note("ground", frame, found.Box, map[string]any{"target": step.Action.Target, "grounding": found})
}

// watchAct lets the nth action, from 0, go by.
func (r *review) watchAct(n int, watches []*watch) error {
	reach := r.Outline.Reaches[n]
	r.now = r.Start.Add(reach.Start)
	if reach.Cut {
		r.Say("hand", "it comes, and is still there at the end")
		return end(core.Unknown, "the video ends during an action")
	}
	r.Say("hand", fmt.Sprintf("it comes, and leaves at %.1f s", reach.End.Seconds()))
	acted(watches, r.Start.Add(reach.End-time.Millisecond))
	return r.load(n + 1)
}

// conclude gives the goal's verdict from the last stretch.
func (r *review) conclude(ctx context.Context) error {
	if len(r.Outline.Reaches) == 0 && len(r.stretch) > 1 {
		// The action may have been out of view. A change can still be seen.
		all := r.stretch
		r.stretch = all[:1]
		if err := r.lookBack(ctx, r.watches); err != nil {
			return err
		}
		r.stretch = all[1:]
		acted(r.watches, all[0].Captured)
	}
	findings, err := r.weigh(ctx, r.watches)
	if err != nil {
		return err
	}
	r.result.Checks = append(r.result.Checks, findings...)
	verdict, reason := verify.Decide(findings)
	if verdict != core.Verified && len(r.Outline.Reaches) == 0 {
		return end(core.Unknown, "no hand was seen to act, and %s", reason)
	}
	if verdict == core.Unknown && slices.ContainsFunc(findings, func(f verify.Finding) bool { return f.Need == verify.Time }) {
		return end(verdict, "the video ends before the effect is due; %s", reason)
	}
	return ending{verdict, reason}
}
