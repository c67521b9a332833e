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

// Event is one thing that happened.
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

// ring has the latest events.
type ring struct {
	mu     sync.Mutex
	events []Event
	latest int64
	news   chan struct{} // Closed, and replaced, when there is any. It is nil at the end.
}

func newRing() *ring { return &ring{latest: time.Now().UnixMicro(), news: make(chan struct{})} }

func (r *ring) add(event Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.news == nil {
		return
	}
	r.latest++
	event.ID, event.Time = r.latest, time.Now()
	r.events = append(r.events[max(0, len(r.events)+1-keptEvents):], event)
	close(r.news)
	r.news = make(chan struct{})
}

func (r *ring) after(id int64) ([]Event, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	count := int64(len(r.events))
	if id >= 0 && id <= r.latest { // Any other is from before the clock was set back.
		count = min(count, r.latest-id)
	}
	return slices.Clone(r.events[len(r.events)-int(count):]), r.news
}

func (r *ring) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	close(r.news)
	r.news = nil
}

// Latest returns the id of the newest event.
func (d *Daemon) Latest() int64 {
	d.events.mu.Lock()
	defer d.events.mu.Unlock()
	return d.events.latest
}

// Events returns those that are kept from after an id.
func (d *Daemon) Events(after int64) []Event {
	events, _ := d.events.after(after)
	return events
}

// Follow yields the events after an id, until the context ends or the daemon is closed.
func (d *Daemon) Follow(ctx context.Context, after int64) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for {
			events, news := d.events.after(after)
			for _, event := range events {
				if after = event.ID; !yield(event) {
					return
				}
			}
			if news == nil {
				return
			}
			select {
			case <-ctx.Done():
				return
			case <-news:
			}
		}
	}
}
