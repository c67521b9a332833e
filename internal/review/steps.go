package review

import (
	"context"
	"fmt"
	"slices"
	"time"

	"tci/core"
	"tci/internal/agent/policy"
	"tci/internal/record"
	"tci/perception/video"
	"tci/planner"
)

// clearBefore returns the time of the clearest frame of a surface before a time, or in its first state if there is none.
func (r *review) clearBefore(s *video.Surface, at time.Duration) time.Duration {
	whole := r.Whole(s)
	if len(whole.States) == 0 {
		return s.At
	}
	after := slices.IndexFunc(whole.States, func(state *video.State) bool { return state.To >= at })
	if after < 0 {
		after = len(whole.States)
	}
	return whole.Best(whole.States[max(after-1, 0)], 1)[0]
}

// pursueGoal fixes the checks from the panel as it was at first, and asks what the planner would do before each touch.
func (r *review) pursueGoal(ctx context.Context, goal string) ([]core.Check, error) {
	const mostSteps = 12
	verbs := []core.Verb{core.Press, core.Hold, core.Flip, core.Rotate, core.Swipe, core.Wait, core.Done, core.GiveUp}
	brief := planner.Brief{Goal: goal, Verbs: verbs}
	touches, first := r.touches(), r.clearBefore(r.Surfaces[0], 0)
	if len(touches) > 0 {
		first = r.clearBefore(touches[0].Surface, touches[0].At())
	}
	frame, err := r.frame(first)
	if err == nil {
		brief.Checks, err = r.Planner.FixChecks(ctx, frame, brief)
	}
	if err == nil {
		err = r.Planner.CanRead(brief.Checks)
	}
	if err == nil {
		err = r.announce(brief.Checks, r.Planner.Planning.Name)
	}
	for n := 0; n < min(len(touches), mostSteps) && err == nil; n++ {
		r.last, err = &touches[n], r.decide(ctx, touches[n], &brief)
	}
	return brief.Checks, err
}

func (r *review) decide(ctx context.Context, next video.Action, brief *planner.Brief) error {
	at := r.clearBefore(next.Surface, next.At())
	describer := &policy.Describer{Planner: r.Planner, Log: r.log(at), FeedWatchdog: func(time.Duration) {}}
	frame, err := r.frame(at)
	if err == nil {
		brief.State, err = describer.Describe(ctx, frame)
	}
	if err == nil {
		brief.Labels, err = r.Planner.Printed(ctx, frame)
	}
	if err != nil {
		return err
	}
	step, err := r.Planner.Next(ctx, frame, *brief)
	if err != nil {
		return err
	}
	brief.History = append(brief.History, fmt.Sprintf("You proposed %s. What a person then did: %s.", step.Action, wording(next)))
	_, err = r.propose(ctx, step, r.Planner.Planning.Name, next.Surface, at)
	return err
}

// propose says what the loop would do on a surface, and returns the target's box on its canvas, or a zero one.
func (r *review) propose(ctx context.Context, step planner.Step, source string, s *video.Surface, at time.Duration) (core.Box, error) {
	log := r.log(at)
	r.result.Steps++
	if err := log.Step(r.result.Steps, source, step); err != nil || !step.Action.Verb.Aimed() {
		return core.Box{}, err
	}
	frame, err := r.frame(at)
	if err != nil {
		return core.Box{}, err
	}
	found := planner.Find(s.Labels, step.Action.Target, true)
	box := found.Box
	if found.Found {
		found.Box = s.Carry(box, at)
	} else if r.Planner.Pointing != nil {
		if found, err = r.Planner.Ground(ctx, frame, step.Action.Target); err != nil {
			return core.Box{}, err
		}
		box = s.OnCanvas(found.Box, at)
	}
	text := fmt.Sprintf("%s, at %v by %s", step.Action, r.InOriginal(found.Box).Centre(), found.Source)
	if !found.Found {
		text, box = fmt.Sprintf("%s, but %s did not find it", step.Action, found.Source), core.Box{}
	}
	r.Tell(at, "would do", text, r.InOriginal(found.Box))
	picture, err := log.Picture(frame, found.Box)
	if err != nil {
		return box, err
	}
	return box, log.Add(record.Ground{Picture: picture, Target: step.Action.Target, Grounding: found})
}

// followTask looks for each step among the touches, in order. A step that is not seen is only reported, since
// a hand hides much. What a step expects counts against the verdict only if its part plainly went to something else.
func (r *review) followTask(ctx context.Context, task *planner.Task) error {
	if err := r.announce(task.Checks, planner.SourceTask); err != nil {
		return err
	}
	touches := r.touches()
	var since time.Duration
	for _, step := range task.Steps {
		var seen []video.Action
		if step.Action.Verb.UI() {
			var err error
			if seen, touches, err = r.findStep(ctx, step, touches, since); err != nil {
				return err
			}
		}
		until := r.Length
		if len(touches) > 0 {
			until = touches[0].At()
		}
		if len(seen) > 0 {
			since = seen[0].At()
		}
		for _, check := range step.Checks {
			if err := r.judgeStep(ctx, check, since, until, seen); err != nil {
				return err
			}
		}
	}
	return nil
}

// findStep returns the touches that are a step's, and those that follow them.
func (r *review) findStep(
	ctx context.Context, step planner.Step, touches []video.Action, since time.Duration,
) (seen, rest []video.Action, err error) {
	isOn := func(a video.Action, box core.Box) bool {
		return a.Key != nil && (a.Key.Box.IoU(box) > 0.3 || box.Contains(a.Key.Box.Centre())) || box.Contains(a.Touch.Point)
	}
	first := slices.IndexFunc(touches, func(a video.Action) bool {
		return isOn(a, planner.Find(a.Surface.Labels, step.Action.Target, true).Box)
	})
	s, at := r.Surfaces[0], since
	if len(touches) > 0 {
		s, at = touches[max(first, 0)].Surface, touches[max(first, 0)].At()
	}
	box, err := r.propose(ctx, step, planner.SourceTask, s, r.clearBefore(s, at))
	count := max(step.Action.Count, 1)
	r.steps, r.last, rest = r.steps+count, nil, touches
	for i, a := range touches {
		if a.Surface == s && isOn(a, box) && (len(seen) < count || step.Setting != nil) {
			seen, rest = append(seen, a), touches[i+1:]
		}
	}
	switch {
	case len(seen) == 0:
		r.log(at).Say("not seen", step.Action.String())
	case len(seen) < count:
		r.log(at).Say("not seen", fmt.Sprintf("%s: only %d seen", step.Action, len(seen)))
	default:
		r.last = &seen[len(seen)-1]
		r.log(r.last.At()).Say("seen", step.Action.String())
	}
	return seen, rest, err
}
