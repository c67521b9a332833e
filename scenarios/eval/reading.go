package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"strings"

	"tci/core"
	"tci/core/ledger"
	"tci/perception/readout"
)

// fillReading reads a line of {"image", "kind", "value", "box"}.
func fillReading(q *question, from folder, line []byte) error {
	var row struct {
		Image, Kind string
		Value, Box  json.RawMessage
	}
	if err := decodeLine(line, &row); err != nil {
		return err
	}
	corners, kind := numbersIn(row.Box), strings.ToLower(strings.TrimSpace(row.Kind))
	if row.Image == "" || row.Value == nil || len(corners) != 4 || (kind != readout.Lamp && kind != readout.Display) {
		return errors.New(`it needs an image, a kind of "lamp" or "display", a value and a box of four numbers`)
	}
	if err := checkCorners(corners); err != nil {
		return err
	}
	// A bare number counts as it is written, since 7.0 and 7 are different readings.
	var value string
	if json.Unmarshal(row.Value, &value) != nil {
		value = string(row.Value)
	}
	if kind == readout.Lamp {
		if value = strings.ToLower(strings.TrimSpace(value)); value != "lit" && value != "unlit" {
			return errors.New(`a lamp's value is "lit" or "unlit"`)
		}
	}
	var box core.Box
	for i, corner := range corners {
		box[i] = int(math.Round(corner))
	}
	name := forwardSlashes(row.Image)
	q.Query, q.Files, q.Dimensions = fmt.Sprintf("the %s at %v", kind, box), []string{name}, []string{kind}
	q.Truth, _ = json.Marshal(value)
	q.ask = func(ctx context.Context, w *worker, r *answer) (err error) {
		if err := w.showPhoto(ctx, r, from, name); err != nil {
			return err
		}
		if !box.Overlaps(w.photo.Bounds()) {
			return skipError{fmt.Errorf("the box %v is outside %s, which is %dx%d", box, name, r.Size[0], r.Size[1])}
		}
		labels, _ := w.Labels.(readout.LineReader)
		r.Reply, err = readout.Value(w.photo.Image, kind, box, labels)
		return err
	}
	return nil
}

// segmentShapes drops what seven segments cannot tell apart, and the spaces that the display reader leaves out.
var segmentShapes = strings.NewReplacer(" ", "", "o", "0", "s", "5", "i", "1")

// gradeReading counts an empty reading as right for a display that is off.
func gradeReading(r result) grade {
	g := grade{answer: cmp.Or(r.Reply, "null")}
	_ = json.Unmarshal(r.Truth, &g.truth) // fillReading wrote it.
	segments := func(text string) string { return strings.TrimSuffix(segmentShapes.Replace(strings.ToLower(text)), ".") }
	g.correct = segments(r.Reply) == segments(g.truth)
	return g
}

type readingScore struct {
	N     int `json:"n"`
	Right int `json:"right"`
	Wrong int `json:"wrong"`
	Null  int `json:"null"`
}

func (s readingScore) with(r result) readingScore {
	right := gradeReading(r).correct
	return readingScore{s.N + 1, s.Right + count(right), s.Wrong + count(!right && r.Reply != ""), s.Null + count(!right && r.Reply == "")}
}

func summariseReading(results iter.Seq[result], s *Summary) {
	var all readingScore
	kinds := map[string]readingScore{}
	for r := range results {
		all = all.with(r)
		for _, kind := range r.Dimensions {
			kinds[kind] = kinds[kind].with(r)
		}
	}
	maps.Copy(s.figures, map[string]any{
		"n": all.N, "right": all.Right, "wrong": all.Wrong, "null": all.Null, "kinds": kinds,
		"accuracy": ledger.Percent(all.Right, all.N), "interval": ledger.Wilson(all.Right, all.N),
	})
	t := newTable("Reading", "values", "right", "wrong", "null", "right %", "95% interval")
	add := func(name string, score readingScore) {
		t.add(name, score.N, score.Right, score.Wrong, score.Null, ledger.Percent(score.Right, score.N), ledger.Wilson(score.Right, score.N))
	}
	add("This run", all)
	for _, kind := range []string{readout.Display, readout.Lamp} {
		if score := kinds[kind]; score.N > 0 {
			add("  "+kind+"s", score)
			s.bars = append(s.bars, barOf(kind+"s", score.Right, score.N))
		}
	}
	s.tables = append(s.tables, t)
}
