package perception

import (
	"image"
	"time"

	"tci/perception/internal/plane"
)

const (
	// A lag up to this counts as no delay, since the moment at which a robot starts to move is known no better.
	promptTime = 250 * time.Millisecond
	// The view is at rest when it has not shifted for this long.
	restTime = 300 * time.Millisecond
	// A move may show in the video up to this late. It is the highest value of limits.max_frame_age.
	longestDelay = 5 * time.Second
)

// delayMeter measures a constant video delay, which timestamps do not reveal, from how late the camera's own moves show
// in the picture. A robot may be slow to start and may sway after it stops, so the delay is the lesser of two lags:
// that of the move's start and that of its end. Frame times here are raw stamps, not corrected for the delay.
type delayMeter struct {
	delay time.Duration
	// measured is true once a move has given the delay.
	measured bool
	// unseenUntil is how long a move that has not shown yet may still show, and be mistaken for a later move.
	unseenUntil time.Time

	// started and ended bound the move that is being measured. started is zero if there is none, and ended is zero during
	// the move.
	started, ended time.Time
	// onset and shifted are when the view first and last shifted in this move. Each is the stamp of the frame before the
	// shift, so that a low frame rate does not pass for a delay.
	onset, shifted time.Time
	// frozen is when the picture was last taken for frozen.
	frozen   time.Time
	previous time.Time
	drift    plane.Homography
}

// begin starts to time a move, unless the view may still be shifting from an earlier one.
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
	m.previous = now
	if frozen {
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
	// A frozen video that resumes jumps to the end of a long move in one frame, whereas a delayed one plays the move through.
	thawed := m.onset.Equal(m.shifted) && m.ended.Sub(m.started) > time.Second
	m.started = time.Time{}
	if thawed {
		return false
	}
	m.measured, m.delay = true, min(startLag, endLag)
	if m.delay <= promptTime {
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
