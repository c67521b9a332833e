package planner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tci/core"
	"tci/planner/lmm"
)

// A source that fails is skipped for firstBackoff, and for twice as long after each further failure.
const firstBackoff, longestBackoff = 30 * time.Second, 8 * time.Minute

// Failover combines sources that can replace each other. A source that fails at one kind of question
// is skipped for all kinds. It is not safe for concurrent use.
type Failover struct {
	// Now gives the real time, even in the simulator, since a network's outages last real time.
	Now func() time.Time
	// Say is told when a source fails, and when it is back.
	Say func(topic, text string)

	down map[*Source]outage
}

type outage struct {
	until   time.Time
	backoff time.Duration
}

// BackOff skips a source that could not be used, until its backoff has passed.
func (f *Failover) BackOff(source *Source, cause error) {
	if f.down == nil {
		f.down = map[*Source]outage{}
	}
	backoff := min(max(firstBackoff, 2*f.down[source].backoff), longestBackoff)
	f.down[source] = outage{f.Now().Add(backoff), backoff}
	f.Say("WARNING", fmt.Sprintf("%v. It is passed over for %s", cause, backoff))
}

func (f *Failover) backingOff(source *Source) bool { return f.Now().Before(f.down[source].until) }

// Fallback returns a source that asks the first of these that can be used. Those that are backing off are tried last.
func (f *Failover) Fallback(sources ...*Source) *Source {
	if len(sources) == 1 {
		return sources[0]
	}
	var timeout time.Duration
	for _, source := range sources {
		timeout += source.Timeout
	}
	return compositeSource(sources[0].Name, timeout, func(ctx context.Context, question Question) (Answer, error) {
		healthy := slices.DeleteFunc(slices.Clone(sources), f.backingOff)
		failing := core.Filter(sources, func(s *Source) bool { return !slices.Contains(healthy, s) })
		var failures error
		for i, source := range append(healthy, failing...) {
			call := ctx
			// A call gives up early, unless its source is the last healthy one or the last of all.
			if i != len(healthy)-1 && i != len(sources)-1 {
				call = lmm.Hasty(ctx)
			}
			answer, err := f.ask(call, source, question)
			if !unreachable(ctx, err) {
				return answer, err
			}
			if failures != nil {
				err = core.Unusable("%w; then %w", failures, err)
			}
			failures = err
		}
		return Answer{}, failures
	})
}

// ask keeps track of a source's health, and always names it in the answer.
func (f *Failover) ask(ctx context.Context, source *Source, question Question) (Answer, error) {
	answer, err := source.Answer(ctx, question)
	_, wasDown := f.down[source]
	switch {
	case unreachable(ctx, err) && errors.Is(err, lmm.ErrDeclined):
		f.Say("note", err.Error())
	case unreachable(ctx, err):
		f.BackOff(source, err)
	case err == nil && wasDown:
		delete(f.down, source)
		f.Say("note", source.Name+" answers again")
	}
	answer.By = cmp.Or(answer.By, source.Name)
	return answer, err
}

// unreachable is true if a model gave no reply, and the run has not been cancelled.
func unreachable(ctx context.Context, err error) bool {
	_, unusable := errors.AsType[core.UnusableError](err)
	return unusable && !errors.Is(err, ErrUnusableReply) && ctx.Err() == nil
}

// compositeSource returns a source that takes the name of whichever model gave its last answer. Evidence is attributed
// to that name. Otherwise one model's bias could pass for a change from another model's baseline.
func compositeSource(name string, timeout time.Duration, ask answerFunc) *Source {
	source := &Source{Name: name, Timeout: timeout}
	source.Answerer = answerFunc(func(ctx context.Context, question Question) (Answer, error) {
		answer, err := ask(ctx, question)
		source.Name = cmp.Or(answer.By, source.Name)
		return answer, err
	})
	return source
}

type answerFunc func(context.Context, Question) (Answer, error)

func (f answerFunc) Answer(ctx context.Context, question Question) (Answer, error) {
	return f(ctx, question)
}

// SecondOpinion returns a source that asks the second source only when the first is unsure, as when it gives its answer a
// probability below sure. The second's answer then holds, even "cannot tell". If the second gives no answer, the first's holds.
func (f *Failover) SecondOpinion(first, second *Source, sure float64) *Source {
	return compositeSource(first.Name, first.Timeout+second.Timeout, func(ctx context.Context, question Question) (Answer, error) {
		answer, err := first.Answer(ctx, question)
		answer.By = cmp.Or(answer.By, first.Name)
		doubt := errors.Is(err, ErrUnusableReply) || (err == nil && answer.unsure(question.Kind, sure))
		// The second may have answered already, as a fallback.
		if !doubt || f.backingOff(second) || answer.By == second.Name {
			return answer, err
		}
		better, failure := f.ask(lmm.Hasty(ctx), second, question)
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
