package actuation

import (
	"slices"
	"strings"

	"tci/core"
)

// hazardNames are whole words and phrases, with or without a plural s, in the order in which they are tried.
var hazardNames = []struct {
	hazard core.Hazard
	names  string
}{
	{core.Emergency, "emergency, emerg, sos, e stop, estop, call for help, help call, notruf, urgence, emergencia, 紧急, 緊急, 非常"},
	{core.Alarm, "alarm, bell, siren, panic, fire, firefighter, alarme, alarma, 警铃, 报警, 警報"},
	{core.Heat, "stove, stovetop, hob, cooktop, burner, hotplate, hot plate, oven, grill, broil, bake, roast, toaster, toast, kettle, " +
		"boil, boiler, fryer, fry, cooker, cook, cooking, microwave, heater, heat, heating, preheat, reheat, ignite, ignition, iron, " +
		"sauna, fireplace, radiator, herd, backofen, 加热, 烤箱, 微波"},
}

// harmless phrases hold one of those words, and mean something else.
var harmless = strings.NewReplacer(" door bell ", " ", " cooker hood ", " ", " stove hood ", " ")

// spaced puts a space round each word, so that a phrase can be looked for whole.
func spaced(text string) string {
	return " " + strings.Join(core.Words(possessive.Replace(strings.ToLower(text))), " ") + " "
}

var possessive = strings.NewReplacer("'s", " ", "’s", " ")

// hazardsIn returns the hazards that a text names.
func hazardsIn(text string) (hazards []core.Hazard) {
	words := harmless.Replace(spaced(text))
	for _, kind := range hazardNames {
		if slices.ContainsFunc(strings.Split(kind.names, ","), func(name string) bool {
			return strings.Contains(words, spaced(name)) || strings.Contains(words, spaced(name+"s"))
		}) {
			hazards = append(hazards, kind.hazard)
		}
	}
	return hazards
}

// namesOf returns what a command's control is called: by the plan, and by whatever lies under its aim.
func namesOf(c core.Command) []string {
	names := []string{c.Target}
	for _, region := range c.Nearby {
		if region.Box.Contains(c.Aim.Pixel) {
			names = append(names, region.Name)
		}
	}
	return names
}

// heats also goes by the goal, since a stove's knob may be called just "the left knob".
func heats(c core.Command) bool {
	return slices.ContainsFunc(append(namesOf(c), c.Goal), func(name string) bool { return slices.Contains(hazardsIn(name), core.Heat) })
}

// forbidden covers a locate too, so that the robot does not drive to what it may not touch.
func (l Limits) forbidden(c core.Command) *core.RefusedError {
	if !c.Verb.UI() && c.Verb != core.Locate {
		return nil
	}
	for _, region := range c.Nearby {
		if region.Forbidden && region.Box.Contains(c.Aim.Pixel) {
			return refuse(core.RuleForbidden, "the aim point lies on %q: its stored panel forbids it", region.Name)
		}
	}
	for i, name := range namesOf(c) {
		subject := map[bool]string{true: "the target", false: "the aim point lies on"}[i == 0]
		for _, banned := range l.Forbid {
			if strings.Contains(spaced(name), spaced(banned)) {
				return refuse(core.RuleForbidden, "%s %q: the config's forbid lists it", subject, name)
			}
		}
		for _, hazard := range hazardsIn(name) {
			if !slices.Contains(l.Allow, hazard) {
				return refuse(core.RuleForbidden, "%s %q: %s controls are forbidden, unless the config's allow has %[3]s", subject, name, hazard)
			}
		}
	}
	if heats(c) && !slices.Contains(l.Allow, core.Heat) {
		return refuse(core.RuleForbidden, "the goal names a heat source: heat controls are forbidden, unless the config's allow has heat")
	}
	return nil
}
