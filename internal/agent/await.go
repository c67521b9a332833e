package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"tci/core"
	"tci/perception"
	"tci/verify"
)

// inbox holds the eye's events until a wait takes them.
type inbox struct {
	mu     sync.Mutex
	events []perception.Event
	beeped time.Time // When the last beep began.
}

func (b *inbox) heardSince(acted time.Time) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !acted.IsZero() && b.beeped.After(acted) {
		return core.Heard
	}
	return core.CannotTell
}

func (b *inbox) take() (events []perception.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	events, b.events = b.events, nil
	return events
}

// notice is called by the eye, at camera rate and beside the loop.
func (r *run) notice(event perception.Event) {
	const kept = 64
	if fault := event.Kind.Fault(); fault != "" || event.Kind == perception.Resumed {
		r.Say("camera", cmp.Or(fault, "the video is back"))
	}
	// If the record fails, the loop's own next entry ends the run.
	_ = r.Record.Write("perceived", map[string]any{"began": event.Time, "event": event})
	r.inbox.mu.Lock()
	defer r.inbox.mu.Unlock()
	if event.Kind == perception.Beep {
		r.inbox.beeped = event.Time
	}
	r.inbox.events = append(r.inbox.events[max(0, len(r.inbox.events)+1-kept):], event)
}

const (
	idlePeriod = 100 * time.Millisecond
	// After an event, what caused it gets this long to finish.
	briefLull = 300 * time.Millisecond
	// Once a subject is known to keep changing, as a countdown does, it must rest this long.
	longLull = 1300 * time.Millisecond
	// The label reader looks at most this often.
	labelPeriod = time.Second
)

// await sleeps until something has happened to a check's subject or in the
// room since the frame that was read, or else until a deadline. No model is
// asked meanwhile. Where the label reader can tell, it first sees whether the
// expected words have come.
func (r *run) await(ctx context.Context, watches []*watch, read core.Frame) error {
	if len(watches) == 0 {
		return nil
	}
	deadline := slices.MinFunc(watches, func(a, b *watch) int { return a.Deadline().Compare(b.Deadline()) }).Deadline()
	left := deadline.Sub(r.Clock.Now())
	if left <= 0 {
		return nil
	}
	r.epoch++
	r.Say("wait", fmt.Sprintf("up to %s", left.Round(time.Second)))
	for _, w := range watches {
		if w.hasSubject() {
			defer r.eye.Untrack(w.Check.String())
			if err := r.eye.Track(w.Check.String(), read, cmp.Or(w.crop, core.BoxOf(read.Image.Rect))); err != nil {
				return err
			}
		}
	}
	byLabels := !slices.ContainsFunc(watches, func(w *watch) bool {
		latest, _ := w.latest()
		return !r.measurable(w) || !latest.Measured
	})
	for {
		patience := watches[0].NextReading(r.Clock.Now())
		if byLabels {
			patience = r.Clock.Now().Add(labelPeriod)
		}
		woke, err := r.sleepOnEvents(ctx, watches[0], read.Captured, patience, deadline)
		if err != nil || !woke || !byLabels {
			return err
		}
		if read, err = r.look(ctx); err != nil {
			return err
		}
		for _, w := range watches {
			if e, err := r.think().Measure(ctx, read, w.crop); err != nil || verify.Supports(w.Check, e) {
				return err
			}
		}
	}
}

// sleepOnEvents reports whether events ended the sleep. Ones that keep coming
// end it at patience.
func (r *run) sleepOnEvents(ctx context.Context, w *watch, since, patience, deadline time.Time) (bool, error) {
	var wake time.Time
	for now := r.Clock.Now(); now.Before(deadline); now = r.Clock.Now() {
		if !wake.IsZero() && (!now.Before(wake) || !now.Before(patience)) {
			w.restless = true
			return true, nil
		}
		r.Robot.Expect(2*r.CameraPatience + time.Second)
		if err := r.eye.Idle(ctx, min(idlePeriod, deadline.Sub(now))); err != nil {
			return false, err
		}
		for _, event := range r.inbox.take() {
			switch {
			// A frame cannot show that a beep was over, so one that had begun still counts.
			case !event.Time.Add(core.Seconds(event.Seconds)).After(since), event.Kind.Fault() != "":
			case event.Kind == perception.Beep:
				wake = r.Clock.Now().Add(briefLull)
				patience = slices.MinFunc([]time.Time{patience, wake}, time.Time.Compare)
			case w.restless:
				wake = r.Clock.Now().Add(longLull)
			default:
				wake = r.Clock.Now().Add(briefLull)
			}
			if event.Name == w.Check.String() && event.Kind != perception.Lost && event.Kind != perception.At {
				w.stirred = event.Time
			}
		}
	}
	return false, nil
}
