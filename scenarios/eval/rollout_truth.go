package eval

import (
	"slices"

	"tci/core/ledger"
	"tci/scenarios/rollout"
)

// agreement compares the judge with the truth on one kind of finding. A video that was not judged counts as one with no finding.
type agreement struct {
	N        int `json:"n"`
	True     int `json:"true"`
	Found    int `json:"found"`
	Hits     int `json:"hits"`
	Unjudged int `json:"unjudged"`
	// Precision is nil if nothing was found, and Recall if nothing was true.
	Precision *share `json:"precision"`
	Recall    *share `json:"recall"`
}

type share struct {
	Percent  float64    `json:"percent"`
	Interval [2]float64 `json:"interval"`
}

func shareOf(part, whole int) *share {
	if whole == 0 {
		return nil
	}
	return &share{ledger.Percent(part, whole), ledger.Wilson(part, whole)}
}

func (s *share) cells() []any {
	if s == nil {
		return []any{nil, nil}
	}
	return []any{s.Percent, s.Interval}
}

// agreements are by kind of error, and for "reached" and "not_reached".
type agreements map[string]agreement

func (all agreements) add(r *rollout.Ruling, truth rolloutTruth) {
	add := func(name string, is, found, unjudged bool) {
		a := all[name]
		a.N, a.True, a.Found = a.N+1, a.True+count(is), a.Found+count(found)
		a.Hits, a.Unjudged = a.Hits+count(is && found), a.Unjudged+count(unjudged)
		a.Precision, a.Recall = shareOf(a.Hits, a.Found), shareOf(a.Hits, a.True)
		all[name] = a
	}
	if truth.Reached != nil {
		add("reached", *truth.Reached, r.Reached == rollout.Yes, r.Reached == rollout.Unknown)
		add("not_reached", !*truth.Reached, r.Reached == rollout.No, r.Reached == rollout.Unknown)
	}
	for _, kind := range rollout.Kinds() {
		add(string(kind), slices.Contains(truth.Errors, string(kind)), r.Has(kind), r.Unjudged[kind] != "")
	}
}

func (all agreements) table() table {
	t := newTable("The judge against the truth",
		"videos", "true", "found", "both", "not judged", "precision %", "precision interval", "recall %", "recall interval")
	add := func(name, words string) {
		if a, has := all[name]; has {
			t.add(words, slices.Concat([]any{a.N, a.True, a.Found, a.Hits, a.Unjudged}, a.Precision.cells(), a.Recall.cells())...)
		}
	}
	add("reached", "Expected state reached")
	add("not_reached", "Expected state not reached")
	for _, kind := range rollout.Kinds() {
		add(string(kind), kindWords(kind))
	}
	return t
}
