package agent

import (
	"context"
	"slices"
	"time"

	"tci/core"
	"tci/internal/agent/nav"
	"tci/perception"
)

// response is what the view showed of a press, whatever the checks say.
type response int

const (
	noResponse response = iota
	// unknownResponse means that the frames could not be compared, or that the control is known to show nothing.
	unknownResponse
	// controlResponse is a beep, or a change of the control itself. The press arrived, and its effect may be yet to come.
	controlResponse
	deviceResponse
)

// A press gets this long to show an effect, before the next step is taken.
const responseTime = 5 * time.Second

// restlessParts returns small regions, such as a clock, that changed while the robot stood still. A later change there is no response.
func restlessParts(t *touch, moved time.Time) []core.Box {
	if !t.Captured.After(moved) {
		return nil
	}
	const largest = 0.02 // Of the frame.
	changes, _ := perception.Changes(t.Frame, t.Aimed.Shot.Frame)
	return slices.DeleteFunc(changes, func(box core.Box) bool { return box.IoU(t.Bounds()) > largest })
}

// compareViews notes what has changed since the frame that a control was aimed from.
func (r *run) compareViews(t *touch, now nav.Shot) {
	changes, aligned := perception.Changes(t.Aimed.Shot.Frame, now.Frame)
	control := t.Aimed.Box.Rect().Inset(-t.Aimed.Box.ShortSide() / 3)
	if !aligned || t.step.Silent {
		t.response = max(t.response, unknownResponse)
	}
	if r.driver.BeepedSince(t.Aimed.Shot.Captured) {
		t.response = max(t.response, controlResponse)
	}
	for _, change := range changes {
		switch {
		case slices.ContainsFunc(t.restless, func(box core.Box) bool { return box.IoU(change) > 0.5 }):
		case change.Rect().In(control):
			t.response = max(t.response, controlResponse)
		default:
			t.response = deviceResponse
		}
	}
}

// awaitResponse waits up to responseTime for the last press to show an effect, and then looks for one from the checks' views.
func (r *run) awaitResponse(ctx context.Context) error {
	t := r.interlock.last()
	if t == nil || r.Plain || !t.idle() || t.awaited || t.final {
		return nil
	}
	t.awaited = true
	for due := t.ended.Add(responseTime); t.idle(); {
		shot, err := r.driver.Look(ctx)
		if err != nil {
			return err
		}
		if r.compareViews(t, shot); !shot.Captured.Before(due) || !t.idle() {
			break
		}
		if err := r.driver.Sleep(ctx, time.Second); err != nil {
			return err
		}
	}
	if !t.idle() {
		return nil
	}
	changed, known, err := r.collector.LookWider(ctx, r.goal)
	if changed {
		t.response = deviceResponse
	} else if !known {
		t.response = unknownResponse
	}
	return err
}

// respondedLate reports whether a press that had shown nothing has done so since.
func (r *run) respondedLate(ctx context.Context, t *touch, wasIdle bool) (bool, error) {
	if !wasIdle || r.driver.Viewpoint() != t.Aimed.Shot.Viewpoint {
		return false, nil
	}
	shot, err := r.driver.Look(ctx)
	if err == nil {
		r.compareViews(t, shot)
	}
	return t.response == deviceResponse, err
}
