package sim

import (
	"image"

	"tci/scenarios"
)

// surface is a textured rectangle, seen from one side.
type surface struct {
	// device names the device that this is the face of, if any.
	device string
	// corner is the top left one. across and along are the top and left edges.
	corner, across, along vector
	canvas                image.Point
	elements              []scenarios.Element
	photos                map[string]*image.RGBA
	// solid surfaces stop a ray and the robot. A cut-out stops only the ray.
	solid bool
	// grain roughens a plain surface, and shade dims it, so that corners show.
	grain bool
	shade float64

	// drawn is true of a face that the scenario's file describes.
	drawn bool
	texture
}

// normal points to the side that is seen.
func (s *surface) normal() vector { return s.along.cross(s.across).unit() }

// corners returns a box on the canvas, in the room.
func (s *surface) corners(box image.Rectangle) []vector {
	at := func(x, y int) vector {
		return s.corner.plus(s.across.times(float64(x) / float64(s.canvas.X))).plus(s.along.times(float64(y) / float64(s.canvas.Y)))
	}
	return []vector{at(box.Min.X, box.Min.Y), at(box.Max.X, box.Min.Y), at(box.Max.X, box.Max.Y), at(box.Min.X, box.Max.Y)}
}

func (s *surface) faces(point vector) bool { return point.minus(s.corner).dot(s.normal()) > 0 }

// hit is where a ray meets a surface.
type hit struct {
	surface  *surface
	distance float64
	at       vector
	pixel    image.Point // On the canvas.
}

// cast returns the nearest hit of a unit ray. With flat true it ignores
// heights, as the robot's base must.
func cast(surfaces []*surface, from, ray vector, flat bool) (nearest hit, found bool) {
	for _, s := range surfaces {
		normal := s.normal()
		if !s.faces(from) || ray.dot(normal) > -1e-9 || (flat && !s.solid) {
			continue
		}
		distance := s.corner.minus(from).dot(normal) / ray.dot(normal)
		at := from.plus(ray.times(distance))
		x := at.minus(s.corner).dot(s.across) / s.across.dot(s.across)
		y := at.minus(s.corner).dot(s.along) / s.along.dot(s.along)
		if x >= 0 && x <= 1 && (flat || (y >= 0 && y <= 1)) && (!found || distance <= nearest.distance) {
			nearest, found = hit{s, distance, at, image.Pt(int(x*float64(s.canvas.X)), int(y*float64(s.canvas.Y)))}, true
		}
	}
	return nearest, found
}

func boxOf(element scenarios.Element) image.Rectangle {
	return image.Rect(element.Box[0], element.Box[1], element.Box[2], element.Box[3])
}
