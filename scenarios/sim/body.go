package sim

import (
	"cmp"
	"math"
	"slices"
	"time"

	"tci/actuation/robot"
	"tci/actuation/wire"
	"tci/core"
	"tci/scenarios"
)

// The robot, in metres, degrees and seconds.
const (
	reach               = 0.5
	standOff            = 0.3  // From a control, after an approach.
	radius              = 0.15 // Of the base.
	lowest, highest     = 0.6, 1.5
	speed, turningSpeed = 0.5, 120
	// The arm works between these heights.
	armLowest, armHighest    = 0.3, 1.8
	aimError, variedAimError = 0.0015, 0.003
	stroke                   = 400 * time.Millisecond
)

type body struct{ *World }

// Body returns the robot, for an endpoint to serve.
func (w *World) Body() robot.Body { return body{w} }

func (body) Abilities() core.Abilities {
	return core.Abilities{Name: "sim", MaxForce: 15, MaxTravel: 2, Reach: reach, Verbs: []core.Verb{
		core.Press, core.Hold, core.Flip, core.Rotate, core.Swipe, core.Approach, core.BackUp, core.Strafe,
		core.Turn, core.Look, core.Retract, core.Mark, core.ReturnTo, core.Locate,
	}}
}

func (b body) Start(c wire.Message) {
	b.lock()
	defer b.mu.Unlock()
	now := b.clock.Now()
	m := &motion{start: now, end: now, from: b.pose, to: b.pose, finger: b.finger, extension: b.extension}
	m.outcome.Status = core.Finished
	b.motion, b.truth.Commands = m, append(b.truth.Commands, c.Do)
	switch {
	case c.Do.Aimed():
		b.planAimed(m, c)
	case c.Do == core.Mark:
		b.marks[c.Pose] = b.pose
	case c.Do == core.Retract:
		m.end, m.finger = now.Add(stroke), nil
	default:
		b.planMove(m, c)
	}
	if m.to != m.from {
		turned := max(math.Abs(m.to.heading-m.from.heading), math.Abs(m.to.pan-m.from.pan), math.Abs(m.to.tilt-m.from.tilt))
		driving, turning := min(speed, cmp.Or(c.Speed, speed)), min(turningSpeed, cmp.Or(c.Spin, turningSpeed))
		m.end, m.finger = now.Add(core.Seconds(max(m.to.at.minus(m.from.at).length()/driving, turned/turning))), nil
	}
	b.history.add(m)
}

func (b body) planAimed(m *motion, c wire.Message) {
	target, found := b.aim(c)
	near := found && target.distance <= reach && target.at.z >= armLowest && target.at.z <= armHighest
	switch {
	case c.Do == core.Locate && !found:
		m.outcome.Reach = "unknown"
	case c.Do == core.Locate && near:
		m.outcome.Range, m.outcome.Reach = b.rangeTo(target), "reachable"
	case c.Do == core.Locate:
		m.outcome.Range, m.outcome.Reach = b.rangeTo(target), "unreachable"
	case c.Do == core.Approach && c.Metres > 0 && target.distance-standOff > c.Metres:
		m.outcome.Status = core.Unreachable
	case c.Do == core.Approach && found && target.surface.normal().z == 0:
		m.to = standingAt(target.surface, target.at)
		b.drift(m)
		b.drive(m)
	case c.Do == core.Approach || !near:
		m.outcome.Status = core.Unreachable
	default:
		control, _ := b.controlAt(target)
		m.target, m.finger, m.gesture = target, &target.at, gestureOf(control, c)
		const mostTouches = 100
		m.end = m.start.Add(stroke + core.Seconds(c.Seconds))
		for range min(m.gesture.touches, mostTouches) {
			m.touches, m.end = append(m.touches, m.end), m.end.Add(stroke)
		}
	}
}

// standingAt is where an approach to a point on an upright surface ends.
func standingAt(s *surface, target vector) pose {
	normal := s.normal()
	p := pose{at: target.plus(normal.times(standOff)), heading: math.Atan2(normal.x, -normal.y) * 180 / math.Pi}
	p.at.z = min(max(p.at.z, lowest), highest)
	p.tilt = math.Atan2(target.z-p.at.z, standOff) * 180 / math.Pi
	return p
}

