package sense

import (
	"context"
	"image"
	"slices"
	"time"

	"tci/core"
	"tci/core/pix"
	"tci/internal/agent/nav"
	"tci/perception"
)

const (
	// A lamp is steady once it has not changed for steadyTime, so one that flashes less often is missed.
	steadyTime = 5 * time.Second
	// A lamp is blinking once it has changed this often. A hand that passes makes two changes.
	blinkChanges = 3
	blinkPeriod  = 60 * time.Millisecond
	// Where a video ends sooner, this much of a steady lamp will do.
	leastWatch = time.Second
)

// blinkMeter counts how often a lamp changes from, or back to, its appearance in the frame that was read.
type blinkMeter struct {
	*subject
	since   func(core.Frame) (perception.EventKind, error)
	last    *image.RGBA
	differs bool
	changes int
	// changed is when the last change was seen, and told is when a frame could last be compared.
	changed, told time.Time
}

func (m *blinkMeter) see(shot nav.Shot) error {
	if pix.Unchanged(m.last, shot.Image, m.crop().Rect()) {
		m.told = shot.Captured
		return nil
	}
	became, err := m.since(shot.Frame)
	if became == "" {
		return err
	}
	m.last, m.told = shot.Image, shot.Captured
	if differs := became != perception.Same; differs != m.differs {
		m.differs, m.changed, m.changes = differs, shot.Captured, m.changes+1
	}
	return nil
}

func (m *blinkMeter) settled(now time.Time) bool {
	return m.changes >= blinkChanges || now.Sub(m.changed) >= steadyTime
}

// watchLamps says of each lamp whether it is steady or blinks. The robot must be where the lamps were last seen from.
func (r *responder) watchLamps(ctx context.Context, group []*subject) error {
	began := r.Viewer.Now()
	var meters []*blinkMeter
	for _, s := range group {
		since, done, err := comparer(s)
		if err != nil {
			return err
		}
		defer done()
		meters = append(meters, &blinkMeter{subject: s, since: since, last: s.latest.Image, changed: began})
	}
	r.Log.Say("watch", group[0].name+", for blinking")
	last := group[0].latest.Shot
	for slices.ContainsFunc(meters, func(m *blinkMeter) bool { return !m.settled(last.Captured) }) {
		shot, ok, err := r.Viewer.Film(ctx, blinkPeriod)
		if err != nil {
			return err
		}
		if !ok {
			break
		}
		last = shot
		for _, m := range meters {
			if err := m.see(shot); err != nil {
				return err
			}
		}
	}
	for _, m := range meters {
		if err := r.report(ctx, m, last, max(last.Captured.Sub(began), blinkPeriod)); err != nil {
			return err
		}
	}
	return nil
}

func (r *responder) report(ctx context.Context, m *blinkMeter, last nav.Shot, watched time.Duration) error {
	e := core.Evidence{Source: core.SourcePixels, Measured: true, Answer: core.Steady, Watched: watched.Seconds(), Crop: m.latest.Box}
	switch {
	case m.changes >= blinkChanges:
		e.Answer = core.Blinking
	case watched < leastWatch, last.Captured.Sub(m.told) > leastWatch:
		e.Answer = core.CannotTell
	case m.differs:
		// The lamp has settled in another state than it was read in, so it is measured again.
		if err := r.measure(ctx, m.subject, last); err != nil {
			return err
		}
	}
	return r.add(m.subject, last, e)
}
