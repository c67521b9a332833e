package nav

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"tci/core"
	"tci/internal/record"
	"tci/perception"
)

// inbox holds the frame monitor's events until a wait takes them.
type inbox struct {
	mu     sync.Mutex
	events []perception.Event
	beeped time.Time // When the last beep began.
}

func (b *inbox) take() (events []perception.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	events, b.events = b.events, nil
	return events
}

// onEvent is called by the frame monitor, at the camera's rate and on its own goroutine.
func (d *Driver) onEvent(event perception.Event) {
	const kept = 64
	if fault := event.Kind.Fault(); fault != "" || event.Kind == perception.Resumed {
		d.log.Say("camera", cmp.Or(fault, "the video is back"))
	}
	// If the record fails, the loop's own next entry ends the run.
	_ = d.log.Add(record.Perceived{Began: event.Time, Event: event})
	d.events.mu.Lock()
	defer d.events.mu.Unlock()
	if event.Kind == perception.Beep {
		d.events.beeped = event.Time
	}
	d.events.events = append(d.events.events[max(0, len(d.events.events)+1-kept):], event)
}

// BeepedSince reports whether a beep has begun since a time.
func (d *Driver) BeepedSince(since time.Time) bool {
	d.events.mu.Lock()
	defer d.events.mu.Unlock()
	return d.events.beeped.After(since)
}

// Wait is a sleep that events can end.
type Wait struct {
	// Frame is the frame that was read last. Events from before its capture are ignored.
	Frame core.Frame
	// Regions of that frame are watched, by name. So are the room's light and its sounds.
	Regions  map[string]core.Box
	Deadline time.Time
	// Restless is true of a subject that is known to keep changing, as a countdown does.
	// The wait then ends when it comes to rest, or else at Reread.
	Restless bool
	Reread   time.Time
}

// Await reports whether events ended the wait before its deadline.
func (d *Driver) Await(ctx context.Context, wait Wait) (bool, error) {
	d.epoch++
	for name, box := range wait.Regions {
		defer d.monitor.Untrack(name)
		if err := d.monitor.Track(name, wait.Frame, box); err != nil {
			return false, err
		}
	}
	const idlePeriod = 100 * time.Millisecond
	// After an event, the wait goes on for a lull, so that the change can finish.
	const briefLull, longLull = 300 * time.Millisecond, 1300 * time.Millisecond
	var wake time.Time
	for now := d.Clock.Now(); now.Before(wait.Deadline); now = d.Clock.Now() {
		if !wake.IsZero() && (!now.Before(wake) || !now.Before(wait.Reread)) {
			return true, nil
		}
		d.Robot.FeedWatchdog(2*d.CameraTimeout + time.Second)
		if err := d.monitor.Idle(ctx, min(idlePeriod, wait.Deadline.Sub(now))); err != nil {
			return false, err
		}
		for _, event := range d.events.take() {
			switch {
			// An event is stale only if it ended before the frame. So a beep that was still sounding then counts.
			case !event.Time.Add(core.Seconds(event.Seconds)).After(wait.Frame.Captured), event.Kind.Fault() != "":
			case event.Kind == perception.Beep:
				wake = d.Clock.Now().Add(briefLull)
				wait.Reread = slices.MinFunc([]time.Time{wait.Reread, wake}, time.Time.Compare)
			case wait.Restless:
				wake = d.Clock.Now().Add(longLull)
			default:
				wake = d.Clock.Now().Add(briefLull)
			}
		}
	}
	return false, nil
}
