package export

import (
	"fmt"
	"slices"

	"tci/scenarios/groundtruth"
)

// actionTopics ask for the next action, wherever the one that was taken is known to be right.
func actionTopics(_ *corpus, e *episode, _ dice) (topics []topic) {
	for _, s := range e.operations() {
		if !s.right || s.before == nil || e.goal == "" {
			continue
		}
		if control, _ := s.before.thing(s.control); s.before.whole && !control.Clear {
			continue
		}
		own := s.choices[slices.IndexFunc(s.choices, s.is)]
		topics = append(topics, topic{
			key: fmt.Sprint(e.goal, own.action, s.before.states()), query: e.inFlow() + "which action should come next?", truth: e.outcomeBy,
			still: s.before, clip: latest(e.reel(s)),
			offer: func(kind string, d dice) []options {
				helpful := e.mayHelp(s)
				if kind == video {
					return e.actionClips(d, s, helpful)
				}
				var wrongs []string
				for _, c := range s.choices {
					if !slices.ContainsFunc(helpful, func(h choice) bool { return h.control == c.control && groundtruth.SameGesture(h.action, c.action) }) {
						wrongs = append(wrongs, actionWords(c.action, false))
					}
				}
				return wordSets(d, actionWords(own.action, false), wrongs)
			},
		})
	}
	return topics
}

// lookalikes are the device's steps at whose start a step's own picture could have been taken. It is one of them.
func (e *episode) lookalikes(s *step) (steps []*step) {
	for _, other := range e.device.episodes {
		steps = append(steps, where(other.operations(), func(o *step) bool { return o == s || s.before.couldBe(o.before) })...)
	}
	return steps
}

// mayHelp lists what helps at a step, or at any moment with the same goal that its picture cannot be told from.
func (e *episode) mayHelp(s *step) (helpful []choice) {
	for _, other := range e.lookalikes(s) {
		if bare(other.before.episode.goal) == bare(e.goal) {
			helpful = append(helpful, where(other.choices, func(c choice) bool { return c.helps })...)
		}
	}
	return helpful
}

// actionClips all start from a state like the question's. A clip hardly shows which way a control is
// moved, so each wrong one is of a control that helps in no way.
func (e *episode) actionClips(d dice, s *step, helpful []choice) []options {
	var rights, wrongs []option
	for _, peer := range e.peers(d) {
		for _, other := range peer.operations() {
			if other != s && (!s.before.couldBe(other.before) || !other.before.couldBe(s.before)) {
				continue
			}
			for _, c := range where(other.choices, func(c choice) bool { return c.clip != nil }) {
				on := func(o choice) bool { return o.control == c.control }
				// A clip ends with its result, which is the right one only where the action helped.
				if s.is(c) && c.helps {
					rights = append(rights, option{words: c.control, frames: c.clip})
				} else if slices.ContainsFunc(s.choices, on) && !slices.ContainsFunc(helpful, on) {
					wrongs = append(wrongs, option{words: c.control, frames: c.clip})
				}
			}
		}
	}
	return e.visualSets(d, rights, wrongs, always, func(a, b option) bool { return a.words != b.words })
}
