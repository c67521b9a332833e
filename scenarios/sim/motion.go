package sim

import (
	"time"

	"tci/core"
)

// posture is where the camera and the arm are.
type posture struct {
	pose      pose
	finger    *vector // Where the arm reaches for, or nil.
	extension float64 // The share of that way that the finger has come.
}

// motion is a command under way, or one that is over.
type motion struct {
	start, end time.Time
	halted     time.Time // Zero unless it was cut short.
	from, to   pose
	finger     *vector
	extension  float64
	// The finger touches its target with the gesture at each of these times.
	touches []time.Time
	target  hit
	gesture gesture
	// slipping is how many of the next touches are lost to slip, a fault.
	slipping int
	slip     *fault
	outcome  core.Outcome
}

func (m *motion) postureAt(t time.Time) posture {
	if !m.halted.IsZero() && t.After(m.halted) {
		t = m.halted
	}
	s := posture{m.to, m.finger, m.extension}
	if t.Before(m.end) && m.to != m.from {
		s.pose = m.from.towards(m.to, float64(t.Sub(m.start))/float64(m.end.Sub(m.start)))
	}
	if m.gesture.name != "" {
		s.extension = min(1, float64(t.Sub(m.start))/float64(stroke))
	}
	return s
}

// move brings the motion up to a time.
func (w *World) move(now time.Time) {
	m := w.motion
	if m == nil {
		return
	}
	w.posture = m.postureAt(now)
	for ; len(m.touches) > 0 && !m.touches[0].After(now); m.touches = m.touches[1:] {
		w.touch(m, m.touches[0])
		m.outcome.Presses++
	}
}
