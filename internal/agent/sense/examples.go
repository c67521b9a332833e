package sense

import (
	"cmp"
	"slices"

	"tci/core"
	"tci/internal/agent/aim"
	"tci/internal/memory"
	"tci/verify"
)

// example is a frame in which a subject was looked for.
type example struct {
	aim.Sighting
	track *aim.Track
	// untouched is true if no control had been operated.
	untouched bool
}

// keepExample keeps the first few frames from before any control, and the latest few since.
func (r *responder) keepExample(s *subject) {
	const before, since = 4, 8
	if r.Memory == nil {
		return
	}
	first := slices.IndexFunc(s.examples, func(x example) bool { return !x.untouched })
	if !r.operated && len(s.examples) >= before {
		return
	}
	if first >= 0 && len(s.examples)-first >= since {
		s.examples = slices.Delete(s.examples, first, first+1)
	}
	s.examples = append(s.examples, example{s.latest, s.track, !r.operated})
}

// Seen returns what the memory can learn from the checks that are met.
func (session *Session) Seen() (all []memory.MetCheck) {
	findings := session.Findings()
	for n, i := range session.judge.ActiveCases() {
		if findings[n].Status == verify.Met {
			all = append(all, session.subjects[i].learnable(findings[n]))
		}
	}
	return all
}

// learnable picks example pictures of the subject: from the frames that met its check, and from before any control was operated.
func (s *subject) learnable(f verify.Finding) memory.MetCheck {
	const most = 2
	seen := memory.MetCheck{Check: f.Check, Changed: f.Changed, Seemed: seemed(f)}
	seen.Check.Subject, seen.Check.Everywhere, seen.Check.View = s.name, false, s.view
	if s.view.Start {
		seen.Check.View = s.check.View
	}
	shows := func(evidence []core.Evidence, x example) bool {
		return slices.ContainsFunc(evidence, func(e core.Evidence) bool { return e.Captured.Equal(x.Captured) && verify.Supports(f.Check, e) })
	}
	met := core.Filter(s.examples, func(x example) bool {
		return x.Box != core.Box{} && shows(f.Current(), x) && !outlier(x.track)
	})
	if len(met) == 0 {
		return seen
	}
	// The first is from the check's own view, and the last from the furthest viewpoint that was needed.
	last := met[len(met)-1]
	met = slices.DeleteFunc(met, func(x example) bool { return x.track != last.track })
	for _, x := range slices.Compact([]example{met[0], last}) {
		seen.After = append(seen.After, memory.Example{Picture: x.Image, Box: x.Box})
	}
	for _, x := range s.examples {
		if shot := (memory.Example{Picture: x.Image}); x.untouched && len(seen.Before) < most {
			if x.track == last.track {
				shot.Box = x.Box
			}
			seen.Before = append(seen.Before, shot)
		}
	}
	return seen
}

// seemed returns the subject's state before the run: the other of two possible answers, or else the first unexpected baseline answer.
func seemed(f verify.Finding) string {
	if i := slices.Index(f.Check.Answers, f.Check.Expect[0]); i >= 0 && len(f.Check.Answers) == 2 {
		return f.Check.Answers[1-i]
	}
	moved := "" // A subject that the action moves, as a desk's display, leaves its first box an outlier.
	for _, e := range f.Baseline {
		untouched := len(f.Earlier) == 0 || !e.Captured.After(f.Earlier[0])
		if untouched && e.Answer != core.CannotTell && e.Answer != memory.Otherwise && e.Watched == 0 && !verify.Supports(f.Check, e) {
			if e.Place != core.Outlier {
				return e.Answer
			}
			moved = cmp.Or(moved, e.Answer)
		}
	}
	return moved
}
