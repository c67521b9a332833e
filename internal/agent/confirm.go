package agent

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"slices"

	"tci/core"
	"tci/internal/pix"
)

// Proposal is a command that waits for a person's yes.
type Proposal struct {
	Action core.Action
	// Picture has the target drawn in at Box. File is its name within the record.
	Picture *image.RGBA
	Box     core.Box
	File    string
}

// confirm shows the target. Silence is no.
func (r *run) confirm(ctx context.Context, action core.Action, at sighting) (bool, error) {
	drawn := at.frame
	drawn.Image = &image.RGBA{Pix: slices.Clone(at.frame.Image.Pix), Stride: at.frame.Image.Stride, Rect: at.frame.Image.Rect}
	ink, centre := color.RGBA{R: 255, B: 255, A: 255}, at.box.Centre()
	width := max(3, min(at.box.Rect().Dx(), at.box.Rect().Dy())/12)
	pix.Outline(drawn.Image, at.box.Rect(), width, ink)
	pix.Outline(drawn.Image, core.Box{centre[0], centre[1], centre[0] + 1, centre[1] + 1}.Rect(), width, ink)
	file, err := r.Record.Frame(drawn, panelRound(at.box))
	if err != nil {
		return false, err
	}
	r.Robot.Expect(2 * personTimeout)
	asking, cancel := context.WithTimeout(ctx, personTimeout)
	defer cancel()
	yes := r.Confirm(asking, Proposal{action, drawn.Image, at.box, file})
	if err := r.Record.Write("confirm", map[string]any{"action": action, "frame": file, "yes": yes}); err != nil {
		return false, err
	}
	return yes, context.Cause(ctx)
}

// warn says so if a heat source was touched, and the goal was not seen to be reached.
func (r *run) warn() {
	if control := r.Robot.Heated(); control != "" && r.result.Verdict != core.Verified {
		r.result.Warning = fmt.Sprintf("a heat source may have been left on, since the robot operated %q; go and check it", control)
	}
}
