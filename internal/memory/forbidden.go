package memory

import (
	"errors"
	"fmt"
	"path/filepath"

	"tci/core"
	"tci/planner/panel"
)

// CheckForbidden returns an error if a damaged or mistyped panel may fail to protect a control that its author meant to
// forbid. No armed run may start then. A nil memory passes.
func (m *Memory) CheckForbidden() error {
	if m == nil {
		return nil
	}
	for _, skipped := range m.Skipped() {
		damaged, _ := errors.AsType[Damaged](skipped)
		if folder := filepath.Join(m.dir, damaged.Name); panel.MayForbid(folder) {
			return fmt.Errorf("%s may forbid a control, so no armed run starts until it is mended or moved away: %w",
				filepath.Join(folder, panel.File), damaged.Err)
		}
	}
	for _, p := range m.Panels() {
		if err := p.CheckForbidden(); err != nil {
			return fmt.Errorf("%s: %w", filepath.Join(m.dir, p.Name, panel.File), err)
		}
	}
	return nil
}

// AddTo tells the gate what is stored of the device that the robot is at.
func (v *Visit) AddTo(scene *core.Scene) {
	if v != nil && v.Panel != nil {
		scene.Panel, scene.Labels = v.Panel.Name, append(scene.Labels, v.Panel.Controls()...)
	}
}
