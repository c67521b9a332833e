package export

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"tci/core"
	"tci/scenarios/groundtruth"
)

// actionTopics ask for the next action, wherever the one that was taken is known to be right.
func actionTopics(_ *corpus, e *episode, _ *rand.Rand) (topics []topic) {
	for _, s := range e.operations() {
		if !s.right || s.before == nil || e.goal == "" {
			continue
		}
		if control, _ := s.before.object(s.control); s.before.whole && !control.Clear {
			continue
		}
		own := s.choices[slices.IndexFunc(s.choices, s.is)]
		topics = append(topics, topic{
			key: fmt.Sprint(e.goal, own.action, s.before.states()), query: e.inFlow() + "which action should come next?", truth: e.outcomeBy,
			still: s.before, clip: lastFrames(e.clipUntil(s)),
			offer: func(kind string, rng *rand.Rand) []options {
				helpful := e.mayHelp(s)
				if kind == video {
					return e.actionClips(rng, s, helpful)
				}
				var wrongs []string
				for _, c := range s.choices {
					same := func(h choice) bool { return h.control == c.control && groundtruth.SameGesture(h.action, c.action) }
					if !slices.ContainsFunc(helpful, same) {
						wrongs = append(wrongs, actionWords(c.action, false))
					}
				}
				return wordSets(rng, actionWords(own.action, false), wrongs)
			},
		})
	}
	return topics
}

// lookalikes returns the device's steps whose start cannot be told from the picture before s. They include s.
func (e *episode) lookalikes(s *step) (steps []*step) {
	for _, other := range e.device.episodes {
		steps = append(steps, core.Filter(other.operations(), func(o *step) bool { return o == s || s.before.couldBe(o.before) })...)
	}
	return steps
}

// mayHelp lists the choices that help at a step, or at any lookalike step with the same goal. None may be a distractor.
func (e *episode) mayHelp(s *step) (helpful []choice) {
	for _, other := range e.lookalikes(s) {
		if normalName(other.before.episode.goal) == normalName(e.goal) {
			helpful = append(helpful, core.Filter(other.choices, func(c choice) bool { return c.helps })...)
		}
	}
	return helpful
}

// actionClips offers clips that all start from a state like the question's. A clip hardly shows which way a
// control is moved, so each wrong clip operates a control on which no gesture helps.
func (e *episode) actionClips(rng *rand.Rand, s *step, helpful []choice) []options {
	var rights, wrongs []option
	for _, peer := range e.peers(rng) {
		for _, other := range peer.operations() {
			if other != s && (!s.before.couldBe(other.before) || !other.before.couldBe(s.before)) {
				continue
			}
			for _, c := range core.Filter(other.choices, func(c choice) bool { return c.clip != nil }) {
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
	return e.visualSets(rng, rights, wrongs, always, otherWords)
}
