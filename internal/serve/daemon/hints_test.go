package daemon_test

import (
	"context"
	"image"
	"strings"
	"testing"

	"tci/core"
	"tci/internal/serve/daemon"
	"tci/internal/testkit"
	"tci/internal/testkit/served"
)

func TestHintsReachTheJobAndBadOnesStartNothing(t *testing.T) {
	jobs := make(chan *daemon.Job, 1)
	r := served.Start(t, daemon.Options{
		Run: func(ctx context.Context, job *daemon.Job) daemon.Outcome {
			jobs <- job
			return served.Endless(ctx, job)
		},
		ModelNames: []string{"ollama:small"},
		Survey:     func(context.Context, *image.RGBA) (daemon.Scene, error) { return daemon.Scene{Panel: "hall"}, nil },
	})
	forgotten, look := testkit.Must(r.Look(t.Context())), daemon.Look{}
	for range 8 {
		look = testkit.Must(r.Look(t.Context()))
	}
	whole := []int{0, 0, 64, 48}
	for want, hints := range map[string]daemon.Hints{
		"it has ollama:small": {Model: "openai:large"},
		"on one line":         {Place: "hall\nway"},
		"32 bytes":            {Place: strings.Repeat("a", 33)},
		"[x1, y1, x2, y2]":    {Box: []int{1, 2, 3}},
		"must be [":           {Frame: look.Frame},
		"64 x 48":             {Box: []int{0, 0, 65, 48}},
		"x1 < x2":             {Box: []int{9, 0, 3, 48}},
		"look again":          {Box: whole, Frame: forgotten.Frame},
		"leave out the box":   {Box: whole, Place: "hall"},
	} {
		_, _, err := r.Submit(daemon.Order{Goal: "press it", Hints: hints})
		if code(err) != daemon.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v", hints, err)
		}
	}
	hints := daemon.Hints{Place: " hall ", Model: "ollama:small", Box: whole, Frame: look.Frame}
	order := daemon.Order{ID: "a", Goal: "press it", Hints: hints}
	if _, _, err := r.Submit(order); err != nil {
		t.Fatal(err)
	}
	job := <-jobs
	if job.Place != "hall" || job.Model != "ollama:small" || job.Pointed.Box != core.Box(whole) || job.Pointed.Frame.Image == nil {
		t.Errorf("the job is %+v", job)
	}
	order.Place = "kitchen"
	if _, _, err := r.Submit(order); code(err) != daemon.Conflict || r.Runs.Load() != 1 {
		t.Errorf("the same id with another place: %v", err)
	}
	if busy := testkit.Must(r.Look(t.Context())); look.Panel != "hall" || busy.Panel != "" || len(busy.JPEG) == 0 {
		t.Errorf("a look found %q while idle, and %q during a run", look.Panel, busy.Panel)
	}
}
