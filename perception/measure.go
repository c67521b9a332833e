package perception

import (
	"gocv.io/x/gocv"

	"tci/core"
	"tci/internal/pix"
)

// Brightness returns the frame's mean grey level, from 0 to 255.
func Brightness(frame core.Frame) float64 {
	var s pix.Scope
	defer s.Close()
	return s.Grey(frame.Image).Mean().Val1
}

// Differ reports whether two frames from one pose differ by more than noise.
// One digit of a display is enough.
func Differ(before, after core.Frame) bool {
	const levels, share = 32, 0.0001
	if before.Image.Rect != after.Image.Rect {
		return true
	}
	var s pix.Scope
	defer s.Close()
	difference := s.New()
	gocv.AbsDiff(*s.Grey(before.Image), *s.Grey(after.Image), difference)
	gocv.Threshold(*difference, difference, levels, 255, gocv.ThresholdBinary)
	return float64(gocv.CountNonZero(*difference)) > share*float64(difference.Total())
}
