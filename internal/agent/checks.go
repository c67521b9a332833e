package agent

import (
	"context"
	"reflect"
	"slices"

	"tci/core"
	"tci/planner"
	"tci/verify"
)

// The planner goes over its checks at most this often.
const maxReviews = 3

// chooseChecks has the planner go over its checks until it gives the same ones
// twice, since a verdict is only as good as they are.
func (r *run) chooseChecks(ctx context.Context, frame core.Frame, brief planner.Brief) ([]core.Check, error) {
	var given [][]core.Check
	for {
		checks, err := r.think().FixChecks(ctx, frame, brief)
		if err != nil {
			return nil, err
		}
		again := slices.ContainsFunc(given, func(earlier []core.Check) bool { return reflect.DeepEqual(earlier, checks) })
		if given = append(given, checks); again || len(given) > maxReviews {
			return checks, r.Planner.CanRead(checks)
		}
		brief.Draft = checks
	}
}

// otherEvidence asks once for another way to see an outcome whose checks could
// not be read. A check that was seen not to hold is never replaced.
func (p *pursuit) otherEvidence(ctx context.Context, open ending) (ending, error) {
	// A reader that gives one answer throughout says nothing against a check whose subject did change.
	against := func(f verify.Finding) bool {
		return f.Status != verify.Met && f.Doubted() && f.Reason != verify.ReadAsBefore
	}
	if p.rechosen || p.Planner.Planning == nil || p.last == nil || slices.ContainsFunc(p.result.Checks, against) {
		return open, nil
	}
	p.rechosen = true
	frame, err := p.look(ctx)
	if err != nil {
		return open, err
	}
	checks, err := p.chooseChecks(ctx, frame, p.brief)
	if err != nil || reflect.DeepEqual(checks, p.brief.Checks) {
		return open, err
	}
	p.Say("recover", "the checks could not be read, so other evidence is tried")
	old, findings := p.watches, p.result.Checks
	if err := p.fixChecks(checks, p.Planner.Planning.Name); err != nil {
		return open, err
	}
	given := p.watches
	p.watches = nil
	for _, w := range given {
		kept := slices.DeleteFunc(slices.Clone(old), func(o *watch) bool { return !reflect.DeepEqual(o.origin, w.origin) })
		if p.watches = append(p.watches, kept...); len(kept) > 0 {
			continue
		}
		if w.Check.Everywhere { // It has no baseline all round.
			p.watches = old
			return open, nil
		}
		if err := p.recall(ctx, w, old[0]); err != nil {
			return open, err
		}
		p.watches = append(p.watches, w)
	}
	verdict, err := p.conclude(ctx, false)
	// Checks that were chosen after the fact must each show a change. If they do not, the first ones stand.
	fresh := slices.DeleteFunc(slices.Clone(p.watches), func(w *watch) bool { return slices.Contains(old, w) })
	if err == nil && verdict.verdict == core.Verified && len(fresh) > 0 && !slices.ContainsFunc(fresh, func(w *watch) bool { return !w.Judge().Changed }) {
		p.brief.Checks = checks
		return verdict, nil
	}
	p.watches, p.result.Checks = old, findings
	return open, err
}

// recall gives a new check a baseline, from the pictures that were taken before anything was done.
func (p *pursuit) recall(ctx context.Context, w, old *watch) error {
	now := p.poses.now
	defer func() { p.poses.now = now }()
	for _, g := range slices.Backward(p.album) {
		if p.poses.now, w.place = g.viewpoint, nil; w.hasSubject() && w.visible() {
			p.snap(w, g.Frame)
		} else if err := p.gather(ctx, w, g.Frame, func(core.Evidence) bool { return true }); err != nil {
			return err
		}
	}
	w.Act(old.Acted)
	w.Actions, w.place = old.Actions, nil
	return nil
}
