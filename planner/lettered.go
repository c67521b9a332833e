package planner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strings"

	"tci/core"
	"tci/core/pix"
)

// letters leaves out the letters that look like a digit or name a floor.
var letters = strings.Fields("A C E F H K N R T V W X")

// chooseLettered has the reading model choose among the detected controls that could be the target
// (set-of-mark prompting). It asks twice with the letters rotated, so a model that guesses or favours
// one letter rarely picks the same control both times.
func (p *Planner) chooseLettered(ctx context.Context, frame core.Frame, target string, seen frameScan) (Grounding, error) {
	controls := seen.choicesFor(target)
	if len(controls) == 0 || len(controls) > len(letters) {
		return Grounding{}, nil
	}
	chosen, source := -1, p.Reading.Name
	for _, shift := range []int{2, 7} {
		picture, crop := lettered(frame.Image, controls, shift)
		answer, err := p.ask(ctx, p.Reading, Question{
			Kind: Choose, Frame: core.Frame{Image: picture}, Crop: crop, Subject: "the controls that are boxed and lettered in yellow",
			Text: fmt.Sprintf("Which letter is on the box of this control: %s?", oneLine(target)), Options: letters,
		})
		if errors.Is(err, ErrUnusableReply) {
			return Grounding{}, nil
		} else if err != nil {
			return Grounding{}, err
		}
		letter := slices.Index(letters, answer.Text)
		i := (letter - shift + len(letters)) % len(letters)
		if letter < 0 || i >= len(controls) || (chosen >= 0 && i != chosen) || answer.unsure(Choose, 0.5) {
			return Grounding{}, nil
		}
		chosen, source = i, cmp.Or(answer.By, source)
	}
	control := controls[chosen]
	return Grounding{Found: true, Box: control.Box, Kind: control.Kind, Source: source, Note: "chosen among detected controls"}, nil
}

// choicesFor returns the controls of the target's kind that bear no other name.
func (s frameScan) choicesFor(target string) []candidate {
	wanted, kinds := nameIn(target), describe(target).kinds
	if len(kinds) == 0 {
		kinds = controlKinds
	}
	isOtherName := func(c candidate) bool { return c.Symbol.CallsForHelp() || (!wanted.couldBe(c) && wanted.excludes(c)) }
	return core.Filter(partsOf(s.all, kinds...), func(part candidate) bool {
		return !part.Faint && part.Kind.Control() && !slices.ContainsFunc(namesAt(s.all, part.Box.Centre()), isOtherName)
	})
}

// lettered draws a box and a letter on each control, in a copy of the picture. It also returns the crop that shows them.
func lettered(picture *image.RGBA, controls []candidate, shift int) (*image.RGBA, core.Box) {
	marked := image.NewRGBA(picture.Rect)
	draw.Draw(marked, marked.Rect, picture, picture.Rect.Min, draw.Src)
	var all image.Rectangle
	for _, control := range controls {
		all = all.Union(control.Box.Rect().Inset(-control.Box.LongSide()))
	}
	all = all.Intersect(picture.Rect)
	side, yellow := max(20, core.BoxOf(all).LongSide()/16), color.RGBA{255, 230, 0, 255}
	for i, control := range controls {
		box := control.Box.Rect()
		corner := image.Pt(box.Min.X, max(box.Min.Y-side*2/3, picture.Rect.Min.Y))
		pix.Outline(marked, box, side/10, yellow)
		pix.Write(marked, image.Rectangle{Max: image.Pt(side, side)}.Add(corner), letters[(i+shift)%len(letters)], yellow)
	}
	return marked, core.BoxOf(all)
}
