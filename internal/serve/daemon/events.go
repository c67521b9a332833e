package daemon

import (
	"context"
	"iter"
	"slices"
	"sync"
	"time"
)

// A reader that falls further behind than this loses the oldest events, and the gap in the ids shows it.
const keptEvents = 1000

// Event is an entry in the stream that callers follow.
type Event struct {
	// ID rises by one. It starts from the time, so that it also rises across restarts.
	ID   int64     `json:"id"`
	Time time.Time `json:"time"`
	// Type is started, line, question, answered or ended for a request, labelled for a run, and otherwise daemon.
	Type    string `json:"type"`
	Request string `json:"request,omitempty"`
	Topic   string `json:"topic,omitempty"`
	Text    string `json:"text,omitempty"`
	// Data is the question, or the request that ended.
	Data any `json:"data,omitempty"`
}

// eventRing keeps the latest events.
type eventRing struct {
	mu      sync.Mutex
	events  []Event
	latest  int64
	changed chan struct{} // Closed and replaced at each new event. It is nil once the ring is closed.
}

func newEventRing() *eventRing {
	return &eventRing{latest: time.Now().UnixMicro(), changed: make(chan struct{})}
}

func (r *eventRing) add(event Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.changed == nil {
		return
	}
	r.latest++
	event.ID, event.Time = r.latest, time.Now()
	r.events = append(r.events[max(0, len(r.events)+1-keptEvents):], event)
	close(r.changed)
	r.changed = make(chan struct{})
}

func (r *eventRing) after(id int64) ([]Event, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	count := int64(len(r.events))
	if id >= 0 && id <= r.latest { // Any other id is from before the clock was set back.
		count = min(count, r.latest-id)
	}
	return slices.Clone(r.events[len(r.events)-int(count):]), r.changed
}

func (r *eventRing) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	close(r.changed)
	r.changed = nil
}

// Latest returns the id of the newest event.
func (d *Daemon) Latest() int64 {
	d.events.mu.Lock()
	defer d.events.mu.Unlock()
	return d.events.latest
}

// Events returns the kept events that follow an id.
func (d *Daemon) Events(after int64) []Event {
	events, _ := d.events.after(after)
	return events
}

// Follow yields the events after an id, until the context ends or the daemon is closed.
func (d *Daemon) Follow(ctx context.Context, after int64) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for {
			events, changed := d.events.after(after)
			for _, event := range events {
				if after = event.ID; !yield(event) {
					return
				}
			}
			if changed == nil {
				return
			}
			select {
			case <-ctx.Done():
				return
			case <-changed:
			}
		}
	}
}
