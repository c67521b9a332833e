package sim

import (
	"image"
	"math"
)

// vector is in metres: x east, y north and z up in the room, or x right, y
// down and z forward in the camera.
type vector struct{ x, y, z float64 }

func (a vector) plus(b vector) vector   { return vector{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vector) minus(b vector) vector  { return a.plus(b.times(-1)) }
func (a vector) times(k float64) vector { return vector{a.x * k, a.y * k, a.z * k} }
func (a vector) dot(b vector) float64   { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a vector) length() float64        { return math.Sqrt(a.dot(a)) }
func (a vector) unit() vector           { return a.times(1 / a.length()) }

func (a vector) cross(b vector) vector {
	return vector{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

var down = vector{0, 0, -1}

// facing returns the level direction of a heading, in degrees left from north.
func facing(heading float64) vector {
	sin, cos := math.Sincos(heading * math.Pi / 180)
	return vector{-sin, cos, 0}
}

// pose is the camera's. Its angles are in degrees.
type pose struct {
	at                 vector
	heading, pan, tilt float64
}

func (p pose) towards(q pose, share float64) pose {
	mix := func(a, b float64) float64 { return a + (b-a)*share }
	return pose{p.at.plus(q.at.minus(p.at).times(share)), mix(p.heading, q.heading), mix(p.pan, q.pan), mix(p.tilt, q.tilt)}
}

// axes returns the camera's right, down and forward in the room.
func (p pose) axes() (x, y, z vector) {
	sin, cos := math.Sincos(p.tilt * math.Pi / 180)
	x, z = facing(p.heading+p.pan-90), facing(p.heading+p.pan).times(cos).minus(down.times(sin))
	return x, z.cross(x), z
}

// toCamera and toRoom turn directions.
func (p pose) toCamera(v vector) vector {
	x, y, z := p.axes()
	return vector{v.dot(x), v.dot(y), v.dot(z)}
}

func (p pose) toRoom(v vector) vector {
	x, y, z := p.axes()
	return x.times(v.x).plus(y.times(v.y)).plus(z.times(v.z))
}

// The pinhole, in pixels.
const centreX, centreY = (Width - 1) / 2.0, (Height - 1) / 2.0

var focal = Width / 2 / math.Tan(FOV*math.Pi/360)

// homogeneous returns the pixel of a point in the camera, times its depth.
func homogeneous(v vector) vector {
	return vector{focal*v.x + centreX*v.z, focal*v.y + centreY*v.z, v.z}
}

// outline returns the part of a flat polygon in the room that is in view, in pixels.
func (p pose) outline(corners []vector) []image.Point {
	const nearest, margin = 0.01, 2
	var polygon []vector
	for _, corner := range corners {
		polygon = append(polygon, homogeneous(p.toCamera(corner.minus(p.at))))
	}
	for _, inside := range []func(vector) float64{
		func(v vector) float64 { return v.z - nearest },
		func(v vector) float64 { return v.x + margin*v.z },
		func(v vector) float64 { return v.y + margin*v.z },
		func(v vector) float64 { return (Width+margin)*v.z - v.x },
		func(v vector) float64 { return (Height+margin)*v.z - v.y },
	} {
		polygon = clip(polygon, inside)
	}
	var pixels []image.Point
	for _, v := range polygon {
		pixels = append(pixels, image.Pt(int(math.Round(v.x/v.z)), int(math.Round(v.y/v.z))))
	}
	return pixels
}

// clip keeps the part of a convex polygon where a linear function is not negative.
func clip(polygon []vector, inside func(vector) float64) []vector {
	var kept []vector
	for i, a := range polygon {
		b := polygon[(i+1)%len(polygon)]
		if inside(a) >= 0 {
			kept = append(kept, a)
		}
		if (inside(a) >= 0) != (inside(b) >= 0) {
			kept = append(kept, a.plus(b.minus(a).times(inside(a)/(inside(a)-inside(b)))))
		}
	}
	return kept
}

var screen = image.Rect(0, 0, Width, Height)

// bounds returns the part of the picture that the pixels span.
func bounds(pixels []image.Point) image.Rectangle {
	var box image.Rectangle
	for _, pixel := range pixels {
		box = box.Union(image.Rectangle{Min: pixel, Max: pixel.Add(image.Pt(1, 1))})
	}
	return box.Intersect(screen)
}
