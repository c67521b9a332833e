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
	// Limit, if set, is spread evenly over the groups. For OmniGUI it counts episodes.
	Limit int
	// If Shards is set, the run takes only the part with the number Shard, from 1.
	Shard, Shards int
}

func (s Selection) shard() ledger.Shard { return ledger.Shard{Number: s.Shard, Of: s.Shards} }

func (s Selection) wants(q question) bool {
	return len(s.Only) == 0 || slices.ContainsFunc(s.Only, q.hasName)
}

func (h heading) hasName(name string) bool {
	names := slices.Concat([]string{h.Group}, strings.Split(h.Group, "/"), h.Dimensions)
	return slices.ContainsFunc(names, func(own string) bool { return strings.EqualFold(own, strings.Trim(name, " /")) })
}

// units yields a group's wanted questions, each with its unit's number. A unit is an episode, or else a single question.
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

// plan returns the selected questions in order. A higher limit only adds questions, so a run can be extended.
func (s Selection) plan(data dataset) (iter.Seq[question], error) {
	groups, unmatched := data.groups(), slices.Clone(s.Only)
	sizes := make([]int, len(groups))
	for i, group := range groups {
		for unit, q := range s.units(data.questions(group)) {
			unmatched = slices.DeleteFunc(unmatched, q.hasName)
			if q.ID != "" {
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
				selected := unit < quotas[i] && s.shard().Has(before+unit)
				// Every shard reports a group that cannot be read.
				if (selected || q.ID == "") && !yield(q) {
					return
				}
			}
			before += quotas[i]
		}
	}, nil
}

// shareOut gives each group a quota, one question at a time in turn, until the limit or the questions run out.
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

// naturally compares names so that 9 sorts before 10.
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
