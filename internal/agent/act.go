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

// aimAndAct finds the target, goes within reach if it must, and acts. It tries
// again only when the robot says that it touched nothing.
func (r *run) aimAndAct(ctx context.Context, a attempt) (did report, err error) {
	mayApproach, mayMiss := a.action.Verb.UI() && r.offers(core.Approach), true
	for round := range maxRounds {
		if round > 0 {
			if a.frame, err = r.look(ctx); err != nil {
				return did, err
			}
		}
		seen, why, err := r.ground(ctx, a.frame, a.action.Target, r.poses.now, r.epoch)
		if seen == nil || err != nil {
			return report{text: why}, err
		}
		if a.guarded && r.blindRepeat(a.action.Verb, seen) {
			return report{blind: true, text: "that control was just operated and its effect has not been seen, so this could be a second press"}, nil
		}
		outcome, err := r.reachAndAct(ctx, a, seen, mayApproach)
		if err != nil {
			return did, err
		}
		switch did = r.reportOf(a.action, outcome); {
		case did.done && a.action.Verb.UI():
			r.last, r.flawsMet = &touch{verb: a.action.Verb, target: a.action.Target, box: r.aimed.box, frame: r.aimed.frame, pose: r.poses.now}, nil
			r.epoch++
			return did, r.withdraw(ctx)
		case outcome.Status == core.Unreachable && mayApproach:
			mayApproach, r.afar = false, glimpse{seen.frame, r.poses.now}
			approach := core.Action{Verb: core.Approach, Target: a.action.Target}
			// One that is blocked may have come near enough.
			if outcome, err = r.send(ctx, approach, seen); err != nil || (outcome.Status != core.Finished && outcome.Status != core.Blocked) {
				return report{text: "it is out of reach, and the approach ended " + string(outcome.Status)}, err
			}
		case outcome.Status == core.NoContact && mayMiss:
			mayMiss = false
			if err := r.retract(ctx); err != nil {
				return did, err
			}
		case a.action.Verb.UI():
			return did, r.retract(ctx)
		default:
			return did, nil
		}
	}
	return did, nil
}

// reachAndAct asks before it stretches, where the robot can say.
func (r *run) reachAndAct(ctx context.Context, a attempt, seen *sighting, mayApproach bool) (core.Outcome, error) {
	if mayApproach && r.Armed && r.offers(core.Locate) {
		located, err := r.send(ctx, core.Action{Verb: core.Locate, Target: a.action.Target}, seen)
		if err != nil || located.Reach == "unreachable" {
			return core.Outcome{Status: core.Unreachable}, err
		}
	}
	flaws, err := perception.Flaws(seen.frame, seen.box)
	if err == nil {
		err = r.objectTo(a.action, flaws)
	}
	if err == nil && a.action.Verb.UI() {
		r.keepInAlbum(seen.frame)
		if seen, err = r.secondOpinion(ctx, a.action.Target, seen); err == nil {
			seen.nearby, err = r.think().Nearby(ctx, seen.frame, seen.box, r.goal+" "+a.action.Target, r.state)
		}
	}
	if err == nil {
		err = a.prepare()
	}
	if err != nil {
		return core.Outcome{}, err
	}
	return r.send(ctx, a.action, seen)
}

// withdraw retracts, and records the frames just before and after the action.
func (r *run) withdraw(ctx context.Context) error {
	if err := r.retract(ctx); err != nil {
		return err
	}
	if _, err := r.newest(ctx); err != nil {
		return err
	}
	before, after, err := r.eye.Around(r.Robot.Moved())
	if err != nil || after.Image == nil {
		return err
	}
	file, err := r.Record.Frame(before)
	if err != nil {
		return err
	}
	return r.note("acted", after, map[string]any{"before": file})
}

func (r *run) retract(ctx context.Context) error {
	if !r.offers(core.Retract) {
		return nil
	}
	outcome, err := r.send(ctx, core.Action{Verb: core.Retract}, nil)
	if err == nil && outcome.Status != core.Finished {
		return core.Unusable("robot: its arm did not retract (%s)", outcome.Status)
	}
	return err
}
