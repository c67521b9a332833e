package handheld

import (
	"math"
	"slices"

	"tci/core"
	"tci/internal/record"
)

// Score counts what a replay got right.
type Score struct {
	// Changes counts the true changes that outlast the press. Found counts those that were reported on their part within
	// half a second, and Invented the reported changes that never happened.
	Changes, Found, Invented int
	// Named counts the presses that were reported within half a second, with their key's name. Misnamed counts those that
	// were reported with a change, but under another name.
	Presses, Named, Misnamed int
	Successes, Verified      int
	// Others are the clips that show no success. FalselyFailed are successes that were called failures.
	Others, FalselyVerified, FalselyFailed int
}

// Add scores one clip.
func (s *Score) Add(truth Truth, got record.Summary) {
	const within = 0.5
	var reported []record.StateChange
	for _, a := range got.Actions {
		reported = append(reported, a.Changes...)
	}
	for _, change := range truth.Changes {
		onPart := func(c record.StateChange) bool {
			box := change.Boxes[min(int(c.T*float64(truth.FPS)+0.5), len(change.Boxes)-1)]
			return box.Contains(c.Box.Centre()) || box.IoU(c.Box) > 0.3
		}
		if truth.Outcome == Momentary {
			reported = slices.DeleteFunc(reported, onPart)
			continue
		}
		s.Changes++
		if i := slices.IndexFunc(reported, func(c record.StateChange) bool { return onPart(c) && math.Abs(c.T-change.T) <= within }); i >= 0 {
			s.Found, reported = s.Found+1, slices.Delete(reported, i, i+1)
		}
	}
	s.Invented += len(reported)
	for _, press := range truth.Presses {
		near := slices.DeleteFunc(slices.Clone(got.Actions), func(a record.Interaction) bool {
			return a.Key == "" || math.Abs(a.T-press.T) > within
		})
		if s.Presses++; slices.ContainsFunc(near, func(a record.Interaction) bool { return core.SameName(a.Key, press.Part) }) {
			s.Named++
		} else if slices.ContainsFunc(near, func(a record.Interaction) bool { return len(a.Changes) > 0 }) {
			s.Misnamed++
		}
	}
	count := func(counter *int, verdict core.Verdict) {
		if got.Verdict == verdict {
			*counter++
		}
	}
	if truth.Outcome == Success {
		s.Successes++
		count(&s.Verified, core.Verified)
		count(&s.FalselyFailed, core.Failed)
	} else {
		s.Others++
		count(&s.FalselyVerified, core.Verified)
	}
}
