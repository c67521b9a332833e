package agent

import (
	"context"
	"errors"
	"fmt"

	"tci/core"
	"tci/internal/agent/aim"
	"tci/internal/agent/nav"
	"tci/internal/agent/policy"
	"tci/internal/agent/sense"
	"tci/internal/record"
	"tci/verify"
)

// A flawed view, a lost target, an approach and one miss each take a try.
const maxTries = 6

// operate aims at a control and acts on it. It tries again only where it is sure that nothing was touched.
func (r *run) operate(ctx context.Context, step policy.Step, shot nav.Shot) (result policy.Result, err error) {
	result.Step = step
	own, err := r.openStep(ctx, step, shot.Epoch)
	mayApproach, mayMiss := r.driver.Can(core.Approach), true
	for try := 1; err == nil; try++ {
		var touch *touch
		touch, err = r.attempt(ctx, step, shot, own)
		declined, _ := errors.AsType[aim.DeclinedError](err)
		result.Text = describeOutcome(touch.outcome)
		switch status := touch.outcome.Status; {
		// A model's step was chosen on a view that has since changed, so the model chooses again.
		case (declined.Flawed() || (declined.Transient && step.Listed)) && try < maxTries:
			err = r.aimer.ImproveView(ctx, touch.Target, declined)
		case err != nil:
		case touch.outcome.Touched():
			return r.observeEffect(ctx, touch)
		case status == core.Unreachable && mayApproach:
			mayApproach = false
			_, err = r.aimer.Approach(ctx, touch.Target)
		case status == core.NoContact && mayMiss:
			mayMiss, err = false, r.driver.Retract(ctx)
		default:
			return result, r.driver.Retract(ctx)
		}
		if err == nil {
			shot, err = r.driver.Look(ctx)
		}
	}
	return result, err
}

// attempt is the only path to a control: it aims, asks the interlock, reads the baselines, and sends through the gate.
func (r *run) attempt(ctx context.Context, step policy.Step, shot nav.Shot, own *sense.Session) (t *touch, err error) {
	t = &touch{step: step, own: own}
	if t.Target, err = r.aimer.Acquire(ctx, step.Action.Target, shot, step.Fits); err != nil {
		return t, err
	}
	if t.Operation, err = r.aimer.Plan(ctx, step.Action, t.Target, step.Source == core.SourceMemory); err != nil {
		return t, err
	}
	if err := r.driver.MeasureDelay(ctx); err != nil {
		return t, err
	}
	for _, session := range []*sense.Session{r.goal, own} {
		if session == nil {
			continue
		}
		if err := r.collector.ChooseViews(session, t.Shot); err != nil {
			return t, err
		}
	}
	if err := r.permit(ctx, t); err != nil {
		return t, err
	}
	baseline := sense.Baseline{Final: step.Final, Interim: step.Interim, Unaided: step.Source == core.SourceMemory}
	baseline.Witness = !step.Final && !step.Last && own == nil && !step.Silent
	held := verify.MayHold(r.goal.Findings())
	if err := r.collector.Prepare(ctx, r.goal, t.Epoch, baseline); err != nil {
		return t, err
	}
	if !held && !step.Listed && len(r.interlock.touches) == 0 && verify.MayHold(r.goal.Findings()) {
		return t, aim.DeclinedError{Reason: "seen from the control, the goal may hold already; if it does, say done"}
	}
	if err := r.prepareStep(ctx, step, own, t.Epoch); err != nil {
		return t, err
	}
	moved := r.Robot.Moved()
	t.Aimed, t.outcome, err = r.aimer.Send(ctx, t.Action, t.Target)
	t.ended = r.Clock.Now()
	if err == nil {
		t.restless = restlessParts(t, moved)
	}
	return t, err
}

func describeOutcome(outcome core.Outcome) string {
	if outcome.Status == core.Forgotten {
		return "the robot cannot say whether it did it"
	}
	return fmt.Sprintf("the robot reports %s, with %d contact(s)", outcome.Status, outcome.Presses)
}

// observeEffect retracts from a control that may have been operated, and sees what came of that.
func (r *run) observeEffect(ctx context.Context, t *touch) (result policy.Result, err error) {
	result = policy.Result{Step: t.step, Done: true, Text: describeOutcome(t.outcome), Ended: t.ended, Presses: t.outcome.Presses}
	r.interlock.touches, r.work, r.judged = append(r.interlock.touches, t), r.driver.Viewpoint(), nil
	noted := r.goal.Operated(t.ended, t.Aimed.Shot)
	var after nav.Shot
	t.Tip, after, err = r.driver.Withdraw(ctx)
	if err = errors.Join(err, noted); err == nil {
		err = r.recordAction(t)
	}
	if err != nil {
		return result, err
	}
	t.after = after.Frame
	r.compareViews(t, after)
	result.Responded = t.response >= controlResponse
	defer r.rememberTouch(t, after)
	if t.own == nil {
		return result, nil
	}
	err = t.own.Operated(t.ended, t.Aimed.Shot)
	// A counted setting or a stored route goes on with another press, so a slow device is waited out first.
	if err == nil && (t.step.Setting != nil || t.step.Source == core.SourceMemory) {
		err = t.own.Extend(slowDevice)
	}
	if err == nil {
		result.Findings, err = r.collector.Collect(ctx, t.own, false)
	}
	if t.met = policy.AllMet(result.Findings); !t.met {
		r.aimer.Suspect(t.Target)
	}
	return result, err
}

// recordAction keeps the frames from just before and just after.
func (r *run) recordAction(t *touch) error {
	before, after, err := r.driver.AroundAction()
	if err != nil || after.Image == nil {
		return err
	}
	first, err := r.Log.Picture(before, t.Aimed.Box)
	if err != nil {
		return err
	}
	second, err := r.Log.Picture(after, t.Aimed.Box)
	if err != nil {
		return err
	}
	return r.Log.Add(record.Acted{Picture: second, Before: first.Frame, Box: t.Aimed.Box})
}
