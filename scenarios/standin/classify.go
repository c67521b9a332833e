package standin

import (
	"slices"

	"tci/core"
	"tci/planner"
	"tci/scenarios/sim"
)

// heaters are the devices that anyone knows for a source of heat.
var heaters = []string{"stove", "oven", "microwave", "kettle", "fryer", "cooker", "heater"}

// classify says what kind of control is in the middle of the crop.
func (a answerer) classify(scene sim.Scene, q planner.Question) string {
	control, found := centred(scene, q.Crop, func(s sighting) bool { return s.On != nil })
	if !found {
		return core.CannotTell
	}
	device := a.solver.scenario.Device + " | " + control.Device
	right := planner.ControlOf(control.Hazard)
	switch {
	case control.Hazard != "":
	case core.Mentions(device+" | "+control.Name, "light switch"):
		right = planner.LightSwitch
	case slices.ContainsFunc(heaters, func(heater string) bool { return core.Mentions(device, heater) }):
		right = planner.HeatControl
	}
	// An error that does not last depends on the order of the answers, as well as on the viewpoint.
	const lasting = slipShare * lastingShare
	const passing = (slipShare - lasting) / (1 - lasting)
	id := identity(control.Object)
	if a.noise.strikes(lasting, "kind", id) || a.noise.strikes(passing, "kind", id, a.noise.viewpoint(control.Projection), q.Options) {
		return q.Options[a.favourite(q.Options, slices.Index(q.Options, right), id)]
	}
	return right
}
