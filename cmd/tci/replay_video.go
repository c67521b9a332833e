package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"tci/core"
	"tci/internal/pix"
	"tci/internal/record"
	"tci/internal/replay"
	"tci/internal/review"
	"tci/perception"
)

type videoReplay struct {
	episode
	path, goal, taskFile, annotated string
}

func (v *videoReplay) run(ctx context.Context) (err error) {
	if v.goal == "" && v.taskFile == "" {
		return errors.New(`say what the person in the video is after, with --goal "..." or --task FILE`)
	}
	if err := v.setGoal(v.goal, v.taskFile); err != nil {
		return err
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
	if err := v.assign(ctx, parts); err != nil {
		return err
	}
	done := v.printer.Busy("looking through " + v.path)
	outline, err := perception.OutlineOf(ctx, v.path)
	if done(); err == nil {
		err = v.judge(ctx, parts, outline)
	}
	if err != nil || out == nil {
		return err
	}
	return replay.Annotate(ctx, out, v.path, outline.Length, v.summary.Timeline)
}

func (v *videoReplay) judge(ctx context.Context, parts *answerers, outline perception.Outline) error {
	file, err := perception.OpenFile(v.path, 0, nil)
	if err != nil {
		return err
	}
	defer func() { file.Close() }()
	var reached time.Duration
	s, start := &v.summary, v.clock.Now()
	note := func(at time.Duration, topic, text string, box core.Box) {
		s.Timeline = append(s.Timeline, record.Moment{T: math.Round(at.Seconds()*100) / 100, Event: topic, Text: v.config.Secrets().Apply(text), Box: box})
	}
	s.Result, err = review.Video{
		Outline: outline, Planner: &parts.Planner, Store: v.record, Start: start,
		Frame: func(at time.Duration) (core.Frame, error) {
			// A file only goes forwards.
			if at < reached {
				again, err := perception.OpenFile(v.path, 0, nil)
				if err != nil {
					return core.Frame{}, err
				}
				file.Close()
				file = again
			}
			reached = at
			frame, err := file.At(at)
			frame.Captured = start.Add(at)
			return frame, err
		},
		Tell: func(at time.Duration, topic, text string, box core.Box) {
			note(at, topic, text, box)
			v.printer.Say(topic, fmt.Sprintf("%5.1f s  %s", at.Seconds(), text))
		},
	}.Judge(ctx, s.Goal, v.task)
	maps.Copy(s.Answers, parts.Answers())
	note(outline.Length, string(s.Verdict), s.Reason, core.Box{})
	slices.SortStableFunc(s.Timeline, func(a, b record.Moment) int { return cmp.Compare(a.T, b.T) })
	return err
}
