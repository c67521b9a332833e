package export

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"tci/core"
	"tci/scenarios/groundtruth"
)

// transitionTopics ask what state an action leaves.
func transitionTopics(_ *corpus, e *episode, rng *rand.Rand) (topics []topic) {
	for _, s := range e.operations() {
		result, changed := s.result()
		if len(changed) == 0 {
			continue
		}
		words, subject := s.words(), shuffled(rng, changed)[0]
		topics = append(topics, topic{
			key: fmt.Sprint(words, changed), query: fmt.Sprintf(`What will the state be after the action "%s"?`, words), truth: e.source(),
			still: s.before, clip: lastFrames(e.clipUntil(s)),
			offer: func(kind string, rng *rand.Rand) []options {
				mayBe := e.mayFollow(s)
				// What the question does not show, and the action did not change, cannot be asked for.
				told := core.Filter(result.states(), func(t object) bool {
					_, shown := s.before.shows(t.Name)
					return shown || slices.ContainsFunc(changed, func(c object) bool { return c.Name == t.Name })
				})
				if kind == text {
					return statementSets(rng, subject, told, func(t object) []string {
						return e.device.otherValues(t, func(value string) bool { return mayBe(t, value) })
					})
				}
				return e.pictureSets(rng, subject.Name, func(other *shot) bool { return other.equals(result, changed) }, func(other *shot) bool {
					return slices.ContainsFunc(told, func(t object) bool {
						there, shown := other.shows(t.Name)
						return shown && t.differs(there) && !mayBe(t, there.Value)
					})
				})
			},
		})
	}
	return topics
}

// result returns a picture of what a step did, and the objects in it that changed.
// It returns none if a fault, a miss or a person may have had a hand in the change.
func (s *step) result() (result *shot, changed []object) {
	switch act := s.act; {
	case s.before == nil:
		return nil, nil
	case act == nil:
		shown := core.Filter(s.results, func(r *shot) bool { return len(r.states()) > 0 })
		if !s.right || len(shown) == 0 {
			return nil, nil
		}
		result = shown[len(shown)-1]
	case s.after == nil || len(act.Choices) == 0 || act.Fault != "" || act.Touched == "" || act.Touched != act.Meant:
		return nil, nil
	case slices.ContainsFunc(s.after.states(), func(t object) bool { return !slices.Contains(act.Later[t.Name], t.Value) }):
		return nil, nil
	default:
		result = s.after
	}
	return result, core.Filter(result.states(), func(t object) bool {
		was, known := s.before.object(t.Name)
		return !known || (was.differs(t) && (was.Clear || !s.before.whole))
	})
}

// mayFollow returns a test of whether an object could have a value after a step, at once or later.
// The values that follow the same action at a lookalike step count too.
func (e *episode) mayFollow(s *step) func(t object, value string) bool {
	values := map[string][]string{}
	add := func(name string, more ...string) {
		values[strings.ToLower(name)] = append(values[strings.ToLower(name)], more...)
	}
	for _, other := range e.lookalikes(s) {
		a, b := other.action(), s.action()
		if other.control != s.control || !groundtruth.SameGesture(a, b) || max(a.Count, 1) != max(b.Count, 1) || a.Detents != b.Detents {
			continue
		}
		if other.act != nil && other.act.Fault == "" {
			for name, later := range other.act.Later {
				add(name, later...)
			}
		}
		for _, r := range core.Filter(other.results, func(r *shot) bool { return !r.whole && other.right }) {
			for _, t := range r.objects {
				add(t.Name, t.Value, t.read)
			}
		}
	}
	return func(t object, value string) bool {
		return slices.ContainsFunc(values[strings.ToLower(t.Name)], func(may string) bool {
			t.Value, t.read = may, ""
			return may != "" && !t.excludes(value)
		})
	}
}

// equals reports whether s shows the objects with the given values, and nothing that contradicts the other shot.
func (s *shot) equals(other *shot, objects []object) bool {
	return s.couldBe(other) && !slices.ContainsFunc(objects, func(t object) bool {
		own, shown := s.shows(t.Name)
		return !shown || !sameWords(own.Value, t.Value)
	})
}
