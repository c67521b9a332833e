package perception

import (
	"image"
	"slices"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/pix"
	"tci/perception/internal/plane"
)

// Flaw is a reason to move before trusting a view of a target.
type Flaw string

// The flaws.
const (
	TooSmall Flaw = "too small"
	CutOff   Flaw = "cut off"
	// Covered needs an earlier frame to compare with, so only a tracked target has it.
	Covered Flaw = "covered"
	Blurred Flaw = "blurred"
	InGlare Flaw = "in glare"
)

// Flaws judges the view of a box in a frame.
func Flaws(frame core.Frame, box core.Box) ([]Flaw, error) {
	now, err := planarOf(frame)
	if err != nil {
		return nil, err
	}
	defer now.close()
	return flawsOf(now, box.Rect(), false), nil
}

func flawsOf(now *planarFrame, box image.Rectangle, covered bool) (flaws []Flaw) {
	const leastSide, judgedSide, longest = 10, 48, 256
	add := func(flaw Flaw, is bool) {
		if is {
			flaws = append(flaws, flaw)
		}
	}
	// A box that was drawn round the visible part ends at the picture's edge.
	add(CutOff, !box.In(now.bounds().Inset(2)))
	add(Covered, covered)
	side := min(box.Dx(), box.Dy())
	add(TooSmall, side < leastSide)
	around := box.Inset(-side / 3).Intersect(now.bounds())
	if side < leastSide || around.Empty() {
		return flaws
	}
	var s pix.Scope
	defer s.Close()
	scale := min(1, judgedSide/float64(side), longest/float64(max(around.Dx(), around.Dy())))
	h, size := plane.Into(around).Then(plane.Zoom(scale, scale)), pix.Scaled(around.Size(), scale)
	rgb, grey := now.colours(&s, h, image.Pt(max(size.X, 1), max(size.Y, 1))), s.New()
	gocv.CvtColor(*rgb, grey, gocv.ColorRGBToGray)
	add(Blurred, !covered && blurred(grey, max(7, int(float64(side)*scale/4))))
	add(InGlare, glaring(rgb, h.Bounds(box)))
	return flaws
}

// blurred reports whether, in some direction, even the sharpest edges take most of span pixels.
func blurred(grey *gocv.Mat, span int) bool {
	bounds, levels := pix.Bounds(grey), pix.Data[byte](grey)
	steepest := func(step image.Point) float64 {
		rises := []byte{0}
		for y := range bounds.Dy() - step.Y {
			for x := range bounds.Dx() - step.X {
				a, b := levels[y*bounds.Dx()+x], levels[(y+step.Y)*bounds.Dx()+x+step.X]
				rises = append(rises, max(a, b)-min(a, b))
			}
		}
		slices.Sort(rises)
		return float64(rises[len(rises)-1-len(rises)/300])
	}
	const contrast = 20
	return slices.ContainsFunc([]image.Point{{1, 0}, {0, 1}}, func(step image.Point) bool {
		far := steepest(step.Mul(span))
		return far > contrast && far > 0.45*float64(span)*steepest(step)
	})
}

// glaring reports a patch of pure white that spills over the target's edge, as a white key does not.
func glaring(rgb *gocv.Mat, target image.Rectangle) bool {
	const white = 246
	var washed, all [2]int
	levels, width := pix.Data[byte](rgb), rgb.Cols()
	for i := range len(levels) / 3 {
		part := 0
		if image.Pt(i%width, i/width).In(target) {
			part = 1
		}
		if all[part]++; slices.Min(levels[3*i:3*i+3]) >= white {
			washed[part]++
		}
	}
	return 100*washed[1] > 40*all[1] && 100*washed[0] > 10*all[0]
}
