package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tci/core"
	"tci/internal/agent/aim"
	"tci/internal/agent/nav"
	"tci/internal/agent/policy"
	"tci/internal/agent/sense"
	"tci/internal/record"
	"tci/planner"
	"tci/verify"
)

// After a verification that fails, a policy may recover and call for another, up to this many in all.
const maxVerifications = 4

// execute takes one step, and adds it to the history. It returns a judgement if that ends the run.
func (r *run) execute(ctx context.Context, step policy.Step, shot nav.Shot) (end *judgement, err error) {
	result := policy.Result{Step: step}
	if r.Plain {
		step.Checks = nil
	}
	verb := step.Action.Verb
	if r.judged != nil && r.judged.verdict == core.Verified && verb != core.Done && verb != core.GiveUp {
		if err = r.collector.Viewer.Leave(ctx); err == nil {
			shot, err = r.driver.Look(ctx)
		}
	}
	if err == nil && (verb.UI() || verb.ChangesView()) {
		err = r.awaitLastTouch(ctx, step)
	}
	switch {
	case err != nil:
	case step.Action.Verb == core.GiveUp:
		// A planner may give up on a press that has worked.
		if r.judged == nil && len(r.interlock.touches) > 0 && !r.Plain {
			err = r.judgeGoal(ctx, false)
		}
		return new(r.giveUp(&policy.Stuck{Verdict: core.Impossible, Reason: step.Action.Text})), err
	case step.Action.Verb == core.Done:
		return r.finish(ctx, step)
	case step.Setting != nil:
		result, err = r.countTo(ctx, step)
	case step.Action.Verb.UI():
		result, err = r.operateAndCorrect(ctx, step, shot)
	default:
		result, err = r.perform(ctx, step, shot)
	}
	if err = absorbRefusal(&result, err); err != nil {
		return nil, err
	}
	result.Number = r.steps
	r.history = append(r.history, result)
	if result.Done {
		r.judged = nil
		return nil, nil
	}
	r.Log.Say("not done", result.Text)
	return nil, r.Log.Add(record.NotDone{Action: result.Step.Action, Reason: result.Text})
}

// absorbRefusal moves a refusal into a step's result. It returns any other error: a part that failed, a spent budget or an unarmed gate.
func absorbRefusal(result *policy.Result, err error) error {
	refusal, refused := errors.AsType[core.RefusedError](err)
	if refused && refusal.Rule != core.RuleArmed && refusal.Rule != core.RuleBudget {
		result.Text, result.Forbidden = "the gate refused it: "+refusal.Reason, refusal.Rule == core.RuleForbidden
		return nil
	}
	if declined, ok := errors.AsType[aim.DeclinedError](err); ok {
		result.Text = declined.Reason
		return nil
	}
	if locked, ok := errors.AsType[interlockError](err); ok {
		result.Text, result.Interlocked, result.Findings, result.Verdict = locked.text, true, locked.findings, locked.verdict
		return nil
	}
	return err
}

// finish handles a done step. Unless that ends the run, the findings go into the history and the policy may go on.
func (r *run) finish(ctx context.Context, step policy.Step) (*judgement, error) {
	if r.Plain {
		return r.askIfItWorked(ctx)
	}
	if r.judged != nil && (!step.Here || r.judged.verdict == core.Verified) {
		return r.judged, nil // Nothing has happened since.
	}
	if err := r.judgeAndCorrect(ctx, step.Here); err != nil {
		return nil, err
	}
	r.history = append(r.history, policy.Result{
		Step: step, Number: r.steps, Done: true, Findings: r.judged.findings, Verdict: r.judged.verdict,
	})
	if r.judged.verdict == core.Verified {
		if slices.ContainsFunc(r.judged.findings, policy.Unproven) && !step.Listed && !step.Unprompted {
			return nil, nil
		}
		return r.judged, nil
	}
	r.noteFailedVerification()
	if step.Unprompted {
		if err := r.collector.Dispute(r.goal); err != nil {
			return nil, err
		}
	}
	verifications := core.Filter(r.history, func(earlier policy.Result) bool {
		return earlier.Step.Action.Verb == core.Done && earlier.Step.Source == step.Source
	})
	if len(verifications) == maxVerifications {
		return r.judged, nil
	}
	return nil, nil
}

