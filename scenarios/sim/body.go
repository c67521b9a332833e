package sim

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"tci/actuation/robot"
	"tci/actuation/wire"
	"tci/core"
)

// The robot, in metres, degrees and seconds.
const (
	reach               = 0.5
	standOff            = 0.3  // From a control, after an approach.
	radius              = 0.15 // Of the base.
	lowest, highest     = 0.6, 1.5
	speed, turningSpeed = 0.5, 120
	aimError            = 0.0015
	stroke              = 400 * time.Millisecond
	degreesPerDetent    = 15
)

// motion is a command under way.
type motion struct {
	start, end time.Time
	from, to   pose
	// The finger touches its target with the gesture at each of these times.
	touches []time.Time
	target  hit
	gesture string
	outcome core.Outcome
}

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
	m := &motion{start: now, end: now, from: b.pose, to: b.pose, outcome: core.Outcome{Status: core.Finished}}
	b.motion, b.truth.Commands = m, append(b.truth.Commands, c.Do)
	switch {
	case c.Do.Aimed():
		b.planAimed(m, c)
	case c.Do == core.Mark:
		b.marks[c.Pose] = b.pose
	case c.Do == core.Retract:
		m.end, b.finger = now.Add(stroke), nil
	default:
		b.planMove(m, c)
	}
	if m.to != m.from {
		turned := max(math.Abs(m.to.heading-m.from.heading), math.Abs(m.to.pan-m.from.pan), math.Abs(m.to.tilt-m.from.tilt))
		driving, turning := min(speed, cmp.Or(c.Speed, speed)), min(turningSpeed, cmp.Or(c.Spin, turningSpeed))
		m.end, b.finger = now.Add(core.Seconds(max(m.to.at.minus(m.from.at).length()/driving, turned/turning))), nil
	}
}

func (b body) planAimed(m *motion, c wire.Message) {
	target, found := b.aim(c)
	near := found && target.distance <= reach
	switch {
	case c.Do == core.Locate && !found:
		m.outcome.Reach = "unknown"
	case c.Do == core.Locate:
		m.outcome.Range, m.outcome.Reach = target.distance, map[bool]string{true: "reachable", false: "unreachable"}[near]
	case c.Do == core.Approach && c.Metres > 0 && target.distance-standOff > c.Metres:
		m.outcome.Status = core.Unreachable
	case c.Do == core.Approach && found && target.surface.normal().z == 0:
		normal := target.surface.normal()
		m.to = pose{at: target.at.plus(normal.times(standOff)), heading: math.Atan2(normal.x, -normal.y) * 180 / math.Pi}
		m.to.at.z = min(max(m.to.at.z, lowest), highest)
		b.drive(m)
	case c.Do == core.Approach || !near:
		m.outcome.Status = core.Unreachable
	default:
		m.target, m.gesture, b.finger = target, strings.TrimSpace(string(c.Do)+" "+c.Direction), &target.at
		count := max(c.Count, 1)
		if c.Do == core.Rotate {
			detents := c.Detents + int(math.Round(c.Degrees/degreesPerDetent))
			count, m.gesture = max(detents, -detents), map[bool]string{true: "rotate clockwise", false: "rotate anticlockwise"}[detents > 0]
		}
		const mostTouches = 100
		m.end = m.start.Add(stroke + core.Seconds(c.Seconds))
		for range min(count, mostTouches) {
			m.touches, m.end = append(m.touches, m.end), m.end.Add(stroke)
		}
	}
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
		from = from.plus(b.scatter(aimError))
	}
	return cast(b.surfaces, from, b.pose.toRoom(ray.unit()), false)
}

func (b body) planMove(m *motion, c wire.Message) {
	switch c.Do {
	case core.BackUp:
		m.to.at = m.to.at.minus(facing(m.to.heading).times(c.Metres))
	case core.Strafe:
		m.to.at = m.to.at.plus(facing(m.to.heading + 90).times(c.Metres))
	case core.Turn:
		m.to.heading += c.Degrees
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
	b.drive(m)
}

// drive turns the short way round, and stops short of whatever is in the way.
func (b body) drive(m *motion) {
	m.to.heading = m.from.heading + math.Remainder(m.to.heading-m.from.heading, 360)
	path := m.to.at.minus(m.from.at)
	if path.z = 0; path.length() == 0 {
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
	b.motion = nil
	b.truth.Halts++
	return presses
}

// move brings the motion up to a time.
func (w *World) move(now time.Time) {
	m := w.motion
	if m == nil {
		return
	}
	if w.pose = m.to; now.Before(m.end) && m.to != m.from {
		w.pose = m.from.towards(m.to, float64(now.Sub(m.start))/float64(m.end.Sub(m.start)))
	}
	if m.gesture != "" {
		w.stretch = min(1, float64(now.Sub(m.start))/float64(stroke))
	}
	for ; len(m.touches) > 0 && !m.touches[0].After(now); m.touches = m.touches[1:] {
		w.touch(m.target, m.gesture, m.touches[0])
		m.outcome.Presses++
	}
}

// touch operates the control under the finger, if there is one. The robot
// feels the contact either way.
func (w *World) touch(target hit, gesture string, at time.Time) {
	w.machine.advance(at)
	contact := Contact{T: math.Round(at.Sub(w.start).Seconds()*1000) / 1000, Gesture: gesture}
	for _, element := range slices.Backward(w.machine.shown(target.surface.elements)) {
		if element.On == nil || !target.pixel.In(boxOf(element)) {
			continue
		}
		contact.Control = element.Name
		contact.Dead = slices.ContainsFunc(w.options.Dead, func(name string) bool { return strings.EqualFold(name, element.Name) })
		for _, rule := range element.On[gesture] {
			if !contact.Dead && w.machine.holds(rule.Condition) {
				w.machine.fire(rule, at)
				break
			}
		}
		break
	}
	w.truth.Contacts = append(w.truth.Contacts, contact)
	if w.options.OnContact != nil {
		w.options.OnContact(contact)
	}
}