// aim follows the command's ray or, as a robot that knows its own camera would, its pixel.
func (b body) aim(c wire.Message) (hit, bool) {
	var ray vector
	if c.Ray != nil {
		ray = vector{c.Ray[0], c.Ray[1], c.Ray[2]}
	} else if c.Pixel != nil && c.Size != nil && c.Size[0] > 0 {
		scale := Width / float64(c.Size[0])
		ray = vector{float64(c.Pixel[0])*scale - centreX, float64(c.Pixel[1])*scale - centreY, focal}
	}
	if ray.z <= 0 {
		return hit{}, false
	}
	from := b.pose.at
	if c.Do.UI() {
		size := aimError
		if b.options.Vary {
			size = variedAimError
		}
		from = from.plus(b.aiming.scatter(size))
	}
	// The ray goes through a cut-out wherever that has no element.
	for surfaces := slices.Clone(b.surfaces); ; {
		target, found := cast(surfaces, from, b.pose.toRoom(ray.unit()), false)
		there := func(e scenarios.Element) bool { return target.pixel.In(boxOf(e)) }
		if !found || target.surface.solid || slices.ContainsFunc(b.machine.shown(target.surface.elements), there) {
			return target, found
		}
		surfaces = slices.DeleteFunc(surfaces, func(s *surface) bool { return s == target.surface })
	}
}

func (b body) planMove(m *motion, c wire.Message) {
	switch c.Do {
	case core.BackUp:
		m.to.at = m.to.at.minus(facing(m.to.heading).times(c.Metres))
	case core.Strafe:
		m.to.at = m.to.at.plus(facing(m.to.heading + 90).times(c.Metres))
	case core.Turn:
		m.to.heading += c.Degrees
		b.drift(m)
		return
	case core.Look:
		m.to.pan, m.to.tilt = c.Pan, c.Tilt
	case core.ReturnTo:
		marked, ok := b.marks[c.Pose]
		if !ok {
			m.outcome.Status = core.Unreachable
			return
		}
		m.to = marked
	}
	b.drift(m)
	b.drive(m)
}

// drift adds odometry error, which grows with the distance driven and the angle turned.
func (b body) drift(m *motion) {
	metres, degrees := m.to.at.minus(m.from.at).length(), math.Abs(math.Remainder(m.to.heading-m.from.heading, 360))
	if !b.options.Vary || (metres == 0 && degrees == 0) {
		return
	}
	m.to.heading += b.odometry.within(0.3 + 1.5*min(metres, 1) + 0.01*degrees)
	if metres > 0 {
		size := 0.003 + 0.015*min(metres, 1)
		m.to.at = m.to.at.plus(vector{x: b.odometry.within(size), y: b.odometry.within(size)})
	}
}

// drive turns the short way round, and stops short of whatever is in the way.
func (b body) drive(m *motion) {
	m.to.heading = m.from.heading + math.Remainder(m.to.heading-m.from.heading, 360)
	path := m.to.at.minus(m.from.at)
	path.z = 0
	if path.length() == 0 {
		return
	}
	if obstacle, found := cast(b.surfaces, m.from.at, path.unit(), true); found && obstacle.distance-radius < path.length() {
		m.to, m.outcome.Status = m.from.towards(m.to, max(0, obstacle.distance-radius)/path.length()), core.Blocked
	}
}

func (b body) Poll() (core.Outcome, bool) {
	b.lock()
	defer b.mu.Unlock()
	m := b.motion
	if b.clock.Now().Before(m.end) {
		return core.Outcome{}, false
	}
	b.move(m.end)
	b.motion = nil
	return m.outcome, true
}

func (b body) Halt() int {
	b.lock()
	defer b.mu.Unlock()
	presses := b.motion.outcome.Presses
	b.motion.halted, b.motion = b.clock.Now(), nil
	b.truth.Halts++
	return presses
}
