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
	e.goal, e.deviceType, e.scene = oneLine(t.Goal), oneLine(cmp.Or(t.Device, t.Scenario)), fmt.Sprint(t.Scenario, "/", t.Seed)
	e.outcome, e.outcomeBy = outcomeOf(t.Achieved), bySimulator
	e.checks, e.otherChecks = core.Filter(t.Checks, usable), core.Filter(t.OtherChecks, usable)
	for _, file := range slices.Sorted(maps.Keys(t.Frames)) {
		if s := e.shot(file); s != nil {
			s.whole, s.achieved, s.objects = true, t.Frames[file].Achieved, core.Map(t.Frames[file].Objects, e.objectOf)
		}
	}
	e.markByTruth()
	for _, s := range e.operations() {
		if s.act != nil && s.before != nil {
			e.takeChoices(s)
		}
	}
	for _, move := range t.CameraMoves {
		if clip := e.clip(move.Staged...); len(clip) > 1 && move.Proves != move.Blind {
			e.cameraMoves = append(e.cameraMoves, cameraMove{move.View, append(clip, clip[len(clip)-1]), move.Proves})
		}
	}
}

func (e *episode) objectOf(known groundtruth.Object) object {
	known.Name, known.Value = oneLine(known.Name), oneLine(known.Value)
	t := object{Object: known, source: bySimulator}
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
			// An answer such as "yes" or "none" means nothing beside a bare name, so its question is stated with it.
			needsQuestion := slices.Contains(check.Answers, "yes") || slices.Contains(check.Answers, "none")
			if needsQuestion && slices.Contains(check.Answers, t.Value) {
				t.question = oneLine(check.Question)
			}
		}
	}
	return t
}

func (e *episode) takeChoices(s *step) {
	s.control = oneLine(s.act.Touched)
	for _, c := range s.act.Choices {
		made := choice{action: c.Action, control: oneLine(c.Control), helps: c.Helps}
		// The contact is held for two frames, so that it is not taken for the arm passing by.
		if staged := e.clip(c.Staged...); len(staged) == 3 {
			made.clip = []frame{{shot: s.before}, staged[0], staged[1], staged[1], staged[2]}
			e.staged = append(e.staged, staged[2].shot)
		}
		made.action.Target = made.control
		s.choices = append(s.choices, made)
		if s.is(made) {
			s.own, s.right = made.clip, made.helps && !s.marks.Error && !s.marks.Optional && s.act.Before != nil
		}
	}
}

// is reports whether a choice is the step's own gesture on its own control.
func (s *step) is(c choice) bool {
	return c.control == s.control && groundtruth.SameGesture(c.action, s.action())
}

// clip returns the files' frames, or nil if any is missing.
func (e *episode) clip(files ...string) (clip []frame) {
	for _, file := range files {
		s := e.shot(file)
		if s == nil {
			return nil
		}
		clip = append(clip, frame{shot: s})
	}
	return clip
}
