package perception

import (
	"math"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/pix"
	"tci/perception/internal/change"
	"tci/perception/internal/plane"
)

// Brightness returns the frame's mean grey level, from 0 to 255.
func Brightness(frame core.Frame) float64 {
	var s pix.Scope
	defer s.Close()
	return s.Grey(frame.Image).Mean().Val1
}

// Changes returns the parts of a frame that differ from an earlier one, which was taken from nearly the same pose. One digit
// or one small lamp is enough. A change of the room's light is the whole frame. Aligned is false if the two cannot be laid over each other.
func Changes(before, after core.Frame) (boxes []core.Box, aligned bool) {
	const mostPixels, noise, fewest, parallax, rim = 420_000, 16, 4, 6, 2
	if before.Image == after.Image {
		return nil, true
	}
	if before.Image.Rect != after.Image.Rect || after.Image.Rect.Empty() {
		return nil, false
	}
	old, now := plane.PyramidOf(before.Image), plane.PyramidOf(after.Image)
	defer old.Close()
	defer now.Close()
	motion := plane.Between(old, now, 0)
	if !motion.Seen && !motion.Calm {
		return nil, false
	}
	var s pix.Scope
	defer s.Close()
	whole := after.Image.Rect
	to, size := plane.Onto(whole, min(1, math.Sqrt(mostPixels/plane.Area(whole))))
	shown := old.Shown(&s, motion.Step.Then(to), size)
	gocv.Erode(*shown, shown, *s.Square(2*rim + 1))
	pair := change.Between(&s, before.Image, after.Image, motion.Step, motion.Step.Then(to), size).Blurred(blurs[0], blurs[0])
	gain := pair.Gains(shown)[1]
	if math.Abs(math.Log(gain)) > leastGain {
		return []core.Box{core.BoxOf(whole)}, true
	}
	for _, blob := range pair.Blobs(change.Tolerance{Levels: noise, Shift: 1, Gain: gain}, shown, fewest) {
		if !pair.Shifted(blob, parallax) {
			boxes = append(boxes, core.BoxOf(to.Inverse().Bounds(blob).Intersect(whole)))
		}
	}
	return boxes, true
}

// Same is what Since says of a target that looks as it did.
const Same EventKind = core.Same

// Since says what became of a target between an earlier frame and the frame that it was made from: Same, Changed, Lit
// or Unlit. It is "" if the frames do not settle that. Both should be from about the same place.
func (t *Target) Since(earlier core.Frame) (EventKind, error) {
	then, err := planarOf(earlier)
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

// Alike reports whether two frames can be aligned, and then show no change.
func Alike(before, after core.Frame) bool {
	changes, aligned := Changes(before, after)
	return aligned && len(changes) == 0
}
