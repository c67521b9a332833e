package review

import (
	"context"
	"slices"
	"time"

	"tci/core"
	"tci/internal/agent/nav"
	"tci/internal/agent/sense"
	"tci/perception"
)

// The time between two actions is seen in at most this many frames.
const framesBetweenActions = 8

// footage is the Viewer of a video. Whoever held the camera has chosen the viewpoints, so every request gets the next frame.
type footage struct {
	Video
	// shots are the frames since the last action, and next is the first that has not been given.
	shots []nav.Shot
	next  int
	// current was given last, and end is when the next action begins or the video ends.
	current  nav.Shot
	now, end time.Time
}

// load takes the frames that follow the nth action, from 1.
func (f *footage) load(n int) error {
	from, to := time.Duration(0), f.Outline.Length
	if n > 0 {
		from = f.Outline.Reaches[n-1].End
	}
	if n < len(f.Outline.Reaches) {
		to = f.Outline.Reaches[n].Start
	}
	moments := slices.DeleteFunc(slices.Clone(f.Outline.Moments), func(m perception.Moment) bool { return m.At < from || m.At > to })
	// Every viewpoint's last frame comes before any other.
	for i := 0; len(moments) > framesBetweenActions && i < len(moments)-1; i++ {
		if moments[i].Viewpoint == moments[i+1].Viewpoint {
			moments, i = slices.Delete(moments, i, i+1), i-1
		}
	}
	f.shots, f.end = nil, f.Start.Add(to)
	for _, moment := range perception.Spread(moments, framesBetweenActions) {
		frame, err := f.Frame(moment.At)
		if err != nil {
			return err
		}
		f.shots = append(f.shots, nav.Shot{Frame: frame, Viewpoint: moment.Viewpoint, Epoch: n})
	}
	f.next, f.now = 0, f.Start.Add(from)
	return nil
}

func (f *footage) turnTo(shot nav.Shot) nav.Shot {
	f.current, f.now = shot, shot.Captured
	return shot
}

// rewind lets another session see the same frames.
func (f *footage) rewind(to int) {
	if f.next = to; to < len(f.shots) {
		f.now = f.shots[to].Captured
	}
}

func (f *footage) Now() time.Time            { return f.now }
func (f *footage) Viewpoint() int            { return f.current.Viewpoint }
func (f *footage) ViewpointOf(core.View) int { return f.current.Viewpoint }
func (*footage) BeepedSince(time.Time) bool  { return false }
func (*footage) Leave(context.Context) error { return nil }
func (*footage) Expect(time.Duration)        {}

// upcoming skips the frames that Film has passed, and reports whether one is left.
func (f *footage) upcoming() bool {
	for f.next < len(f.shots) && f.shots[f.next].Captured.Before(f.now) {
		f.next++
	}
	return f.next < len(f.shots)
}

// Look gives nothing for a heading that must be exact, since a video's are not known.
func (f *footage) Look(_ context.Context, _ core.View, exact bool) (nav.Shot, bool, error) {
	if exact || !f.upcoming() {
		return nav.Shot{}, false, nil
	}
	f.next++
	return f.turnTo(f.shots[f.next-1]), true, nil
}

func (f *footage) Shift(ctx context.Context, view core.View, _ sense.Hint) (nav.Shot, bool, error) {
	return f.Look(ctx, view, false)
}

func (f *footage) Film(_ context.Context, gap time.Duration) (nav.Shot, bool, error) {
	shot, at := f.current, f.now.Add(gap)
	if at.After(f.end) {
		return shot, false, nil
	}
	var err error
	shot.Frame, err = f.Frame(at.Sub(f.Start))
	f.now = at
	return shot, err == nil, err
}

func (f *footage) Await(context.Context, core.View, nav.Wait) (woke, ok bool, err error) {
	if !f.upcoming() {
		return false, false, nil
	}
	f.now = f.shots[f.next].Captured
	return true, true, nil
}
