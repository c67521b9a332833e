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

// A source that failed is left alone for this long, and twice as long after each further failure.
const firstRest, longestRest = 30 * time.Second, 8 * time.Minute

// Failover joins sources that stand in for each other. One that fails at one kind
// of question is passed over for all kinds. It is not safe for concurrent use.
type Failover struct {
	// Now is the real time, even in the simulator, since a network's is.
	Now func() time.Time
	// Say is told when a source fails, and when it is back.
	Say func(topic, text string)

	down map[*Source]outage
}

type outage struct {
	until time.Time
	rest  time.Duration
}

// Rest passes over a source that could not be used, for a while.
func (t *Failover) Rest(source *Source, cause error) {
	if t.down == nil {
		t.down = map[*Source]outage{}
	}
	rest := min(max(firstRest, 2*t.down[source].rest), longestRest)
	t.down[source] = outage{t.Now().Add(rest), rest}
	t.Say("WARNING", fmt.Sprintf("%v. It is passed over for %s", cause, rest))
}

func (t *Failover) resting(source *Source) bool { return t.Now().Before(t.down[source].until) }

// Fallback returns a source that asks the first of these that can be used.
// If all are resting, it tries them all the same.
func (t *Failover) Fallback(sources ...*Source) *Source {
	if len(sources) == 1 {
		return sources[0]
	}
	var timeout time.Duration
	for _, source := range sources {
		timeout += source.Timeout
	}
	return joined(sources[0].Name, timeout, func(ctx context.Context, question Question) (Answer, error) {
		awake := slices.DeleteFunc(slices.Clone(sources), t.resting)
		asleep := slices.DeleteFunc(slices.Clone(sources), func(s *Source) bool { return slices.Contains(awake, s) })
		var failures error
		for i, source := range append(awake, asleep...) {
			call := ctx
			// The last that is thought to be up is waited for.
			if i != len(awake)-1 && i != len(sources)-1 {
				call = lmm.Hasty(ctx)
			}
			answer, err := t.ask(call, source, question)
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
func (t *Failover) ask(ctx context.Context, source *Source, question Question) (Answer, error) {
	answer, err := source.Answer(ctx, question)
	_, wasDown := t.down[source]
	switch {
	case unreachable(ctx, err) && errors.Is(err, lmm.ErrDeclined):
		t.Say("note", err.Error())
	case unreachable(ctx, err):
		t.Rest(source, err)
	case err == nil && wasDown:
		delete(t.down, source)
		t.Say("note", source.Name+" answers again")
	}
	answer.By = cmp.Or(answer.By, source.Name)
	return answer, err
}

// unreachable is true where a model gave no reply, and the run is to go on.
func unreachable(ctx context.Context, err error) bool {
	_, unusable := errors.AsType[core.UnusableError](err)
	return unusable && !errors.Is(err, ErrUnusableReply) && ctx.Err() == nil
}

// joined returns a source that takes the name of whichever model gave its last answer. Evidence
// is put down to that name, and one model's lean must not pass for a change from another's baseline.
func joined(name string, timeout time.Duration, ask answerFunc) *Source {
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
