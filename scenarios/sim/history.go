package sim

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"tci/scenarios"
)

// history keeps enough of what happened to draw the frames of a camera that lags.
type history struct {
	// Each list is in order of time, and never empty.
	states  []*epoch
	motions []*motion
	tones   []tone
}

// epoch is one state of the scenario, with the time that it began. It is never changed.
type epoch struct {
	began time.Time
	// machine holds the state, and has no rules.
	machine *machine
	// light is the room's level, and lighted when it became so.
	light   float64
	lighted time.Time
}

// snapshot is all that a frame shows.
type snapshot struct {
	at time.Time
	posture
	*epoch
	// rested is when the camera last stopped, or now while it moves.
	rested time.Time
}

func (m snapshot) underWay() bool { return m.rested.Equal(m.at) }

func (w *World) recordState(at time.Time, beeps []scenarios.Beep) {
	p := &w.history
	p.sound(at, beeps)
	e := &epoch{at, &machine{state: w.machine.state, ranges: w.machine.ranges}, lightOf(w.scenario, w.machine), at}
	if len(p.states) > 0 {
		last := p.states[len(p.states)-1]
		if maps.Equal(last.machine.state, w.machine.state) {
			return
		}
		if last.light == e.light {
			e.lighted = last.lighted
		}
	}
	e.machine.state = maps.Clone(w.machine.state)
	p.states = append(p.states, e)
	for len(p.states) > 1 && at.Sub(p.states[1].began) > MaxLag {
		p.states = p.states[1:]
	}
}

func (p *history) add(m *motion) {
	p.motions = append(p.motions, m)
	for m.start.Sub(p.motions[1].start) > MaxLag {
		p.motions = p.motions[1:]
	}
}

// snapshot returns the world as it was at a time, at most MaxLag ago.
func (p *history) snapshot(t time.Time) snapshot {
	m := snapshot{at: t, epoch: p.states[0], posture: p.motions[0].postureAt(t)}
	for _, e := range p.states {
		if !e.began.After(t) {
			m.epoch = e
		}
	}
	for _, motion := range p.motions {
		if motion.start.After(t) {
			break
		}
		m.posture = motion.postureAt(t)
		if motion.to != motion.from {
			m.rested = slices.MinFunc([]time.Time{t, cmp.Or(motion.halted, motion.end)}, time.Time.Compare)
		}
	}
	return m
}
