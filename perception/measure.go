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

// Same is what Since says of a target that looks as it did.
const Same EventKind = core.Same

// Since says what became of a target between an earlier frame and its own:
// Same, Changed, Lit or Unlit. It is "" if the frames do not settle that. They
// should be from about the same place.
func (t *Target) Since(earlier core.Frame) (EventKind, error) {
	then, err := sightOf(earlier)
	if err != nil {
		return "", err
	}
	defer then.close()
	fix := t.find(then)
	if !fix.Found || !fix.To.Bounds(t.box).In(then.bounds().Inset(-min(t.box.Dx(), t.box.Dy())/4)) {
		return "", nil
	}
	switch d := compare(t.patchOf(then, fix.To), t.first, t.inner); {
	case d.kind == "":
		return Same, nil
	case d.kind == covering && d.share > 0.05:
		return Changed, nil // A glow or a jet of water reaches past its box, as a finger does.
	case d.kind == covering:
		return "", nil
	default:
		return d.kind, nil
	}
}
