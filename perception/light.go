package perception

import (
	"image"
	"math"
	"slices"
	"time"

	"gocv.io/x/gocv"
	"gonum.org/v1/gonum/stat"

	"tci/core/pix"
	"tci/perception/internal/plane"
)

const (
	// A change of light is at least this, a sixth in the picture's levels.
	leastGain = 0.17
	// A step below this is none, and a run of steps ends after a pause or at its longest.
	quietStep, runPause, longestRun = 0.004, 250 * time.Millisecond, 4 * time.Second
	// A lamp is switched within this, which is quicker than exposure follows.
	switchTime = 150 * time.Millisecond
	// Exposure may take this long to make up for a change.
	recovery = 5 * time.Second
)

// lightMeter tells when the room's light changes.
//
// It compares the same things from frame to frame, so turning towards a window
// is no change. Automatic exposure changes those too, but it is slower than a
// switch, follows a change of view or of light, and brings the picture's mean
// back to where it was. Levels and gains are natural logarithms.
type lightMeter struct {
	blocks []byte
	size   image.Point
	from   plane.Homography // The frame to its blocks.
	// level is the picture's mean, and usual that of the last seconds.
	level, usual float64
	// drift is how the view has changed of late: the shifts of two corners, and of its mean.
	drift [5]float64
	// unsettled is the last time that gave the exposure a reason to move.
	unsettled time.Time

	run, reported lightRun
}

// lightRun is steps in one direction.
type lightRun struct {
	began, stepped time.Time
	// gain is their sum, and steepest the size of the largest.
	gain, steepest float64
	// spent is true once it was reported, or known to be the exposure's.
	spent bool
}

// black is the darkest level of video. The lift keeps noise from passing for a ratio.
const black, lift = 16, 8

func logLevel(level float64) float64 { return math.Log(max(level-black, 0) + lift) }

// see returns Brighter or Darker with its start, or "".
func (m *lightMeter) see(now *sight, motion plane.Motion) (EventKind, time.Time) {
	at, before, run := now.captured, m.level, &m.run
	step, ok := m.step(now, motion)
	if !ok {
		m.usual, m.unsettled, *run = m.level, at, lightRun{}
		return "", time.Time{}
	}
	m.followView(now, motion, m.level-before-step)
	// Only a step like the last change's own is the lamp again.
	recovering := at.Sub(m.reported.stepped) < recovery
	sudden := math.Abs(step) > leastGain/2 && (step*run.gain <= 0 || math.Abs(step) > 2*run.steepest)
	if recovering && step*m.reported.gain < 0 {
		sudden = sudden && math.Abs(step) > min(0.6*m.reported.steepest, 2*leastGain)
	}
	switch {
	case math.Abs(step) <= quietStep:
	case step*run.gain <= 0, at.Sub(run.stepped) > max(runPause, 2*motion.Elapsed), at.Sub(run.began) > longestRun, sudden && !run.began.Equal(m.reported.began):
		if *run = (lightRun{began: at, spent: recovering && step*m.reported.gain < 0 && !sudden}); sudden {
			m.usual = before
		}
		fallthrough
	default:
		run.gain, run.stepped, run.steepest = run.gain+step, at, max(run.steepest, math.Abs(step))
	}
	if run.began.Equal(m.reported.began) {
		m.reported = *run
	}
	if run.spent || at.Sub(run.stepped) > runPause {
		m.usual += (m.level - m.usual) * min(1, motion.Elapsed.Seconds()/map[bool]float64{true: 0.1, false: 2}[recovering])
	}
	away := (m.level - m.usual) * math.Copysign(1, run.gain)
	if run.spent || math.Abs(run.gain) < leastGain || away < 0.7*leastGain {
		return "", time.Time{}
	}
	if run.spent = true; at.Sub(run.began) > switchTime && run.began.Sub(m.unsettled) < runPause {
		return "", time.Time{}
	}
	m.reported = *run
	return map[bool]EventKind{true: Brighter, false: Darker}[run.gain > 0], run.began
}

// followView notes when the camera has moved by more than a shake, or
// something large has come or gone. Unexplained is the change of the mean that no gain made.
func (m *lightMeter) followView(now *sight, motion plane.Motion, unexplained float64) {
	const enough = 0.06
	width, corner := float64(now.view.Size.X), plane.Point{X: float64(now.view.Size.X), Y: float64(now.view.Size.Y)}
	a, b := motion.Step.Of(plane.Point{}), motion.Step.Of(corner)
	for i, change := range []float64{a.X / width, a.Y / width, (b.X - corner.X) / width, (b.Y - corner.Y) / width, unexplained} {
		if m.drift[i] = m.drift[i]*math.Exp(-motion.Elapsed.Seconds()) + change; !(math.Abs(m.drift[i]) < enough) {
			m.unsettled, m.drift[i] = now.captured, math.Copysign(enough, m.drift[i])
		}
	}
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
