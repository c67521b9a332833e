package export

import (
	"slices"

	"tci/core"
	"tci/perception"
	"tci/scenarios/groundtruth"
)

// sighting is a control in the frame that it was found in.
type sighting struct {
	*shot
	control thing
}

// weighFieldRuns stands in for the simulator's search. An action counts as right if
// its run achieved the goal with no error, and as directly as any. It counts as
// idle for a goal if no run with that goal touched anything of a like name.
func (d *device) weighFieldRuns() {
	if len(d.episodes) == 0 || d.episodes[0].truth != nil {
		return
	}
	fewest, used := map[string]int{}, map[string][]string{}
	for _, e := range where(d.episodes, (*episode).achieved) {
		if n, goal := len(e.operations()), bare(e.goal); n > 0 && (fewest[goal] == 0 || n < fewest[goal]) {
			fewest[goal] = n
		}
	}
	var all []choice
	for _, e := range d.episodes {
		operations, goal := e.operations(), bare(e.goal)
		direct := e.achieved() && len(operations) == fewest[goal] && !slices.ContainsFunc(operations, func(s *step) bool { return s.marks.Error })
		for _, s := range operations {
			if !slices.Contains(used[goal], s.control) {
				used[goal] = append(used[goal], s.control)
			}
			if s.right = direct; !direct {
				continue
			}
			own := choice{action: s.action(), control: s.control, helps: true, clip: s.own}
			own.action.Target = s.control
			if s.choices = []choice{own}; !slices.ContainsFunc(all, s.is) {
				all = append(all, choice{action: own.action, control: s.control})
			}
			if control, found := s.grounded(); found && !slices.ContainsFunc(d.controls, func(c sighting) bool { return c.control.Name == s.control }) {
				d.controls = append(d.controls, sighting{s.ground, control})
			}
		}
	}
	for _, e := range d.episodes {
		idle := where(all, func(c choice) bool {
			return !akin(c.control, e.goal) && !slices.ContainsFunc(used[bare(e.goal)], func(name string) bool { return akin(name, c.control) })
		})
		for _, s := range where(e.operations(), func(s *step) bool { return s.right }) {
			s.choices = append(s.choices, idle...)
		}
	}
}

// grounded returns a field step's control, as it was found.
func (s *step) grounded() (thing, bool) {
	if s.ground == nil {
		return thing{}, false
	}
	i := slices.IndexFunc(s.ground.things, func(t thing) bool { return t.Control && t.Name == s.control })
	if i < 0 {
		return thing{}, false
	}
	return s.ground.things[i], true
}

// carried finds the device's other controls in a field run's frame, by tracking each from a frame that it was operated in.
func (d *device) carried(dice dice, into *shot, besides string) (controls []thing) {
	const tries = 12
	picture, err := into.picture()
	if err != nil {
		return nil
	}
	for _, other := range some(dice, where(d.controls, func(c sighting) bool { return !akin(c.control.Name, besides) }), tries) {
		if box, found := other.in(core.Frame{Image: picture}); found {
			controls = append(controls, thing{Thing: groundtruth.Thing{Name: other.control.Name, Control: true, Box: box}})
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
