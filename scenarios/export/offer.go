package export

import (
	"slices"
	"strings"
)

// draws is how many sets of options the balance gets to choose from.
const draws = 48

// drawSets puts a right option with three wrong ones that suit it, and that are all apart from each other.
func drawSets(d dice, rights, wrongs []option, suits, apart func(a, b option) bool) (sets []options) {
	const pool = 40 // Each picture in a set has to be decoded.
	if len(rights) == 0 || len(wrongs) < 3 {
		return nil
	}
	rights, wrongs = some(d, rights, pool/4), shuffled(d, wrongs)
	suited := make([][]option, len(rights))
	for i, right := range rights {
		suited[i] = where(wrongs, func(o option) bool { return suits(right, o) })
		// A few of each kind, so that the commonest state does not crowd out the others.
		var kept []option
		for _, o := range suited[i] {
			if len(kept) < pool && len(where(kept, func(k option) bool { return !apart(k, o) })) < pool/8 {
				kept = append(kept, o)
			}
		}
		suited[i] = kept
	}
	for draw := range draws {
		set := []option{rights[draw%len(rights)]}
		for _, o := range shuffled(d, suited[draw%len(rights)]) {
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

func always(_, _ option) bool { return true }

func wordSets(d dice, right string, wrongs []string) []options {
	var others []option
	for _, words := range wrongs {
		others = append(others, option{words: words})
	}
	apart := func(a, b option) bool { return !strings.EqualFold(a.words, b.words) }
	return drawSets(d, []option{{words: right}}, others, apart, apart)
}

// visualSets takes the right option from another scene than the question's if it can, and then the wrong ones too.
// If it cannot, it takes all four from the question's own, so that the background still tells nothing.
func (e *episode) visualSets(d dice, rights, wrongs []option, suits, apart func(a, b option) bool) []options {
	here := func(o option) bool { return o.frames[0].episode.scene == e.scene }
	elsewhere := func(o option) bool { return !here(o) }
	for _, from := range [][2][]option{
		{where(rights, elsewhere), where(wrongs, elsewhere)},
		{where(rights, elsewhere), wrongs},
		{where(rights, here), where(wrongs, here)},
		{where(rights, here), wrongs},
	} {
		if sets := drawSets(d, from[0], from[1], suits, apart); len(sets) > 0 {
			return sets
		}
	}
	return nil
}

// pictureSets offers pictures that all show one thing from a like distance, and no two in the same state.
func (e *episode) pictureSets(d dice, subject string, right, wrong func(*shot) bool) []options {
	var rights, wrongs []option
	for _, peer := range e.peers(d) {
		for _, s := range slices.Concat(peer.shots, peer.staged) {
			if _, shown := s.shows(subject); shown && right(s) {
				rights = append(rights, option{frames: []frame{{shot: s}}})
			} else if shown && wrong(s) {
				wrongs = append(wrongs, option{frames: []frame{{shot: s}}})
			}
		}
	}
	apart := func(a, b option) bool { return a.frames[0].unlike(b.frames[0].shot) }
	return e.visualSets(d, rights, wrongs, func(a, b option) bool {
		one, _ := a.frames[0].thing(subject)
		other, _ := b.frames[0].thing(subject)
		return apart(a, b) && alikeInSize(one, other)
	}, apart)
}

// statementSets state a thing with four values. One with fewer is paired with another, and all four
// combinations are offered, so that the right one is not the one that agrees most with the rest.
func statementSets(d dice, subject thing, others []thing, wrong func(thing) []string) (sets []options) {
	values := wrong(subject)
	var wrongs []string
	for _, value := range values {
		wrongs = append(wrongs, subject.stated(value))
	}
	if sets = wordSets(d, subject.stated(subject.Value), wrongs); len(sets) > 0 || len(values) == 0 {
		return sets
	}
	for _, other := range some(d, where(others, func(t thing) bool { return t.Name != subject.Name }), 6) {
		both := func(value, others string) option {
			parts := []string{subject.stated(value), other.stated(others)}
			if subject.Name > other.Name {
				slices.Reverse(parts)
			}
			return option{words: strings.Join(parts, "; ")}
		}
		for _, b := range some(d, wrong(other), 4) {
			for _, a := range values {
				sets = append(sets, options{both(subject.Value, other.Value), both(a, other.Value), both(subject.Value, b), both(a, b)})
			}
		}
	}
	return sets
}
