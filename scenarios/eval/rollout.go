package eval

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tci/perception"
	"tci/planner"
	"tci/scenarios/rollout"
)

// rolloutData has each group's case files.
type rolloutData struct {
	root  string
	cases map[string][]string
}

func openRollouts(root string) (dataset, error) {
	paths, err := findFiles(root, func(name string) bool {
		return slices.Contains([]string{"case.yaml", "case.yml", "case.json"}, strings.ToLower(name))
	})
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s has no case in it; each is a folder with case.yaml, first.png and video.mp4, as docs/rollout.md says", root)
	}
	d := rolloutData{root, map[string][]string{}}
	for _, path := range paths {
		group, _ := filepath.Rel(root, filepath.Dir(filepath.Dir(path)))
		if group == "." || !filepath.IsLocal(group) {
			group = "all"
		}
		d.cases[group] = append(d.cases[group], path)
	}
	return d, err
}

func (d rolloutData) groups() []string { return slices.SortedFunc(maps.Keys(d.cases), naturally) }

func (d rolloutData) questions(group string) (questions []question) {
	for _, path := range d.cases[group] {
		dir, _ := filepath.Abs(filepath.Dir(path))
		q := question{heading: heading{Group: group, ID: filepath.Base(dir)}}
		if n := len(questions); n > 0 && questions[n-1].ID == q.ID {
			questions[n-1].Problem = filepath.Dir(path) + " has two case files; keep one"
			continue
		}
		if err := d.fill(&q, path); err != nil {
			q.Problem = err.Error()
		}
		questions = append(questions, q)
	}
	return questions
}

func (d rolloutData) fill(q *question, path string) error {
	written, c, err := readCase(path)
	if err != nil {
		return err
	}
	q.Query = strings.Join(c.Actions, ", then ")
	if c.Goal != "" {
		q.Query = strings.TrimSpace(q.Query + " (goal: " + c.Goal + ")")
	}
	if written.Truth != nil {
		q.Truth, _ = json.Marshal(written.Truth)
	}
	from, stamp := folder{d.root, filepath.Dir(path)}, fmt.Append(nil, c.Checks)
	var paths [3]string
	for i, stem := range []string{"first", "video", "last"} {
		name, err := findCaseFile(from.base, []string{written.First, written.Video, written.Last}[i], stem)
		if err == nil && name != "" {
			paths[i], err = from.resolve(name)
		}
		if err != nil {
			return err
		}
		if info, err := os.Stat(paths[i]); err == nil {
			stamp = fmt.Append(stamp, name, info.Size(), info.ModTime().UnixNano())
		}
	}
	q.stamp = fmt.Sprintf("%.10x", sha256.Sum256(fmt.Append(stamp, q.key(), q.Query)))
	c.Video = paths[1]
	home := "media/" + q.stamp
	q.ask = func(ctx context.Context, w *worker, r *answer) error {
		return w.judge(ctx, r, c, paths[0], paths[2], home)
	}
	return nil
}

// judge has a generated video judged, and stores the frames that show the findings under home.
func (w *worker) judge(ctx context.Context, r *answer, c rollout.Case, first, last, home string) (err error) {
	if err := w.loadPhoto(first); err != nil {
		return err
	}
	c.First = w.photo.Image
	if last != "" {
		if c.Last, err = perception.LoadPhoto(last); err != nil {
			return skipError{err}
		}
	}
	if w.model != nil && !w.model.Profile.Points {
		w.planner.Pointing = nil
	}
	if w.model != nil && w.model.Profile.Plans {
		w.planner.Planning = w.Prompts.Apply(planner.SourceOf(w.model))
	}
	if w.StandIn != nil {
		if w.planner.Reading, err = w.StandIn(c.Video); err != nil {
			return skipError{err}
		}
	}
	ruling, err := rollout.Judge(ctx, c, &w.planner)
	if errors.As(err, &rollout.CaseError{}) {
		return skipError{err}
	} else if err != nil {
		return err
	}
	for i, e := range ruling.EvidenceFrames() {
		e.File = fmt.Sprintf("%s/%d.jpg", home, i+1)
		r.Shown = append(r.Shown, shown{Label: fmt.Sprintf("%.2f s", e.T), File: e.File})
		err = errors.Join(err, writeJPEG(filepath.Join(w.Out, e.File), e.Picture))
	}
	r.Ruling = ruling
	return err
}
