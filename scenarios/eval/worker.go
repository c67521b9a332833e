package eval

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"tci/core"
	"tci/core/pix"
	"tci/perception"
	"tci/planner"
	"tci/planner/lmm"
)

// worker asks one question at a time.
type worker struct {
	*session
	// model is nil where the label reader points alone.
	model   *lmm.Model
	planner planner.Planner
	current heading
	// spent is on the current question.
	spent lmm.Tokens
	// The photo that was pointed in last, which the next target is often in too.
	photoPath string
	photo     core.Frame
}

func (s *session) newWorker() *worker {
	w := &worker{session: s, planner: planner.Planner{Labels: s.Labels, Detector: s.Detector, Plain: s.Settings.plain()}}
	if s.Model != nil {
		w.model = w.journalled(s.Model)
		w.planner.Reading, w.planner.Pointing = planner.SourceOf(w.journalled(cmp.Or(s.Reader, s.Model))), planner.SourceOf(w.model)
		if s.Settings.plain() {
			w.planner.Pointing = planner.PlainSourceOf(w.model)
		}
		w.planner.Reading, w.planner.Pointing = s.Prompts.Apply(w.planner.Reading), s.Prompts.Apply(w.planner.Pointing)
	}
	return w
}

func (w *worker) journalled(model *lmm.Model) *lmm.Model {
	return model.With(func(ctx context.Context, request lmm.Request, _ lmm.AskFunc) (string, error) {
		return w.call(ctx, model, request)
	})
}

// fatalError ends the run, where any other error of a model fails one question.
type fatalError struct{ error }

// call journals each reply, so that a question that was cut off between two requests repeats neither.
func (w *worker) call(ctx context.Context, model *lmm.Model, request lmm.Request) (string, error) {
	digest := sha256.New()
	for _, part := range append([][]byte{[]byte(w.current.key()), []byte(request.Prompt), request.Sound}, request.Pictures...) {
		digest.Write(part)
	}
	r := result{heading: heading{Group: w.current.Group, ID: w.current.ID}, Call: fmt.Sprintf("%.12x", digest.Sum(nil))}
	request.Receipt = cmp.Or(request.Receipt, &lmm.Receipt{})
	// A call that fails may have cost tokens too.
	*request.Receipt = lmm.Receipt{}
	defer func() { w.spent.Add(request.Receipt.Tokens) }()
	if kept, ok := w.replies[r.Call]; ok {
		request.Receipt.Tokens, request.Receipt.CutOff = kept.Tokens, kept.CutOff
		return kept.Reply, nil
	}
	if err := w.probe(); err != nil {
		return "", fatalError{err}
	}
	start := time.Now()
	reply, err := model.Ask(ctx, request)
	if err != nil {
		return "", err
	}
	r.Reply, r.Tokens, r.Seconds = w.Secrets.Apply(reply), request.Receipt.Tokens, time.Since(start).Round(time.Millisecond).Seconds()
	r.CutOff = request.Receipt.CutOff
	if err := w.journal.add(r); err != nil {
		return "", fatalError{err}
	}
	return r.Reply, nil
}

func (w *worker) answer(ctx context.Context, q question) error {
	r, start := result{heading: q.heading, Skipped: q.Problem, answer: answer{Stamp: q.stamp}}, time.Now()
	if w.current, w.spent = q.heading, (lmm.Tokens{}); q.Problem == "" {
		err := q.ask(ctx, w, &r.answer)
		fatal, isFatal := errors.AsType[fatalError](err)
		switch {
		case isFatal:
			return fatal.error
		case err != nil && ctx.Err() != nil:
			return context.Cause(ctx)
		case errors.As(err, &skipError{}):
			r.Skipped = err.Error()
		case errors.As(err, &core.UnusableError{}):
			r.Error = err.Error()
		case err != nil:
			return err
		}
		r.Seconds, r.Tokens = time.Since(start).Round(time.Millisecond).Seconds(), w.spent
	}
	return w.journal.add(r)
}

// sitting loads the pictures that are to be shown. Where there are several,
// the first few get their labels drawn above them, since models lose count.
func (w *worker) sitting(ctx context.Context, r *answer, captioned int, read shown) (planner.Prompt, error) {
	s := planner.Prompt{Plain: w.Settings.plain()}
	for i, picture := range r.Shown {
		jpeg, err := os.ReadFile(filepath.Join(w.Out, picture.File))
		if err == nil && len(r.Shown) > 1 && i < captioned {
			jpeg, err = pix.Captioned(jpeg, picture.Label)
		}
		if err != nil {
			return s, err
		}
		s.Attachments = append(s.Attachments, planner.Attachment{Label: picture.Label, JPEG: jpeg})
	}
	if s.Plain || read.File == "" {
		return s, nil
	}
	picture, err := perception.LoadPhoto(filepath.Join(w.Out, read.File))
	if err == nil {
		r.Reading, _, err = w.planner.Describe(ctx, core.Frame{Image: picture})
	}
	if s.Reading, s.Read = r.Reading, 1+slices.Index(r.Shown, read); errors.Is(err, planner.ErrUnusableReply) {
		err = nil // The question can do without.
	}
	return s, err
}
