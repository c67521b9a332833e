package sim

import (
	"image"
	"slices"

	"tci/core/pix"
)

// rasteriser draws the room from one pose, without the arm or the camera's flaws. It redraws only what has changed.
type rasteriser struct {
	world   *World
	picture *image.RGBA
	shows   snapshot
	// appearances has nothing for a surface that is out of view.
	appearances [][]appearance
}

// frameDiff is how a snapshot differs from the rasteriser's last picture.
type frameDiff struct {
	snapshot
	appearances [][]appearance
	region      image.Rectangle
	// onlyAnimated is true if the only change is that running animations have advanced.
	onlyAnimated bool
	// motionBegan is true if something may have begun to move, or come into view moving.
	motionBegan bool
	// overlaid is true if the arm or the motion blur has changed.
	overlaid bool
}

// outlineOf returns the pixels of a box on a surface, or none if it is out of view.
func (p pose) outlineOf(s *surface, box image.Rectangle) []image.Point {
	if box.Empty() || !s.faces(p.at) {
		return nil
	}
	return p.outline(s.corners(box))
}

func (v *rasteriser) compare(m snapshot) frameDiff {
	c := frameDiff{snapshot: m, appearances: make([][]appearance, len(v.world.surfaces)), onlyAnimated: true}
	whole := v.picture == nil || m.pose != v.shows.pose || m.light != v.shows.light
	if whole {
		c.region, c.onlyAnimated, c.motionBegan = screen, false, true
	}
	for i, s := range v.world.surfaces {
		switch {
		case whole && !bounds(m.pose.outlineOf(s, image.Rectangle{Max: s.canvas})).Empty():
			c.appearances[i] = s.appearancesAt(m, v.world.start)
		case whole || v.appearances[i] == nil:
		case m.epoch == v.shows.epoch && !slices.ContainsFunc(v.appearances[i], func(l appearance) bool { return l.moving }):
			c.appearances[i] = v.appearances[i]
		default:
			c.appearances[i] = s.appearancesAt(m, v.world.start)
			c.add(s, v.appearances[i], c.appearances[i])
		}
	}
	return c
}

// add takes in the elements of a surface that have changed, and are in view.
func (c *frameDiff) add(s *surface, before, after []appearance) {
	// A texel of a halved texture spreads this far, in pixels of the picture or of the canvas.
	const spread = 4
	for i, was := range before {
		if was == after[i] {
			continue
		}
		box := extent(&s.elements[i], was).Union(extent(&s.elements[i], after[i])).Inset(-spread)
		if region := bounds(c.pose.outlineOf(s, box.Intersect(image.Rectangle{Max: s.canvas}))); !region.Empty() {
			was.frame, c.motionBegan = after[i].frame, c.motionBegan || was.moving != after[i].moving
			c.region, c.onlyAnimated = c.region.Union(region.Inset(-spread).Intersect(screen)), c.onlyAnimated && was == after[i]
		}
	}
}

func (v *rasteriser) apply(c frameDiff) {
	v.shows, v.appearances = c.snapshot, c.appearances
	if c.region.Empty() {
		return
	}
	if v.picture == nil {
		v.picture = image.NewRGBA(screen)
	}
	// Surfaces are collected from front to back, until one hides all that is behind it.
	var layers []layer
	var covered occlusion
	hidden := false
	for i, s := range slices.Backward(v.world.surfaces) {
		if c.appearances[i] == nil || !bounds(c.pose.outlineOf(s, image.Rectangle{Max: s.canvas})).Overlaps(c.region) {
			continue
		}
		s.refresh(c.appearances[i], c.light)
		spans := covered.leaves(spansOf(c.pose.outlineOf(s, image.Rectangle{Max: s.canvas}), c.region))
		layers = append(layers, layer{s, spans})
		if s.opaque {
			covered.add(spans)
		}
		if hidden = s.opaque && s.fills(c.pose, c.region); hidden {
			break
		}
	}
	if !hidden {
		brush{v.picture, 1}.cover(c.region, nil, black)
	}
	for _, l := range slices.Backward(layers) {
		l.draw(v.picture, c.pose)
	}
}

// fills reports whether the surface covers all of a region of the picture.
func (s *surface) fills(camera pose, region image.Rectangle) bool {
	r := region.Inset(-2)
	for _, corner := range []image.Point{r.Min, r.Max, {r.Min.X, r.Max.Y}, {r.Max.X, r.Min.Y}} {
		ray := vector{float64(corner.X) - centreX, float64(corner.Y) - centreY, focal}
		if _, found := cast([]*surface{s}, camera.at, camera.toRoom(ray.unit()), false); !found {
			return false
		}
	}
	return true
}

// layer is a surface, and the pixels in which it shows.
type layer struct {
	*surface
	spans []pix.Span
}

func (l layer) draw(picture *image.RGBA, camera pose) {
	texture := l.level(camera)
	pix.WarpOnto(picture, texture, l.homography(camera, texture.Rect.Size()), l.spans, l.opaque)
}

// homography takes the picture's pixels to those of a texture of the size.
func (s *surface) homography(camera pose, size image.Point) [9]float64 {
	right, lower := s.across.times(1/float64(size.X)), s.along.times(1/float64(size.Y))
	first := s.corner.plus(right.plus(lower).times(0.5)).minus(camera.at)
	// These are the columns of the inverse homography, so their cross products are the rows of the wanted one.
	a, b, c := homogeneous(camera.toCamera(right)), homogeneous(camera.toCamera(lower)), homogeneous(camera.toCamera(first))
	u, v, w := b.cross(c), c.cross(a), a.cross(b)
	return [9]float64{u.x, u.y, u.z, v.x, v.y, v.z, w.x, w.y, w.z}
}
