package nav

import (
	"context"
	"image"
	"image/color"
	"slices"

	"tci/core"
	"tci/core/pix"
	"tci/internal/record"
)

// Proposal is a command that waits for a person's yes.
type Proposal struct {
	Action core.Action
	// Picture has the target drawn in at Box. File is its name within the record.
	Picture *image.RGBA
	Box     core.Box
	File    string
}

// confirm shows a person the target, and waits for a yes. No answer counts as no.
func (d *Driver) confirm(ctx context.Context, aimed Aimed) (bool, error) {
	drawn, box := aimed.Shot.Frame, aimed.Box.Rect()
	drawn.Image = &image.RGBA{Pix: slices.Clone(drawn.Image.Pix), Stride: drawn.Image.Stride, Rect: drawn.Image.Rect}
	ink, centre := color.RGBA{R: 255, B: 255, A: 255}, aimed.Box.Centre()
	width := max(3, aimed.Box.ShortSide()/12)
	pix.Outline(drawn.Image, box, width, ink)
	pix.Outline(drawn.Image, image.Rect(centre[0], centre[1], centre[0]+1, centre[1]+1), width, ink)
	picture, err := d.log.Picture(drawn, aimed.Box)
	if err != nil {
		return false, err
	}
	asking, cancel := d.Attend(ctx)
	defer cancel()
	yes := d.Confirm(asking, Proposal{aimed.Action, drawn.Image, aimed.Box, picture.Frame})
	if err := d.log.Add(record.Confirm{Action: aimed.Action, Frame: picture.Frame, Yes: yes}); err != nil {
		return false, err
	}
	return yes, context.Cause(ctx)
}
