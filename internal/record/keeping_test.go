package record

import (
	"bytes"
	"errors"
	"image"
	"image/draw"
	"image/jpeg"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tci/core"
	"tci/internal/testkit"
	"tci/planner/lmm"
)

func begin(t *testing.T, parent string) *Run {
	run := testkit.Must(Create(parent, core.WallClock{}, nil))
	t.Cleanup(func() { _ = run.Close() })
	return run
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func commandFor(verb core.Verb) core.Intent {
	return core.Intent{Command: core.Command{Action: core.Action{Verb: verb}}}
}

func TestCapsDeleteTheOldestAndOnlyRuns(t *testing.T) {
	const day, each = 24 * time.Hour, 10_000
	now := time.Now()
	for _, c := range []struct {
		size int64
		age  time.Duration
		left []string
	}{
		{0, 0, []string{"cut off", "labelled", "new", "old", "open", "renamed"}},
		{0, 3 * day, []string{"cut off", "labelled", "new", "open", "renamed"}},
		{4.5 * each, 0, []string{"cut off", "labelled", "new", "open", "renamed"}},
		{3.5 * each, 0, []string{"cut off", "labelled", "open", "renamed"}},
		{1, 0, []string{"cut off", "open", "renamed"}},
	} {
		parent, dirs := t.TempDir(), map[string]string{}
		for name, age := range map[string]time.Duration{"open": 9, "renamed": 8, "cut off": 7, "labelled": 6, "old": 5, "new": 1} {
			run := begin(t, parent)
			testkit.Must(run.save("frame.jpg", make([]byte, each)))
			switch dirs[name] = run.Dir; name {
			case "cut off":
				must(t, run.Write("command", commandFor(core.Press)))
			case "labelled":
				must(t, WriteLabel(run.Dir, Label{Outcome: Success}))
			case "renamed":
				dirs[name] = run.Dir + "-kettle"
				must(t, os.Rename(run.Dir, dirs[name]))
			}
			if name != "open" {
				must(t, run.Close())
			}
			must(t, os.Chtimes(filepath.Join(dirs[name], eventsFile), now, now.Add(-age*day)))
		}
		deleted := testkit.Must(Prune(parent, c.size, c.age, now))
		var left []string
		for name, dir := range dirs {
			if _, err := os.Stat(dir); err == nil {
				left = append(left, name)
			}
		}
		if slices.Sort(left); !slices.Equal(left, c.left) || deleted != len(dirs)-len(left) {
			t.Errorf("%+v: %d deleted, leaving %q", c, deleted, left)
		}
	}
}

func TestAFullDiskLetsOnlyARetractThrough(t *testing.T) {
	run := begin(t, t.TempDir())
	refused := func(err error, words string) {
		t.Helper()
		if _, ok := errors.AsType[core.UnusableError](err); !ok || !strings.Contains(err.Error(), words) {
			t.Errorf("want %q, got %v", words, err)
		}
	}
	nearly := Journal{run, math.MaxInt64}
	refused(nearly.Write("command", commandFor(core.Press)), "nearly full")
	must(t, nearly.Write("command", commandFor(core.Retract)), nearly.Write("stop", nil),
		Journal{run, 1}.Write("command", commandFor(core.Turn)), run.Close())
	if events := testkit.Must(Read(run.Dir)); len(events) != 3 {
		t.Errorf("%d events", len(events))
	}
	run.file = testkit.Must(os.OpenFile("/dev/full", os.O_WRONLY, 0))
	refused(Journal{run, 0}.Write("command", commandFor(core.Press)), "is full, so no new motion")
	must(t, Journal{run, 0}.Write("command", commandFor(core.Retract)))
}

func TestPanelsOnlyKeepsNothingElse(t *testing.T) {
	run, frame := begin(t, t.TempDir()), core.Frame{Image: image.NewRGBA(image.Rect(0, 0, 320, 240))}
	draw.Draw(frame.Image, frame.Image.Rect, image.White, image.Point{}, draw.Src)
	run.PanelsOnly = true
	for panel, want := range map[core.Box][2]bool{{32, 32, 96, 96}: {true, false}, {}: {}, {0, 0, 320, 200}: {}} {
		data := testkit.Must(os.ReadFile(filepath.Join(run.Dir, testkit.Must(run.Frame(frame, panel)))))
		stored := testkit.Must(jpeg.Decode(bytes.NewReader(data)))
		white := func(x, y int) bool { r, _, _, _ := stored.At(x, y).RGBA(); return r > 0xf000 }
		if got := [2]bool{white(64, 64), white(200, 150)}; got != want || stored.Bounds() != frame.Image.Rect {
			t.Errorf("%v: %v", panel, got)
		}
	}
	if pictures, sound, _ := run.beginCall(lmm.Request{Pictures: [][]byte{{1}}, Sound: []byte{1}}); pictures != nil || sound != "" {
		t.Errorf("%q, %q", pictures, sound)
	}
}
