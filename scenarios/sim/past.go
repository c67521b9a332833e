package sim

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"tci/scenarios"
)

// past is enough of what happened for a camera that lags.
type past struct {
	// Each list is in order of time, and never empty.
	states  []*epoch
	motions []*motion
	tones   []tone
}

// epoch is a state, from when it began. It does not change.
type epoch struct {
	began time.Time
	// machine answers about the state, and has no rules.
	machine *machine
	// light is the room's level, and lighted when it became so.
	light   float64
	lighted time.Time
}

// moment is all that a frame shows.
type moment struct {
	at time.Time
	stance
	*epoch
	// rested is when the camera last stopped, or now while it moves.
	rested time.Time
}

func (m moment) underWay() bool { return m.rested.Equal(m.at) }

func (w *World) remember(at time.Time, beeps []scenarios.Beep) {
	p := &w.past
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
	for p.states = append(p.states, e); len(p.states) > 1 && at.Sub(p.states[1].began) > MaxLag; {
		p.states = p.states[1:]
	}
}

func (p *past) add(m *motion) {
	for p.motions = append(p.motions, m); m.start.Sub(p.motions[1].start) > MaxLag; {
		p.motions = p.motions[1:]
	}
}

// moment returns the world as it was at a time, at most MaxLag ago.
func (p *past) moment(t time.Time) moment {
	m := moment{at: t, epoch: p.states[0], stance: p.motions[0].stanceAt(t)}
	for _, e := range p.states {
		if !e.began.After(t) {
			m.epoch = e
		}
	}
	for _, motion := range p.motions {
		if motion.start.After(t) {
			break
		}
		if m.stance = motion.stanceAt(t); motion.to != motion.from {
			m.rested = slices.MinFunc([]time.Time{t, cmp.Or(motion.halted, motion.end)}, time.Time.Compare)
		}
	}
	return m
}
