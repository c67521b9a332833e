package rollout

import (
	"image"
	"image/color"
	"time"

	"tci/core"
	"tci/core/pix"
)

// epoch is the capture time of a video's first frame.
var epoch = time.Unix(0, 0)

func (ev *evaluation) frame(at time.Duration) (core.Frame, error) {
	picture, err := ev.clip.Frame(at)
	return core.Frame{Captured: epoch.Add(at), Image: picture}, err
}

// illustrate draws the picture of each finding's frames.
func (ev *evaluation) illustrate() error {
	const side = 768
	for _, e := range ev.EvidenceFrames() {
		picture := ev.Last
		if !e.TrueLast {
			frame, err := ev.frame(e.at)
			if err != nil {
				return err
			}
			picture = frame.Image
		}
		small := pix.Within(picture, side)
		e.Picture = pix.Clone(small)
		scale := float64(small.Rect.Dx()) / float64(picture.Rect.Dx())
		for i, box := range []core.Box{e.Named, e.Box} {
			if r := box.Rect(); !r.Empty() {
				ink := []color.RGBA{{G: 200, B: 60, A: 255}, {R: 255, G: 40, B: 40, A: 255}}[i]
				pix.Outline(e.Picture, image.Rectangle{Min: pix.Scaled(r.Min, scale), Max: pix.Scaled(r.Max, scale)}.Inset(-3), 3, ink)
			}
		}
		e.Box, e.Named = ev.clip.InOriginal(e.Box), ev.clip.InOriginal(e.Named)
	}
	return nil
}

// EvidenceFrames lists the frames of the state, and then those of each error.
func (r *Ruling) EvidenceFrames() (all []*EvidenceFrame) {
	for _, f := range append([]Finding{r.State}, r.Errors...) {
		for i := range f.Frames {
			all = append(all, &f.Frames[i])
		}
	}
	return all
}
