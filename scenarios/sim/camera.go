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
	// While all that changes is motion that goes on, as steam does, an idle
	// watcher gets every frame for attention, and then one each lull.
	attention, lull = 1200 * time.Millisecond, 900 * time.Millisecond
)

// Camera renders on demand, for a loop in the same process.
type Camera struct {
	world      *World
	viewer     *viewer
	microphone microphone
	seq        uint64
	// drawn is the capture time of the latest picture, and roused that of the
	// latest one which was asked for, or showed a new motion.
	drawn, roused time.Time
	// shown is the moment of the latest frame.
	shown moment
}

// Camera returns a new camera.
func (w *World) Camera() *Camera {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.truth.Lag = w.lag.Seconds() // A stream has none.
	return &Camera{world: w, viewer: w.newViewer(), microphone: microphone{hiss: w.options.dice(soundDice)}}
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
	next := c.viewer.compare(w.past.moment(w.reached.Add(-w.lag)))
	c.roused = next.at
	return c.draw(next), nil
}

// Glance lets some time pass, and returns the frame that arrives then. If that
// would differ from the last only by noise, it has the very same image. If it
// would show nothing new, it has none.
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
	next := c.viewer.compare(w.past.moment(at))
	switch {
	case !c.viewer.differs(next):
		c.viewer.scene.apply(next)
		return c.frame(next.moment, c.viewer.last), nil
	case next.stirred:
		c.roused = at
	case next.routine && !c.viewer.adjusting(next) && at.Sub(c.roused) > attention && at.Sub(c.drawn) < lull:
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

func (c *Camera) draw(next change) core.Frame {
	c.drawn = next.at
	return c.frame(next.moment, c.viewer.show(next))
}

func (c *Camera) frame(m moment, picture *image.RGBA) core.Frame {
	c.seq++
	c.shown = m
	return core.Frame{Seq: c.seq, Captured: m.at, Image: picture}
}

// visible reports whether a point is in the picture, with neither the arm nor
// one of the solid surfaces in the way.
func (w *World) visible(m moment, at vector, surfaces []*surface) bool {
	// What is nearer than this to a face is part of it, in metres.
	const flush = 0.02
	pixel, way := bounds(m.pose.outline([]vector{at})), at.minus(m.pose.at)
	if tip, armed := m.tip(); pixel.Empty() || (armed && w.options.Vary && behindArm(tip, pixel.Min)) {
		return false
	}
	solids := slices.DeleteFunc(slices.Clone(surfaces), func(s *surface) bool { return !s.solid })
	obstacle, found := cast(solids, m.pose.at, way.unit(), false)
	return !found || obstacle.distance > way.length()-flush
}
