package agent

import (
	"context"
	"slices"

	"tci/core"
	"tci/verify"
)

// finish verifies the goal. If that fails, the planner hears why.
func (p *pursuit) finish(ctx context.Context, here bool) error {
	if p.verdict != nil && (!here || p.verdict.verdict == core.Verified) {
		return *p.verdict // Nothing has happened since.
	}
	verdict, err := p.conclude(ctx, here)
	if err == nil && verdict.verdict == core.Unknown {
		verdict, err = p.otherEvidence(ctx, verdict)
	}
	if err != nil {
		return err
	}
	if p.verdict = &verdict; p.last != nil {
		p.last.read = true
	}
	if verdict.verdict == core.Verified {
		return p.accept()
	}
	p.fellShort(p.result.Checks)
	if p.verifications++; p.verifications == maxVerifications {
		return verdict
	}
	p.setBack()
	for i, w := range occupied(p.watches) {
		last, _ := w.latest()
		f := p.result.Checks[i]
		p.remember("Step %d, done: the check on %s is %s (%s); it was last read as %q.%s", p.result.Steps, w.name(), f.Status, f.Reason, last.Answer, advice(f))
	}
	p.remember("Recover if that is safe; or say done again to end with this result.")
	return nil
}

// accept ends a verified run, unless the verdict leans on readings that never
// changed. A reader can be steadily wrong, so the planner must then say done once more.
func (p *pursuit) accept() error {
	static := slices.IndexFunc(p.result.Checks, func(f verify.Finding) bool { return f.Static || f.Actions == 0 })
	if static < 0 {
		return *p.verdict
	}
	if p.last == nil {
		p.verdict.reason = "the goal already holds"
	}
	p.remember("Step %d, done: every check is met, but %s was never seen to change. Look again. If something is still to do, do it; if not, say done again.",
		p.result.Steps, p.result.Checks[static].Check.Subject)
	return nil
}

func (p *pursuit) conclude(ctx context.Context, here bool) (ending, error) {
	if !here {
		if err := p.returnToWork(ctx); err != nil {
			return ending{}, err
		}
	}
	err := p.verify(ctx, p.watches, here)
	if err == nil {
		p.result.Checks, err = p.judge(occupied(p.watches))
	}
	verdict, reason := verify.Decide(p.result.Checks)
	return ending{verdict, reason}, err
}
