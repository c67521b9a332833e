package export

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tci/core"
	"tci/core/pix"
	"tci/internal/record"
	"tci/internal/testkit"
	"tci/planner"
	"tci/scenarios/sim"
	"tci/verify"
)

var drinks = []string{"tea", "latte", "mocha", "cocoa", "soup"}

func keyBox(i int) core.Box { return core.Box{20 + 72*i, 130, 84 + 72*i, 170} }

// vendor draws a drinks machine, in a light that the seed varies.
func vendor(seed int, says string) core.Frame {
	picture, speckles := image.NewRGBA(image.Rect(0, 0, 400, 240)), rand.New(rand.NewPCG(1, 1))
	for range 400 {
		at, level := image.Pt(speckles.IntN(420)-20, speckles.IntN(260)-20), uint8(60+speckles.IntN(120)+2*seed)
		draw.Draw(picture, image.Rectangle{at, at.Add(image.Pt(40, 24))}, image.NewUniform(color.Gray{level}), image.Point{}, draw.Src)
	}
	pix.Write(picture, image.Rect(80, 40, 320, 70), says, color.White)
	for i, drink := range drinks {
		pix.Write(picture, keyBox(i).Rect().Inset(1), "", color.White)
		pix.Write(picture, image.Rect(keyBox(i)[0]+1, 142, keyBox(i)[2]-1, 162), drink, color.White)
	}
	return core.Frame{Image: picture}
}

// order writes a field run in the loop's own events: one key, then a look at the screen.
func order(parent string, n int, verdict core.Verdict) string {
	clock, drink := sim.NewClock(), drinks[n%len(drinks)]
	clock.Advance(time.Duration(n) * time.Hour)
	run := testkit.Must(record.Create(parent, clock, nil))
	frame := func(says string) (string, time.Time) {
		clock.Advance(time.Second)
		return testkit.Must(run.Frame(vendor(n, says), core.Box{})), clock.Now()
	}
	note := func(event, says string, data map[string]any) {
		data["frame"], data["captured"] = frame(says)
		must(run.Write(event, data))
	}
	check := core.Check{Cue: core.Text, Subject: "the screen", Expect: []string{"Enjoy your " + drink}, View: core.View{BackUp: 0.2}}
	aim := &core.Aim{Pixel: keyBox(n % len(drinks)).Centre(), Size: core.Point{400, 240}}
	press := core.Command{Action: core.Action{Verb: core.Press, Target: "the " + drink + " button"}, Aim: aim}
	finished := map[string]any{"outcome": core.Outcome{Status: core.Finished}}
	must(run.Write("goal", map[string]any{"goal": "Make me\r\n a " + drink}))
	must(run.Write("checks", map[string]any{"checks": []core.Check{check}}))
	found := planner.Grounding{Found: true, Box: keyBox(n % len(drinks)), Source: "ollama:a"}
	note("ground", "Choose", map[string]any{"target": press.Target, "grounding": found})
	must(errors.Join(run.Write("command", map[string]any{"command": press}), run.Write("result", finished)))
	note("aim", "Choose", map[string]any{"command": press})
	note("acted", "Wait", map[string]any{})
	backUp := core.Action{Verb: core.BackUp, Metres: 0.2}
	must(errors.Join(run.Write("command", map[string]any{"command": backUp}), run.Write("result", finished)))
	reading := core.Evidence{Source: "ollama:a", Answer: "Enjoy your " + drink + "!", Crop: core.Box{80, 40, 320, 70}}
	reading.Frame, reading.Captured = frame(reading.Answer)
	must(errors.Join(
		run.Write("evidence", map[string]any{"check": check.String(), "evidence": reading}),
		run.Write("findings", []verify.Finding{{Status: verify.Met, Case: verify.Case{Check: check, Evidence: []core.Evidence{reading}}}}),
		run.Write("verdict", map[string]any{"verdict": verdict}), run.Close()))
	return run.Dir
}

// orders are of one machine, as its stored panel says.
func orders(t *testing.T, n int) (parent string, dirs []string) {
	parent = t.TempDir()
	for i := range n {
		dirs = append(dirs, order(parent, i, core.Verified))
		edit(dirs[i], `"verdict":"verified"`, `"verdict":"verified","learned":{"panel":"vendor"}`)
	}
	return parent, dirs
}

func edit(dir, old, with string) {
	path := filepath.Join(dir, eventsFile)
	must(os.WriteFile(path, bytes.ReplaceAll(testkit.Must(os.ReadFile(path)), []byte(old), []byte(with)), 0o600))
}

func TestFieldRunsGiveQuestionsWithOneRightOption(t *testing.T) {
	t.Parallel()
	parent, dirs := orders(t, 15)
	for _, dir := range dirs[:5] {
		must(record.WriteLabel(dir, record.Label{Outcome: record.Success, Note: "drunk"}))
	}
	s := exported(t, 1, parent)
	missing := []string{"verification_action/img2video", "verification_action/video2video"}
	sourced := s.Truth[byPerson] > 0 && s.Truth[byModel] > 0 && s.Truth[bySimulator] == 0
	if !slices.Equal(s.Missing, missing) || s.OpenEpisodes != 5 || !sourced ||
		s.Skipped[noDistractors] == 0 || s.Devices["vendor"] != s.Questions {
		t.Fatalf("got %+v", s.Summary)
	}
	annotations := s.annotations()
	drinkOf := func(episode string) string { return strings.TrimPrefix(annotations[episode].Goal, "Make me a ") }
	for folder := range s.Folders {
		for _, r := range s.rows(folder) {
			switch {
			case r.OptionEpisodes != nil:
				onlyRight(t, r, r.OptionEpisodes, func(episode string) bool { return drinkOf(episode) == drinkOf(r.Episode) })
			case strings.HasPrefix(folder, "verification_action"):
				onlyRight(t, r, r.texts(), func(option string) bool { return option == `back up and check "screen"` })
			case !strings.HasPrefix(folder, "ui_grounding"):
				onlyRight(t, r, r.texts(), func(option string) bool { return strings.Contains(option, drinkOf(r.Episode)) })
			}
		}
	}
	for _, a := range annotations {
		press, check := a.Steps[0], a.Steps[1]
		read, labelled := press.After.UI[0], a.Outcome.Note == "drunk"
		stepsRight := len(a.Steps) == 2 && press.Action.Kind == kindUI && check.Action.Kind == kindVerification
		readRight := read.Truth == byModel && read.Evidence.Source == "ollama:a" && read.Evidence.Frame == check.After.Frame
		if (a.Outcome.Truth == byPerson) != labelled || !stepsRight || !readRight || len(press.Before.UI) > 0 {
			t.Errorf("got %+v", a)
		}
	}
}

