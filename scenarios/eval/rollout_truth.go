package eval

import (
	"fmt"
	"slices"

	"tci/core/ledger"
	"tci/scenarios/rollout"
)

// agreement holds one of the judge's findings against the truth. What was not judged counts as not found.
type agreement struct {
	N        int `json:"n"`
	True     int `json:"true"`
	Found    int `json:"found"`
	Hits     int `json:"hits"`
	Unjudged int `json:"unjudged"`
	// Precision and Recall are nil where nothing was found, or was true.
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

func (s *share) cells() []string {
	if s == nil {
		return []string{"-", "-"}
	}
	return []string{figure(s.Percent), span(s.Interval)}
}

// agreements are by kind of error, and for "reached" and "not_reached".
type agreements map[string]agreement

func (all agreements) add(r *rollout.Ruling, truth rolloutTruth) {
	add := func(name string, is, found, unjudged bool) {
		a := all[name]
		a.N, a.True, a.Found, a.Hits, a.Unjudged = a.N+1, a.True+count(is), a.Found+count(found), a.Hits+count(is && found), a.Unjudged+count(unjudged)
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
	t := table{"The judge against the truth", [][]string{{"", "videos", "true", "found", "both", "not judged", "precision %", "precision interval", "recall %", "recall interval"}}}
	add := func(name, words string) {
		if a, has := all[name]; has {
			counts := []string{words, fmt.Sprint(a.N), fmt.Sprint(a.True), fmt.Sprint(a.Found), fmt.Sprint(a.Hits), fmt.Sprint(a.Unjudged)}
			t.Rows = append(t.Rows, slices.Concat(counts, a.Precision.cells(), a.Recall.cells()))
		}
	}
	add("reached", "Expected state reached")
	add("not_reached", "Expected state not reached")
	for _, kind := range rollout.Kinds() {
		add(string(kind), kindWords(kind))
	}
	return t
}
