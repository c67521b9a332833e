package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"tci/core"
	"tci/core/av"
	"tci/core/pix"
	"tci/internal/record"
	"tci/internal/replay"
	"tci/internal/review"
	"tci/perception/video"
	"tci/perception/video/sampling"
)

type videoReplay struct {
	episode
	path, goal, taskFile, annotated string
	// described is true once a video with a panel in it has been told, where there was no goal to judge.
	described bool
}

func (v *videoReplay) hasGoal() bool { return v.goal != "" || v.taskFile != "" }

func (v *videoReplay) run(ctx context.Context) (err error) {
	av.CollectOften()
	if v.hasGoal() {
		if err := v.setGoal(v.goal, v.taskFile); err != nil {
			return err
		}
	}
	var out *pix.Video
	if v.annotated != "" {
		if out, err = pix.NewVideo(v.annotated, replay.FPS); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, out.Close()) }()
	}
	parts, err := newAnswerers(v.config, v.printer)
	if err != nil {
		return err
	}
	defer parts.close()
	if v.hasGoal() {
		err = v.assign(ctx, parts)
	} else {
		v.watch(parts)
		err = parts.probe(ctx)
	}
	if err != nil {
		return err
	}
	history, err := v.follow(ctx, cmp.Or(parts.Labels, parts.Detector))
	if err != nil {
		return err
	}
	defer history.Close()
	if err = v.review(ctx, parts, history); err != nil || out == nil {
		return err
	}
	return replay.Annotate(ctx, out, v.path, history.Length, v.summary.Timeline)
}

func (v *videoReplay) follow(ctx context.Context, reader video.LabelReader) (*video.History, error) {
	defer v.printer.Busy("looking through " + v.path)()
	clip, err := video.Open(ctx, v.path, video.Longest)
	if err != nil {
		return nil, err
	}
	if clip.Length == 0 {
		clip.Close()
		return nil, fmt.Errorf("%s is a photo; name a video", v.path)
	}
	history, err := clip.History(ctx, reader)
	if err != nil {
		clip.Close()
	}
	return history, err
}

func (v *videoReplay) review(ctx context.Context, parts *answerers, history *video.History) (err error) {
	s := &v.summary
	note := func(at time.Duration, topic, text string, box core.Box) {
		s.Timeline = append(s.Timeline, record.Moment{T: review.Seconds(at), Event: topic, Text: v.config.Secrets().Apply(text), Box: box})
	}
	clip := review.Video{
		History: history, Planner: &parts.Planner, Store: v.record, Start: v.clock.Now(),
		Beeps: sync.OnceValue(func() []time.Duration { return beepsIn(ctx, v.path) }),
		Tell: func(at time.Duration, topic, text string, box core.Box) {
			note(at, topic, text, box)
			v.printer.Say(topic, fmt.Sprintf("%5.1f s  %s", at.Seconds(), text))
		},
	}
	switch s.Actions, err = clip.Narrate(ctx); {
	case err != nil:
	case v.hasGoal():
		s.Result, err = clip.Judge(ctx, s.Goal, v.task)
	case !history.HasPanel() && len(s.Actions) == 0:
		s.Reason = review.NoPanel
	default:
		v.described, s.Reason = true, fmt.Sprintf("actions seen: %d; with no --goal or --task, nothing is judged", len(s.Actions))
	}
	maps.Copy(s.Answers, parts.Answers())
	note(history.Length, string(s.Verdict), s.Reason, core.Box{})
	slices.SortStableFunc(s.Timeline, func(a, b record.Moment) int { return cmp.Compare(a.T, b.T) })
	return err
}

// beepsIn finds none in a video with no sound, which leaves a check that listens open.
func beepsIn(ctx context.Context, path string) (times []time.Duration) {
	clip, _ := sampling.Read(ctx, path, sampling.Options{})
	for _, beep := range clip.Beeps {
		times = append(times, beep.Time.Sub(time.Time{}))
	}
	return times
}
