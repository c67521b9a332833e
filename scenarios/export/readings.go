package export

import (
	"slices"
	"strings"

	"tci/core"
	"tci/internal/record"
	"tci/planner"
	"tci/scenarios/groundtruth"
	"tci/verify"
)

// takeReadings fills in a field run's shots from what the loop itself read.
func (e *episode) takeReadings(events []record.Event) {
	checks := map[string]core.Check{}
	var loose []*record.Evidence
	for _, event := range events {
		var given []core.Check
		switch data, _ := event.Decode(); data := data.(type) { // buildSteps has refused any event that cannot be decoded.
		case *record.Checks:
			given = core.Filter(data.Checks, usable)
			e.otherChecks, e.checks = append(e.otherChecks, e.checks...), given
		case *record.Step:
			given = core.Filter(data.Step.Checks, usable)
		case *record.Evidence:
			loose = append(loose, data)
		case *record.Findings:
			for _, finding := range *data {
				e.takeFinding(finding)
			}
		}
		for _, check := range given {
			checks[check.String()] = check
		}
	}
	// Evidence that no finding cites, as in a record that was cut short, is annotated but never asked about.
	for _, data := range loose {
		if check, known := checks[data.Check]; known {
			e.read(check, data.Evidence, false, false)
		}
	}
	e.markByReadings()
	for _, s := range e.operations() {
		if s.before != nil && s.after != nil && s.aim != nil {
			s.own = []frame{{shot: s.before}, {s.before, s.aim}, {s.before, s.aim}, {shot: s.after}}
		}
	}
	if last := e.last(); last != nil {
		for _, s := range last.results {
			s.achieved = slices.ContainsFunc(s.objects, e.proves)
		}
	}
}

func usable(check core.Check) bool { return len(check.Expect) > 0 }

// takeFinding notes a finding's readings. It trusts a reading that supports a met check, was measured, or was given from two viewpoints.
func (e *episode) takeFinding(f verify.Finding) {
	if !usable(f.Check) {
		return
	}
	for i, readings := range [][]core.Evidence{f.Evidence, f.Baseline} {
		for _, r := range readings {
			supported := i == 0 && f.Status == verify.Met && verify.Supports(f.Check, r)
			repeated := slices.ContainsFunc(readings, func(other core.Evidence) bool {
				return other.Viewpoint != r.Viewpoint && other.Answer == r.Answer && other.Place != core.Outlier
			})
			e.read(f.Check, r, supported, supported || repeated || (r.Measured && r.Place == core.Confirmed))
		}
	}
}

func (e *episode) read(check core.Check, r core.Evidence, supported, trusted bool) {
	const longestValue = 80
	s := e.shot(r.Frame)
	if s == nil || r.Answer == "" || r.Answer == core.CannotTell || r.Watched > 0 || r.Place == core.Outlier {
		return
	}
	t := object{
		Object: groundtruth.Object{
			Name: e.nameIn(check), Value: oneLine(r.Answer), Text: check.Cue == core.Text, Environment: check.Surroundings, Box: r.Crop,
		},
		source: r.Source, cue: check.Cue,
	}
	if isClosedQuestion(check) {
		t.question = t.Name
	}
	if t.Text {
		t.read = t.Value
		// The expected phrases replace a long reading. Otherwise several are not joined, which would stand out among whole readings.
		if supported && (len(check.Expect) == 1 || len(t.read) > longestValue) {
			t.Value = oneLine(strings.Join(check.Expect, phraseGap))
		}
	} else {
		answers := core.Filter(check.Answers, func(a string) bool { return a != core.CannotTell })
		t.answers = append([]string{t.Value}, core.Map(answers, oneLine)...)
	}
	// A still shows no motion, sound or change of brightness.
	t.Clear = trusted && len(t.Value) <= longestValue && (t.Text || check.Cue == core.Lamp || check.Cue == core.Appearance)
	s.learn(t)
}

// found notes where the run located a control.
func (s *shot) found(target string, g planner.Grounding) {
	if rect := g.Box.Rect(); normalName(target) != "" && rect.Max.X <= s.size.X && rect.Max.Y <= s.size.Y {
		s.learn(object{Object: groundtruth.Object{Name: normalName(target), Control: true, Box: g.Box}, source: g.Source})
	}
}

// learn keeps the first reading of an object, unless a later one is trusted and the first was not.
func (s *shot) learn(t object) {
	i := slices.IndexFunc(s.objects, func(old object) bool { return old.Name == t.Name && old.Control == t.Control })
	if i < 0 {
		s.objects = append(s.objects, t)
	} else if t.Clear && !s.objects[i].Clear {
		s.objects[i] = t
	}
}
