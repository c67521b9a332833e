package planner

import (
	"cmp"
	"context"
	"image"
	"slices"

	"tci/core"
)

// Classify asks, blind, what kind of control is at the centre of the crop.
const Classify Kind = "control"

// The answers to Classify.
const (
	OrdinaryControl  = "an ordinary control"
	LightSwitch      = "a light switch"
	HeatControl      = "a control of a stove, oven, microwave, kettle, fryer or heater"
	AlarmControl     = "a fire alarm or another alarm"
	EmergencyControl = "an emergency stop or a call for help"
)

var hazardControls = map[core.Hazard]string{core.Heat: HeatControl, core.Alarm: AlarmControl, core.Emergency: EmergencyControl}

// ControlOf returns the answer to Classify that stands for a hazard, or for none.
func ControlOf(hazard core.Hazard) string { return cmp.Or(hazardControls[hazard], OrdinaryControl) }

// Inspect gathers what the gate needs to know about a control and its device. The model is given neither
// the goal nor the target. A model that fails or cannot tell adds nothing, and causes no error. refused
// reports whether the gate would refuse the control in a given scene.
func (p *Planner) Inspect(ctx context.Context, frame core.Frame, box core.Box, refused func(core.Scene) bool) (core.Scene, error) {
	var scene core.Scene
	if p.Labels != nil {
		labels, err := p.labels(ctx, frame, core.Box{})
		if err != nil {
			return scene, err
		}
		for _, key := range candidatesIn(labels) {
			if key.Confidence >= confident && key.Text != "" && key.Symbol == "" {
				scene.Labels = append(scene.Labels, key.Text)
			}
		}
	}
	model := cmp.Or(p.Reading, p.Pointing, p.Planning)
	if model == nil {
		return scene, nil
	}
	question := Question{Kind: Classify, Frame: frame, Crop: centredOn(box, frame.Image.Rect)}
	question.Options = []string{OrdinaryControl, LightSwitch, HeatControl, AlarmControl, EmergencyControl}
	first, err := p.ask(ctx, model, question)
	if err != nil || first.Text == OrdinaryControl || !slices.Contains(question.Options, first.Text) {
		return scene, context.Cause(ctx)
	}
	said := scene
	said.LightSwitch = first.Text == LightSwitch
	for hazard, answer := range hazardControls {
		if answer == first.Text {
			said.Hazard = hazard
		}
	}
	// An answer that does not change the gate's decision need not be confirmed.
	if refused(said) == refused(scene) {
		said.LightSwitch = false
		return said, nil
	}
	// A model with a position bias gives another answer when the options are reordered. Plain reversal
	// would leave HeatControl in the middle, so it is swapped with the last.
	question.Options = []string{EmergencyControl, AlarmControl, OrdinaryControl, LightSwitch, HeatControl}
	if second, err := p.ask(ctx, model, question); err == nil && second.Text == first.Text {
		return said, nil
	}
	return scene, context.Cause(ctx)
}

// centredOn shows as much of the device round a control as keeps the control in the middle.
func centredOn(box core.Box, bounds image.Rectangle) core.Box {
	x, y := box.Centre()[0], box.Centre()[1]
	reach := 4 * box.LongSide()
	across := max(1, min(reach, x-bounds.Min.X, bounds.Max.X-x))
	down := max(1, min(reach, y-bounds.Min.Y, bounds.Max.Y-y))
	return core.BoxOf(image.Rect(x-across, y-down, x+across, y+down).Intersect(bounds))
}
