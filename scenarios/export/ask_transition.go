package export

import (
	"fmt"
	"slices"
	"strings"

	"tci/scenarios/groundtruth"
)

// transitionTopics ask what state an action leaves.
func transitionTopics(_ *corpus, e *episode, d dice) (topics []topic) {
	for _, s := range e.operations() {
		result, changed := s.result()
		if len(changed) == 0 {
			continue
		}
		action, subject := s.action(), shuffled(d, changed)[0]
		action.Target = s.control
		words := actionWords(action, true)
		topics = append(topics, topic{
			key: fmt.Sprint(words, changed), query: fmt.Sprintf(`What will the state be after the action "%s"?`, words), truth: e.source(),
			still: s.before, clip: latest(e.reel(s)),
			offer: func(kind string, d dice) []options {
				mayBe := e.mayFollow(s)
				// What the question does not show, and the action did not change, cannot be asked for.
				told := where(result.states(), func(t thing) bool {
					_, shown := s.before.shows(t.Name)
					return shown || slices.ContainsFunc(changed, func(c thing) bool { return c.Name == t.Name })
				})
				if kind == text {
					return statementSets(d, subject, told, func(t thing) []string {
						return e.device.otherValues(t, func(value string) bool { return mayBe(t, value) })
					})
				}
				return e.pictureSets(d, subject.Name, func(other *shot) bool { return other.equals(result, changed) }, func(other *shot) bool {
					return slices.ContainsFunc(told, func(t thing) bool {
						there, shown := other.shows(t.Name)
						return shown && t.differs(there) && !mayBe(t, there.Value)
					})
				})
			},
		})
	}
	return topics
}

// result returns a picture of what a step did, with the things in it that changed. There are none if anything else had a hand in it.
func (s *step) result() (result *shot, changed []thing) {
	switch act := s.act; {
	case s.before == nil:
		return nil, nil
	case act == nil:
		shown := where(s.results, func(r *shot) bool { return len(r.states()) > 0 })
		if !s.right || len(shown) == 0 {
			return nil, nil
		}
		result = shown[len(shown)-1]
	case s.after == nil || len(act.Choices) == 0 || act.Fault != "" || act.Touched == "" || act.Touched != act.Meant:
		return nil, nil
	case slices.ContainsFunc(s.after.states(), func(t thing) bool { return !slices.Contains(act.Later[t.Name], t.Value) }):
		return nil, nil
	default:
		result = s.after
	}
	return result, where(result.states(), func(t thing) bool {
		was, known := s.before.thing(t.Name)
		return !known || (was.differs(t) && (was.Clear || !s.before.whole))
	})
}

// mayFollow tells the values that a thing could have after a step: sooner or later, and
// from any moment that the step's picture cannot be told from.
func (e *episode) mayFollow(s *step) func(t thing, value string) bool {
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
		for _, r := range where(other.results, func(r *shot) bool { return !r.whole && other.right }) {
			for _, t := range r.things {
				add(t.Name, t.Value, t.read)
			}
		}
	}
	return func(t thing, value string) bool {
		return slices.ContainsFunc(values[strings.ToLower(t.Name)], func(may string) bool {
			t.Value, t.read = may, ""
			return may != "" && !t.excludes(value)
		})
	}
}

// equals reports whether a picture shows some things as another does, and nothing that is otherwise there.
func (s *shot) equals(other *shot, things []thing) bool {
	return s.couldBe(other) && !slices.ContainsFunc(things, func(t thing) bool {
		own, shown := s.shows(t.Name)
		return !shown || !sameWords(own.Value, t.Value)
	})
}
