package replay

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"time"

	"tci/core/pix"
	"tci/internal/record"
	"tci/perception"
)

// FPS is the frame rate of the videos that are written.
const FPS = 15

// Annotate writes the video again with its timeline, which must be in order,
// beneath it. The last frame stays for a moment, to show the verdict.
func Annotate(ctx context.Context, out *pix.Video, path string, length time.Duration, timeline []record.Moment) error {
	const side, lines, linger, boxTime = 1280, 4, 2 * time.Second, 1.0
	file, err := perception.OpenFile(path, 0, nil)
	if err != nil {
		return err
	}
	defer file.Close()
	for at, said := time.Duration(0), 0; at <= length+linger && ctx.Err() == nil; at += time.Second / FPS {
		frame, err := file.At(min(at, length))
		if err != nil {
			return err
		}
		picture := pix.Within(frame.Image, side)
		size, scale := picture.Rect.Size(), float64(picture.Rect.Dx())/float64(frame.Image.Rect.Dx())
		height := max(size.X/40, 16)
		canvas := image.NewRGBA(image.Rect(0, 0, size.X, size.Y+lines*height))
		draw.Draw(canvas, picture.Rect, picture, image.Point{}, draw.Src)
		for said < len(timeline) && timeline[said].T <= at.Seconds() {
			said++
		}
		for row, entry := range timeline[max(0, said-lines):said] {
			strip := image.Rect(0, size.Y+row*height, size.X, size.Y+(row+1)*height)
			pix.Write(canvas, strip, fmt.Sprintf("%.1f s  %s: %s", entry.T, entry.Event, entry.Text), color.White)
			if box := entry.Box.Rect(); !box.Empty() && at.Seconds()-entry.T < boxTime {
				scaled := image.Rectangle{Min: pix.Scaled(box.Min, scale), Max: pix.Scaled(box.Max, scale)}
				pix.Outline(canvas, scaled, 4, color.RGBA{R: 255, B: 255, A: 255})
			}
		}
		if err := out.Add(canvas); err != nil {
			return err
		}
	}
	return context.Cause(ctx)
}
