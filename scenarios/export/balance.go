package export

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"slices"

	"tci/core"
)

// ranks says whether a shortcut puts the right option first, second, third or last. It holds a single 1, or shares that among ties.
type ranks [4]float64

func ranksOf(scores [4]float64, right int) (p ranks) {
	above, tied := 0, 0
	for _, score := range scores {
		if score > scores[right] {
			above++
		} else if score == scores[right] {
			tied++
		}
	}
	for place := range tied {
		p[above+place] = 1 / float64(tied)
	}
	return p
}

// balance picks each question's options and letters, for the open and the held questions apart, and then shuffles the rows.
func (f *folder) balance(ctx context.Context, rng *rand.Rand) error {
	if err := f.describeShots(ctx); err != nil {
		return err
	}
	var letters []int
	for _, held := range []bool{false, true} {
		side := shuffled(rng, core.Filter(f.questions, func(q *question) bool { return q.episode.held == held }))
		f.spread(side)
		for _, q := range shuffled(rng, side) {
			if len(letters) == 0 {
				letters = rng.Perm(4)
			}
			q.answer, letters = letters[0], letters[1:]
			q.chosen = options(slices.Insert(shuffled(rng, q.chosen[1:]), q.answer, q.chosen[0]))
		}
	}
	f.questions = shuffled(rng, f.questions)
	return nil
}

// guardedRanks are the right option's ranks under each shortcut that the choice of options guards against.
type guardedRanks [2]ranks

// spread chooses each question's set of options so that the right option ranks first, second, third and last equally
// often, by length or by background. The questions with the fewest sets choose first, and the others make up for them.
// The border shortcut is left out on purpose, so that its score is an independent test of the result.
func (f *folder) spread(questions []*question) {
	guarded := []shortcut{background, colours}
	if f.offered == text {
		guarded = []shortcut{longest}
	}
	choices := map[*question][]guardedRanks{}
	for _, q := range questions {
		var distinct []options
		for _, set := range q.sets {
			var s guardedRanks
			for i, by := range guarded {
				s[i] = ranksOf(by.scores(q.shown, set), 0)
			}
			if !slices.Contains(choices[q], s) {
				choices[q], distinct = append(choices[q], s), append(distinct, set)
			}
		}
		q.sets = distinct
	}
	slices.SortStableFunc(questions, func(a, b *question) int { return cmp.Compare(len(a.sets), len(b.sets)) })
	var filled guardedRanks
	taken := map[*question]guardedRanks{}
	// In later rounds each question chooses again, given all the others' choices.
	for range 3 {
		for _, q := range questions {
			filled = filled.plus(taken[q], -1)
			best := slices.MinFunc(choices[q], func(a, b guardedRanks) int {
				return cmp.Compare(filled.plus(a, 1).skew(), filled.plus(b, 1).skew())
			})
			filled, taken[q], q.chosen = filled.plus(best, 1), best, q.sets[slices.Index(choices[q], best)]
		}
	}
}

func (s guardedRanks) plus(other guardedRanks, times float64) guardedRanks {
	for i := range s {
		for j := range s[i] {
			s[i][j] += times * other[i][j]
		}
	}
	return s
}

// skew is least when all four ranks are equally frequent.
func (s guardedRanks) skew() (sum float64) {
	for _, p := range s {
		sum += p[0]*p[0] + p[1]*p[1] + p[2]*p[2] + p[3]*p[3]
	}
	return sum
}

// describeShots computes the descriptor of every shot that the folder's questions and options show.
func (f *folder) describeShots(ctx context.Context) error {
	if f.offered == text {
		return nil
	}
	missing := map[*shot]bool{}
	note := func(frames []frame) {
		for _, f := range frames {
			if f.descriptor == nil {
				missing[f.shot] = true
			}
		}
	}
	for _, q := range f.questions {
		note(q.shown)
		for _, set := range q.sets {
			for _, o := range set {
				note(o.frames)
			}
		}
	}
	return inParallel(ctx, slices.Collect(maps.Keys(missing)), (*shot).describe)
}