func (r *run) judgeGoal(ctx context.Context, here bool) error {
	if !here {
		if err := r.driver.ReturnToWork(ctx, r.work); err != nil {
			return err
		}
	}
	findings, err := r.collector.Conclude(ctx, r.goal, here)
	verdict, reason := verify.Decide(findings)
	r.judged = &judgement{verdict, reason, findings}
	return err
}

// askIfItWorked is the plain strategy's judge, which takes the model's word.
func (r *run) askIfItWorked(ctx context.Context) (*judgement, error) {
	shot, err := r.driver.Look(ctx)
	if err != nil {
		return nil, err
	}
	r.Robot.FeedWatchdog(r.Planner.Timeout())
	answer, err := r.Planner.Worked(ctx, shot.Frame, r.goalText)
	end := unknown("asked whether it worked, the model said %q", answer)
	switch answer {
	case "yes":
		end.verdict = core.Verified
	case "no":
		end.verdict = core.Failed
	}
	return &end, err
}

// perform carries out an action that touches no control.
func (r *run) perform(ctx context.Context, step policy.Step, shot nav.Shot) (result policy.Result, err error) {
	result.Step = step
	own, err := r.openStep(ctx, step, shot.Epoch)
	if err == nil && step.Action.Verb.ChangesView() {
		err = r.driver.LeaveWork(ctx, r.work)
	}
	if err == nil {
		result.Done, result.Text, err = r.send(ctx, step.Action, shot)
	}
	result.Ended = r.Clock.Now()
	if err != nil || !result.Done {
		return result, err
	}
	if step.Action.Verb == core.GoTo {
		r.arrived(step.Action.Place)
	} else {
		r.remember(step.Action)
	}
	if step.Source == planner.SourceTask {
		r.work = r.driver.Viewpoint() // A task's own moves lead to where its checks are read.
	}
	// A person's help, and a listed wait or move, start the deadlines anew.
	if step.Listed || step.Action.Verb == core.Ask {
		err = r.goal.Began(result.Ended)
	}
	if err == nil && own != nil {
		if err = own.Began(result.Ended); err == nil {
			result.Findings, err = r.collector.Collect(ctx, own, false)
		}
	}
	return result, err
}

func (r *run) send(ctx context.Context, action core.Action, shot nav.Shot) (done bool, text string, err error) {
	var outcome core.Outcome
	switch action.Verb {
	case core.Wait:
		return true, "waited", r.driver.Sleep(ctx, core.Seconds(action.Seconds))
	case core.Ask:
		asking, cancel := r.driver.Attend(ctx)
		defer cancel()
		answer, err := r.Ask(asking, action.Text)
		if err != nil {
			return false, "nobody answered", context.Cause(ctx)
		}
		r.interlock.markFinal()
		return true, fmt.Sprintf("the person said %q", answer), r.Log.Add(record.Person{Question: action.Text, Answer: answer})
	case core.Approach:
		var target aim.Target
		if target, err = r.aimer.Find(ctx, action.Target, shot); err == nil {
			_, outcome, err = r.aimer.Send(ctx, action, target)
		}
	default:
		outcome, err = r.driver.Do(ctx, action)
	}
	return outcome.Status == core.Finished, "the robot reports " + string(outcome.Status), err
}

// openStep starts the session of a step's own checks, with a baseline for any change. It is nil for a step that has none.
func (r *run) openStep(ctx context.Context, step policy.Step, epoch int) (*sense.Session, error) {
	if len(step.Checks) == 0 {
		return nil, nil
	}
	own, err := r.collector.Open(step.Checks, standardOf(step))
	if err == nil && !step.Action.Verb.UI() {
		err = r.prepareStep(ctx, step, own, epoch)
	}
	return own, err
}

func (r *run) prepareStep(ctx context.Context, step policy.Step, own *sense.Session, epoch int) error {
	if !slices.ContainsFunc(step.Checks, func(check core.Check) bool { return check.Change }) {
		return nil
	}
	return r.collector.Prepare(ctx, own, epoch, sense.Baseline{Final: true, Unaided: step.Source == core.SourceMemory})
}

// standardOf asks for full proof of a task's step, since a task ends at the first step that is not seen to work.
func standardOf(step policy.Step) verify.Standard {
	if step.Source == planner.SourceTask {
		return verify.Full
	}
	return verify.Advisory
}
