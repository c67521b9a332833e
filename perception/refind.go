package perception

import (
	"image"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/internal/pix"
)

// Correlations run from -1 to 1.
const (
	// The target itself must look the same: a key whose label changed is another key.
	targetMatch = 0.9
	// Its surroundings may hold a clock that ticks.
	contextMatch = 0.75
	// A second place that matches within this margin makes the first a guess.
	rivalMargin = 0.05
	// Below this spread of grey levels a patch is blank, and correlates with noise.
	blankSpread = 3
	minContext  = 24 // Pixels round the target.
)

// Refind carries a box from the frame that an answer was about to a newer one.
// It reports false when the target changed, left, or could be a neighbour.
func Refind(then core.Frame, box core.Box, now core.Frame) (core.Box, bool) {
	target := box.Rect().Intersect(then.Image.Rect)
	if target.Empty() || then.Image.Rect != now.Image.Rect {
		return core.Box{}, false
	}
	var s pix.Scope
	defer s.Close()
	before, after := s.Grey(then.Image), s.Grey(now.Image)

	// Panels are rows of like buttons, so the surroundings must match too.
	context := target.Inset(-max(minContext, min(target.Dx(), target.Dy()))).Intersect(then.Image.Rect)
	patch := s.Own(before.Region(context))
	if blank(&s, patch) {
		return core.Box{}, false
	}
	if !differ(&s, before, after) {
		return core.BoxOf(target), true
	}
	scores := correlate(&s, after, patch)
	_, best, _, place := gocv.MinMaxLoc(*scores)
	shift := place.Sub(context.Min)
	if best < contextMatch || (!slight(shift, target) && rival(&s, scores, place, target) > best-rivalMargin) {
		return core.Box{}, false
	}

	moved := target.Add(shift)
	was, is := s.Own(before.Region(target)), s.Own(after.Region(moved))
	same := blank(&s, is)
	if !blank(&s, was) {
		same = !same && correlate(&s, is, was).GetFloatAt(0, 0) >= targetMatch
	}
	return core.BoxOf(moved), same
}

func correlate(s *pix.Scope, picture, patch *gocv.Mat) *gocv.Mat {
	scores := s.New()
	gocv.MatchTemplate(*picture, *patch, scores, gocv.TmCcoeffNormed, *s.New())
	return scores
}

func blank(s *pix.Scope, patch *gocv.Mat) bool {
	spread := s.New()
	gocv.MeanStdDev(*patch, s.New(), spread)
	return spread.GetDoubleAt(0, 0) < blankSpread
}

// slight reports whether a shift is too small to have reached a neighbour.
func slight(shift image.Point, target image.Rectangle) bool {
	return 4*max(shift.X, -shift.X) <= target.Dx() && 4*max(shift.Y, -shift.Y) <= target.Dy()
}

// rival returns the best score outside the target's own place.
func rival(s *pix.Scope, scores *gocv.Mat, place image.Point, target image.Rectangle) float32 {
	half := target.Size().Div(2).Add(image.Pt(1, 1))
	own := image.Rectangle{Min: place.Sub(half), Max: place.Add(half)}
	s.Own(scores.Region(own.Intersect(image.Rect(0, 0, scores.Cols(), scores.Rows())))).SetTo(gocv.NewScalar(-1, 0, 0, 0))
	_, second, _, _ := gocv.MinMaxLoc(*scores)
	return second
}
