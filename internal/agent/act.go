package agent

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"tci/core"
	"tci/perception"
)

const (
	// Finding, approaching and one miss each take a round.
	maxRounds     = 4
	personTimeout = 10 * time.Minute
)

// attempt is an action with the frame that it was chosen on.
type attempt struct {
	action core.Action
	frame  core.Frame
	// prepare runs once, at the last moment before the action.
	prepare func() error
	// fits, if set, can object to the frame in which a control is about to be aimed at.
	fits func(core.Frame) error
	// guarded refuses a blind repeat of the last UI action.
	guarded bool
}

// report is what became of an attempt.
type report struct {
	// done is true when the action was carried out, or may have been.
	done bool
	// stale is true when the target was lost, or no longer looked as it did in the frame.
	stale bool
	// forbidden is true when the gate will never let the control be operated.
	forbidden bool
	// blind is true when it would have been a second press, with the first unseen.
	blind   bool
	presses int
	// untouched is true of a setting that was right already, and short of one that was not reached.
	untouched, short bool
	// flaw is what was wrong with the view of it.
	flaw  perception.Flaw
	text  string
	ended time.Time
}

// touch is a UI action, with the view just before it.
type touch struct {
	verb   core.Verb
	target string
	box    core.Box
	frame  core.Frame
	pose   int
	// read is true once its effect has been looked at.
	read bool
}

func (r *run) offers(verb core.Verb) bool {
	switch verb {
	case core.Wait, core.Done, core.GiveUp:
		return true
	case core.Ask:
		return r.Ask != nil
	}
	return r.Robot.Abilities().Can(verb)
}

// perform carries out one action. What the gate or the robot would not do is
// reported, and is no error.
func (r *run) perform(ctx context.Context, a attempt) (did report, err error) {
	a.prepare = sync.OnceValue(a.prepare)
	if a.action.Verb.Aimed() {
		did, err = r.aimAndAct(ctx, a)
	} else if err = a.prepare(); err == nil {
		did, err = r.actUnaimed(ctx, a.action)
	}
	if declined, ok := declineOf(err); ok {
		if did, err = declined, nil; did.flaw != "" {
			r.flawsMet = append(r.flawsMet, did.flaw)
		}
	}
	if did.done && (a.action.Verb == core.Wait || a.action.Verb == core.Ask) {
		r.epoch++
	}
	if err == nil && did.done {
		err = r.didDo(ctx, a.action)
	}
	if err == nil && !did.done {
		r.Say("not done", did.text)
		err = r.Record.Write("not_done", map[string]any{"action": a.action, "reason": did.text})
	}
	return did, err
}

// declineOf tells a command that was only held back from a fault.
func declineOf(err error) (report, bool) {
	if refusal, ok := errors.AsType[core.RefusedError](err); ok {
		return report{forbidden: refusal.Rule == core.RuleForbidden, text: "the gate refused it: " + refusal.Reason}, true
	}
	if flaw, ok := errors.AsType[flawedError](err); ok {
		return report{stale: true, flaw: perception.Flaw(flaw), text: err.Error()}, true
	}
	if errors.Is(err, errTargetChanged) || errors.Is(err, errTargetLost) || errors.Is(err, errDisputed) {
		return report{stale: true, text: err.Error()}, true
	}
	if errors.Is(err, errOtherScreen) {
		return report{text: err.Error()}, true
	}
	return report{}, false
}

// passOver drops such an error, for a command that the loop can do without.
func passOver(err error) error {
	if _, declined := declineOf(err); declined {
		return nil
	}
	return err
}

func (r *run) actUnaimed(ctx context.Context, action core.Action) (report, error) {
	switch action.Verb {
	case core.Wait:
		err := r.sleep(ctx, core.Seconds(action.Seconds))
		return report{done: true, text: "waited", ended: r.Clock.Now()}, err
	case core.Ask:
		r.Robot.Expect(2 * personTimeout)
		asking, cancel := context.WithTimeout(ctx, personTimeout)
		defer cancel()
		answer, err := r.Ask(asking, action.Text)
		if err != nil {
			return report{text: "nobody answered"}, context.Cause(ctx)
		}
		did := report{done: true, text: fmt.Sprintf("the person said %q", answer), ended: r.Clock.Now()}
		return did, r.Record.Write("person", map[string]string{"question": action.Text, "answer": answer})
	}
	outcome, err := r.send(ctx, action, nil)
	return r.reportOf(action, outcome), err
}

func (r *run) reportOf(action core.Action, outcome core.Outcome) report {
	did := report{done: outcome.Status == core.Finished, text: "the robot reports " + string(outcome.Status), ended: r.Clock.Now()}
	if action.Verb.UI() {
		did.done, did.presses = outcome.Touched(), outcome.Presses
		did.text += fmt.Sprintf(", with %d contact(s)", outcome.Presses)
	}
	if outcome.Status == core.Forgotten {
		did.text = "the robot cannot say whether it did it"
	}
	return did
}
