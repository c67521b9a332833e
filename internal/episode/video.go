package episode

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

// Video is an episode that narrates a first-person video, and judges it if there is a goal. It uses no robot.
type Video struct {
	Episode
	// Path is the video. Annotated, if set, is the file that gets the video with its timeline.
	Path, Goal, TaskFile, Annotated string
	// Described is true once a video with a panel in it has been narrated, where there was no goal to judge.
	Described bool
}

func (v *Video) hasGoal() bool { return v.Goal != "" || v.TaskFile != "" }

// Run goes through the video. It is the body of Recorded.
func (v *Video) Run(ctx context.Context) (err error) {
	av.CollectOften()
	if v.hasGoal() {
		if err := v.SetGoal(v.Goal, v.TaskFile); err != nil {
			return err
		}
	}
	var out *pix.Video
	if v.Annotated != "" {
		if out, err = pix.NewVideo(v.Annotated, replay.FPS); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, out.Close()) }()
	}
	parts, err := NewAnswerers(v.Config, v.Printer)
	if err != nil {
		return err
	}
	defer parts.Close()
	if v.hasGoal() {
		err = v.Assign(ctx, parts)
	} else {
		v.watch(parts)
		err = parts.Probe(ctx)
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
	return replay.Annotate(ctx, out, v.Path, history.Length, v.Summary.Timeline)
}

func (v *Video) follow(ctx context.Context, reader video.LabelReader) (*video.History, error) {
	defer v.Printer.Busy("looking through " + v.Path)()
	clip, err := video.Open(ctx, v.Path, video.Longest)
	if err != nil {
		return nil, err
	}
	if clip.Length == 0 {
		clip.Close()
		return nil, fmt.Errorf("%s is a photo; name a video", v.Path)
	}
	history, err := clip.History(ctx, reader)
	if err != nil {
		clip.Close()
	}
	return history, err
}

func (v *Video) review(ctx context.Context, parts *Answerers, history *video.History) (err error) {
	s := &v.Summary
	note := func(at time.Duration, topic, text string, box core.Box) {
		s.Timeline = append(s.Timeline, record.Moment{T: review.Seconds(at), Event: topic, Text: v.Config.Secrets().Apply(text), Box: box})
	}
	clip := review.Video{
		History: history, Planner: &parts.Planner, Store: v.Record, Start: v.Clock.Now(),
		Beeps: sync.OnceValue(func() []time.Duration { return beepsIn(ctx, v.Path) }),
		Tell: func(at time.Duration, topic, text string, box core.Box) {
			note(at, topic, text, box)
			v.Printer.Say(topic, fmt.Sprintf("%5.1f s  %s", at.Seconds(), text))
		},
	}
	switch s.Actions, err = clip.Narrate(ctx); {
	case err != nil:
	case v.hasGoal():
		s.Result, err = clip.Judge(ctx, s.Goal, v.Task)
	case !history.HasPanel() && len(s.Actions) == 0:
		s.Reason = review.NoPanel
	default:
		v.Described, s.Reason = true, fmt.Sprintf("actions seen: %d; with no --goal or --task, nothing is judged", len(s.Actions))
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
