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
	// The least change of light that is reported: about a sixth of the picture's level.
	leastGain = 0.17
	// A gain between frames of under quietStep is ignored. A run of steps ends after runPause, or at longestRun.
	quietStep, runPause, longestRun = 0.004, 250 * time.Millisecond, 4 * time.Second
	// A lamp is switched within this, which is quicker than exposure follows.
	switchTime = 150 * time.Millisecond
	// Exposure may take this long to make up for a change.
	recovery = 5 * time.Second
)

// lightMeter tells when the room's light changes.
//
// It compares the same surfaces from frame to frame, so turning towards a window is no change. Automatic exposure
// changes those surfaces too, but it is slower than a switch, it follows a change of view or of light, and it brings
// the picture's mean back to where it was. Levels and gains are natural logarithms.
type lightMeter struct {
	blocks []byte
	size   image.Point
	from   plane.Homography // The frame to its blocks.
	// level is the picture's mean, and usual is its average over the last seconds.
	level, usual float64
	// drift is how the view has changed of late: the shifts of two corners, and of its mean.
	drift [5]float64
	// unsettled is when the view last changed enough for automatic exposure to react.
	unsettled time.Time

	run, reported lightRun
}

// lightRun is a series of frame-to-frame gains in one direction.
type lightRun struct {
	began, stepped time.Time
	// gain is their sum, and steepest the size of the largest.
	gain, steepest float64
	// spent is true once the run has been reported, or put down to automatic exposure.
	spent bool
}

// black is video's darkest level. lift is added to levels, so that noise in the dark gives no large ratio.
const black, lift = 16, 8

func logLevel(level float64) float64 { return math.Log(max(level-black, 0) + lift) }

// see returns Brighter or Darker with its start, or "".
func (m *lightMeter) see(now *planarFrame, motion plane.Motion) (EventKind, time.Time) {
	at, before, run := now.captured, m.level, &m.run
	step, ok := m.step(now, motion)
	if !ok {
		m.usual, m.unsettled, *run = m.level, at, lightRun{}
		return "", time.Time{}
	}
	m.followView(now, motion, m.level-before-step)
	// After a reported change, the exposure drifts back. A step against that change counts as the lamp only if it is
	// nearly as steep.
	recovering := at.Sub(m.reported.stepped) < recovery
	sudden := math.Abs(step) > leastGain/2 && (step*run.gain <= 0 || math.Abs(step) > 2*run.steepest)
	if recovering && step*m.reported.gain < 0 {
		sudden = sudden && math.Abs(step) > min(0.6*m.reported.steepest, 2*leastGain)
	}
	if math.Abs(step) > quietStep {
		expired := at.Sub(run.stepped) > max(runPause, 2*motion.Elapsed) || at.Sub(run.began) > longestRun
		if step*run.gain <= 0 || expired || sudden && !run.began.Equal(m.reported.began) {
			*run = lightRun{began: at, spent: recovering && step*m.reported.gain < 0 && !sudden}
			if sudden {
				m.usual = before
			}
		}
		run.gain, run.stepped, run.steepest = run.gain+step, at, max(run.steepest, math.Abs(step))
	}
	if run.began.Equal(m.reported.began) {
		m.reported = *run
	}
	if run.spent || at.Sub(run.stepped) > runPause {
		timeConstant := 2.0 // Seconds.
		if recovering {
			timeConstant = 0.1
		}
		m.usual += (m.level - m.usual) * min(1, motion.Elapsed.Seconds()/timeConstant)
	}
	away := (m.level - m.usual) * math.Copysign(1, run.gain)
	if run.spent || math.Abs(run.gain) < leastGain || away < 0.7*leastGain {
		return "", time.Time{}
	}
	run.spent = true
	// A slow change that began as the view changed is the exposure's.
	if at.Sub(run.began) > switchTime && run.began.Sub(m.unsettled) < runPause {
		return "", time.Time{}
	}
	m.reported = *run
	if run.gain > 0 {
		return Brighter, run.began
	}
	return Darker, run.began
}

// followView notes when the camera has moved by more than a shake, or something large has come or gone. unexplained is
// the part of the change in the picture's mean that the measured gain does not account for.
func (m *lightMeter) followView(now *planarFrame, motion plane.Motion, unexplained float64) {
	const enough = 0.06
	width, corner := float64(now.pyramid.Size.X), plane.Point{X: float64(now.pyramid.Size.X), Y: float64(now.pyramid.Size.Y)}
	a, b := motion.Step.Of(plane.Point{}), motion.Step.Of(corner)
	for i, change := range []float64{a.X / width, a.Y / width, (b.X - corner.X) / width, (b.Y - corner.Y) / width, unexplained} {
		if m.drift[i] = m.drift[i]*math.Exp(-motion.Elapsed.Seconds()) + change; !(math.Abs(m.drift[i]) < enough) {
			m.unsettled, m.drift[i] = now.captured, math.Copysign(enough, m.drift[i])
		}
	}
}

// step returns the gain since the previous frame, or false if that frame showed another scene.
func (m *lightMeter) step(now *planarFrame, motion plane.Motion) (float64, bool) {
	const shrink = 8
	var s pix.Scope
	defer s.Close()
	small, from := now.pyramid.Small()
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
		// A block that is saturated in both frames says nothing of the gain.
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
	// The interquartile mean, since a hand or a screen changes only part of the picture.
	slices.Sort(gains)
	return stat.Mean(gains[len(gains)/4:len(gains)-len(gains)/4], nil), true
}
