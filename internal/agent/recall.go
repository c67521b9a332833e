package agent

import (
	"context"
	"fmt"
	"slices"

	"tci/core"
	"tci/internal/memory"
	"tci/perception"
	"tci/planner"
	"tci/verify"
)

// points reports whether anything can say where a check's subject is.
func (r *run) points(w *watch) bool { return r.Planner.Pointing != nil || r.Memory.Has(w.name()) }

// recallSubject gathers what the memory says of a check. It reports whether that leaves nothing to ask of others.
func (r *run) recallSubject(ctx context.Context, w *watch, frame core.Frame) (found, settled bool, err error) {
	r.Robot.Expect(r.Planner.Patience())
	reading, err := r.Memory.Read(frame.Image, w.name(), w.Check)
	if err != nil || reading.Box == (core.Box{}) {
		return false, false, err
	}
	r.Planner.Credit(planner.SourceMemory)
	if w.known == nil {
		w.known = &place{sure: true}
	}
	w.place, w.known.latest = w.known, sighting{frame: frame, box: reading.Box}
	w.crop, w.cropSince = planner.CropOf(w.Check, reading.Box, frame), r.Robot.Moved()
	r.liken(w, reading.Like...)
	r.glimpsed(w, frame)
	// A whole screen is no subject to compare or to watch for motion.
	if reading.Box != core.BoxOf(frame.Image.Rect) {
		if err := r.measure(ctx, w, frame); err != nil {
			return true, false, err
		}
	}
	if last, _ := w.latest(); w.Check.Cue == core.Motion && last.Captured.Equal(frame.Captured) && last.Answer != core.CannotTell {
		return true, true, nil
	}
	e := core.Evidence{Source: planner.SourceMemory, Measured: true, Answer: reading.Answer, Crop: w.crop}
	// A subject that has changed is not as it was at the start, whatever some faint look says.
	doubted := reading.AsAtStart && w.hasChanged()
	if reading.Answer == "" || doubted || (reading.Answer == memory.Otherwise && w.literal) {
		if w.hasChanged() {
			// What it was measured as on the way says nothing of it now.
			w.Evidence = slices.DeleteFunc(w.Evidence, func(old core.Evidence) bool {
				return old.Source == planner.SourceMemory && !verify.Supports(w.Check, old)
			})
		}
		if !reading.Awaited || r.measurable(w) || r.worthAsking(w, reading) {
			return true, false, nil
		}
		e.Answer = core.CannotTell
	}
	return true, true, r.keep(w, frame, e)
}

// hasChanged reports whether pixels last found the subject unlike it was before the action.
func (w *watch) hasChanged() bool {
	for _, e := range slices.Backward(w.Evidence) {
		if e.Compared != "" {
			return e.Compared != core.Same
		}
	}
	return false
}

// worthAsking is false where a model's reading would change nothing: of a start that is
// known, or of a state on the way to one that the memory will know.
func (r *run) worthAsking(w *watch, reading memory.Reading) bool {
	switch {
	case w.Actions > 0:
		return w.due(r)
	case slices.Contains(r.watches, w):
		return reading.Like == nil && r.lesson.Followed == nil
	}
	return true
}

// liken notes what a subject is like, until the world may have changed.
func (r *run) liken(w *watch, likenesses ...string) {
	if w.likeEpoch != r.epoch {
		w.like, w.likeEpoch = nil, r.epoch
	}
	w.like = append(w.like, likenesses...)
}

// recallControl returns nil for a control that the memory does not find.
func (r *run) recallControl(frame core.Frame, target string) (*sighting, error) {
	if r.Memory == nil {
		return nil, nil
	}
	r.Robot.Expect(r.Planner.Patience())
	box, sure, err := r.Memory.Control(frame.Image, target)
	if err == nil && box == (core.Box{}) && r.Armed {
		var cut bool
		if cut, err = r.Memory.CutOff(frame.Image, target); cut && err == nil {
			err = flawedError(perception.CutOff)
		}
	}
	if err != nil || box == (core.Box{}) {
		return nil, err
	}
	r.Planner.Credit(planner.SourceMemory)
	r.Say("point", fmt.Sprintf("%s: %v", planner.SourceMemory, box.Centre()))
	found := planner.Grounding{Found: true, Box: box, Source: planner.SourceMemory}
	return &sighting{frame: frame, box: box, recalled: true, rough: !sure}, r.note("ground", frame, found.Box, map[string]any{"target": target, "grounding": found})
}

// nameNearby says what lies at a sighting, for the gate. Where the memory has placed a control, its names are enough.
func (r *run) nameNearby(ctx context.Context, target string, seen *sighting) error {
	stored, err := r.Memory.Nearby(seen.frame.Image, target, seen.box)
	defer r.Memory.AddTo(&seen.scene)
	if seen.nearby = stored; err != nil || seen.recalled {
		return err
	}
	if seen.scene, err = r.think().Inspect(ctx, seen.frame, seen.box); err != nil {
		return err
	}
	named, err := r.think().Nearby(ctx, seen.frame, seen.box, r.goal+" "+target, r.state)
	seen.nearby = append(stored, named...)
	return err
}

// unaided does something with no model to point or read.
func (r *run) unaided(do func() error) error {
	pointing, reading := r.Planner.Pointing, r.Planner.Reading
	defer func() { r.Planner.Pointing, r.Planner.Reading = pointing, reading }()
	r.Planner.Pointing, r.Planner.Reading = nil, nil
	return do()
}
