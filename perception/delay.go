package perception

import (
	"image"
	"time"

	"tci/perception/internal/plane"
)

const (
	// A move that shows within this long shows at once, as near as a robot's own start can be known.
	promptTime = 250 * time.Millisecond
	// The view is at rest when it has not shifted for this long.
	restTime = 300 * time.Millisecond
	// A move that has not shown may yet do so for this long, which is the highest limits.max_frame_age.
	longestDelay = 5 * time.Second
)

// delayMeter measures a steady delay, which no timestamp gives away, by how late the camera's own moves show.
// A robot may be slow to start, and may sway after it stops, so the delay is the lesser of the two lags: of
// the move's start and of its end. All its times are frames' own stamps, without the delay.
type delayMeter struct {
	delay time.Duration
	// measured is true once a move has given the delay.
	measured bool
	// unseenUntil is when a move that never showed can no longer be taken for a later one.
	unseenUntil time.Time

	// started is zero unless a move is being measured, and ended while it goes on.
	started, ended time.Time
	// onset and shifted are when the view first shifted in this move, and when it last did. Each is the stamp of
	// the frame before, so that a slow camera does not seem late.
	onset, shifted time.Time
	// frozen is when the picture was last taken for frozen.
	frozen   time.Time
	previous time.Time
	drift    plane.Homography
}

// begin measures nothing while the view may be shifting for another reason.
func (m *delayMeter) begin(now time.Time) {
	m.started, m.ended, m.onset = now, time.Time{}, time.Time{}
	if now.Sub(m.shifted) < restTime || now.Before(m.unseenUntil) {
		m.started = time.Time{}
	}
}

// pending is true from the end of a move until it is known how late the move showed.
func (m *delayMeter) pending() bool { return !m.started.IsZero() && !m.ended.IsZero() }

// see takes each frame, and reports whether it completes a measurement.
func (m *delayMeter) see(now time.Time, shifted, frozen bool) bool {
	before := m.previous
	if m.previous = now; frozen {
		m.frozen = now
	}
	if shifted {
		m.shifted = before
	}
	if shifted && m.onset.IsZero() && now.After(m.started) {
		m.onset = before
	}
	if !m.pending() {
		return false
	}
	if m.onset.IsZero() {
		if now.Sub(m.ended) > restTime && now.Sub(m.frozen) > 2*restTime {
			m.started, m.unseenUntil = time.Time{}, m.ended.Add(longestDelay)
		}
		return false
	}
	startLag, endLag := m.onset.Sub(m.started), m.shifted.Sub(m.ended)
	atRest := now.After(m.ended) && now.Sub(m.shifted) > restTime && !shifted
	if startLag > promptTime && endLag < startLag && !atRest {
		return false
	}
	// A video that thaws jumps to the end of a long move. One that is late plays the move through.
	thawed := m.onset.Equal(m.shifted) && m.ended.Sub(m.started) > time.Second
	if m.started = (time.Time{}); thawed {
		return false
	}
	if m.measured, m.delay = true, min(startLag, endLag); m.delay <= promptTime {
		m.delay = 0
	}
	return true
}

// shifts reports whether the whole view has now moved by more than a robot at rest sways. A fan or a
// passer-by moves only a part of it.
func (m *delayMeter) shifts(motion plane.Motion, size image.Point) bool {
	const share = 0.01
	if m.drift == (plane.Homography{}) {
		m.drift = plane.Identity()
	}
	m.drift = m.drift.Then(motion.Step)
	shifted := motion.Elapsed > 0 && !motion.Seen && !motion.Calm
	width, height := float64(size.X), float64(size.Y)
	for _, p := range []plane.Point{{X: width / 4, Y: height / 2}, {X: 3 * width / 4, Y: height / 2}} {
		shifted = shifted || m.drift.Of(p).To(p) > share*width
	}
	if shifted {
		m.drift = plane.Identity()
	}
	return shifted
}
