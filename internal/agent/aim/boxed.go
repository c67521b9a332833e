package aim

import (
	"context"

	"tci/core"
)

// Boxed returns a control that a person has boxed. Unless it is far, it is ready to be operated, and named for the gate.
func (a *Aimer) Boxed(ctx context.Context, name string, seen Sighting) (target Target, far bool, err error) {
	target = Target{Name: name, Sighting: seen}
	if a.Driver.Can(core.Approach) {
		far, err = a.outOfReach(ctx, target)
	}
	if err == nil && !far {
		target, err = a.confirm(ctx, target)
	}
	return target, far, err
}
