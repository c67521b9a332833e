package eval

import (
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

// openReadings takes lines of {"image", "kind", "value", "box"}.
func openReadings(path string) (dataset, error) {
	text, err := readText(path)
	return jsonLines{path, text, fillReading}, err
}

func fillReading(q *question, dir string, line []byte) error {
	var row struct {
		Image, Kind string
		Value, Box  json.RawMessage
	}
	if err := json.Unmarshal(line, &row); err != nil {
		return fmt.Errorf("it must be one JSON object on one line: %w", rowError(err))
	}
	corners, kind := numbersIn(row.Box), strings.ToLower(strings.TrimSpace(row.Kind))
	if row.Image == "" || row.Value == nil || len(corners) != 4 || (kind != readout.Lamp && kind != readout.Display) {
		return errors.New(`it needs an image, a kind of "lamp" or "display", a value and a box of four numbers`)
	}
	if corners[2]-corners[0] < 1 || corners[3]-corners[1] < 1 {
		return errors.New("its box must be x1, y1, x2, y2 in pixels, not a width and height or a share of the picture")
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
	name := strings.ReplaceAll(row.Image, `\`, "/")
	q.Query, q.Files, q.Dimensions = fmt.Sprintf("the %s at %v", kind, box), []string{name}, []string{kind}
	q.Truth, _ = json.Marshal(value)
	q.ask = func(ctx context.Context, w *worker, r *answer) (err error) {
		if err := w.loadPhoto(ctx, r, folder{dir, dir}, name); err != nil {
			return err
		}
		if !box.Rect().Overlaps(w.photo.Image.Rect) {
			return skipError{fmt.Errorf("the box %v is outside %s, which is %dx%d", box, name, r.Size[0], r.Size[1])}
		}
		labels, _ := w.Labels.(readout.LineReader)
		r.Reply, err = readout.Value(w.photo.Image, kind, box, labels)
		return err
	}
	return nil
}

type readingMarker struct{}

// segmentShapes drops what seven segments cannot tell apart, and the spaces that the display reader leaves out.
var segmentShapes = strings.NewReplacer(" ", "", "o", "0", "s", "5", "i", "1")

// mark takes no reading as right for a display that is off.
func (readingMarker) mark(r result) mark {
	m := mark{answer: r.Reply}
	_ = json.Unmarshal(r.Truth, &m.truth) // fillReading wrote it.
	shown := func(text string) string { return strings.TrimSuffix(segmentShapes.Replace(strings.ToLower(text)), ".") }
	m.correct = shown(m.answer) == shown(m.truth)
	if m.answer == "" {
		m.answer = "null"
	}
	return m
}

type readingScore struct {
	N     int `json:"n"`
	Right int `json:"right"`
	Wrong int `json:"wrong"`
	Null  int `json:"null"`
}

func (s readingScore) with(r result) readingScore {
	right := readingMarker{}.mark(r).correct
	return readingScore{s.N + 1, s.Right + count(right), s.Wrong + count(!right && r.Reply != ""), s.Null + count(!right && r.Reply == "")}
}

func (s readingScore) row(name string) []string {
	return []string{
		name, fmt.Sprint(s.N), fmt.Sprint(s.Right), fmt.Sprint(s.Wrong), fmt.Sprint(s.Null),
		figure(ledger.Percent(s.Right, s.N)), span(ledger.Wilson(s.Right, s.N)),
	}
}

func (readingMarker) summarise(results iter.Seq[result], s *Summary) {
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
	t := table{"Reading", [][]string{{"", "values", "right", "wrong", "null", "right %", "95% interval"}, all.row("This run")}}
	for _, kind := range []string{readout.Display, readout.Lamp} {
		if score := kinds[kind]; score.N > 0 {
			t.Rows = append(t.Rows, score.row("  "+kind+"s"))
			s.bars = append(s.bars, bar{Name: kind + "s", Value: ledger.Percent(score.Right, score.N), Interval: ledger.Wilson(score.Right, score.N)})
		}
	}
	s.tables = append(s.tables, t)
}
