package sim

import (
	"image"
	"math"
	"slices"

	"tci/core"
)

// Projection is how an object appears in a scene's picture.
type Projection struct {
	// Box is the part of the object that is in the picture, or zero if it is out of view or hidden. Share is that part's share of the whole.
	Box   core.Box
	Share float64
	// Distance is the camera's, in metres. Aside and Above are its angles from the face's normal, rightwards and upwards, in degrees.
	Distance, Aside, Above float64
}

const toDegrees = 180 / math.Pi

func (s Scene) centre(object Object) vector {
	corners := s.faces[object.ID[0]].corners(boxOf(object.Element))
	return corners[0].plus(corners[2]).times(0.5)
}

func (s Scene) anglesTo(face *surface, at vector) Projection {
	back := s.posture.pose.at.minus(at)
	return Projection{
		Distance: back.length(), Aside: math.Atan2(back.dot(face.across.unit()), back.dot(face.normal())) * toDegrees,
		Above: math.Asin(back.z/back.length()) * toDegrees,
	}
}

// Project works out where an object is in the picture.
func (s Scene) Project(object Object) Projection {
	face, camera := s.faces[object.ID[0]], s.posture.pose
	projection := s.anglesTo(face, s.centre(object))
	onFace := boxOf(object.Element).Intersect(image.Rectangle{Max: face.canvas})
	corners := face.corners(onFace)
	box := bounds(camera.outline(corners))
	if onFace.Empty() || box.Empty() || !face.faces(camera.at) || s.hidden(face, box) {
		return projection
	}
	var whole image.Rectangle
	for _, corner := range corners {
		v := homogeneous(camera.toCamera(corner.minus(camera.at)))
		pixel := image.Pt(int(v.x/max(v.z, 0.01)), int(v.y/max(v.z, 0.01)))
		whole = whole.Union(image.Rectangle{Min: pixel, Max: pixel.Add(image.Pt(1, 1))})
	}
	projection.Box, projection.Share = core.BoxOf(box), min(1, float64(box.Dx()*box.Dy())/float64(whole.Dx()*whole.Dy()))
	return projection
}

// hidden reports whether something solid, or the arm, is before the middle of a box of the picture.
func (s Scene) hidden(face *surface, box image.Rectangle) bool {
	camera, middle := s.posture.pose, box.Min.Add(box.Max).Div(2)
	ray := camera.toRoom(vector{float64(middle.X) - centreX, float64(middle.Y) - centreY, focal}.unit())
	own, found := cast([]*surface{face}, camera.at, ray, false)
	later := s.world.surfaces[slices.Index(s.world.surfaces, face)+1:]
	return found && !s.world.visible(snapshot{posture: s.posture}, own.at, later)
}

// Ahead gives the distance and angles of whatever is in the middle of the picture, with no box.
func (s Scene) Ahead() Projection {
	ahead, found := cast(s.world.surfaces, s.posture.pose.at, s.posture.pose.toRoom(vector{z: 1}), false)
	if !found {
		return Projection{}
	}
	return s.anglesTo(ahead.surface, ahead.at)
}

// Bearing returns the turn and the head's tilt that face an object, and the present tilt, in degrees.
func (s Scene) Bearing(object Object) (turn, tilt, tilted float64) {
	camera := s.posture.pose
	to := s.centre(object).minus(camera.at)
	turn = math.Remainder(math.Atan2(-to.x, to.y)*toDegrees-camera.heading-camera.pan, 360)
	return turn, math.Asin(to.z/to.length()) * toDegrees, camera.tilt
}

// driven returns the scene after a drive with no odometry error, and whether the way was clear.
func (s Scene) driven(to pose) (Scene, bool) {
	m := &motion{from: s.posture.pose, to: to}
	body{s.world}.drive(m)
	s.posture = posture{pose: m.to}
	return s, m.outcome.Status != core.Blocked
}

// From returns the scene after the moves to a view, and whether there is room for them.
func (s Scene) From(view core.View) (Scene, bool) {
	to := s.posture.pose
	to.at = to.at.minus(facing(to.heading).times(view.BackUp))
	s, clear := s.driven(to)
	s.posture.pose.heading += view.Turn
	if view.Tilt != 0 {
		s.posture.pose.pan, s.posture.pose.tilt = 0, view.Tilt
	}
	return s, clear
}

func (s Scene) inReach(control Object) bool {
	at := s.centre(control)
	return at.minus(s.posture.pose.at).length() <= reach && at.z >= armLowest && at.z <= armHighest
}

// approached is the scene after an approach from straight in front.
func (s Scene) approached(control Object) Scene {
	at, normal := s.centre(control), s.faces[control.ID[0]].normal()
	to := pose{at: at.plus(normal.times(standOff)), heading: math.Atan2(normal.x, -normal.y) * toDegrees}
	to.at.z = min(max(at.z, lowest), highest)
	to.tilt = math.Atan2(at.z-to.at.z, standOff) * toDegrees
	s.posture.pose = to
	s.posture.pose.at = to.at.plus(normal.times(2 * reach))
	s, _ = s.driven(to)
	return s
}

// At returns the scene where the robot operates a control from: here, or after an approach.
func (s Scene) At(control Object) Scene {
	if s.inReach(control) {
		return s
	}
	return s.approached(control)
}

// Reachable reports whether the arm reaches a control after an approach.
func (s Scene) Reachable(control Object) bool { return s.approached(control).inReach(control) }
