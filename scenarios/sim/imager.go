package sim

import (
	"image"
	"slices"
)

// imager turns snapshots, in order of time, into the camera's pictures.
type imager struct {
	rasteriser rasteriser
	sensor     *sensorModel // Nil unless the world is varied.
	last       *image.RGBA
}

func (w *World) newImager() *imager {
	v := &imager{rasteriser: rasteriser{world: w}}
	if w.options.Vary {
		v.sensor = newSensorModel(w.options)
	}
	return v
}

// Picture returns what the camera sees now, with no lag. While nothing changes
// in a world that is not varied, it returns the same image.
func (w *World) Picture() *image.RGBA {
	w.lock()
	defer w.mu.Unlock()
	if w.imager == nil {
		w.imager = w.newImager()
	}
	return w.imager.show(w.imager.compare(w.history.snapshot(w.reached)))
}

// compare adds the arm and the blur of motion to what has changed in the scene.
func (v *imager) compare(m snapshot) frameDiff {
	c, was := v.rasteriser.compare(m), v.rasteriser.shows
	tip, _ := m.tip()
	if old, _ := was.tip(); tip != old || (v.sensor != nil && m.underWay() != was.underWay()) {
		c.overlaid, c.onlyAnimated = true, false
	}
	return c
}

// differs reports whether the picture would differ from the last by more than noise.
func (v *imager) differs(c frameDiff) bool {
	return c.overlaid || !c.region.Empty() || v.adjusting(c)
}

func (v *imager) adjusting(c frameDiff) bool {
	return v.sensor != nil && v.sensor.stepsAt(c.at) != v.sensor.steps
}

func (v *imager) show(c frameDiff) *image.RGBA {
	v.rasteriser.apply(c)
	if c.overlaid {
		c.region = screen
	}
	picture := v.rasteriser.picture
	tip, armed := c.tip()
	// The rasteriser reuses its picture, so the arm is drawn on a copy, and only a copy is returned.
	if !c.region.Empty() && (armed || v.sensor == nil) {
		picture = &image.RGBA{Pix: slices.Clone(picture.Pix), Stride: picture.Stride, Rect: picture.Rect}
	}
	switch {
	case v.sensor != nil:
		if armed && !c.region.Empty() {
			drawArm(brush{picture.SubImage(c.region.Inset(-2 * blurReach)).(*image.RGBA), c.light}, tip)
		}
		v.sensor.take(picture, c.region, c.snapshot)
		v.last = v.sensor.frame()
	case !c.region.Empty():
		v.last = picture
		if armed {
			drawThinArm(picture, tip)
		}
	}
	return v.last
}
