package eval

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"tci/core"
	"tci/core/ledger"
	"tci/perception"
	"tci/planner"
)

// jsonLines is a file of one question a line.
type jsonLines struct {
	path string
	text []byte
	// fill reads a line, whose paths are from the dir.
	fill func(q *question, dir string, line []byte) error
}

// openGrounding takes lines of {"image", "target", "box"}.
func openGrounding(path string) (dataset, error) {
	text, err := readText(path)
	return jsonLines{path, text, fillGrounding}, err
}

func (jsonLines) groups() []string { return []string{"all"} }

func (d jsonLines) questions(group string) (questions []question) {
	number, rows := 0, 0
	for line := range bytes.Lines(d.text) {
		if number++; len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		rows++
		q := question{heading: heading{Group: group, ID: fmt.Sprint(rows)}}
		if err := d.fill(&q, filepath.Dir(d.path), line); err != nil {
			q.Problem = fmt.Sprintf("%s:%d: %v", d.path, number, err)
		}
		questions = append(questions, q)
	}
	return questions
}

func fillGrounding(q *question, dir string, line []byte) error {
	var row struct {
		Image  string
		Target scalar
		Box    json.RawMessage
	}
	if err := json.Unmarshal(line, &row); err != nil {
		return fmt.Errorf("it must be one JSON object on one line: %w", rowError(err))
	}
	box := numbersIn(row.Box)
	if row.Image == "" || row.Target == "" || len(box) != 4 {
		return errors.New("it needs an image, a target and a box of four numbers")
	}
	if box[2]-box[0] < 1 || box[3]-box[1] < 1 {
		return errors.New("its box must be x1, y1, x2, y2 in pixels, not a width and height or a share of the picture")
	}
	name, target := strings.ReplaceAll(row.Image, `\`, "/"), string(row.Target)
	q.Query, q.Files = target, []string{name}
	q.Truth, _ = json.Marshal(box)
	q.ask = func(ctx context.Context, w *worker, r *answer) error {
		return w.point(ctx, r, folder{dir, dir}, name, target)
	}
	return nil
}

// loadPhoto sets the worker's photo, and keeps a copy for the report.
func (w *worker) loadPhoto(ctx context.Context, r *answer, from folder, name string) error {
	p, err := w.library.get(ctx, from, name, photo)
	if err != nil {
		return err
	}
	r.Shown, r.Size = []shown{{"Photo", p.Pictures[0].File}}, core.Point{p.Original.X, p.Original.Y}
	if path, _ := from.resolve(name); path != w.photoPath {
		if w.photo.Image, err = perception.LoadPhoto(path); err != nil {
			w.photoPath = ""
			return skipError{err}
		}
		w.photoPath = path
	}
	return nil
}

func (w *worker) point(ctx context.Context, r *answer, from folder, name, target string) error {
	if err := w.loadPhoto(ctx, r, from, name); err != nil {
		return err
	}
	found, err := w.planner.Ground(ctx, w.photo, target)
	if errors.Is(err, planner.ErrUnusableReply) {
		r.Reply = err.Error()
		return nil
	}
	if err == nil {
		r.Found = &found
	}
	return err
}

type groundingMarker struct{}

// missOf returns the true box, and the distances from a point that was found to it and to its centre.
func missOf(r result) (box [4]float64, outside, offCentre float64) {
	if json.Unmarshal(r.Truth, &box) != nil || r.Found == nil || !r.Found.Found {
		return box, math.Inf(1), math.Inf(1)
	}
	x, y := float64(r.Found.Box.Centre()[0]), float64(r.Found.Box.Centre()[1])
	return box, math.Hypot(max(box[0]-x, 0, x-box[2]), max(box[1]-y, 0, y-box[3])), math.Hypot(x-(box[0]+box[2])/2, y-(box[1]+box[3])/2)
}

func (groundingMarker) mark(r result) mark {
	box, outside, _ := missOf(r)
	m := mark{truth: fmt.Sprint(box), correct: outside == 0}
	if r.Found != nil && r.Found.Found {
		m.answer = fmt.Sprintf("%v, by %s", r.Found.Box.Centre(), r.Found.Source)
	} else if r.Found != nil {
		m.answer = "not found, by " + r.Found.Source
	}
	return m
}

type pointing struct {
	N     int `json:"n"`
	Hits  int `json:"hits"`
	Wrong int `json:"wrong"`
}

func (p pointing) with(outside float64) pointing {
	return pointing{p.N + 1, p.Hits + count(outside == 0), p.Wrong + count(outside > 0 && !math.IsInf(outside, 1))}
}

func (p pointing) row(name string) []string {
	return []string{name, fmt.Sprint(p.N), fmt.Sprint(p.Hits), fmt.Sprint(p.Wrong), fmt.Sprint(p.N - p.Hits - p.Wrong), figure(ledger.Percent(p.Hits, p.N)), span(ledger.Wilson(p.Hits, p.N))}
}

func (groundingMarker) summarise(results iter.Seq[result], s *Summary) {
	var all pointing
	var distances []float64
	sources := map[string]pointing{}
	for r := range results {
		_, outside, offCentre := missOf(r)
		source := cmp.Or(r.Found, &planner.Grounding{Source: "no answer"}).Source
		if all, sources[source] = all.with(outside), sources[source].with(outside); !math.IsInf(offCentre, 1) {
			distances = append(distances, offCentre)
		}
	}
	maps.Copy(s.figures, map[string]any{
		"n": all.N, "hits": all.Hits, "wrong": all.Wrong, "not_found": all.N - all.Hits - all.Wrong,
		"accuracy": ledger.Percent(all.Hits, all.N), "interval": ledger.Wilson(all.Hits, all.N), "sources": sources, "distance": nil,
	})
	t := table{"Pointing", [][]string{{"", "targets", "hits", "wrong", "not found", "hits %", "95% interval"}, all.row("This run")}}
	for _, source := range slices.Sorted(maps.Keys(sources)) {
		t.Rows = append(t.Rows, sources[source].row("  by "+source))
	}
	s.tables = append(s.tables, t)
	s.bars = []bar{{Name: "hits", Value: ledger.Percent(all.Hits, all.N), Interval: ledger.Wilson(all.Hits, all.N)}, {Name: "wrong points", Value: ledger.Percent(all.Wrong, all.N), Interval: ledger.Wilson(all.Wrong, all.N)}}
	if slices.Sort(distances); len(distances) > 0 {
		median := ledger.Rounded((distances[len(distances)/2] + distances[(len(distances)-1)/2]) / 2)
		s.figures["distance"], s.notes = median, append(s.notes, fmt.Sprintf("The median distance from a point to its target's centre is %.1f pixels.", median))
	}
}
