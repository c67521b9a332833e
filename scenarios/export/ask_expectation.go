package export

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"tci/core"
)

// expectationTopics ask what will be seen if the last action works. They show the moment before the action, which cannot hold the answer.
func expectationTopics(_ *corpus, e *episode, rng *rand.Rand) []topic {
	last := e.last()
	if last == nil || last.before == nil {
		return nil
	}
	var proofs []object
	for _, s := range slices.Backward(core.Filter(last.results, func(s *shot) bool { return s.achieved })) {
		for _, t := range core.Filter(s.objects, e.proves) {
			if !slices.ContainsFunc(proofs, func(p object) bool { return p.Name == t.Name }) {
				proofs = append(proofs, t)
			}
		}
	}
	if len(proofs) == 0 {
		return nil
	}
	proofs = shuffled(rng, proofs)
	const query = `the action "%s" will be the last. After it, and any wait, which of these would show that the goal is achieved?`
	return []topic{{
		key: e.goal, query: e.inFlow() + fmt.Sprintf(query, last.words()),
		truth: e.source(), still: last.before, clip: lastFrames(e.clipUntil(last)),
		offer: func(kind string, rng *rand.Rand) (sets []options) {
			for _, subject := range proofs {
				if kind == text {
					sets = statementSets(rng, subject, proofs, func(t object) []string {
						return e.device.otherValues(t, func(value string) bool { return e.mayAchieve(t, value) })
					})
				} else {
					sets = e.pictureSets(rng, subject.Name, e.provenBy, func(s *shot) bool { return e.disprovenBy(s, proofs) })
				}
				if len(sets) > 0 {
					break
				}
			}
			return sets
		},
	}}
}

// mayAchieve reports whether a value would meet the checks on an object, or was ever seen with the same goal achieved.
func (e *episode) mayAchieve(t object, value string) bool {
	if !slices.ContainsFunc(e.checksOn(t), func(c core.Check) bool { return !meets(c, value) }) {
		return true
	}
	return slices.ContainsFunc(e.device.episodes, func(other *episode) bool {
		return normalName(other.goal) == normalName(e.goal) && slices.ContainsFunc(other.shots, func(s *shot) bool {
			there, found := s.object(t.Name)
			return s.achieved && found && sameWords(there.Value, value)
		})
	})
}

func (e *episode) provenBy(s *shot) bool {
	return s.achieved && normalName(s.episode.goal) == normalName(e.goal) &&
		!slices.ContainsFunc(s.states(), func(t object) bool { return len(e.checksOn(t)) > 0 && !e.proves(t) })
}

func (e *episode) disprovenBy(s *shot, proofs []object) bool {
	return (!s.achieved || normalName(s.episode.goal) != normalName(e.goal)) && slices.ContainsFunc(proofs, func(t object) bool {
		there, shown := s.shows(t.Name)
		return shown && t.differs(there) && !e.proves(there) && !e.mayAchieve(t, there.Value)
	})
}
