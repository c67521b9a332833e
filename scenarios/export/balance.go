package export

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// places is where the right option comes in a shortcut's order: a 1 in one of four places, or shared among ties.
type places [4]float64

func placesOf(scores [4]float64, right int) (p places) {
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

// balance picks each question's options and letters, on each side of the split by itself, and then mixes the rows.
func (f *folder) balance(ctx context.Context, d dice) error {
	if err := f.findLooks(ctx); err != nil {
		return err
	}
	var letters []int
	for _, held := range []bool{false, true} {
		side := shuffled(d, where(f.questions, func(q *question) bool { return q.episode.held == held }))
		f.spread(side)
		for _, q := range shuffled(d, side) {
			if len(letters) == 0 {
				letters = d.Perm(4)
			}
			q.answer, letters = letters[0], letters[1:]
			q.chosen = options(slices.Insert(shuffled(d, q.chosen[1:]), q.answer, q.chosen[0]))
		}
	}
	f.questions = shuffled(d, f.questions)
	return nil
}

// standing is the right option's places under each shortcut that the choice of options guards against.
type standing [2]places

// spread chooses sets so that the right option comes first, second, third and last equally often, by length
// or by background. The questions with the least choice go first, and the others make up for them.
// The shortcut by the border has no say in it, and so tests it.
func (f *folder) spread(questions []*question) {
	guarded := map[bool][]shortcut{true: {longest}, false: {background, colours}}[f.offered == text]
	choices := map[*question][]standing{}
	for _, q := range questions {
		var distinct []options
		for _, set := range q.sets {
			var s standing
			for i, by := range guarded {
				s[i] = placesOf(by.scores(q.shown, set), 0)
			}
			if !slices.Contains(choices[q], s) {
				choices[q], distinct = append(choices[q], s), append(distinct, set)
			}
		}
		q.sets = distinct
	}
	slices.SortStableFunc(questions, func(a, b *question) int { return cmp.Compare(len(a.sets), len(b.sets)) })
	var filled standing
	taken := map[*question]standing{}
	// Later rounds let each choose again, knowing the others' choices.
	for range 3 {
		for _, q := range questions {
			filled = filled.plus(taken[q], -1)
			best := slices.MinFunc(choices[q], func(a, b standing) int { return cmp.Compare(filled.plus(a, 1).skew(), filled.plus(b, 1).skew()) })
			filled, taken[q], q.chosen = filled.plus(best, 1), best, q.sets[slices.Index(choices[q], best)]
		}
	}
}

func (s standing) plus(other standing, times float64) standing {
	for i := range s {
		for j := range s[i] {
			s[i][j] += times * other[i][j]
		}
	}
	return s
}

// skew is least when the places are filled equally.
func (s standing) skew() (sum float64) {
	for _, p := range s {
		sum += p[0]*p[0] + p[1]*p[1] + p[2]*p[2] + p[3]*p[3]
	}
	return sum
}

func (f *folder) findLooks(ctx context.Context) error {
	if f.offered == text {
		return nil
	}
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	begun := map[*shot]bool{}
	find := func(frames []frame) {
		for _, f := range frames {
			if !begun[f.shot] && running.Err() == nil {
				if begun[f.shot] = true; f.looks == nil {
					group.Go(f.findLooks)
				}
			}
		}
	}
	for _, q := range f.questions {
		find(q.shown)
		for _, set := range q.sets {
			for _, o := range set {
				find(o.frames)
			}
		}
	}
	return cmp.Or(group.Wait(), context.Cause(ctx))
}
