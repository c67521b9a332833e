package export

import (
	"math/rand/v2"
	"slices"
	"strings"

	"tci/core"
)

// draws is how many sets of options are drawn for a question, for the balancing to choose from.
const draws = 48

// drawSets draws sets of a right option and three wrong ones. Each wrong one suits the right one, and is apart from the other two.
func drawSets(rng *rand.Rand, rights, wrongs []option, suits, apart func(a, b option) bool) (sets []options) {
	const pool = 40 // Each picture in a set has to be decoded.
	if len(rights) == 0 || len(wrongs) < 3 {
		return nil
	}
	rights, wrongs = sample(rng, rights, pool/4), shuffled(rng, wrongs)
	suited := make([][]option, len(rights))
	for i, right := range rights {
		for _, o := range core.Filter(wrongs, func(o option) bool { return suits(right, o) }) {
			// Only a few of each kind are kept, so that the commonest state does not crowd out the others.
			if len(suited[i]) < pool && len(core.Filter(suited[i], func(kept option) bool { return !apart(kept, o) })) < pool/8 {
				suited[i] = append(suited[i], o)
			}
		}
	}
	for draw := range draws {
		set := []option{rights[draw%len(rights)]}
		for _, o := range shuffled(rng, suited[draw%len(rights)]) {
			if len(set) < 4 && !slices.ContainsFunc(set[1:], func(taken option) bool { return !apart(taken, o) }) {
				set = append(set, o)
			}
		}
		if len(set) == 4 {
			sets = append(sets, options(set))
		}
	}
	return sets
}

func always(_, _ option) bool     { return true }
func otherWords(a, b option) bool { return a.words != b.words }

func wordSets(rng *rand.Rand, right string, wrongs []string) []options {
	others := core.Map(wrongs, func(words string) option { return option{words: words} })
	apart := func(a, b option) bool { return !strings.EqualFold(a.words, b.words) }
	return drawSets(rng, []option{{words: right}}, others, apart, apart)
}

// visualSets keeps the background from telling the answer. It prefers all four options from other scenes than the question's.
// If the right option exists only in the question's scene, it prefers all four from there.
func (e *episode) visualSets(rng *rand.Rand, rights, wrongs []option, suits, apart func(a, b option) bool) []options {
	here := func(o option) bool { return o.frames[0].episode.scene == e.scene }
	elsewhere := func(o option) bool { return !here(o) }
	for _, from := range [][2][]option{
		{core.Filter(rights, elsewhere), core.Filter(wrongs, elsewhere)},
		{core.Filter(rights, elsewhere), wrongs},
		{core.Filter(rights, here), core.Filter(wrongs, here)},
		{core.Filter(rights, here), wrongs},
	} {
		if sets := drawSets(rng, from[0], from[1], suits, apart); len(sets) > 0 {
			return sets
		}
	}
	return nil
}

// pictureSets offers pictures that all show the subject from a similar distance, and of which no two are in the same state.
func (e *episode) pictureSets(rng *rand.Rand, subject string, right, wrong func(*shot) bool) []options {
	var rights, wrongs []option
	for _, peer := range e.peers(rng) {
		for _, s := range slices.Concat(peer.shots, peer.staged) {
			if _, shown := s.shows(subject); shown && right(s) {
				rights = append(rights, option{frames: []frame{{shot: s}}})
			} else if shown && wrong(s) {
				wrongs = append(wrongs, option{frames: []frame{{shot: s}}})
			}
		}
	}
	apart := func(a, b option) bool { return a.frames[0].unlike(b.frames[0].shot) }
	return e.visualSets(rng, rights, wrongs, func(a, b option) bool {
		one, _ := a.frames[0].object(subject)
		other, _ := b.frames[0].object(subject)
		return apart(a, b) && alikeInSize(one, other)
	}, apart)
}

// statementSets offers the subject with four different values. A subject with fewer is paired with another object. All four
// combinations of true and false are then offered, so that the right option is not the one that agrees most with the rest.
func statementSets(rng *rand.Rand, subject object, others []object, wrong func(object) []string) (sets []options) {
	values := wrong(subject)
	if sets = wordSets(rng, subject.stated(subject.Value), core.Map(values, subject.stated)); len(sets) > 0 || len(values) == 0 {
		return sets
	}
	for _, other := range sample(rng, core.Filter(others, func(t object) bool { return t.Name != subject.Name }), 6) {
		both := func(value, others string) option {
			parts := []string{subject.stated(value), other.stated(others)}
			if subject.Name > other.Name {
				slices.Reverse(parts)
			}
			return option{words: strings.Join(parts, "; ")}
		}
		for _, b := range sample(rng, wrong(other), 4) {
			for _, a := range values {
				sets = append(sets, options{both(subject.Value, other.Value), both(a, other.Value), both(subject.Value, b), both(a, b)})
			}
		}
	}
	return sets
}
