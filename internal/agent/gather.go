package agent

import (
	"cmp"
	"context"
	"fmt"

	"tci/core"
	"tci/perception"
	"tci/planner"
	"tci/verify"
)

// measurable reports whether the label reader can watch the check.
func (r *run) measurable(w *watch) bool { return w.Check.Cue == core.Text && r.Planner.Labels != nil }

// gather adds what one frame says of a check. The model is not asked when the
// label reader has answered and enough says that this will do.
func (r *run) gather(ctx context.Context, w *watch, frame core.Frame, enough func(measured core.Evidence) bool) error {
	r.snap(w, frame)
	switch w.Check.Cue {
	case core.Brightness:
		e := core.Evidence{Source: planner.SourcePixels, Measured: true, Level: perception.Brightness(frame), Viewpoint: r.poses.now}
		e.Answer = verify.Compare(e, w.Baseline)
		return r.keep(w, frame, e)
	case core.Sound:
		return r.keep(w, frame, core.Evidence{Source: planner.SourceSound, Measured: true, Answer: r.inbox.heardSince(w.Acted)})
	}
	found, settled, err := r.recallSubject(ctx, w, frame)
	if err == nil && !found {
		found, err = r.locate(ctx, w, frame)
		if r.glimpsed(w, frame); err == nil && w.place != nil {
			err = r.measure(ctx, w, frame)
		}
	}
	switch {
	case err != nil, settled:
		return err
	case !found:
		return r.keep(w, frame, core.Evidence{Source: r.Planner.Pointing.Name, Answer: core.CannotTell})
	case r.Planner.Reading == nil && !r.measurable(w):
		return r.keep(w, frame, core.Evidence{Source: planner.SourceMemory, Answer: core.CannotTell})
	}
	if r.measurable(w) {
		e, err := r.think().Measure(ctx, frame, w.crop)
		if err == nil {
			err = r.keep(w, frame, e)
		}
		if err != nil || r.Planner.Reading == nil || (e.Answer != core.CannotTell && enough(e)) {
			return err
		}
	}
	e, err := r.think().Read(ctx, frame, w.Check, w.crop)
	if err == nil {
		err = r.keep(w, frame, e)
	}
	if err != nil {
		return err
	}
	return r.weighGlow(ctx, w, frame)
}

// placed reports whether a model's box for the subject still holds.
func (r *run) placed(w *watch) bool { return w.place != nil && !w.place.sure && r.unmoved(w) }

// locate finds the subject, unless the robot is where it was when it last did.
func (r *run) locate(ctx context.Context, w *watch, frame core.Frame) (bool, error) {
	if r.placed(w) {
		w.place.latest.frame = frame
		return true, nil
	}
	box, found, err := r.pointAt(ctx, frame, w.Check)
	if w.place = nil; err == nil && box != (core.Box{}) {
		spot := r.spotOf(w.name())
		if w.place, err = spot.add(sighting{frame: frame, box: box}, r.poses.now, r.poses.headings[r.poses.now], r.epoch); err == nil {
			w.place, err = spot.overrule(w.place, r.epoch)
		}
		if err != nil {
			return false, err
		}
		box = w.place.latest.box
		w.restate()
	}
	w.crop, w.cropSince = planner.CropOf(w.Check, box, frame), r.Robot.Moved()
	return found, err
}

func (r *run) keep(w *watch, frame core.Frame, e core.Evidence) error {
	e.Viewpoint = r.poses.now
	return r.keepAt(w, frame, e, w.place)
}

func (r *run) keepAt(w *watch, frame core.Frame, e core.Evidence, at *place) (err error) {
	panel := e.Crop
	if w.Check.Surroundings || w.Check.Everywhere {
		panel = core.Box{}
	}
	if e.Frame, err = r.Record.Frame(frame, panel); err != nil {
		return err
	}
	if e.Captured = frame.Captured; at != nil {
		w.about[cropped{e.Captured, e.Crop}], e.Place = at, at.standing()
	}
	// A model's word may choose a route, but never a second press.
	if w.Evidence = append(w.Evidence, e); e.Place != core.Astray && (e.Measured || r.last == nil) {
		r.liken(w, e.Answer)
	}
	text := fmt.Sprintf("%s: %q", e.Source, cmp.Or(e.Compared, e.Answer))
	if e.Place == core.Astray {
		text += ", of a box that another viewpoint disputes"
	}
	r.Say("read", text)
	return r.Record.Write("evidence", map[string]any{"check": w.Check.String(), "evidence": e})
}

// turnRound asks the last reading's question the other way round, about the same frame.
func (r *run) turnRound(ctx context.Context, w *watch, frame core.Frame) (err error) {
	e := &w.Evidence[len(w.Evidence)-1]
	if e.Measured || r.Planner.Reading == nil {
		return nil
	}
	if e.Turned, err = r.think().TurnRound(ctx, frame, w.Check, *e); err != nil {
		return err
	}
	r.Say("read", fmt.Sprintf("%s: the wrong answer is %q", e.Source, e.Turned))
	return r.Record.Write("evidence", map[string]any{"check": w.Check.String(), "evidence": e})
}
