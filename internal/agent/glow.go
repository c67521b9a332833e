package agent

import (
	"context"
	"slices"

	"tci/core"
	"tci/perception/lamps"
	"tci/planner"
	"tci/verify"
)

// Blur and a codec take the signs of light from a lamp of fewer pixels across, so it may only seem dark.
const leastDark = 16

// glowOf is what one frame's pixels say of a check's lamp, in the check's words.
func glowOf(w *watch, frame core.Frame) string {
	if w.Check.Cue != core.Lamp || w.place == nil || w.place.standing() == core.Astray {
		return core.CannotTell
	}
	box := w.place.latest.box
	state := lamps.Read(frame.Image, frame.Image, []core.Box{box})[0]
	if state == "unlit" && min(box.Rect().Dx(), box.Rect().Dy()) < leastDark {
		return core.CannotTell
	}
	return verify.LampAnswer(w.Check, state)
}

// weighGlow holds a model's last reading of a lamp against the frame's pixels.
// They take the place of a reader that only leans. One that holds to the contrary
// both ways round leaves the viewpoint with no answer, so the robot looks again.
func (r *run) weighGlow(ctx context.Context, w *watch, frame core.Frame) error {
	glow := core.Evidence{Source: planner.SourcePixels, Glow: true, Answer: glowOf(w, frame), Crop: w.crop}
	last := len(w.Evidence) - 1
	// A model that cannot tell may have seen a hand in the way, or that the box is of something else.
	if glow.Answer == core.CannotTell || w.Evidence[last].Answer == core.CannotTell {
		return nil
	}
	if w.Evidence[last].Answer != glow.Answer {
		if err := r.turnRound(ctx, w, frame); err != nil {
			return err
		}
		if verify.Flips(w.Evidence[last]) {
			glow.Answer = core.CannotTell
		}
		// Only the record keeps what was overruled.
		overruled := w.Evidence[last].Answer
		w.Evidence, w.like = w.Evidence[:last], slices.DeleteFunc(w.like, func(like string) bool { return like == overruled })
	}
	r.Planner.Credit(planner.SourcePixels)
	return r.keep(w, frame, glow)
}
