package agent

import (
	"context"

	"tci/core"
)

// askIfItWorked ends a run of the plain strategy, on the model's word.
func (r *run) askIfItWorked(ctx context.Context) error {
	frame, err := r.look(ctx)
	if err != nil {
		return err
	}
	answer, err := r.think().Worked(ctx, frame, r.goal)
	if err != nil {
		return err
	}
	verdict, ok := map[string]core.Verdict{"yes": core.Verified, "no": core.Failed}[answer]
	if !ok {
		verdict = core.Unknown
	}
	return end(verdict, "asked whether it worked, the model said %q", answer)
}
