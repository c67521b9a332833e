package planner

import (
	"cmp"
	"context"
	"errors"

	"tci/core"
	"tci/planner/lmm"
)

// SecondOpinion returns a source that asks the second only when the first is
// unsure, which includes giving its answer a chance below sure. The second's
// answer then holds, even if it is "cannot tell". If it gives none, the first's does.
func (t *Failover) SecondOpinion(first, second *Source, sure float64) *Source {
	return joined(first.Name, first.Timeout+second.Timeout, func(ctx context.Context, question Question) (Answer, error) {
		answer, err := first.Answer(ctx, question)
		answer.By = cmp.Or(answer.By, first.Name)
		doubt := errors.Is(err, ErrUnusableReply) || (err == nil && answer.unsure(question.Kind, sure))
		// The second may have answered already, as a fallback.
		if !doubt || t.resting(second) || answer.By == second.Name {
			return answer, err
		}
		better, failure := t.ask(lmm.Hasty(ctx), second, question)
		if unreachable(ctx, failure) || errors.Is(failure, ErrUnusableReply) {
			return answer, err
		}
		return better, failure
	})
}

func (a Answer) unsure(kind Kind, sure float64) bool {
	switch kind {
	case Point:
		return a.Box == core.Box{}
	case ListParts:
		return len(a.Parts) == 0
	case Choose, Exclude, Transcribe:
		chance, weighed := a.Chances[a.Text]
		return sameAnswer(orCannotTell(a.Text), core.CannotTell) || (weighed && chance < sure)
	}
	return false
}
