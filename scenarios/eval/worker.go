package eval

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"tci/core"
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
	// spent counts the tokens of the current question.
	spent lmm.Tokens
	// photo is the last one that was loaded, from photoPath.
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

// call stores each reply in the journal. A question that was interrupted between two requests then repeats neither when it is resumed.
func (w *worker) call(ctx context.Context, model *lmm.Model, request lmm.Request) (string, error) {
	digest := sha256.New()
	for _, part := range append([][]byte{[]byte(w.current.key()), []byte(request.Prompt), request.Sound}, request.Pictures...) {
		digest.Write(part)
	}
	r := result{Version: version, heading: heading{Group: w.current.Group, ID: w.current.ID}, Call: fmt.Sprintf("%.12x", digest.Sum(nil))}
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
	if err := w.journal.Add(r); err != nil {
		return "", fatalError{err}
	}
	return r.Reply, nil
}

func (w *worker) answer(ctx context.Context, q question) error {
	r, start := result{Version: version, heading: q.heading, Skipped: q.Problem, answer: answer{Stamp: q.stamp}}, time.Now()
	w.current, w.spent = q.heading, lmm.Tokens{}
	if q.Problem == "" {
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
	return w.journal.Add(r)
}
