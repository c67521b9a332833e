package agent

import (
	"context"
	"image"
	"time"

	"tci/core"
	"tci/internal/pix"
	"tci/verify"
)

// A new picture costs a model many times a further question about the last one.
// These are the ways in which the loop spares it one. None of them adds evidence:
// that always comes from a frame's own pixels, read for the first time.

// shown is the latest whole view that was planned from.
type shown struct {
	picture *image.RGBA
	// source described it as the run's state. It is "" until one has.
	source string
}

// lookToPlan is look, but while nothing in view has changed, its frames keep one
// picture. The description, the labels and the server's cache then all still hold.
// A command is aimed from the newest frame all the same.
func (r *run) lookToPlan(ctx context.Context) (core.Frame, error) {
	frame, err := r.look(ctx)
	if err != nil || r.Plain {
		return frame, err
	}
	if !pix.Unchanged(r.shown.picture, frame.Image, image.Rectangle{}) {
		r.shown = shown{picture: frame.Image}
	}
	frame.Image = r.shown.picture
	return frame, nil
}

// waiting reports whether a frame could only repeat that an effect has not come yet,
// as after a beep or a change elsewhere. From the deadline on, every frame is read.
func (r *run) waiting(w *watch, frame core.Frame) bool {
	if len(w.pictures) == 0 || len(w.Evidence) == 0 || !w.hasSubject() || w.Check.Cue == core.Motion || w.known != nil {
		return false
	}
	read := w.pictures[len(w.pictures)-1].frame
	return frame.Captured.Before(w.Deadline()) && w.Evidence[len(w.Evidence)-1].Captured.Equal(read.Captured) && r.unmoved(w) &&
		w.Judge().Need == verify.Time && pix.Unchanged(read.Image, frame.Image, w.crop.Rect())
}

// unmoved reports whether the robot is where it was when the subject was last looked for.
func (r *run) unmoved(w *watch) bool { return w.cropSince.Equal(r.Robot.Moved()) }

// pointings are a model's answers about one frame, by their subject.
type pointings struct {
	picture  *image.RGBA
	captured time.Time
	boxes    map[string]core.Box
}

// pointAt asks once about a subject in a frame, however many checks have it.
func (r *run) pointAt(ctx context.Context, frame core.Frame, check core.Check) (box core.Box, found bool, err error) {
	if r.Planner.Pointing == nil {
		return r.Planner.PointAt(ctx, frame, check)
	}
	if r.pointed.picture != frame.Image || !r.pointed.captured.Equal(frame.Captured) {
		r.pointed = pointings{frame.Image, frame.Captured, map[string]core.Box{}}
	}
	if box, asked := r.pointed.boxes[check.Subject]; asked {
		return box, box != core.Box{}, nil
	}
	if box, found, err = r.think().PointAt(ctx, frame, check); err == nil {
		r.pointed.boxes[check.Subject] = box
	}
	return box, found, err
}

// pointAtAll asks the questions about the whole frame together, since a crop between two of them would take its place in the server's cache.
func (r *run) pointAtAll(ctx context.Context, watches []*watch, frame core.Frame) error {
	if r.Memory != nil && r.Memory.Panel != nil {
		return nil // The memory may leave nothing to ask.
	}
	for _, w := range watches {
		if w.hasSubject() && !r.placed(w) {
			if _, _, err := r.pointAt(ctx, frame, w.Check); err != nil {
				return err
			}
		}
	}
	return nil
}
