package groundtruth

import (
	"cmp"
	"image"
	"math"
	"slices"
	"strings"

	"tci/core"
	"tci/scenarios"
	"tci/scenarios/sim"
)

// The least sizes that count as clear, in pixels. A clip has 0.6 of them.
const leastSide, leastLetter, leastKnob = 12, 14, 90

// written reports whether an element's state is its text. A control's text is only its name.
func written(e scenarios.Element) bool { return e.On == nil && e.Text != "" }

// valueOf is what can be seen of an element's state: a switch's position, and not what that is wired to.
func valueOf(e scenarios.Element) string {
	switch {
	case written(e):
		return strings.Join(strings.Fields(e.Text), " ")
	case e.Shape == "lcd" || e.Shape == "segments" || (e.On != nil && e.Reads == e.Name):
		return ""
	case e.Value == "" || (e.Shape != "rocker" && e.Shape != "lever"):
		return e.Reads
	}
	ends := map[bool][2]string{false: {"down", "up"}, true: {"left", "right"}}[e.Box[2]-e.Box[0] > e.Box[3]-e.Box[1]]
	if e.Shape == "rocker" {
		ends = map[bool][2]string{false: {"bottom pressed in", "top pressed in"}, true: {"left end pressed in", "right end pressed in"}}[ends[0] == "left"]
	}
	if e.Reads == append(slices.Clone(e.Values), "off")[0] {
		return ends[0]
	}
	return ends[1]
}

// nameOf adds the device's name where two devices have a thing of one name.
func nameOf(scene sim.Scene, thing sim.Thing) string {
	if thing.Device != "" && slices.ContainsFunc(scene.Everything(), func(other sim.Thing) bool {
		return !other.Face && strings.EqualFold(other.Name, thing.Name) && other.Device != thing.Device
	}) {
		return thing.Name + " on the " + thing.Device
	}
	return thing.Name
}

// named lists the controls and the things with a state. Of those with one name, it takes the topmost.
func named(scene sim.Scene) (things []sim.Thing) {
	for _, thing := range scene.Things() {
		if !thing.Face && thing.Name != "" && (thing.On != nil || valueOf(thing.Element) != "") {
			things = append(slices.DeleteFunc(things, func(under sim.Thing) bool { return under.Name == thing.Name && under.Device == thing.Device }), thing)
		}
	}
	return things
}

func (r *Recorder) frameOf(scene sim.Scene) Frame {
	frame := Frame{Achieved: r.solver.Achieved(scene)}
	for _, thing := range named(scene) {
		sight := scene.Sight(thing)
		t := Thing{
			Name: nameOf(scene, thing), Value: valueOf(thing.Element), Text: written(thing.Element), Control: thing.On != nil,
			Box: sight.Box, Clear: r.legible(thing, sight),
		}
		t.Environment = !t.Control && thing.Shape != "led" && (!t.Text || thing.Shape == "paper")
		if frame.Things = append(frame.Things, t); t.Clear && t.Value != "" && !slices.Contains(r.truth.Values[t.Name], t.Value) {
			values := slices.Concat(r.truth.Values[t.Name], r.solver.OtherStates(scene, thing, valueOf), []string{t.Value})
			r.truth.Values[t.Name] = slices.Compact(slices.Sorted(slices.Values(values)))
		}
	}
	return frame
}

func (r *Recorder) legible(thing sim.Thing, sight sim.Sight) bool {
	const steepest = 60 // Degrees.
	box := sight.Box.Rect()
	side := min(box.Dx(), box.Dy())
	if side < leastSide || !box.In(image.Rect(0, 0, sim.Width, sim.Height).Inset(2)) || max(math.Abs(sight.Aside), math.Abs(sight.Above)) > steepest {
		return false
	}
	switch height := thing.Box[3] - thing.Box[1]; {
	case written(thing.Element):
		return cmp.Or(thing.TextSize, height/2)*box.Dy() >= leastLetter*height
	case thing.Shape == "knob":
		return side >= leastKnob
	case thing.Shape == "slider":
		// Its numbers need not be printed, unless the scenario itself has them read.
		return slices.ContainsFunc(r.truth.Checks, func(c core.Check) bool { return c.Subject == thing.Name })
	}
	return true
}
