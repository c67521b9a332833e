package perception

import (
	"image"
	"math"
	"slices"
	"time"

	"gocv.io/x/gocv"
	"gonum.org/v1/gonum/stat"

	"tci/internal/pix"
	"tci/perception/internal/plane"
)

// lightMeter tells when the room's light changes.
//
// It compares the same things from frame to frame, so turning towards a window
// is no change. Automatic exposure changes those too, but always to bring the
// picture's mean back to where it was, whereas a lamp takes it away from there.
// Levels and gains are natural logarithms.
type lightMeter struct {
	blocks []byte
	size   image.Point
	from   plane.Homography // The frame to its blocks.
	// level is the picture's mean, and usual that of the last seconds.
	level, usual float64

	// The run of gains in one direction: when it began, its latest step and its sum.
	began, stepped time.Time
	gain           float64
	spent          bool
	// reported is the latest change that was, and abrupt its largest step.
	reported time.Time
	abrupt   float64
	sign     float64
}

// black is the darkest level of video. The lift keeps noise from passing for a ratio.
const black, lift = 16, 8

func logLevel(level float64) float64 { return math.Log(max(level-black, 0) + lift) }

// see returns Brighter or Darker with its start, or "".
func (m *lightMeter) see(now *sight, motion plane.Motion) (EventKind, time.Time) {
	const quiet, pause, longest, enough = 0.004, 250 * time.Millisecond, 4 * time.Second, 0.17
	before := m.level
	step, ok := m.step(now, motion)
	if !ok {
		m.usual, m.gain = m.level, 0
		return "", time.Time{}
	}
	at := now.captured
	if math.Abs(step) > quiet && (step*m.gain <= 0 || at.Sub(m.stepped) > max(pause, 2*motion.Elapsed) || at.Sub(m.began) > longest) {
		m.began, m.gain, m.spent = at, 0, false
	}
	// Exposure creeps back straight after a change. Only a step like the first is the lamp again.
	undoing := step*m.sign < 0 && m.began.Sub(m.reported) < 1500*time.Millisecond
	if undoing && math.Abs(step) > 0.6*m.abrupt && math.Abs(step) > enough/2 {
		m.began, m.gain, m.spent, m.usual, m.sign, undoing = at, 0, false, before, 0, false
	}
	if math.Abs(step) > quiet {
		m.gain, m.stepped = m.gain+step, at
		m.spent = m.spent || undoing
	}
	if m.spent && !undoing && step*m.sign > 0 {
		m.reported, m.abrupt = at, max(m.abrupt, math.Abs(step))
	}
	away := (m.level - m.usual) * math.Copysign(1, m.gain)
	if m.spent || at.Sub(m.stepped) > pause && at.Sub(m.reported) > time.Second {
		m.usual += (m.level - m.usual) * min(1, motion.Elapsed.Seconds()/map[bool]float64{true: 0.1, false: 2}[m.spent || at.Sub(m.reported) < 3*time.Second])
	}
	if m.spent || math.Abs(m.gain) < enough || away < 0.7*enough {
		return "", time.Time{}
	}
	m.spent, m.reported, m.abrupt, m.sign, m.usual = true, at, math.Abs(step), math.Copysign(1, m.gain), m.level
	return map[bool]EventKind{true: Brighter, false: Darker}[m.gain > 0], m.began
}

// step is the gain since the frame before, unless that was of another scene.
func (m *lightMeter) step(now *sight, motion plane.Motion) (float64, bool) {
	const shrink = 8
	var s pix.Scope
	defer s.Close()
	small, from := now.view.Small()
	size, blocks := pix.Bounds(small).Max.Div(shrink), s.New()
	gocv.Resize(*s.Own(small.Region(image.Rectangle{Max: size.Mul(shrink)})), blocks, size, 0, 0, gocv.InterpolationArea)
	old := *m
	m.blocks, m.size, m.from, m.level = blocks.ToBytes(), size, from.Then(plane.Zoom(1.0/shrink, 1.0/shrink)), logLevel(blocks.Mean().Val1)
	if old.size != size {
		return 0, false
	}
	carry := old.from.Inverse().Then(motion.Step).Then(m.from)
	carried, back := pix.Data[byte](plane.Warp(&s, s.Bytes(old.blocks, size.X, size), carry, size)), carry.Inverse()
	var was, is, gains []float64
	for i, level := range m.blocks {
		// What is white in both says nothing.
		const white = 232
		if back.Of(plane.Point{X: float64(i % size.X), Y: float64(i / size.X)}).In(image.Rectangle{Max: size}) && min(level, carried[i]) < white {
			a, b := logLevel(float64(carried[i])), logLevel(float64(level))
			was, is, gains = append(was, a), append(is, b), append(gains, b-a)
		}
	}
	if len(gains) < len(m.blocks)/8+2 {
		return 0, true
	}
	// Little can be matched in the dark, or on a bare wall.
	plain := min(m.level, old.level) < logLevel(black+15) || max(stat.StdDev(was, nil), stat.StdDev(is, nil)) < 0.03
	if !motion.Seen && !plain && !(stat.Correlation(was, is, nil) > 0.8) {
		return 0, false
	}
	// The middle half, since a hand or a screen changes only part of the picture.
	slices.Sort(gains)
	return stat.Mean(gains[len(gains)/4:len(gains)-len(gains)/4], nil), true
}
