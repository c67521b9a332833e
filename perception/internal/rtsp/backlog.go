package rtsp

import "time"

const (
	// A step back in RTP time beyond this is a restart; B-frames step back less.
	rtpJump = time.Second
	// The lowest offset is taken over the last one to two of these. That
	// outlasts a Wi-Fi stall, and still follows a camera whose clock drifts.
	offsetWindow = 30 * time.Second
)

// backlogMeter tells how long a frame was held up on its way. The offset
// between arrival and RTP time is lowest for a frame that was not held up at
// all; whatever exceeds the lowest recent offset is backlog.
type backlogMeter struct {
	rate        int // RTP ticks a second.
	origin      time.Time
	lastStamp   uint32
	media       time.Duration // RTP time since origin, unwrapped.
	backlog     time.Duration
	windowStart time.Time
	// The lowest offsets of this window and the one before.
	lowest, previous time.Duration
}

// measure takes the frames of one connection in order of arrival.
func (m *backlogMeter) measure(arrival time.Time, stamp uint32) time.Duration {
	if m.origin.IsZero() {
		m.origin, m.windowStart, m.lastStamp = arrival, arrival, stamp
	}
	step := time.Duration(int32(stamp-m.lastStamp)) * time.Second / time.Duration(m.rate)
	m.lastStamp = stamp
	m.media += step
	offset := arrival.Sub(m.origin) - m.media

	if step < -rtpJump || offset < min(m.lowest, m.previous)-rtpJump-m.backlog {
		// The jump says nothing about the network, so the backlog carries over.
		m.lowest, m.previous = offset-m.backlog, offset-m.backlog
	}
	if arrival.Sub(m.windowStart) > offsetWindow {
		m.windowStart, m.previous, m.lowest = arrival, m.lowest, offset
	}
	m.lowest = min(m.lowest, offset)
	m.backlog = offset - min(m.lowest, m.previous)
	return m.backlog
}
