package agent

import (
	"context"
	"slices"

	"tci/core"
	"tci/verify"
)

// The further viewpoints are gone round this often before a deadline, and once more after it.
const maxTours = 3

// A failure rests on a place that leads by this many viewpoints, if they can be had.
const firmLead = 3

func needing(watches []*watch, needs ...verify.Need) []*watch {
	return slices.DeleteFunc(slices.Clone(watches), func(w *watch) bool { return !slices.Contains(needs, w.Judge().Need) })
}

// settle reads, waits and shifts its viewpoint until each check is decided or
// nothing more could decide it.
func (r *run) settle(ctx context.Context, watches []*watch) error {
	for tours := 0; len(watches) > 0; {
		frame, err := r.examineAll(ctx, watches)
		if err != nil {
			return err
		}
		watches = slices.DeleteFunc(slices.Clone(watches), (*watch).vacant)
		doubtful := func() []*watch {
			return slices.DeleteFunc(slices.Clone(watches), func(w *watch) bool { return !w.inDoubt(tours == 0) || (tours >= maxTours && !w.due(r)) })
		}
		if len(doubtful()) > 0 {
			if err := r.tour(ctx, doubtful); err != nil {
				return err
			}
			tours++
		}
		for _, w := range watches {
			// A change that came early may simply have passed, as a door closes again.
			if f := w.Judge(); w.early != nil && w.Check.Change && f.Status != verify.Met && f.Need != verify.Time {
				w.Evidence = w.early
				continue
			}
			// What the viewpoints could not settle before the deadline, time may.
			if w.Judge().Need == verify.Elsewhere && !w.due(r) && w.located() && r.Armed {
				w.Evidence = nil
			}
			r.extend(w)
			r.doubtHaste(w)
		}
		watches = needing(watches, verify.Time)
		if err := r.await(ctx, watches, frame); err != nil {
			return err
		}
	}
	return nil
}

// inDoubt reports whether another viewpoint is worth the trip.
func (w *watch) inDoubt(first bool) bool {
	f := w.Judge()
	last, _ := w.latest()
	switch leaned := slices.DeleteFunc(slices.Clone(w.Evidence), func(e core.Evidence) bool { return e.Turned != e.Answer }); {
	case len(leaned) >= 2: // The reader has one answer to everything.
		return false
	case f.Status == verify.Unmet:
		return f.Narrow || (w.place != nil && w.place.lead() < firmLead)
	case f.Need == verify.Time: // There is no use in waiting where the subject cannot be seen.
		return first && w.hasSubject() && ((!w.visible() && w.place == nil) || last.Place == core.Astray)
	}
	return f.Need == verify.Elsewhere
}

// extend waits as long again, once, for a subject that is still changing at its deadline.
func (r *run) extend(w *watch) {
	if w.Judge().Status == verify.Met || w.Judge().Need == verify.Time || w.extended || w.Deadline().Sub(w.stirred) > core.Seconds(w.Check.Within)/4 {
		return
	}
	w.extended, w.Check.Within = true, r.Clock.Now().Sub(w.Acted).Seconds()+w.Check.Within
	r.Say("recover", w.Check.Subject+" is still changing, so it gets longer")
}

// doubtHaste goes on watching a slow effect that was read as there at the first
// look. The reader may be taking the state on the way for the last one.
func (r *run) doubtHaste(w *watch) {
	const slow, longest = 60, 300 // Seconds.
	first := slices.IndexFunc(w.Evidence, func(e core.Evidence) bool { return e.Answer != core.CannotTell && e.Place != core.Astray })
	if f := w.Judge(); f.Status != verify.Met || f.Static || w.Check.Within < slow || w.Actions == 0 || first < 0 || w.early != nil {
		return
	}
	if e := w.Evidence[first]; !e.Measured && verify.Supports(w.Check, e) && e.Captured.Sub(w.Acted).Seconds() < min(w.Check.Within, longest)/4 {
		w.Check.Within = min(w.Check.Within, longest)
		r.Say("recover", w.Check.Subject+" is as expected sooner than seems likely, so it is watched on")
		w.early, w.Evidence = w.Evidence, nil
	}
}

func (r *run) examineAll(ctx context.Context, watches []*watch) (core.Frame, error) {
	frame, err := r.look(ctx)
	if err == nil {
		watches = slices.DeleteFunc(slices.Clone(watches), func(w *watch) bool { return r.waiting(w, frame) })
		err = r.pointAtAll(ctx, watches, frame)
	}
	for _, w := range watches {
		if err == nil {
			_, err = r.examine(ctx, w, frame)
		}
	}
	return frame, err
}

// examine gathers all that one frame can say of a check.
func (r *run) examine(ctx context.Context, w *watch, frame core.Frame) (verify.Need, error) {
	tooEarly := func(measured core.Evidence) bool {
		return !verify.Supports(w.Check, measured) && frame.Captured.Before(w.Deadline())
	}
	err := r.gather(ctx, w, frame, tooEarly)
	if err == nil && w.Judge().Need == verify.TurnRound {
		err = r.turnRound(ctx, w, frame)
	}
	return w.Judge().Need, err
}
