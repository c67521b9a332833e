package aim

import (
	"context"

	"tci/core"
)

// Boxed makes a target of a box that a person drew. Unless the target is out of reach, it is confirmed and ready to be operated.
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
