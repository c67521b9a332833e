package rollout

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tci/core"
	"tci/internal/review"
	"tci/perception/video"
	"tci/planner"
)

// CaseError is a fault of a case's video, which costs that case only.
type CaseError struct{ error }

// evaluation is a case being judged.
type evaluation struct {
	Case
	Ruling
	planner *planner.Planner
	history *video.Generated
	clip    *video.Clip
}

// Judge judges one case. Every part of the planner is optional; the more it has, the less is left unjudged.
func Judge(ctx context.Context, c Case, p *planner.Planner) (*Ruling, error) {
	const longest = 30 * time.Second
	clip, err := video.Open(ctx, c.Video, longest)
	if err != nil {
		return nil, CaseError{err}
	}
	defer clip.Close()
	if clip.Length == 0 {
		return nil, CaseError{fmt.Errorf("%s is a photo; name a video", c.Video)}
	}
	history, err := clip.Generated(ctx, c.First, c.Last)
	if err != nil {
		return nil, CaseError{fmt.Errorf("%s: %w", c.Video, err)}
	}
	ev := &evaluation{Case: c, planner: p, history: history, clip: clip}
	ev.Ruling = Ruling{Errors: []Finding{}, Unjudged: map[Kind]string{}}
	ev.checkShapes()
	ev.checkJumps()
	ev.checkEarlyEffects()
	ev.checkMarkings()
	for _, step := range []func(context.Context) error{ev.checkControls, ev.checkDoors, ev.checkState} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	ev.noteLimits()
	return &ev.Ruling, ev.illustrate()
}

// noteLimits marks the kinds of error that the video itself kept from being judged.
func (ev *evaluation) noteLimits() {
	const enough = 0.8
	if len(ev.history.Touches) == 0 {
		ev.leaveUnjudged("no hand was seen to come into view", WrongControl, Unnatural, WrongOrder)
	}
	if ev.history.Followed < enough {
		ev.leaveUnjudged(fmt.Sprintf("only %.0f%% of the frames keep the first one's view", 100*ev.history.Followed), Kinds()...)
	}
	for _, f := range ev.Errors {
		delete(ev.Unjudged, f.Kind)
	}
}

func (ev *evaluation) leaveUnjudged(why string, kinds ...Kind) {
	for _, kind := range kinds {
		ev.Unjudged[kind] = why
	}
}

// report adds an error. Pixels are always among its sources.
func (ev *evaluation) report(kind Kind, what string, frames []EvidenceFrame, others ...string) {
	ev.Errors = append(ev.Errors, Finding{Kind: kind, What: what, Sources: sources(append(others, core.SourcePixels)...), Frames: frames})
}

func sources(names ...string) []string {
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// frames shows a box of the first frame at some times.
func (ev *evaluation) frames(box core.Box, times ...time.Duration) (frames []EvidenceFrame) {
	for _, at := range slices.Compact(times) {
		e := EvidenceFrame{T: review.Seconds(at), at: at}
		if box != (core.Box{}) {
			e.Box = ev.history.Carry(box, at)
		}
		frames = append(frames, e)
	}
	return frames
}

// unusable is true of a model's reply that made no sense, which leaves one question open.
func unusable(err error) bool { return errors.Is(err, planner.ErrUnusableReply) }
