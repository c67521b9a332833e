package rollout

import (
	"cmp"
	"image"
	"image/color"
	"slices"
	"time"

	"tci/core"
	"tci/internal/pix"
	"tci/perception"
)

// epoch is the capture time of a video's first frame.
var epoch = time.Unix(0, 0)

// reel gives a video's frames in any order, and soonest in order of time.
type reel struct {
	path string
	file *perception.File
	at   time.Duration
}

func (r *reel) frame(at time.Duration) (frame core.Frame, err error) {
	if r.file == nil || at < r.at {
		r.close()
		r.file, err = perception.OpenFile(r.path, 0, nil)
	}
	if r.at = at; err == nil {
		frame, err = r.file.At(at)
	}
	if err != nil {
		return frame, CaseError{err}
	}
	frame.Captured = epoch.Add(at)
	return frame, nil
}

func (r *reel) close() {
	if r.file != nil {
		r.file.Close()
	}
}

// illustrate gives each exhibit its picture.
func (h *hearing) illustrate() error {
	const side = 768
	exhibits := h.Exhibits()
	slices.SortStableFunc(exhibits, func(a, b *Exhibit) int { return cmp.Compare(a.at, b.at) })
	for _, e := range exhibits {
		picture := h.Last
		if !e.TrueLast {
			frame, err := h.reel.frame(e.at)
			if err != nil {
				return err
			}
			picture = frame.Image
		}
		small := pix.Within(picture, side)
		e.Picture = &image.RGBA{Pix: slices.Clone(small.Pix), Stride: small.Stride, Rect: small.Rect}
		scale := float64(small.Rect.Dx()) / float64(picture.Rect.Dx())
		for i, box := range []core.Box{e.Named, e.Box} {
			if r := box.Rect(); !r.Empty() {
				ink := []color.RGBA{{G: 200, B: 60, A: 255}, {R: 255, G: 40, B: 40, A: 255}}[i]
				pix.Outline(e.Picture, image.Rectangle{Min: pix.Scaled(r.Min, scale), Max: pix.Scaled(r.Max, scale)}.Inset(-3), 3, ink)
			}
		}
	}
	return nil
}

// Exhibits lists those of the state, and then those of each error.
func (r *Ruling) Exhibits() (all []*Exhibit) {
	for _, f := range append([]Finding{r.State}, r.Errors...) {
		for i := range f.Frames {
			all = append(all, &f.Frames[i])
		}
	}
	return all
}
