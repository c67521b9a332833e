package eval

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"tci/core/ledger"
	"tci/core/secret"
	"tci/perception/nets"
	"tci/planner"
	"tci/planner/lmm"
)

// Run is one evaluation. Starting it again with the same Out resumes it.
type Run struct {
	// Data is the data set's folder or file, and Out the results' folder.
	Data, Out string
	// Answers, if set, is a file of the answers that the data withholds.
	Answers string
	// The run itself fills in the Settings' Version, Prompts, Model, Profile, Reader, Labels, OwnPrompts and Networks.
	Settings  Settings
	Selection Selection
	Workers   int
	// One of Model and Labels may be nil for pointing, and both for generated videos.
	Model  *lmm.Model
	Labels planner.LabelReader
	// Detector points, or checks a model's point, where Labels is nil.
	Detector planner.LabelReader
	// Reader, if set, describes pictures in the Model's place. It is never told the question.
	Reader *lmm.Model
	// StandIn, if set, reads a generated video in place of a model. Settings.Reader should then name it.
	StandIn func(video string) (*planner.Source, error)
	Prompts planner.Prompts
	Secrets secret.Filter
	// Progress is told how many questions are left to ask, and returns what to call as each ends.
	Progress func(left, before int) (step func())
}

// session is a run under way.
type session struct {
	Run
	journal *ledger.Journal[result]
	cache   *mediaCache
	probe   func() error
	// replies are the stored replies of questions that an earlier run left unfinished, by their Call.
	replies map[string]result
}

// Do asks the questions that have no answer yet, and writes the reports. If it is
// interrupted, it returns the summary of the answers so far beside its error.
func (r Run) Do(ctx context.Context) (*Summary, error) {
	b, err := benchmarkNamed(r.Settings.Benchmark)
	if err != nil {
		return nil, err
	}
	data, err := b.open(r.Data)
	if err == nil && r.Answers != "" {
		data, err = withAnswers(data, r.Answers)
	}
	if err != nil {
		return nil, err
	}
	questions, err := r.Selection.plan(data)
	if err != nil {
		return nil, err
	}
	s, err := r.begin(ctx)
	if err != nil {
		return nil, err
	}
	err = errors.Join(s.askAll(ctx, questions), s.journal.Close())
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	summary, failure := Report(r.Out)
	return summary, errors.Join(err, failure)
}

func (r Run) begin(ctx context.Context) (s *session, err error) {
	s = &session{Run: r, cache: &mediaCache{dir: r.Out, decoding: make(chan struct{}, decoders)}, replies: map[string]result{}}
	s.Settings.Version, s.Settings.Labels = version, r.Labels != nil
	if r.Model != nil {
		s.Settings.Model, s.Settings.Profile, s.cache.profile = r.Model.Name, r.Model.Profile.Family, r.Model.Profile
	}
	s.Settings.Prompts = promptRevision(r.Settings, s.cache.profile)
	s.Settings.WholeVideo = s.Settings.WholeVideo && s.cache.profile.Video
	if len(r.Prompts) > 0 {
		s.Settings.OwnPrompts = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", r.Prompts)))
	}
	if s.Settings.Benchmark == Reading {
		s.Settings.Networks = nets.Default().Digest()
	}
	if r.Reader != nil {
		s.Settings.Reader = r.Reader.Name
	}
	s.probe = sync.OnceValue(func() error {
		if err := r.Model.Probe(ctx); err != nil || r.Reader == nil {
			return err
		}
		return r.Reader.Probe(ctx)
	})
	s.cache.settings = s.Settings
	if err := os.MkdirAll(r.Out, 0o755); err != nil {
		return nil, err
	}
	s.journal, err = ledger.Resume[result](r.Out, s.Settings, r.Selection.shard())
	return s, err
}

func (s *session) askAll(ctx context.Context, questions iter.Seq[question]) error {
	done, left, err := s.survey(questions)
	if err != nil {
		return err
	}
	step := s.Progress(left, len(done))
	group, ctx := errgroup.WithContext(ctx)
	queue := make(chan question)
	for range s.Workers {
		group.Go(func() error {
			w := s.newWorker()
			for q := range queue {
				if err := w.answer(ctx, q); err != nil {
					return err
				}
				step()
			}
			return nil
		})
	}
	group.Go(func() error {
		defer close(queue)
		for q := range questions {
			if done[q.key()] {
				continue
			}
			select {
			case queue <- q:
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		}
		return nil
	})
	return group.Wait()
}

// survey returns the questions that an earlier run has answered, and counts the others.
func (s *session) survey(questions iter.Seq[question]) (done map[string]bool, left int, err error) {
	earlier, err := openStore(s.Out)
	if err != nil {
		return nil, 0, err
	}
	defer func() { err = errors.Join(err, earlier.close()) }()
	done = map[string]bool{}
	for q := range questions {
		r, ok := earlier.get(q.key())
		if !ok || !r.Done() || (q.Problem == "" && r.Stamp != q.stamp) {
			left++
			continue
		}
		done[q.key()] = true
		if q.Problem == "" {
			if err := refresh(s.journal, r, q); err != nil {
				return nil, 0, fmt.Errorf("%w; use another --out", err)
			}
		}
	}
	return done, left, ledger.Scan(s.Out, func(r result, _ ledger.Place) {
		if r.Call != "" && !done[r.key()] {
			s.replies[r.Call] = r
		}
	})
}

// refresh stores a result again if the data's truth or dimensions have changed. It refuses a question whose words or files have.
func refresh(j *ledger.Journal[result], r result, q question) error {
	if !r.sameQuestion(q.heading) {
		return fmt.Errorf("the data's question %s is not the one that was answered", q.key())
	}
	if string(r.Truth) == string(q.Truth) && slices.Equal(r.Dimensions, q.Dimensions) {
		return nil
	}
	q.Query = r.Query // The result stays an answer to what was really asked.
	r.heading = q.heading
	return j.Add(r)
}

func (h heading) sameQuestion(other heading) bool {
	return (h.Query == other.Query || h.Query == other.translation && h.Query != "") && slices.Equal(h.Files, other.Files)
}
