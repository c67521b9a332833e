package standin

import (
	"fmt"
	"slices"
	"strings"

	"tci/core"
	"tci/planner"
	"tci/scenarios/sim"
)

const (
	// resultSubject is the subject of a question about the goal as a whole.
	resultSubject = "the result"
	// somethingElse is the catch-all answer to a question of what a thing is.
	somethingElse = "something else"
)

// choose answers a closed question, or the same one negated: which answer is wrong?
func (a answerer) choose(scene sim.Scene, q planner.Question) string {
	believed, stuck := a.believedOption(scene, q)
	switch {
	case believed < 0 || (q.Kind == planner.Exclude && len(q.Options) < 2):
		return core.CannotTell
	case q.Kind == planner.Exclude && !stuck:
		return q.Options[(believed+1)%len(q.Options)]
	}
	return q.Options[believed]
}

// believedOption returns an option's index, or -1. stuck is true of a favourite answer, which is given however the question is put.
func (a answerer) believedOption(scene sim.Scene, q planner.Question) (index int, stuck bool) {
	if strings.EqualFold(q.Subject, resultSubject) {
		achieved := a.solver.success.Holds(scene.Values)
		wrong := a.noise.misreads(biased(achieved), resultSubject, fmt.Sprint(achieved), scene.Ahead()) != ""
		return option(q, yesIf(achieved != wrong), nil), false
	}
	if other := slices.Index(q.Options, somethingElse); other >= 0 && a.Meant(q.Subject) == "" {
		s, _ := centred(scene, q.Crop, func(s sighting) bool { return !s.Face })
		if named := option(q, s.Name, nil); named >= 0 {
			return named, false
		}
		return other, false
	}
	s, found := subjectInCrop(scene, inView(scene, q.Crop), q)
	switch {
	case found && stateOf(s.Element) == "":
		// A screen's state is what is written on it.
		return option(q, a.transcribe(scene, q), nil), false
	case !found || !s.legible():
		return -1, false
	}
	states := append(a.solver.OtherStates(scene, s.Object, stateOf), stateOf(s.Element))
	right := option(q, stateOf(s.Element), states)
	if right < 0 {
		right = option(q, s.Text, states)
	}
	if a.noise.has(leans) && !core.Mentions(q.Text, a.solver.scenario.Goal) {
		// Whether the reader gives its favourite answer does not depend on the true state.
		if a.noise.misreads(leanShare, identity(s.Object), "", s.Projection) != "" {
			return a.favourite(q.Options, -1, "favourite"), true
		}
		return right, false
	}
	belief, key := a.believe(scene, s, q, stateOf)
	if key == "" {
		return right, false
	}
	if believed := option(q, belief, states); believed >= 0 && believed != right {
		return believed, false
	}
	return a.favourite(q.Options, right, key), false
}

// blank answers about an empty picture that no camera took. Only a reader that leans claims to see something in it.
func (a answerer) blank(q planner.Question) string {
	switch {
	case len(q.Options) == 0:
		return ""
	case a.noise.has(leans) && a.noise.strikes(leanShare, "blank", q.Subject):
		return q.Options[a.favourite(q.Options, -1, "favourite")]
	}
	return core.CannotTell
}

// favourite returns the best-ranked option other than except. An answer's rank is fixed, whichever others are offered with it.
func (a answerer) favourite(options []string, except int, key string) int {
	best := -1
	for i, answer := range options {
		if i != except && (best < 0 || a.noise.uniform(key, answer) < a.noise.uniform(key, options[best])) {
			best = i
		}
	}
	return best
}
