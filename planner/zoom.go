package planner

import (
	"cmp"
	"context"
	"image"

	"tci/core"
)

// A box under 1/coarseShare of the frame's width spans only a few of a model's patches, so it is asked for again on a crop.
const coarseShare = 8

// point asks the model once.
func (p *Planner) point(ctx context.Context, frame core.Frame, crop core.Box, target string) (Hint, error) {
	answer, err := p.ask(ctx, p.Pointing, Question{Kind: Point, Frame: frame, Crop: crop, Subject: target})
	return Hint{answer.Box, cmp.Or(answer.By, p.Pointing.Name), answer.zoomable}, err
}

func (h Hint) grounding() Grounding {
	if h.Box == (core.Box{}) {
		return Grounding{Source: h.source, Note: "it is not in the picture"}
	}
	return Grounding{Found: true, Box: h.Box, Source: h.source}
}

// pointAgain asks on a crop of the full-resolution frame, round the first answer.
func (p *Planner) pointAgain(ctx context.Context, frame core.Frame, target string, first Grounding) (Grounding, error) {
	hint, err := p.point(ctx, frame, around(first.Box, frame.Image.Rect), target)
	second := hint.grounding()
	switch {
	case err != nil || (second.Found && coincide(first.Box, second.Box)):
		return second, err
	// A target such as "the second from the left" is counted among controls that the crop may not show.
	case hasWord(target, placeWords...):
		return first, nil
	case !second.Found:
		second.Note = "a closer look did not find it"
	}
	return second, nil
}

// around returns a square with a box's neighbours in it, moved to lie within bounds.
func around(box core.Box, bounds image.Rectangle) core.Box {
	side := max(5*box.LongSide(), core.BoxOf(bounds).LongSide()/5)
	size := image.Pt(min(side, bounds.Dx()), min(side, bounds.Dy()))
	corner := image.Pt(
		min(max(box.Centre()[0]-size.X/2, bounds.Min.X), bounds.Max.X-size.X),
		min(max(box.Centre()[1]-size.Y/2, bounds.Min.Y), bounds.Max.Y-size.Y))
	return core.BoxOf(image.Rectangle{Min: corner, Max: corner.Add(size)})
}
