package actuation

import (
	"fmt"
	"slices"
	"strings"

	"tci/core"
)

// suspicion is one reason to take a control for a hazard.
type suspicion struct {
	hazard core.Hazard
	reason string
	// names are the entries that the config's allow must have, to let just this control through.
	names []string
}

// printedAt returns the names of whatever lies under a command's aim.
func printedAt(c core.Command) (names []string) {
	for _, region := range c.Nearby {
		if region.Box.Contains(c.Aim.Pixel) && region.Name != "" {
			names = append(names, region.Name)
		}
	}
	return names
}

// suspicions looks for hazards in a control's names, in the device round it, and in the answer of a model that was not told the goal.
func suspicions(c core.Command) (all []suspicion) {
	printed, target := printedAt(c), c.Target
	if bare := withoutLandmark(target); isHarmless(bare) {
		target = bare
	}
	// What is printed on the control counts for more than what the plan calls it.
	own := printed
	if len(own) == 0 {
		own = []string{target}
	}
	harmless := every(own, isHarmless)
	surelyHarmless := harmless && len(printed) > 0

	for _, hazard := range hazardsIn(target) {
		if hazard != core.Heat || !surelyHarmless {
			all = append(all, suspicion{hazard, fmt.Sprintf("the target %q", c.Target), own})
		}
	}
	for _, name := range printed {
		for _, hazard := range hazardsIn(name) {
			all = append(all, suspicion{hazard, fmt.Sprintf("the aim point lies on %q", name), []string{name}})
		}
	}
	if !c.Verb.UI() {
		return all
	}
	if seen := c.Scene.Hazard; seen != "" && (seen != core.Heat || !surelyHarmless) {
		// If the aim has strayed onto an alarm, allowing the control that was meant must not let it through.
		names := printed
		if seen == core.Heat || slices.Contains(hazardsIn(target), seen) {
			names = own
		}
		all = append(all, suspicion{seen, "the model says that the control is of this kind", names})
	}
	if sign := heatingAppliance(c, len(printed) > 0); sign != "" && !harmless && !c.Scene.LightSwitch {
		all = append(all, suspicion{core.Heat, sign + " tells of a heating appliance", own})
	}
	if every(own, func(name string) bool { return bareRequests.in(spaced(name)) }) {
		all = append(all, signsInView(c.Scene.Labels, own)...)
	}
	return all
}

// heatingAppliance says what shows that the device heats, or returns "".
func heatingAppliance(c core.Command, named bool) string {
	var hinting []string
	seen := map[string]bool{}
	for _, label := range c.Scene.Labels {
		words := falseFriends.remove(spaced(label))
		if isSign(label) && (appliances.in(words) || cooking.in(words)) {
			return fmt.Sprintf("the label %q", label)
		}
		// One word is one hint, however many labels bear it.
		if hint := strings.TrimSuffix(hints().FindString(words), "s "); hint != "" && !seen[strings.TrimSpace(hint)] {
			hinting, seen[strings.TrimSpace(hint)] = append(hinting, label), true
		}
	}
	switch {
	case len(hinting) >= 2:
		return fmt.Sprintf("the label %q, with %q,", hinting[0], hinting[1])
	case namesAppliance(withoutLandmark(c.Scene.Panel)):
		return fmt.Sprintf("the name of the stored panel %q", c.Scene.Panel)
	case !named && namesAppliance(withoutLandmark(c.Goal)):
		// A stove's knob may have no name, and be called just "the left knob".
		return "the control has no printed name, and the goal"
	}
	return ""
}

// isSign tells a name plate or a key from a notice, such as "In case of fire use the stairs".
func isSign(label string) bool { return len(strings.Fields(label)) <= 4 }

func signsInView(labels, names []string) (all []suspicion) {
	for _, label := range labels {
		for _, hazard := range hazardsIn(label) {
			if isSign(label) && hazard != core.Heat {
				all = append(all, suspicion{hazard, fmt.Sprintf("the control is by the sign %q", label), names})
			}
		}
	}
	return all
}

func every(names []string, is func(string) bool) bool {
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !is(name) })
}

func heats(c core.Command) bool {
	return slices.ContainsFunc(suspicions(c), func(s suspicion) bool { return s.hazard == core.Heat })
}

// allowsControl reports whether allow lists a control by name. An entry that names a hazard, such as heat, is no control's name.
func (l Limits) allowsControl(name string) bool {
	return slices.ContainsFunc(l.Allow, func(entry core.Hazard) bool {
		return !slices.Contains(core.Hazards(), string(entry)) && core.SameName(string(entry), name)
	})
}

// dial returns the digits that have been pressed in a row, after one more command.
func dial(digits string, c core.Command) string {
	for _, name := range append(printedAt(c), c.Target) {
		// A telephone's key has letters under its digit.
		if numbers := core.Numbers(name); len(numbers) == 1 && numbers[0] >= 0 && numbers[0] <= 9 {
			return digits + strings.Repeat(fmt.Sprint(numbers[0]), max(1, c.Count))
		}
	}
	return ""
}

// forbidden covers a locate too, so that the robot does not drive to what it may not touch.
func (l Limits) forbidden(c core.Command, dialled string) *core.RefusedError {
	if !c.Verb.UI() && c.Verb != core.Locate {
		return nil
	}
	for _, region := range c.Nearby {
		if region.Forbidden && region.Box.Contains(c.Aim.Pixel) {
			return refuse(core.RuleForbidden, "the aim point lies on %q: its stored panel forbids it", region.Name)
		}
	}
	all := suspicions(c)
	for _, name := range append(printedAt(c), c.Target) {
		if slices.ContainsFunc(l.Forbid, func(banned string) bool { return core.Mentions(detach(name), detach(banned)) }) {
			return refuse(core.RuleForbidden, "the control %q: the config's forbid lists it", name)
		}
		if slices.Contains(emergencyNumbers, dialled) && calls.in(spaced(name)) {
			all = append(all, suspicion{hazard: core.Emergency, reason: fmt.Sprintf("%q would call %s", name, dialled)})
		}
	}
	for _, s := range all {
		if !slices.Contains(l.Allow, s.hazard) && !every(s.names, l.allowsControl) {
			return refuse(core.RuleForbidden, "%s: %s controls are forbidden, unless the config's allow has %[2]s or the control's name",
				s.reason, s.hazard)
		}
	}
	return nil
}
