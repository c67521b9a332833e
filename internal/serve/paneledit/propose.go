package paneledit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"image"
	"image/draw"
	"image/jpeg"
	"slices"

	"tci/core"
	"tci/perception/recognise"
	"tci/planner"
)

// Photo is a JPEG file in which to find parts. Earlier may be an older photo of the same panel, whose Boxes are carried over.
type Photo struct {
	Picture []byte     `json:"picture"`
	Earlier []byte     `json:"earlier"`
	Boxes   []core.Box `json:"boxes"`
}

// Proposal is what was found in a photo.
type Proposal struct {
	Parts []planner.Part `json:"parts"`
	// Carried has each of the earlier photo's boxes in this one, or null where it cannot be placed.
	Carried []*core.Box `json:"carried"`
}

// Propose finds the parts in a photo, with no model.
func (f Folder) Propose(ctx context.Context, photo Photo) (proposal Proposal, err error) {
	picture, err := DecodePhoto(photo.Picture)
	if err != nil {
		return proposal, err
	}
	if proposal.Parts, err = PartsIn(ctx, f.Labels, picture); err != nil {
		return proposal, err
	}
	proposal.Carried, err = carry(photo, picture)
	return proposal, err
}

// PartsIn returns the parts that a picture's labels name, and then the controls that were detected and have no name.
func PartsIn(ctx context.Context, reader planner.LabelReader, picture *image.RGBA) ([]planner.Part, error) {
	labels, err := reader.Read(ctx, picture)
	if err != nil {
		return nil, err
	}
	parts, err := (&planner.Planner{Labels: readAlready(labels)}).ProposeParts(ctx, core.Frame{Image: picture}, []planner.Part{})
	for _, label := range labels {
		box := cmp.Or(label.Outline, label.Box)
		taken := slices.ContainsFunc(parts, func(part planner.Part) bool { return part.Box.Contains(box.Centre()) })
		if label.Kind.Control() && !label.Faint && !taken {
			parts = append(parts, planner.Part{Kind: planner.ControlPart, Region: core.Region{Box: box}, Source: core.SourceLabels})
		}
	}
	return parts, err
}

// readAlready spares a second reading of one picture.
type readAlready []core.Label

func (r readAlready) Read(context.Context, *image.RGBA) ([]core.Label, error) { return r, nil }

func carry(photo Photo, to *image.RGBA) ([]*core.Box, error) {
	if len(photo.Boxes) > maxParts {
		return nil, errors.New("there are too many boxes to carry over")
	}
	carried := make([]*core.Box, len(photo.Boxes))
	if len(carried) == 0 {
		return carried, nil
	}
	earlier, err := DecodePhoto(photo.Earlier)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(photo.Boxes, func(box core.Box) bool { return !box.Rect().Overlaps(earlier.Rect) }) {
		return nil, errors.New("a box to carry over is empty, or outside the earlier picture")
	}
	var index recognise.Index
	entry := recognise.Entry{Picture: func() (*image.RGBA, error) { return earlier, nil }, Parts: photo.Boxes}
	if entry.Features, _ = recognise.Describe(earlier, photo.Boxes...); entry.Features == nil { // Nothing can be carried from a bare picture.
		return carried, nil
	}
	if _, err := index.Add(entry); err != nil {
		return nil, err
	}
	matches, err := index.Find(to)
	if len(matches) == 0 {
		return carried, err
	}
	for i, box := range photo.Boxes {
		if placed, whole := matches[0].Place(box); whole {
			carried[i] = &placed
		}
	}
	return carried, err
}

// DecodePhoto takes a JPEG file of up to 20 megapixels.
func DecodePhoto(data []byte) (*image.RGBA, error) {
	const maxPixels = 20_000_000
	config, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if err == nil && config.Width*config.Height > maxPixels {
		return nil, errors.New("the picture is over the limit of 20 megapixels; use tci teach for a large photo")
	}
	decoded, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil || decoded.Bounds().Empty() {
		return nil, errors.New("the picture must be a whole JPEG file, in base64")
	}
	photo := image.NewRGBA(decoded.Bounds())
	draw.Draw(photo, photo.Rect, decoded, image.Point{}, draw.Src)
	return photo, nil
}
