package agent

import (
	"context"

	"tci/core"
	"tci/internal/memory"
	"tci/perception"
)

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
		seen, why, err := r.find(ctx, a, mayApproach)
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
			if r.approached = (memory.Shot{Picture: seen.frame.Image}); seen.recalled {
				r.approached.Box = seen.box
			}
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

// find asks the memory first. Its rough box serves only for a control that is out of reach.
func (r *run) find(ctx context.Context, a attempt, mayApproach bool) (*sighting, string, error) {
	seen, err := r.recallControl(a.frame, a.action.Target)
	if err != nil || (seen != nil && (!seen.rough || !a.action.Verb.UI())) {
		return seen, "", err
	}
	if seen != nil && mayApproach && r.Armed && r.offers(core.Locate) {
		located, err := r.send(ctx, core.Action{Verb: core.Locate, Target: a.action.Target}, seen)
		if err != nil || located.Reach == "unreachable" {
			return seen, "", err
		}
	}
	if a.fits != nil && (seen != nil || !mayApproach) {
		if err := a.fits(a.frame); err != nil {
			return nil, "", err
		}
	}
	seen, why, err := r.ground(ctx, a.frame, a.action.Target, r.poses.now, r.epoch)
	if seen != nil && seen.rough && a.action.Verb.UI() && (!mayApproach || !r.Armed) {
		seen = nil
	}
	return seen, why, err
}

// reachAndAct asks before it stretches, where the robot can say.
func (r *run) reachAndAct(ctx context.Context, a attempt, seen *sighting, mayApproach bool) (core.Outcome, error) {
	if seen.rough && a.action.Verb.UI() {
		return core.Outcome{Status: core.Unreachable}, nil
	}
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
	if err == nil && a.action.Verb.UI() && a.fits != nil {
		err = a.fits(seen.frame)
	}
	if err == nil && a.action.Verb.UI() {
		r.keepInAlbum(seen.frame)
		if seen, err = r.secondOpinion(ctx, a.action.Target, seen); err == nil {
			err = r.nameNearby(ctx, a.action.Target, seen)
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
	file, err := r.Record.Frame(before, panelRound(r.aimed.box))
	if err != nil {
		return err
	}
	return r.note("acted", after, r.aimed.box, map[string]any{"before": file, "box": r.aimed.box})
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
