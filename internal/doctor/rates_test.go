package doctor

import (
	"context"
	"testing"

	"tci/core"
	"tci/planner"
	"tci/verify"
)

type alwaysLit struct{}

func (alwaysLit) Answer(context.Context, planner.Question) (planner.Answer, error) {
	return planner.Answer{Text: "lit"}, nil
}

func TestAReaderThatDoesNotLookGetsTheWorstRates(t *testing.T) {
	m := modelCheck{Doctor: newDoctor(), source: &planner.Source{Answerer: alwaysLit{}}, Candidate: Candidate{Key: "model"}}
	if err := m.rates(t.Context(), 12); err != nil {
		t.Fatal(err)
	}
	facts := m.want(t, "errors", Pass, "model.errors").Facts
	score := facts["reader"].(verify.ReaderScore)
	if score.Persistent <= 6 || score.Persistent == 12 || facts["errors"].(core.ErrorRate).Persistent != verify.MostErrorRate {
		t.Errorf("got %+v", facts)
	}
}
