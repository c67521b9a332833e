package planner

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strings"

	"tci/core"
)

// A box under this share of the frame's width is a few of a model's patches, so it is asked for again on a crop.
const coarseShare = 8

// point asks the model once. Its answer is coarse if it is a model's own box, and small.
func (p *Planner) point(ctx context.Context, frame core.Frame, crop core.Box, target string) (pointed Grounding, coarse bool, err error) {
	answer, err := p.ask(ctx, p.Pointing, Question{Kind: Point, Frame: frame, Crop: crop, Subject: target})
	if err != nil {
		return pointed, false, err
	}
	pointed = Grounding{Found: answer.Box != core.Box{}, Box: answer.Box, Source: cmp.Or(answer.By, p.Pointing.Name)}
	if !pointed.Found {
		pointed.Note = "it is not in the picture"
	}
	// A person can zoom for themselves.
	byModel := answer.fromPicture && !strings.HasPrefix(pointed.Source, "manual:")
	return pointed, byModel && longSide(answer.Box)*coarseShare < longSide(core.BoxOf(frame.Image.Rect)), nil
}

// placeWords pick a control by where it is among others, which a crop may no longer show.
var placeWords = []string{
	"left", "right", "top", "bottom", "upper", "lower", "middle", "centre", "center", "leftmost", "rightmost", "topmost",
	"first", "second", "third", "fourth", "fifth", "sixth", "last", "nearest", "farthest", "above", "below", "under", "beside", "next",
}

// pointAgain asks on a crop of the full-resolution frame, round the first answer.
func (p *Planner) pointAgain(ctx context.Context, frame core.Frame, target string, first Grounding) (Grounding, error) {
	second, _, err := p.point(ctx, frame, around(first.Box, frame.Image.Rect), target)
	switch {
	case err != nil || (second.Found && (first.Box.Contains(second.Box.Centre()) || second.Box.Contains(first.Box.Centre()))):
		return second, err
	case len(without(core.Words(target), placeWords)) < len(core.Words(target)):
		return first, nil
	case !second.Found:
		second.Note = "a closer look did not find it"
	}
	return second, nil
}

// around returns a square with a box's neighbours in it, moved to lie within bounds.
func around(box core.Box, bounds image.Rectangle) core.Box {
	side := max(5*longSide(box), longSide(core.BoxOf(bounds))/5)
	size := image.Pt(min(side, bounds.Dx()), min(side, bounds.Dy()))
	corner := image.Pt(
		min(max(box.Centre()[0]-size.X/2, bounds.Min.X), bounds.Max.X-size.X),
		min(max(box.Centre()[1]-size.Y/2, bounds.Min.Y), bounds.Max.Y-size.Y))
	return core.BoxOf(image.Rectangle{Min: corner, Max: corner.Add(size)})
}

// outliner is a label reader that also finds keys with nothing on them.
type outliner interface {
	Outlines(picture *image.RGBA, region image.Rectangle) []image.Rectangle
}

// snapped returns the outline that a box was plainly meant for, or else the box.
func (p *Planner) snapped(frame core.Frame, box core.Box) core.Box {
	// Half of a rocker shares half of its outline, and must stay that half.
	best, most := box, 0.55
	finder, ok := p.Labels.(outliner)
	if !ok {
		return box
	}
	for _, outline := range finder.Outlines(frame.Image, around(box, frame.Image.Rect).Rect()) {
		both := area(outline.Intersect(box.Rect()))
		if share := float64(both) / float64(area(outline)+area(box.Rect())-both); share > most {
			best, most = core.BoxOf(outline), share
		}
	}
	return best
}

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }

func longSide(box core.Box) int { return max(box.Rect().Dx(), box.Rect().Dy()) }

func adjoins(a, b core.Box) bool {
	return a.Rect().Inset(-min(a.Rect().Dx(), a.Rect().Dy())).Overlaps(b.Rect())
}

// onSureKey reports whether a box is a key's own, and not perhaps that of a caption or plate.
func onSureKey(keys []core.Label, box core.Box) bool {
	return slices.ContainsFunc(keys, func(key core.Label) bool { return key.Box == box && outlined(key) })
}
