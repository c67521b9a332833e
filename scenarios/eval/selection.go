package eval

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"tci/core/ledger"
)

// Selection says which questions a run asks. It changes no result.
type Selection struct {
	// Only holds folders, tasks, forms, apps or dimensions. Empty means all.
	Only []string
	// Limit, if set, is spread evenly over the groups. Of OmniGUI it counts episodes.
	Limit int
	// Of Shards, if set, the run takes those whose number is Shard, counting from 1.
	Shard, Shards int
}

func (s Selection) shard() ledger.Shard { return ledger.Shard{Number: s.Shard, Of: s.Shards} }

func (s Selection) wants(q question) bool {
	return len(s.Only) == 0 || slices.ContainsFunc(s.Only, q.goesBy)
}

func (h heading) goesBy(name string) bool {
	names := slices.Concat([]string{h.Group}, strings.Split(h.Group, "/"), h.Dimensions)
	return slices.ContainsFunc(names, func(own string) bool { return strings.EqualFold(own, strings.Trim(name, " /")) })
}

// units yields a group's wanted questions, with the number of the question or episode that each is or belongs to.
func (s Selection) units(questions []question) iter.Seq2[int, question] {
	return func(yield func(int, question) bool) {
		numbers := map[string]int{}
		for _, q := range questions {
			if !s.wants(q) {
				continue
			}
			unit := cmp.Or(q.Episode, q.ID)
			if _, known := numbers[unit]; !known {
				numbers[unit] = len(numbers)
			}
			if !yield(numbers[unit], q) {
				return
			}
		}
	}
}

// plan returns the questions in order. A higher limit only adds to them.
func (s Selection) plan(data dataset) (iter.Seq[question], error) {
	groups, unmatched := data.groups(), slices.Clone(s.Only)
	sizes := make([]int, len(groups))
	for i, group := range groups {
		for unit, q := range s.units(data.questions(group)) {
			if unmatched = slices.DeleteFunc(unmatched, q.goesBy); q.ID != "" {
				sizes[i] = max(sizes[i], unit+1)
			}
		}
	}
	if len(unmatched) > 0 {
		return nil, fmt.Errorf("--only %s matches no question; the data has %s", unmatched[0], strings.Join(groups, ", "))
	}
	quotas := shareOut(sizes, s.Limit)
	return func(yield func(question) bool) {
		before := 0
		for i, group := range groups {
			for unit, q := range s.units(data.questions(group)) {
				ours := s.shard().Has(before + unit)
				if (q.ID == "" || unit < quotas[i] && ours) && !yield(q) {
					return
				}
			}
			before += quotas[i]
		}
	}, nil
}

// shareOut deals the limit round the groups until it, or they, run out.
func shareOut(sizes []int, limit int) []int {
	if limit == 0 {
		return sizes
	}
	quotas := make([]int, len(sizes))
	for round := range slices.Max(sizes) {
		for i, size := range sizes {
			if round < size && limit > 0 {
				quotas[i]++
				limit--
			}
		}
	}
	return quotas
}

// naturally puts 9 before 10.
func naturally(a, b string) int {
	for a != "" && b != "" {
		digits := func(s string) int { return len(s) - len(strings.TrimLeftFunc(s, unicode.IsDigit)) }
		m, n := digits(a), digits(b)
		if m == 0 || n == 0 {
			m, n = 1, 1
		}
		if order := cmp.Or(m-n, strings.Compare(a[:m], b[:n])); order != 0 {
			return order
		}
		a, b = a[m:], b[n:]
	}
	return len(a) - len(b)
}
