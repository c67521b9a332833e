package export

import (
	"fmt"
	"slices"

	"tci/core"
)

// expectationTopics ask what will be seen if the last action works. They show the moment before it, which cannot hold the answer.
func expectationTopics(_ *corpus, e *episode, d dice) []topic {
	last := e.last()
	if last == nil || last.before == nil {
		return nil
	}
	var proofs []thing
	for _, s := range slices.Backward(where(last.results, func(s *shot) bool { return s.achieved })) {
		for _, t := range where(s.things, e.proves) {
			if !slices.ContainsFunc(proofs, func(p thing) bool { return p.Name == t.Name }) {
				proofs = append(proofs, t)
			}
		}
	}
	if len(proofs) == 0 {
		return nil
	}
	proofs = shuffled(d, proofs)
	return []topic{{
		key:   e.goal,
		query: e.inFlow() + fmt.Sprintf(`the action "%s" will be the last. After it, and any wait, which of these would show that the goal is achieved?`, last.words()),
		truth: e.source(), still: last.before, clip: latest(e.reel(last)),
		offer: func(kind string, d dice) (sets []options) {
			for _, subject := range proofs {
				if kind == text {
					sets = statementSets(d, subject, proofs, func(t thing) []string {
						return e.device.otherValues(t, func(value string) bool { return e.mayAchieve(t, value) })
					})
				} else {
					sets = e.pictureSets(d, subject.Name, func(s *shot) bool { return e.provenBy(s) }, func(s *shot) bool { return e.disprovenBy(s, proofs) })
				}
				if len(sets) > 0 {
					break
				}
			}
			return sets
		},
	}}
}

// mayAchieve reports whether a thing's value would meet its checks, or was ever seen with the goal achieved.
func (e *episode) mayAchieve(t thing, value string) bool {
	if !slices.ContainsFunc(e.checksOn(t), func(c core.Check) bool { return !meets(c, value) }) {
		return true
	}
	return slices.ContainsFunc(e.device.episodes, func(other *episode) bool {
		return bare(other.goal) == bare(e.goal) && slices.ContainsFunc(other.shots, func(s *shot) bool {
			there, found := s.thing(t.Name)
			return s.achieved && found && sameWords(there.Value, value)
		})
	})
}

func (e *episode) provenBy(s *shot) bool {
	return s.achieved && bare(s.episode.goal) == bare(e.goal) &&
		!slices.ContainsFunc(s.states(), func(t thing) bool { return len(e.checksOn(t)) > 0 && !e.proves(t) })
}

func (e *episode) disprovenBy(s *shot, proofs []thing) bool {
	return (!s.achieved || bare(s.episode.goal) != bare(e.goal)) && slices.ContainsFunc(proofs, func(t thing) bool {
		there, shown := s.shows(t.Name)
		return shown && t.differs(there) && !e.proves(there) && !e.mayAchieve(t, there.Value)
	})
}
