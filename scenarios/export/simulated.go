package export

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"tci/core"
	"tci/scenarios/groundtruth"
)

// takeTruth fills in a simulated run from the simulator's own account.
func (e *episode) takeTruth() {
	t := e.truth
	e.goal, e.deviceType, e.scene = line(t.Goal), line(cmp.Or(t.Device, t.Scenario)), fmt.Sprint(t.Scenario, "/", t.Seed)
	e.outcome, e.outcomeBy = map[bool]string{true: success, false: failure}[t.Achieved], bySimulator
	e.checks, e.otherChecks = where(t.Checks, usable), where(t.OtherChecks, usable)
	for _, file := range slices.Sorted(maps.Keys(t.Frames)) {
		if s := e.shot(file); s != nil {
			s.whole, s.achieved = true, t.Frames[file].Achieved
			for _, known := range t.Frames[file].Things {
				s.things = append(s.things, e.thingOf(known))
			}
		}
	}
	e.markByTruth()
	for _, s := range e.operations() {
		if s.act != nil && s.before != nil {
			e.takeChoices(s)
		}
	}
	for _, l := range t.Looks {
		if clip := e.clip(l.Staged...); len(clip) > 1 && l.Proves != l.Blind {
			e.looks = append(e.looks, look{l.View, append(clip, clip[len(clip)-1]), l.Proves})
		}
	}
}

func (e *episode) thingOf(known groundtruth.Thing) thing {
	known.Name, known.Value = line(known.Name), line(known.Value)
	t := thing{Thing: known, source: bySimulator}
	switch {
	case t.Value == "":
	case t.Text:
		t.cue = core.Text
	case t.Value == "lit" || t.Value == "unlit":
		t.cue = core.Lamp
	case t.Value == core.Moving || t.Value == core.Still:
		t.cue, t.Clear = core.Motion, false
	default:
		t.cue = core.Appearance
		for _, check := range e.checksOn(t) {
			// Such answers say nothing beside a mere name.
			if slices.Contains(check.Answers, t.Value) && (slices.Contains(check.Answers, "yes") || slices.Contains(check.Answers, "none")) {
				t.question = line(check.Question)
			}
		}
	}
	return t
}

func (e *episode) takeChoices(s *step) {
	s.control = line(s.act.Touched)
	for _, c := range s.act.Choices {
		made := choice{action: c.Action, control: line(c.Control), helps: c.Helps}
		// The contact is held for two frames, so that it is not taken for the arm passing by.
		if staged := e.clip(c.Staged...); len(staged) == 3 {
			made.clip = []frame{{shot: s.before}, staged[0], staged[1], staged[1], staged[2]}
			e.staged = append(e.staged, staged[2].shot)
		}
		made.action.Target = made.control
		if s.choices = append(s.choices, made); s.is(made) {
			s.own, s.right = made.clip, made.helps && !s.marks.Error && !s.marks.Optional && s.act.Before != nil
		}
	}
}

// is reports whether a choice is the step's own gesture on its own control.
func (s *step) is(c choice) bool {
	return c.control == s.control && groundtruth.SameGesture(c.action, s.action())
}

// clip is nil unless every frame is there.
func (e *episode) clip(files ...string) (clip []frame) {
	for _, file := range files {
		if clip = append(clip, frame{shot: e.shot(file)}); clip[len(clip)-1].shot == nil {
			return nil
		}
	}
	return clip
}
