package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"tci/core"
	"tci/perception"
	"tci/planner"
	"tci/verify"
)

// watch is a check that is being gathered evidence for.
type watch struct {
	verify.Case
	// crop is where its subject was found, on this place. It holds until the robot next moves.
	crop      core.Box
	cropSince time.Time
	place     *place
	// about has the place that each piece of evidence is about, by its frame and crop.
	about    map[cropped]*place
	pictures []picture
	compared []comparison
	// restless is true once events have ended a wait for it, and extended once its deadline was put off.
	restless, extended bool
	// early is evidence that met the check sooner than seemed likely.
	early []core.Evidence
	// judged is true once it has been through a verification.
	judged bool
	// stirred is when something last happened to it during a wait.
	stirred time.Time
}

type cropped struct {
	captured time.Time
	crop     core.Box
}

func watchesOf(checks []core.Check) []*watch {
	var watches []*watch
	for _, check := range checks {
		watches = append(watches, &watch{Case: verify.Case{Check: check}, about: map[cropped]*place{}})
	}
	return watches
}

func changing(watches []*watch) []*watch {
	return slices.DeleteFunc(slices.Clone(watches), func(w *watch) bool { return !w.Check.Change })
}

// latest returns the newest answer since the action. A comparison is none.
func (w *watch) latest() (core.Evidence, bool) {
	for _, e := range slices.Backward(w.Evidence) {
		if e.Compared == "" {
			return e, true
		}
	}
	return core.Evidence{Answer: core.CannotTell}, false
}

func (w *watch) visible() bool {
	last, _ := w.latest()
	return last.Answer != core.CannotTell
}

// located is true if the subject was in the last frame, legible or not.
func (w *watch) located() bool { return w.visible() || w.place != nil || !w.hasSubject() }

func (w *watch) hasSubject() bool { return w.Check.Cue != core.Brightness && w.Check.Cue != core.Sound }

// restate gives all evidence the present standing of its place.
func (w *watch) restate() {
	for _, list := range [][]core.Evidence{w.Baseline, w.Evidence} {
		for i, e := range list {
			if at := w.about[cropped{e.Captured, e.Crop}]; at != nil {
				list[i].Place = at.standing()
			}
		}
	}
}

func (r *run) fixChecks(checks []core.Check, source string) error {
	r.watches = watchesOf(checks)
	for _, check := range checks {
		r.Say("success", check.String())
	}
	return r.Record.Write("checks", map[string]any{"source": source, "checks": checks})
}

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
	found, err := r.locate(ctx, w, frame)
	if err != nil {
		return err
	}
	if !found {
		return r.keep(w, frame, core.Evidence{Source: r.Planner.Pointing.Name, Answer: core.CannotTell})
	}
	if w.place != nil {
		if err := r.measure(ctx, w, frame); err != nil {
			return err
		}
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
	if err != nil {
		return err
	}
	return r.keep(w, frame, e)
}

// locate finds the subject, unless the robot is where it was when it last did.
func (r *run) locate(ctx context.Context, w *watch, frame core.Frame) (bool, error) {
	if w.place != nil && w.cropSince.Equal(r.Robot.Moved()) {
		w.place.latest.frame = frame
		return true, nil
	}
	box, found, err := r.think().PointAt(ctx, frame, w.Check)
	if w.place = nil; err == nil && box != (core.Box{}) {
		spot := r.spotOf(w.Check.Subject)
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
	if e.Frame, err = r.Record.Frame(frame); err != nil {
		return err
	}
	if e.Captured = frame.Captured; at != nil {
		w.about[cropped{e.Captured, e.Crop}], e.Place = at, at.standing()
	}
	w.Evidence = append(w.Evidence, e)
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
	if e.Measured {
		return nil
	}
	if e.Turned, err = r.think().TurnRound(ctx, frame, w.Check, *e); err != nil {
		return err
	}
	r.Say("read", fmt.Sprintf("%s: the wrong answer is %q", e.Source, e.Turned))
	return r.Record.Write("evidence", map[string]any{"check": w.Check.String(), "evidence": e})
}

func (r *run) judge(watches []*watch) ([]verify.Finding, error) {
	var findings []verify.Finding
	for _, w := range watches {
		finding := w.Judge()
		findings = append(findings, finding)
		r.Say(string(finding.Status), fmt.Sprintf("%s (%s)", w.Check, finding.Reason))
	}
	return findings, r.Record.Write("findings", findings)
}
