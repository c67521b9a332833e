package agent

import (
	"cmp"
	"context"
	"slices"

	"tci/core"
	"tci/internal/memory"
	"tci/verify"
)

// view is where a check's subject was put in a frame. It is kept only for the memory.
type view struct {
	sighting
	epoch int
	// untouched is true if no control had been operated.
	untouched bool
}

// Of the views before the first control, and of those since, this many are kept.
const keptViews = 4

// glimpsed keeps the frame in which a check's subject has just been looked for.
func (r *run) glimpsed(w *watch, frame core.Frame) {
	if r.Memory == nil {
		return
	}
	v := view{sighting: sighting{frame: frame, place: w.place}, epoch: r.epoch, untouched: r.last == nil}
	if w.place != nil {
		v.box = w.place.latest.box
	}
	w.views = slices.DeleteFunc(w.views, func(old view) bool { return !old.untouched && old.epoch != r.epoch && !w.supportedIn(old) })
	since := slices.IndexFunc(w.views, func(old view) bool { return !old.untouched })
	if v.untouched && len(w.views) >= keptViews {
		return
	}
	if since >= 0 && len(w.views)-since >= 2*keptViews {
		w.views = slices.Delete(w.views, since, since+1)
	}
	w.views = append(w.views, v)
}

func (w *watch) supportedIn(v view) bool {
	return slices.ContainsFunc(w.Evidence, func(e core.Evidence) bool { return e.Captured.Equal(v.frame.Captured) && verify.Supports(w.Check, e) })
}

// seen is a check that is met, for the memory. Its looks come from the last frame
// that showed it so, and from others of that moment where the effect is a prompt one.
func (w *watch) seen(changed bool) memory.Seen {
	const prompt, most = 10, 2 // Seconds, and pictures.
	seen := memory.Seen{Check: w.Check, Changed: changed, Seemed: w.seemed()}
	seen.Check.Subject, seen.Check.Everywhere = w.name(), w.Check.Everywhere && !w.sector
	met := slices.DeleteFunc(slices.Clone(w.views), func(v view) bool { return v.place == nil || v.place.lead() <= 0 || !w.supportedIn(v) })
	if len(met) == 0 {
		return seen
	}
	last := met[len(met)-1]
	for _, v := range met {
		// The first is from the check's own view. In a slow effect, it may be a misreading of a state on the way.
		if v.epoch == last.epoch && (v.place == last.place || v.place.sure) && (len(seen.After) < most-1 || v.frame.Image == last.frame.Image) &&
			(w.Check.Within <= prompt || w.Judge().Status == verify.Met) {
			seen.After = append(seen.After, memory.Shot{Picture: v.frame.Image, Box: v.box})
		}
	}
	for _, v := range w.views {
		if shot := (memory.Shot{Picture: v.frame.Image}); v.untouched && len(seen.Before) < most && !w.supportedIn(v) {
			if v.place != nil && (v.place == last.place || v.place.sure) {
				shot.Box = v.box
			}
			seen.Before = append(seen.Before, shot)
		}
	}
	return seen
}

// seemed is the first answer that was not the expected one, or the only other that there is.
func (w *watch) seemed() string {
	if i := slices.Index(w.Check.Answers, w.Check.Expect[0]); i >= 0 && len(w.Check.Answers) == 2 {
		return w.Check.Answers[1-i]
	}
	moved := "" // A subject that the action moves, as a desk's display, leaves its first place astray.
	for _, e := range w.Baseline {
		if slices.ContainsFunc(w.views, func(v view) bool { return v.untouched && v.frame.Captured.Equal(e.Captured) }) &&
			e.Answer != core.CannotTell && e.Answer != memory.Otherwise && !verify.Supports(w.Check, e) {
			if e.Place != core.Astray {
				return e.Answer
			}
			moved = cmp.Or(moved, e.Answer)
		}
	}
	return moved
}

// didDo adds an action to the lesson.
func (r *run) didDo(ctx context.Context, action core.Action) error {
	if r.Memory == nil {
		return nil
	}
	deed := memory.Deed{Action: action, Pose: r.poses.now}
	if action.Verb.UI() {
		after, err := r.look(ctx)
		if err != nil {
			return err
		}
		deed.Aimed, deed.After = memory.Shot{Picture: r.last.frame.Image, Box: r.last.box}, after.Image
		deed.Afar, r.approached = r.approached, memory.Shot{}
	}
	r.lesson.Deeds = append(r.lesson.Deeds, deed)
	return nil
}

// lastDeed is the last one on a control. With no memory, it is one that nobody reads.
func (r *run) lastDeed() *memory.Deed {
	for i, deed := range slices.Backward(r.lesson.Deeds) {
		if deed.Action.Verb.UI() {
			return &r.lesson.Deeds[i]
		}
	}
	return &memory.Deed{}
}

// effect notes whether the last control's own check held.
func (r *run) effect(w *watch, held bool) {
	deed := r.lastDeed()
	if deed.Doubted = deed.Doubted || !held; held && r.Memory != nil {
		seen := w.seen(false)
		seen.Before, seen.Check.Change = nil, false
		deed.Effects = append(deed.Effects, seen)
	}
}

// fellShort notes a verification that did not succeed.
func (r *run) fellShort(findings []verify.Finding) {
	deed := r.lastDeed()
	deed.Failed, deed.Idle = true, !slices.ContainsFunc(findings, func(f verify.Finding) bool {
		compared := slices.DeleteFunc(slices.Clone(f.Evidence), func(e core.Evidence) bool { return e.Compared == "" || e.Place == core.Astray })
		return f.Check.Cue != core.Sound && (len(compared) == 0 || compared[len(compared)-1].Compared != core.Same)
	})
}

// learn stores a verified run in which a control was operated. The verdict stands whether or not that works.
func (r *run) learn() {
	if r.Memory == nil || r.Memory.ReadOnly || r.result.Verdict != core.Verified || r.last == nil {
		return
	}
	for _, w := range occupied(r.watches) {
		r.lesson.Outcomes = append(r.lesson.Outcomes, w.seen(w.Judge().Changed))
	}
	r.Robot.Expect(r.Planner.Patience())
	learned, err := r.Memory.Learn(r.lesson)
	if err != nil {
		r.Say("memory", "nothing was learned: "+err.Error())
		return
	}
	r.result.Learned = &learned
	switch {
	case learned.Corrected:
		r.Say("memory", "the panel "+learned.Panel+" is corrected")
	case r.lesson.Followed == nil && learned.Route:
		r.Say("memory", "this way is stored in the panel "+learned.Panel)
	case r.lesson.Followed == nil:
		r.Say("memory", "the panel "+learned.Panel+" has what was seen, but no route, since not every step was seen to work")
	}
}
