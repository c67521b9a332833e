package sim

import (
	"context"
	"image"
	"slices"
	"time"

	"tci/core"
)

const (
	framePeriod = time.Second / 30
	// While the only change is a continuing animation, such as steam, Glance draws every frame for
	// burstLength, and from then on one frame each idlePeriod.
	burstLength, idlePeriod = 1200 * time.Millisecond, 900 * time.Millisecond
)

// Camera renders on demand, for a loop in the same process.
type Camera struct {
	world      *World
	imager     *imager
	microphone microphone
	seq        uint64
	// drawn is the capture time of the latest picture. burstStart is that of the latest picture that Next
	// asked for, or that showed a new motion.
	drawn, burstStart time.Time
	// shown is what the latest frame shows.
	shown snapshot
}

// Camera returns a new camera.
func (w *World) Camera() *Camera {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.truth.Lag = w.lag.Seconds() // A stream has none.
	return &Camera{world: w, imager: w.newImager(), microphone: microphone{hiss: w.options.rng(soundStream)}}
}

// Next returns the next frame to arrive that was captured after the time.
func (c *Camera) Next(ctx context.Context, after time.Time) (core.Frame, error) {
	w := c.world
	after = slices.MaxFunc([]time.Time{after, w.start.Add(-framePeriod)}, time.Time.Compare)
	if err := w.clock.Sleep(ctx, max(0, after.Add(w.lag).Sub(w.clock.Now()))+framePeriod); err != nil {
		return core.Frame{}, err
	}
	w.lock()
	defer w.mu.Unlock()
	next := c.imager.compare(w.history.snapshot(w.reached.Add(-w.lag)))
	c.burstStart = next.at
	return c.draw(next), nil
}

// Glance lets some time pass, and returns the frame that arrives then. If that frame would differ from the last only by
// noise, it shares the last one's image. If it would only continue an animation, it may have no image.
func (c *Camera) Glance(ctx context.Context, d time.Duration) (core.Frame, error) {
	w := c.world
	if err := w.clock.Sleep(ctx, max(0, d)+framePeriod); err != nil {
		return core.Frame{}, err
	}
	w.lock()
	defer w.mu.Unlock()
	at := w.reached.Add(-w.lag)
	if at.Before(w.start) {
		return core.Frame{}, nil
	}
	next := c.imager.compare(w.history.snapshot(at))
	switch {
	case !c.imager.differs(next):
		c.imager.rasteriser.apply(next)
		return c.frame(next.snapshot, c.imager.last), nil
	case next.motionBegan:
		c.burstStart = at
	case next.onlyAnimated && !c.imager.adjusting(next) && at.Sub(c.burstStart) > burstLength && at.Sub(c.drawn) < idlePeriod:
		return core.Frame{}, nil
	}
	return c.draw(next), nil
}

// Listen gives hear the sound that has arrived since it was last called, as
// 16 kHz samples. It leaves out the long silences.
func (c *Camera) Listen(hear func(samples []float32, at time.Time)) {
	tones, now := c.world.tones()
	c.microphone.listen(tones, now.Add(-c.world.lag), hear)
}

func (c *Camera) draw(next frameDiff) core.Frame {
	c.drawn = next.at
	return c.frame(next.snapshot, c.imager.show(next))
}

func (c *Camera) frame(m snapshot, picture *image.RGBA) core.Frame {
	c.seq++
	c.shown = m
	return core.Frame{Seq: c.seq, Captured: m.at, Image: picture}
}

// visible reports whether a point is in the picture, with neither the arm nor
// one of the solid surfaces in the way.
func (w *World) visible(m snapshot, at vector, surfaces []*surface) bool {
	// What is nearer than this to a face is part of it, in metres.
	const flush = 0.02
	pixel, way := bounds(m.pose.outline([]vector{at})), at.minus(m.pose.at)
	tip, armed := m.tip()
	if pixel.Empty() || (armed && w.options.Vary && behindArm(tip, pixel.Min)) {
		return false
	}
	solids := core.Filter(surfaces, func(s *surface) bool { return s.solid })
	obstacle, found := cast(solids, m.pose.at, way.unit(), false)
	return !found || obstacle.distance > way.length()-flush
}
