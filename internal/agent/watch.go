package agent

import (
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
	// crop is where its subject was found. It holds until the robot next moves.
	crop      core.Box
	cropSince time.Time
	// restless is true once events have ended a wait for it.
	restless bool
}

func watchesOf(checks []core.Check) []*watch {
	var watches []*watch
	for _, check := range checks {
		watches = append(watches, &watch{Case: verify.Case{Check: check}})
	}
	return watches
}

func changing(watches []*watch) []*watch {
	return slices.DeleteFunc(slices.Clone(watches), func(w *watch) bool { return !w.Check.Change })
}

// latest returns the newest evidence since the action.
func (w *watch) latest() (core.Evidence, bool) {
	if len(w.Evidence) == 0 {
		return core.Evidence{Answer: core.CannotTell}, false
	}
	return w.Evidence[len(w.Evidence)-1], true
}

func (w *watch) visible() bool {
	last, _ := w.latest()
	return last.Answer != core.CannotTell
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
	if w.Check.Cue == core.Brightness {
		e := core.Evidence{Source: planner.SourcePixels, Measured: true, Level: perception.Brightness(frame), Viewpoint: r.poses.now}
		e.Answer = verify.Compare(e, w.Baseline)
		return r.keep(w, frame, e)
	}
	if w.crop == (core.Box{}) || !w.cropSince.Equal(r.Robot.Moved()) {
		crop, found, err := r.think().FindSubject(ctx, frame, w.Check)
		if w.crop, w.cropSince = crop, r.Robot.Moved(); err != nil {
			return err
		}
		if !found {
			return r.keep(w, frame, core.Evidence{Source: r.Planner.Pointing.Name, Answer: core.CannotTell})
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

func (r *run) keep(w *watch, frame core.Frame, e core.Evidence) (err error) {
	if e.Frame, err = r.Record.Frame(frame); err != nil {
		return err
	}
	e.Viewpoint, e.Captured = r.poses.now, frame.Captured
	w.Evidence = append(w.Evidence, e)
	r.Say("read", fmt.Sprintf("%s: %q", e.Source, e.Answer))
	return r.Record.Write("evidence", map[string]any{"check": w.Check.String(), "evidence": e})
}

// turnRound asks the last reading's question the other way round, about the same frame.
func (r *run) turnRound(ctx context.Context, w *watch, frame core.Frame) (err error) {
	e := &w.Evidence[len(w.Evidence)-1]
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
