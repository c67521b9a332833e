package agent

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"time"

	"tci/core"
	"tci/internal/agent/aim"
	"tci/internal/agent/policy"
	"tci/internal/agent/sense"
	"tci/verify"
)

// slowDevice is how long a press gets to show its effect, whatever its check says, before its control may be touched again.
const slowDevice = time.Minute

// interlock knows which controls were touched. Every policy passes through it.
type interlock struct{ touches []*touch }

// touch is an action on a control.
type touch struct {
	step policy.Step
	aim.Execution
	outcome core.Outcome
	ended   time.Time
	after   core.Frame
	// own is the session of the step's own checks, or nil. met is true if all of those checks were met.
	own *sense.Session
	met bool
	// response is what the camera showed of the touch. awaited is true once awaitResponse has run for it.
	response response
	awaited  bool
	// restless are the parts of the view that change by themselves.
	restless []core.Box
	// final is true once the goal has been judged or a person has helped. The touch is then no selection for a later press to confirm.
	final bool
	// released is true once a conclusive reading has shown that the control must be operated again.
	released bool
	// corrected is true once the aimer has been asked to do better.
	corrected bool
}

// idle is true of a press that, as far as can be seen, did nothing.
func (t *touch) idle() bool { return t.response == noResponse && !t.met }

func (i *interlock) last() *touch {
	if len(i.touches) == 0 {
		return nil
	}
	return i.touches[len(i.touches)-1]
}

func (i *interlock) markFinal() {
	for _, t := range i.touches {
		t.final = true
	}
}

// interlockError is the interlock's refusal, with the goal's judgement if that was read.
type interlockError struct {
	judgement
	text string
}

func (e interlockError) Error() string { return e.text }

// permit refuses any other control after a selection that had no effect. It also refuses a control that was touched before,
// unless a reading shows that it is needed again.
func (r *run) permit(ctx context.Context, next *touch) error {
	last := r.interlock.last()
	if last == nil || r.Plain {
		return nil
	}
	var earlier *touch
	for _, t := range slices.Backward(r.interlock.touches) {
		same, err := r.sameControl(t, next)
		if err != nil {
			return err
		}
		if same {
			earlier = t
			break
		}
	}
	switch {
	case last.idle() && !last.final && earlier != last:
		return interlockError{text: fmt.Sprintf("%s showed no effect, and the next control could commit a wrong choice", last.step.Action)}
	case earlier == nil, earlier.released, followsOn(earlier, next.step):
		return nil
	}
	return r.readForRepeat(ctx, earlier, next)
}

// sameControl compares the controls' names, and then their positions. One position holds two keys only if its screen has changed.
func (r *run) sameControl(old, next *touch) (bool, error) {
	if core.SameName(old.Name, next.Name) {
		return true, nil
	}
	if old.released || (next.step.Listed && !old.idle()) {
		return false, nil
	}
	now, err := old.Follow(next.Frame)
	if err != nil || !now.Found || (!now.Box.Contains(next.Box.Centre()) && !next.Box.Contains(now.Centre)) {
		return false, err
	}
	// A rocker or a lever looks different for having been operated, and its lamp changes the whole view.
	worksElsewhere := slices.ContainsFunc(r.goal.Checks, func(c core.Check) bool { return c.Surroundings || c.Cue == core.Brightness })
	otherScreen := now.Changed && old.response == deviceResponse && old.step.Action.Verb == core.Press && !worksElsewhere
	return !otherScreen, nil
}

// followsOn is true where the earlier press was seen to work, and the plan itself goes on with the same control.
func followsOn(earlier *touch, next policy.Step) bool {
	expectsMore := len(next.Checks) > 0 && !reflect.DeepEqual(next.Checks, earlier.step.Checks)
	return !earlier.final && ((next.Listed && !earlier.idle()) || (earlier.met && expectsMore))
}

// readForRepeat permits a repeat only if a conclusive reading, taken after the effect was due, shows that the work is not done.
func (r *run) readForRepeat(ctx context.Context, earlier, next *touch) error {
	r.Log.Say("interlock", earlier.step.Action.String()+" is not repeated until it is seen to be needed")
	last := r.interlock.last()
	byOwnChecks := earlier == last && last.own != nil && !last.met && !last.final
	session := r.goal
	if byOwnChecks {
		session = last.own
	}
	if earlier.response != deviceResponse || earlier.final {
		if err := session.Extend(earlier.ended.Add(slowDevice).Sub(last.ended)); err != nil {
			return err
		}
	}
	wasIdle := last.idle() && !last.final
	findings, err := r.collector.Collect(ctx, session, false)
	if err != nil {
		return err
	}
	verdict, reason := verify.Decide(findings)
	refusal := interlockError{text: "that control was operated already, and nothing shows that it is needed again"}
	if byOwnChecks {
		last.met, refusal.findings = policy.AllMet(findings), findings
	} else {
		refusal.judgement = judgement{verdict, reason, findings}
		r.judged = &refusal.judgement
	}
	if !verify.Refuted(findings) {
		return refusal
	}
	if late, err := r.respondedLate(ctx, last, wasIdle); late || err != nil {
		refusal.text = "that control's last press has had its effect after all"
		return cmp.Or(err, error(refusal))
	}
	for _, t := range r.interlock.touches {
		t.released = t.released || t == earlier || !byOwnChecks
	}
	if earlier.idle() {
		r.aimer.Suspect(next.Target)
	}
	return nil
}
