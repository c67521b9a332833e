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

// remember adds an action to what the memory gets if the run is verified.
func (r *run) remember(action core.Action) *memory.ActionRecord {
	r.deeds = append(r.deeds, memory.ActionRecord{Step: r.steps, Action: action, Pose: r.driver.Viewpoint()})
	return &r.deeds[len(r.deeds)-1]
}

func (r *run) rememberTouch(t *touch, after nav.Shot) {
	deed := r.remember(t.step.Action)
	if t.Guessed {
		deed.Action.Direction = t.Action.Direction
	}
	if r.Memory == nil {
		return
	}
	deed.Aimed, deed.After = memory.Example{Picture: t.Aimed.Shot.Image, Box: t.Aimed.Box}, after.Image
	deed.Afar = memory.Example{Picture: t.Afar.Image, Box: t.Afar.Box}
	if deed.Doubted = t.own != nil && !t.met; t.met {
		for _, seen := range t.own.Seen() {
			seen.Before, seen.Changed, seen.Check.Change = nil, false, false
			deed.Effects = append(deed.Effects, seen)
		}
	}
}

// operations returns the deeds that are the interlock's touches, in the same order.
func (r *run) operations() (deeds []*memory.ActionRecord) {
	for i := range r.deeds {
		if r.deeds[i].Action.Verb.UI() {
			deeds = append(deeds, &r.deeds[i])
		}
	}
	return deeds
}

// fellShort notes a verification that did not succeed. The last control gets a more careful aim next time.
func (r *run) fellShort() {
	deeds := r.operations()
	if len(deeds) == 0 {
		return
	}
	// A device that has taken back the choice before the last press had tired of waiting. A more careful aim would be later still.
	choice := r.interlock.touches[max(0, len(r.interlock.touches)-2)]
	if t := r.interlock.last(); choice == t || choice.response != deviceResponse || !perception.Alike(choice.Aimed.Shot.Frame, t.after) {
		r.aimer.Suspect(t.Target)
	}
	last := deeds[len(deeds)-1]
	last.Failed = true
	last.Idle = !slices.ContainsFunc(r.judged.findings, func(f verify.Finding) bool { return f.Check.Cue != core.Sound && !f.Unchanged() })
}

// learn stores a verified run in which a control was operated. The verdict stands whether or not that works.
func (r *run) learn() *panel.Learned {
	deeds := r.operations()
	if r.Memory == nil || r.Memory.ReadOnly || len(deeds) == 0 {
		return nil
	}
	// A press that showed nothing is not stored, unless it was the last and the checks came about through it.
	for i, t := range r.interlock.touches {
		decisive := i == len(deeds)-1 && slices.ContainsFunc(r.judged.findings, verify.Finding.ChangedByLastAction)
		deeds[i].Doubted = deeds[i].Doubted || (t.idle() && !decisive)
	}
	lesson := memory.Trace{Goal: r.words, Known: r.words, Actions: r.deeds, Outcomes: r.goal.Seen()}
	if r.route != nil {
		r.route.Amend(&lesson)
	}
	r.Robot.FeedWatchdog(r.Planner.Timeout())
	learned, err := r.Memory.Learn(lesson)
	switch {
	case err != nil:
		r.Log.Say("memory", "nothing was learned: "+err.Error())
		return nil
	case learned.Corrected:
		r.Log.Say("memory", "the panel "+learned.Panel+" is corrected")
	case lesson.Followed == nil && learned.Route:
		r.Log.Say("memory", "this way is stored in the panel "+learned.Panel)
	case lesson.Followed == nil:
		r.Log.Say("memory", "the panel "+learned.Panel+" has what was seen, but no route, since not every step was seen to work")
	}
	return &learned
}
