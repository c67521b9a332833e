package agent

import (
	"slices"

	"tci/core"
	"tci/internal/agent/nav"
	"tci/internal/memory"
	"tci/perception"
	"tci/planner/panel"
	"tci/verify"
)

// remember adds an action to the trace that the memory learns from, if the run is verified.
func (r *run) remember(action core.Action) *memory.ActionRecord {
	r.actions = append(r.actions, memory.ActionRecord{Step: r.steps, Action: action, Pose: r.driver.Viewpoint()})
	return &r.actions[len(r.actions)-1]
}

func (r *run) rememberTouch(t *touch, after nav.Shot) {
	entry := r.remember(t.step.Action)
	if t.Guessed {
		entry.Action.Direction = t.Action.Direction
	}
	if r.Memory == nil {
		return
	}
	entry.Aimed, entry.After = memory.Example{Picture: t.Aimed.Shot.Image, Box: t.Aimed.Box}, after.Image
	entry.Afar = memory.Example{Picture: t.Afar.Image, Box: t.Afar.Box}
	entry.Doubted = t.own != nil && !t.met
	if t.met {
		for _, seen := range t.own.Seen() {
			seen.Before, seen.Changed, seen.Check.Change = nil, false, false
			entry.Effects = append(entry.Effects, seen)
		}
	}
}

// operations returns the recorded actions on controls. They match the interlock's touches one for one.
func (r *run) operations() (operations []*memory.ActionRecord) {
	for i := range r.actions {
		if r.actions[i].Action.Verb.UI() {
			operations = append(operations, &r.actions[i])
		}
	}
	return operations
}

// noteFailedVerification notes a verification that did not succeed. The last control gets a more careful aim next time.
func (r *run) noteFailedVerification() {
	operations := r.operations()
	if len(operations) == 0 {
		return
	}
	// If the view is again as it was before the selection, the device has timed out. A more careful aim would only be slower.
	choice := r.interlock.touches[max(0, len(r.interlock.touches)-2)]
	if t := r.interlock.last(); choice == t || choice.response != deviceResponse || !perception.Alike(choice.Aimed.Shot.Frame, t.after) {
		r.aimer.Suspect(t.Target)
	}
	last := operations[len(operations)-1]
	last.Failed = true
	last.Idle = !slices.ContainsFunc(r.judged.findings, func(f verify.Finding) bool { return f.Check.Cue != core.Sound && !f.Unchanged() })
}

// learn stores a verified run in which a control was operated. The verdict stands whether or not that works.
func (r *run) learn() *panel.Learned {
	operations := r.operations()
	if r.Memory == nil || r.Memory.ReadOnly || len(operations) == 0 {
		return nil
	}
	// A press that showed no effect is not stored, unless it was the last one and a check changed after it.
	for i, t := range r.interlock.touches {
		decisive := i == len(operations)-1 && slices.ContainsFunc(r.judged.findings, verify.Finding.ChangedByLastAction)
		operations[i].Doubted = operations[i].Doubted || (t.idle() && !decisive)
	}
	trace := memory.Trace{Goal: r.goalText, Known: r.goalText, Actions: r.actions, Outcomes: r.goal.Seen()}
	if r.route != nil {
		r.route.Amend(&trace)
	}
	r.Robot.FeedWatchdog(r.Planner.Timeout())
	learned, err := r.Memory.Learn(trace)
	switch {
	case err != nil:
		r.Log.Say("memory", "nothing was learned: "+err.Error())
		return nil
	case learned.Corrected:
		r.Log.Say("memory", "the panel "+learned.Panel+" is corrected")
	case trace.Followed == nil && learned.Route:
		r.Log.Say("memory", "this way is stored in the panel "+learned.Panel)
	case trace.Followed == nil:
		r.Log.Say("memory", "the panel "+learned.Panel+" has what was seen, but no route, since not every step was seen to work")
	}
	return &learned
}
