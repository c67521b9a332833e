package export

import (
	"math/rand/v2"
	"slices"

	"tci/core"
	"tci/perception"
	"tci/scenarios/groundtruth"
)

// sighting is a control in the frame that it was found in.
type sighting struct {
	*shot
	control object
}

// inferChoices gives field runs what the simulator's search gives simulated ones. An action counts as right if its run
// achieved the goal with no error, in as few actions as any run. An action is a distractor for a goal if no run with that
// goal touched a control of a similar name.
func (d *device) inferChoices() {
	if len(d.episodes) == 0 || d.episodes[0].truth != nil {
		return
	}
	fewest, used := map[string]int{}, map[string][]string{}
	for _, e := range core.Filter(d.episodes, (*episode).achieved) {
		if n, goal := len(e.operations()), normalName(e.goal); n > 0 && (fewest[goal] == 0 || n < fewest[goal]) {
			fewest[goal] = n
		}
	}
	var all []choice
	for _, e := range d.episodes {
		operations, goal := e.operations(), normalName(e.goal)
		erred := slices.ContainsFunc(operations, func(s *step) bool { return s.marks.Error })
		direct := e.achieved() && len(operations) == fewest[goal] && !erred
		for _, s := range operations {
			if !slices.Contains(used[goal], s.control) {
				used[goal] = append(used[goal], s.control)
			}
			s.right = direct
			if !direct {
				continue
			}
			own := choice{action: s.action(), control: s.control, helps: true, clip: s.own}
			own.action.Target = s.control
			s.choices = []choice{own}
			if !slices.ContainsFunc(all, s.is) {
				all = append(all, choice{action: own.action, control: s.control})
			}
			known := slices.ContainsFunc(d.controls, func(c sighting) bool { return c.control.Name == s.control })
			if control, found := s.grounded(); found && !known {
				d.controls = append(d.controls, sighting{s.ground, control})
			}
		}
	}
	for _, e := range d.episodes {
		idle := core.Filter(all, func(c choice) bool {
			similar := func(name string) bool { return shareKeyword(name, c.control) }
			return !shareKeyword(c.control, e.goal) && !slices.ContainsFunc(used[normalName(e.goal)], similar)
		})
		for _, s := range core.Filter(e.operations(), func(s *step) bool { return s.right }) {
			s.choices = append(s.choices, idle...)
		}
	}
}

// grounded returns the control of a field run's step, with the box that the run found for it.
func (s *step) grounded() (object, bool) {
	if s.ground == nil {
		return object{}, false
	}
	i := slices.IndexFunc(s.ground.objects, func(t object) bool { return t.Control && t.Name == s.control })
	if i < 0 {
		return object{}, false
	}
	return s.ground.objects[i], true
}

// trackControls finds the device's other controls in a field run's shot, by tracking each from a frame in which it was operated.
func (d *device) trackControls(rng *rand.Rand, into *shot, besides string) (controls []object) {
	const tries = 12
	picture, err := into.picture()
	if err != nil {
		return nil
	}
	others := core.Filter(d.controls, func(c sighting) bool { return !shareKeyword(c.control.Name, besides) })
	for _, other := range sample(rng, others, tries) {
		if box, found := other.in(core.Frame{Image: picture}); found {
			controls = append(controls, object{Object: groundtruth.Object{Name: other.control.Name, Control: true, Box: box}})
		}
	}
	return controls
}

func (s sighting) in(frame core.Frame) (core.Box, bool) {
	picture, err := s.picture()
	if err != nil {
		return core.Box{}, false
	}
	target, err := perception.NewTarget(core.Frame{Image: picture}, s.control.Box)
	if err != nil {
		return core.Box{}, false
	}
	defer target.Close()
	seen, err := target.In(frame)
	return seen.Box, err == nil && seen.Found && !seen.Changed && seen.Box.Rect().In(frame.Image.Rect)
}
