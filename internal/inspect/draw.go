package inspect

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tci/core"
	"tci/core/ledger"
	"tci/core/pix"
	"tci/core/progress"
	"tci/planner"
	"tci/planner/panel"
)

var (
	partInks = map[planner.PartKind]color.RGBA{
		planner.ControlPart: {80, 255, 80, 255}, planner.LampPart: {255, 220, 0, 255}, planner.DisplayPart: {80, 220, 255, 255},
	}
	markedInk = color.RGBA{255, 60, 200, 255}
)

// CheckDrawing refuses a --draw that could not be written, or would replace the photo.
func CheckDrawing(path, photo string) error {
	if path != "" && !panel.IsPicture(path) {
		return fmt.Errorf("--draw is %q; name a file that ends in .jpg or .png", path)
	}
	drawn, _ := os.Stat(path)
	if given, _ := os.Stat(photo); os.SameFile(drawn, given) {
		return fmt.Errorf("--draw is %q, the photo itself; name another file", path)
	}
	return nil
}

// Caption is a part's name, with the value of a lamp or a display.
func Caption(part planner.Part, values map[string]*string) string {
	if part.Kind == planner.ControlPart {
		return part.Name
	}
	return part.Name + ": " + *cmp.Or(values[part.Name], new("unreadable"))
}

// SaveDrawing writes the photo, at its own size, with the parts named and other boxes marked.
func SaveDrawing(path string, photo *image.RGBA, parts []planner.Part, values map[string]*string, marked []core.Box) error {
	drawing := &image.RGBA{Pix: slices.Clone(photo.Pix), Stride: photo.Stride, Rect: photo.Rect}
	height := max(14, max(photo.Rect.Dx(), photo.Rect.Dy())/60)
	for _, box := range marked {
		pix.Outline(drawing, box.Rect(), height/10, markedInk)
	}
	for _, part := range parts {
		pix.Outline(drawing, part.Box.Rect(), height/10, partInks[part.Kind])
	}
	var taken []image.Rectangle
	for _, part := range parts {
		text := progress.Plain(Caption(part, values))
		if part.Box.Rect().Overlaps(photo.Rect) {
			strip := stripFor(part.Box.Rect(), image.Pt(8+len([]rune(text))*height*2/5+height/3, height), photo.Rect, taken)
			pix.Write(drawing, strip, text, partInks[part.Kind])
			taken = append(taken, strip)
		}
	}
	return ledger.WriteFile(path, func(w io.Writer) error {
		if strings.EqualFold(filepath.Ext(path), ".png") {
			return png.Encode(w, drawing)
		}
		return jpeg.Encode(w, drawing, &jpeg.Options{Quality: 90})
	})
}

// stripFor finds room for a caption above or below its box, clear of the other captions if it can.
func stripFor(box image.Rectangle, size image.Point, bounds image.Rectangle, taken []image.Rectangle) image.Rectangle {
	at := func(y int) image.Rectangle {
		return image.Rectangle{Max: size}.Add(image.Pt(max(0, min(box.Min.X, bounds.Max.X-size.X)), max(0, min(y, bounds.Max.Y-size.Y))))
	}
	for _, y := range []int{box.Min.Y - size.Y, box.Max.Y, box.Min.Y - 2*size.Y, box.Max.Y + size.Y} {
		if strip := at(y); !strip.Overlaps(box) && !slices.ContainsFunc(taken, strip.Overlaps) {
			return strip
		}
	}
	return at(box.Min.Y - size.Y)
}
