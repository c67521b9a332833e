package policy

import (
	"context"
	"fmt"
	"image"
	"time"

	"tci/core"
	"tci/internal/record"
	"tci/planner"
)

// Describer has a model describe whole frames without knowing the goal. The same picture is not described twice in a row.
type Describer struct {
	Planner *planner.Planner
	Log     record.Log
	// FeedWatchdog announces that the next answer may take some time.
	FeedWatchdog func(time.Duration)

	picture *image.RGBA
	last    record.State
}

// Describe returns "" if no reader is configured.
func (d *Describer) Describe(ctx context.Context, frame core.Frame) (_ string, err error) {
	if d.last.Unchanged = frame.Image == d.picture; d.last.Unchanged {
		d.Log.Say("see", "nothing has changed")
	} else {
		d.FeedWatchdog(d.Planner.Timeout())
		if d.last.State, d.last.Source, err = d.Planner.Describe(ctx, frame); err != nil || d.last.Source == "" {
			return "", err
		}
		d.picture = frame.Image
		d.Log.Say("see", fmt.Sprintf("%s: %q", d.last.Source, d.last.State))
	}
	if d.last.Picture, err = d.Log.Picture(frame, core.Box{}); err != nil {
		return "", err
	}
	return d.last.State, d.Log.Add(d.last)
}
