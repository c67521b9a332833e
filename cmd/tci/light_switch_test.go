package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"slices"
	"strings"

	"tci/core"
	"tci/internal/testkit"
	"tci/perception/nets"
)

// lightSwitchReply answers a model's questions in the scenario light-switch. It goes by a few rules on the picture itself,
// so the loop gets no help in a view that does not show what it asks about.
func lightSwitchReply(kind, prompt string, picture []byte) (string, error) {
	decoded := testkit.Must(jpeg.Decode(bytes.NewReader(picture)))
	img := image.NewRGBA(decoded.Bounds())
	draw.Draw(img, img.Rect, decoded, image.Point{}, draw.Src)
	switch kind {
	case "checks":
		return `{"checks": [{"subject": "the floor lamp", "where": "surroundings", "evidence": "lamp", "question": "Is it giving light?",
			"answers": ["lit", "unlit"], "expect": "unlit", "kind": "state", "turn": 180, "within": 3}]}`, nil
	case "step":
		if strings.Contains(prompt, "Step 1, press") {
			return `{"do": "done"}`, nil
		}
		return `{"do": "press", "target": "the rocker switch", "amount": 1, "unit": "times"}`, nil
	case "point":
		box := rockerIn(img)
		if strings.Contains(prompt, "floor lamp") {
			box = lampshadeIn(img)
		}
		return fmt.Sprintf(`{"found": %t, "box": [%d, %d, %d, %d]}`, box != core.Box{}, box[0], box[1], box[2], box[3]), nil
	case "choose", "exclude":
		return fmt.Sprintf(`{"answer": %q}`, lampState(img, kind == "exclude")), nil
	case "control":
		return `{"answer": "a light switch"}`, nil
	case "describe", "transcribe":
		return `{"text": ""}`, nil
	}
	return "", fmt.Errorf("there is no reply to a %s question", kind)
}

func greyAt(img *image.RGBA, x, y int) int {
	return int(color.GrayModel.Convert(img.At(x, y)).(color.Gray).Y)
}

func rockerIn(img *image.RGBA) core.Box {
	found := nets.Default().Detect(img)
	if i := slices.IndexFunc(found, func(d nets.Detection) bool { return d.Kind == nets.Rocker }); i >= 0 {
		return core.BoxOf(found[i].Box)
	}
	return core.Box{}
}

// lampshadeIn takes the longest thin dark line for the lamp's pole.
func lampshadeIn(img *image.RGBA) core.Box {
	const aside, contrast = 14, 40
	var top image.Point
	longest := 0
	for x := aside; x < img.Rect.Dx()-aside; x++ {
		length := 0
		for y := range img.Rect.Dy() {
			if length++; min(greyAt(img, x-aside, y), greyAt(img, x+aside, y)) < greyAt(img, x, y)+contrast {
				length = 0
			}
			if length > longest {
				top, longest = image.Pt(x, y-length), length
			}
		}
	}
	if longest < img.Rect.Dy()/5 {
		return core.Box{}
	}
	return core.Box{top.X - longest/6, max(0, top.Y-longest/4), top.X + longest/6, top.Y}
}

func lampState(crop *image.RGBA, wrong bool) string {
	middle := greyAt(crop, crop.Rect.Dx()/2, crop.Rect.Dy()/2)
	switch {
	case middle == 128 && greyAt(crop, 0, 0) == 128:
		return core.CannotTell
	case (middle > 150) != wrong:
		return "lit"
	}
	return "unlit"
}
