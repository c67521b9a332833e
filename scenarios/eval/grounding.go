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
	"slices"

	"tci/core/ledger"
	"tci/planner"
)

// fillGrounding reads a line of {"image", "target", "box"}.
func fillGrounding(q *question, from folder, line []byte) error {
	var row struct {
		Image  string
		Target scalar
		Box    json.RawMessage
	}
	if err := decodeLine(line, &row); err != nil {
		return err
	}
	box := numbersIn(row.Box)
	if row.Image == "" || row.Target == "" || len(box) != 4 {
		return errors.New("it needs an image, a target and a box of four numbers")
	}
	if err := checkCorners(box); err != nil {
		return err
	}
	name, target := forwardSlashes(row.Image), string(row.Target)
	q.Query, q.Files = target, []string{name}
	q.Truth, _ = json.Marshal(box)
	q.ask = func(ctx context.Context, w *worker, r *answer) error { return w.point(ctx, r, from, name, target) }
	return nil
}

func (w *worker) point(ctx context.Context, r *answer, from folder, name, target string) error {
	if err := w.showPhoto(ctx, r, from, name); err != nil {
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

// missOf returns the true box, and the distances from the found point to that box and to its centre. With no point, both are infinite.
func missOf(r result) (box [4]float64, outside, offCentre float64) {
	if json.Unmarshal(r.Truth, &box) != nil || r.Found == nil || !r.Found.Found {
		return box, math.Inf(1), math.Inf(1)
	}
	x, y := float64(r.Found.Box.Centre()[0]), float64(r.Found.Box.Centre()[1])
	return box, math.Hypot(max(box[0]-x, 0, x-box[2]), max(box[1]-y, 0, y-box[3])), math.Hypot(x-(box[0]+box[2])/2, y-(box[1]+box[3])/2)
}

func gradeGrounding(r result) grade {
	box, outside, _ := missOf(r)
	g := grade{truth: fmt.Sprint(box), correct: outside == 0}
	if r.Found != nil && r.Found.Found {
		g.answer = fmt.Sprintf("%v, by %s", r.Found.Box.Centre(), r.Found.Source)
	} else if r.Found != nil {
		g.answer = "not found, by " + r.Found.Source
	}
	return g
}

// pointing counts targets. Those that are neither hit nor wrong were not found.
type pointing struct {
	N     int `json:"n"`
	Hits  int `json:"hits"`
	Wrong int `json:"wrong"`
}

func (p pointing) with(outside float64) pointing {
	return pointing{p.N + 1, p.Hits + count(outside == 0), p.Wrong + count(outside > 0 && !math.IsInf(outside, 1))}
}

func summariseGrounding(results iter.Seq[result], s *Summary) {
	var all pointing
	var distances []float64
	sources := map[string]pointing{}
	for r := range results {
		_, outside, offCentre := missOf(r)
		source := cmp.Or(r.Found, &planner.Grounding{Source: "no answer"}).Source
		all, sources[source] = all.with(outside), sources[source].with(outside)
		if !math.IsInf(offCentre, 1) {
			distances = append(distances, offCentre)
		}
	}
	maps.Copy(s.figures, map[string]any{
		"n": all.N, "hits": all.Hits, "wrong": all.Wrong, "not_found": all.N - all.Hits - all.Wrong,
		"accuracy": ledger.Percent(all.Hits, all.N), "interval": ledger.Wilson(all.Hits, all.N), "sources": sources, "distance": nil,
	})
	t := newTable("Pointing", "targets", "hits", "wrong", "not found", "hits %", "95% interval")
	add := func(name string, p pointing) {
		t.add(name, p.N, p.Hits, p.Wrong, p.N-p.Hits-p.Wrong, ledger.Percent(p.Hits, p.N), ledger.Wilson(p.Hits, p.N))
	}
	add("This run", all)
	for _, source := range slices.Sorted(maps.Keys(sources)) {
		add("  by "+source, sources[source])
	}
	s.tables = append(s.tables, t)
	s.bars = []bar{barOf("hits", all.Hits, all.N), barOf("wrong points", all.Wrong, all.N)}
	if n := len(distances); n > 0 {
		slices.Sort(distances)
		median := ledger.Rounded((distances[n/2] + distances[(n-1)/2]) / 2) // Unlike core.Median, the mean of two middle values.
		s.figures["distance"] = median
		s.note("The median distance from a point to its target's centre is %.1f pixels.", median)
	}
}