func TestTheSeedAloneDecidesTheSet(t *testing.T) {
	t.Parallel()
	parent, dirs := orders(t, 4)
	moved := t.TempDir()
	must(os.CopyFS(moved, os.DirFS(parent)))
	slices.Reverse(dirs)
	first := exported(t, 7, moved).digests()
	again := exported(t, 7, dirs...).digests()
	for name, digest := range first {
		if again[name] != digest || len(again) != len(first) {
			t.Errorf("the runs' order or place changed %s", name)
		}
	}
	if other := exported(t, 8, parent).digests(); other["action/img2txt/vqa.json"] == first["action/img2txt/vqa.json"] {
		t.Error("another seed gave the same questions")
	}
}

func TestDamagedRunsAreExportedOrCounted(t *testing.T) {
	t.Parallel()
	parent, dirs := orders(t, 10)
	events := testkit.Must(os.ReadFile(filepath.Join(dirs[0], eventsFile)))
	outside := testkit.File(t, "private.jpg", string(testkit.Must(pix.JPEG(vendor(0, "private").Image))))
	must(errors.Join(
		os.WriteFile(filepath.Join(dirs[0], eventsFile), events[:bytes.Index(events, []byte(`"findings"`))], 0o600),
		os.Truncate(filepath.Join(dirs[1], "frames/0003-frame.jpg"), 2000),
		os.RemoveAll(filepath.Join(dirs[2], "frames")),
		os.WriteFile(filepath.Join(dirs[3], "label.json"), []byte(`{"version":1,"outcome":"maybe"}`), 0o600),
		os.WriteFile(filepath.Join(dirs[4], "label.json"), []byte("\ufeff{\"version\": 1, \"outcome\": \"failure\"}\r\n"), 0o600),
		os.WriteFile(filepath.Join(dirs[5], "truth.json"), []byte(`{"version":2}`), 0o600),
		os.CopyFS(filepath.Join(parent, "copy"), os.DirFS(dirs[6])),
		os.Remove(filepath.Join(dirs[7], "frames/0002-frame.jpg")), os.Symlink(outside, filepath.Join(dirs[7], "frames/0002-frame.jpg")),
	))
	edit(dirs[9], `"event":"goal","data":{`,
		`"event":"start","data":{"settings":{"record":{"pictures":"panel"}}}}`+"\n"+`{"v":1,"event":"goal","data":{`)
	edit(dirs[8], `"event":"aim"`, `"event":aim`)
	s := exported(t, 1, parent, dirs[6])
	reasons := map[string]int{}
	for _, run := range s.SkippedRuns {
		reasons[run.Reason]++
	}
	if !maps.Equal(reasons, map[string]int{unreadable: 3, frameless: 1, duplicate: 1}) ||
		s.Runs != 11 || s.Episodes != 6 || s.PanelsOnly != 1 || s.CutShort != 1 || s.Disputed != 1 || s.LostFrames != 2 {
		t.Errorf("got %+v", s.Summary)
	}
	var report strings.Builder
	must(s.Print(&report))
	for _, want := range []string{"use success or failure", "update tci", "events.jsonl:6", "a copy of another 1, no frames 1, unreadable 3"} {
		if !strings.Contains(report.String(), want) {
			t.Errorf("the report lacks %q:\n%s", want, &report)
		}
	}
	if slices.Contains(slices.Collect(maps.Values(s.digests())), digest(outside)) {
		t.Error("a file from outside the record was exported")
	}
	annotations := s.annotations()
	for folder := range s.Folders {
		for _, r := range s.rows(folder) {
			outcome := annotations[r.Episode].Outcome
			if outcome.Disputed || outcome.Value != success || annotations[r.Episode].Run == filepath.Base(dirs[9]) {
				t.Errorf("%s asks about a run with the outcome %+v", folder, outcome)
			}
		}
	}
}

func TestNothingIsOverwrittenOrLeftHalfDone(t *testing.T) {
	t.Parallel()
	parent, _ := orders(t, 1)
	for want, x := range map[string]Export{
		"is not empty":        {Runs: []string{parent}, Out: parent},
		"holds no run record": {Runs: []string{t.TempDir()}, Out: t.TempDir()},
		"no such file":        {Runs: []string{parent + "/typo"}, Out: t.TempDir()},
	} {
		if _, err := x.Do(t.Context()); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, and not %q", err, want)
		}
	}
	ctx, stop := context.WithCancel(t.Context())
	x := Export{Runs: []string{parent}, Out: t.TempDir(), Progress: func(int) func() { return stop }}
	if _, err := x.Do(ctx); !errors.Is(err, context.Canceled) || len(testkit.Must(os.ReadDir(x.Out))) > 0 {
		t.Errorf("an interrupted export gave %v, or left files", err)
	}
}
