package sim

import (
	"cmp"
	"context"
	"image"
	"time"

	"tci/core"
)

const (
	framePeriod = time.Second / 30
	// Questions are about recent frames only.
	keptSights = 64
)

// Camera renders on demand, for a loop in the same process.
type Camera struct {
	world *World
	seq   uint64
	// sights holds what was really in each recent frame, for the stand-in.
	sights map[uint64][]sight
}

// sight is a named or written element in a frame.
type sight struct {
	name, text, reads string
	box               image.Rectangle
}

// Camera returns a new camera.
func (w *World) Camera() *Camera { return &Camera{world: w, sights: map[uint64][]sight{}} }

// Next returns a frame captured just after the time, or after now if that is later.
func (c *Camera) Next(ctx context.Context, after time.Time) (core.Frame, error) {
	w := c.world
	if err := w.clock.Sleep(ctx, max(0, after.Sub(w.clock.Now()))+framePeriod); err != nil {
		return core.Frame{}, err
	}
	w.lock()
	defer w.mu.Unlock()
	c.seq++
	c.sights[c.seq] = w.sights()
	delete(c.sights, c.seq-keptSights)
	return core.Frame{Seq: c.seq, Captured: w.clock.Now(), Image: w.render()}, nil
}

// sights lists the elements whose centres are in view.
func (w *World) sights() []sight {
	var sights []sight
	for _, s := range w.surfaces {
		for _, element := range w.machine.shown(s.elements) {
			corners := s.corners(boxOf(element))
			centre := corners[0].plus(corners[2]).times(0.5)
			if cmp.Or(element.Name, element.Text) != "" && s.faces(w.pose.at) && !bounds(w.pose.outline([]vector{centre})).Empty() {
				sights = append(sights, sight{element.Name, element.Text, element.Reads, bounds(w.pose.outline(corners))})
			}
		}
	}
	return sights
}
