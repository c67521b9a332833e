package sim

import (
	"image"
	"slices"
)

// viewer turns moments, in order of time, into pictures.
type viewer struct {
	scene scene
	flaws *flaws // Nil unless the world is varied.
	last  *image.RGBA
}

func (w *World) newViewer() *viewer {
	v := &viewer{scene: scene{world: w}}
	if w.options.Vary {
		v.flaws = newFlaws(w.options)
	}
	return v
}

// Picture returns what the camera sees now, with no lag. While nothing changes
// in a world that is not varied, it returns the same image.
func (w *World) Picture() *image.RGBA {
	w.lock()
	defer w.mu.Unlock()
	if w.viewer == nil {
		w.viewer = w.newViewer()
	}
	return w.viewer.show(w.viewer.compare(w.past.moment(w.reached)))
}

// compare adds the arm and the blur of motion to what has changed in the scene.
func (v *viewer) compare(m moment) change {
	c, was := v.scene.compare(m), v.scene.shows
	tip, _ := m.tip()
	if old, _ := was.tip(); tip != old || (v.flaws != nil && m.underWay() != was.underWay()) {
		c.overlaid, c.routine = true, false
	}
	return c
}

// differs reports whether the picture would differ from the last by more than noise.
func (v *viewer) differs(c change) bool {
	return c.overlaid || !c.region.Empty() || v.adjusting(c)
}

func (v *viewer) adjusting(c change) bool {
	return v.flaws != nil && v.flaws.stepsAt(c.at) != v.flaws.steps
}

func (v *viewer) show(c change) *image.RGBA {
	v.scene.apply(c)
	if c.overlaid {
		c.region = screen
	}
	picture := v.scene.picture
	tip, armed := c.tip()
	// The scene's picture is painted over later, so it cannot be handed out.
	if !c.region.Empty() && (armed || v.flaws == nil) {
		picture = &image.RGBA{Pix: slices.Clone(picture.Pix), Stride: picture.Stride, Rect: picture.Rect}
	}
	switch {
	case v.flaws != nil:
		if armed && !c.region.Empty() {
			drawArm(brush{picture.SubImage(c.region.Inset(-2 * blurReach)).(*image.RGBA), c.light}, tip)
		}
		v.flaws.take(picture, c.region, c.moment)
		v.last = v.flaws.frame()
	case !c.region.Empty():
		if v.last = picture; armed {
			drawThinArm(picture, tip)
		}
	}
	return v.last
}
