package policy

import (
	"tci/core"
	"tci/perception"
	"tci/verify"
)

// A second step that does not help is repeated at most this often without the model.
const maxRetraces = 2

// retracer repeats a model's second step at once, when the model starts a failed pair of steps over.
// A device drops a setting that is not confirmed within seconds, and two model calls can take longer.
type retracer struct {
	pair  pair
	count int
}

// pair is two steps in a row on different controls, with the frame in which the second was chosen.
type pair struct {
	first  core.Action
	seen   core.Frame
	second Step
}

func lastOperated(history []Result) (core.Action, bool) {
	last := lastOf(history)
	return last.Step.Action, last.Done && last.Step.Action.Verb.UI()
}

// note keeps a model's step, if it completes a pair.
func (r *retracer) note(step Step, now Observation, history []Result) {
	if first, ok := lastOperated(history); ok && step.Action.Verb.UI() && !core.SameName(first.Target, step.Action.Target) {
		r.pair = pair{first, now.Frame, step}
	}
}

// next returns the pair's second step, if the first has just brought back the same picture, and the second came last before
// a failed verification.
func (r *retracer) next(now Observation, history []Result) (Step, bool) {
	first, ok := lastOperated(history)
	failed := -1
	for i, result := range history {
		if verify.Refuted(result.Findings) && result.Step.Action.Verb == core.Done {
			failed = i
		}
	}
	if !ok || failed < 0 || r.count == maxRetraces {
		return Step{}, false
	}
	last, _ := lastOperated(history[:failed])
	if r.pair.first != first || r.pair.second.Action != last || !perception.Alike(r.pair.seen, now.Frame) {
		return Step{}, false
	}
	r.count++
	return r.pair.second, true
}
