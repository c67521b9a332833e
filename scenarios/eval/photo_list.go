package eval

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"tci/core"
	"tci/perception"
)

// photoList is a file with a question about a photo on each line. The pointing and reading benchmarks use it.
type photoList struct {
	path string
	text []byte
	fill fillFunc
}

// fillFunc makes a question of one line, whose paths start from the folder.
type fillFunc func(q *question, from folder, line []byte) error

func openPhotoList(fill fillFunc) func(path string) (dataset, error) {
	return func(path string) (dataset, error) {
		text, err := readText(path)
		return photoList{path, text, fill}, err
	}
}

func (photoList) groups() []string { return []string{"all"} }

func (d photoList) questions(group string) (questions []question) {
	number, dir := 0, filepath.Dir(d.path)
	for line := range bytes.Lines(d.text) {
		number++
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		q := question{heading: heading{Group: group, ID: fmt.Sprint(len(questions) + 1)}}
		if err := d.fill(&q, folder{dir, dir}, line); err != nil {
			q.Problem = fmt.Sprintf("%s:%d: %v", d.path, number, err)
		}
		questions = append(questions, q)
	}
	return questions
}

func decodeLine(line []byte, row any) error {
	if err := json.Unmarshal(line, row); err != nil {
		return fmt.Errorf("it must be one JSON object on one line: %w", rowError(err))
	}
	return nil
}

func checkCorners(box []float64) error {
	if box[2]-box[0] < 1 || box[3]-box[1] < 1 {
		return errors.New("its box must be x1, y1, x2, y2 in pixels, not a width and height or a share of the picture")
	}
	return nil
}

// showPhoto makes a photo the worker's, and keeps a copy for the report.
func (w *worker) showPhoto(ctx context.Context, r *answer, from folder, name string) error {
	p, err := w.cache.get(ctx, from, name, photo)
	if err != nil {
		return err
	}
	r.Shown, r.Size = []shown{{"Photo", p.Pictures[0].File}}, core.Point{p.Original.X, p.Original.Y}
	path, _ := from.resolve(name) // The library has resolved it already.
	return w.loadPhoto(path)
}

// loadPhoto keeps the last photo if the path is the same. Questions in a row often share one, whose labels are then read once.
func (w *worker) loadPhoto(path string) (err error) {
	if path == w.photoPath {
		return nil
	}
	if w.photo.Image, err = perception.LoadPhoto(path); err != nil {
		w.photoPath = ""
		return skipError{err}
	}
	w.photoPath = path
	return nil
}
