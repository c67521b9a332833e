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

// The least sizes at which an object, a letter and a knob count as clear, in a frame's pixels. A clip shows them at 0.6 of that.
const leastSide, leastLetter, leastKnob = 12, 14, 90

// written reports whether an element's state is its text. A control's text is only its name.
func written(e scenarios.Element) bool { return e.On == nil && e.Text != "" }

// The first and second positions of an upright switch, and then of one that lies on its side.
var (
	leverEnds  = []string{"down", "up", "left", "right"}
	rockerEnds = []string{"bottom pressed in", "top pressed in", "left end pressed in", "right end pressed in"}
)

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
	ends := leverEnds
	if e.Shape == "rocker" {
		ends = rockerEnds
	}
	if wide := e.Box[2]-e.Box[0] > e.Box[3]-e.Box[1]; wide {
		ends = ends[2:]
	}
	if e.Reads == append(slices.Clone(e.Values), "off")[0] {
		return ends[0]
	}
	return ends[1]
}

// nameOf adds the device's name if another device has an object of the same name.
func nameOf(scene sim.Scene, thing sim.Object) string {
	if thing.Device != "" && slices.ContainsFunc(scene.AllObjects(), func(other sim.Object) bool {
		return !other.Face && strings.EqualFold(other.Name, thing.Name) && other.Device != thing.Device
	}) {
		return thing.Name + " on the " + thing.Device
	}
	return thing.Name
}

// named lists the controls, and the other objects that have a state. Of several with one name, it takes the topmost.
func named(scene sim.Scene) (things []sim.Object) {
	for _, thing := range scene.Objects() {
		if !thing.Face && thing.Name != "" && (thing.On != nil || valueOf(thing.Element) != "") {
			covered := func(under sim.Object) bool { return under.Name == thing.Name && under.Device == thing.Device }
			things = append(slices.DeleteFunc(things, covered), thing)
		}
	}
	return things
}

func (r *Recorder) frameOf(scene sim.Scene) Frame {
	frame := Frame{Achieved: r.solver.Achieved(scene)}
	for _, thing := range named(scene) {
		sight := scene.Project(thing)
		t := Object{
			Name: nameOf(scene, thing), Value: valueOf(thing.Element), Text: written(thing.Element), Control: thing.On != nil,
			Box: sight.Box, Clear: r.legible(thing, sight),
		}
		t.Environment = !t.Control && thing.Shape != "led" && (!t.Text || thing.Shape == "paper")
		frame.Objects = append(frame.Objects, t)
		if t.Clear && t.Value != "" && !slices.Contains(r.truth.Values[t.Name], t.Value) {
			values := slices.Concat(r.truth.Values[t.Name], r.solver.OtherStates(scene, thing, valueOf), []string{t.Value})
			r.truth.Values[t.Name] = slices.Compact(slices.Sorted(slices.Values(values)))
		}
	}
	return frame
}

func (r *Recorder) legible(thing sim.Object, sight sim.Projection) bool {
	const steepest = 60 // Degrees.
	box, side := sight.Box.Rect(), sight.Box.ShortSide()
	inFrame := box.In(image.Rect(0, 0, sim.Width, sim.Height).Inset(2))
	if side < leastSide || !inFrame || max(math.Abs(sight.Aside), math.Abs(sight.Above)) > steepest {
		return false
	}
	switch height := thing.Box[3] - thing.Box[1]; {
	case written(thing.Element):
		return cmp.Or(thing.TextSize, height/2)*box.Dy() >= leastLetter*height
	case thing.Shape == "knob":
		return side >= leastKnob
	case thing.Shape == "slider":
		// A slider may have no numbers printed on it. It is legible only if one of the scenario's own checks reads it.
		return slices.ContainsFunc(r.truth.Checks, func(c core.Check) bool { return c.Subject == thing.Name })
	}
	return true
}
