package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tci/internal/inspect"
	"tci/internal/testkit"
	"tci/internal/testkit/drawn"
)

func TestBoxesAreReadWithNoPanel(t *testing.T) {
	t.Parallel()
	d := drawn.New(1, drawn.State{Lit: 1, Digits: "47"})
	photo, drawing := jpegFile(t, d.Picture), filepath.Join(t.TempDir(), "seen.png")
	lamp, display := "--lamp=power="+inspect.BoxText(d.Lamps[0].Box), "--display=clock="+inspect.BoxText(d.Displays[0].Box)
	first := start(t, "read", photo, lamp, display, "--display=wall=0,0,60,30", "--json", "--draw", drawing).exit(statusFine)
	r := decode[reading](t, first.stdout.String())
	misread := orNull(r.Values["power"]) != "lit" || orNull(r.Values["clock"]) != "47"
	if r.Panel != nil || len(r.Values) != 3 || misread || r.Values["wall"] != nil {
		t.Errorf("it reads %s", r)
	}
	if _, err := os.Stat(drawing); err != nil {
		t.Error(err)
	}
	if text := start(t, "read", photo, display).exit(statusFine).stdout.String(); !strings.Contains(text, "clock: 47") {
		t.Errorf("it prints %q", text)
	}
	damaged := filepath.Dir(testkit.File(t, "display.onnx", "no network"))
	for want, flags := range map[string][]string{
		"outside the photo":    {"--display=a=5000,0,5100,50"},
		"repeats the name":     {display, "--lamp=Clock=1,1,20,20"},
		"leave out --panels":   {display, "--panels", t.TempDir()},
		"the file is damaged":  {display, "--config", testkit.File(t, "lab.yaml", "version: 1\nnetworks: "+damaged)},
		"write it like power=": {"--lamp=1,2,3,4"},
	} {
		if got := start(t, append([]string{"read", photo}, flags...)...).exit(statusBadInput).stderr.String(); !strings.Contains(got, want) {
			t.Errorf("%v gives %q", flags, got)
		}
	}
}

type readingScores struct {
	N, Right, Wrong, Null int
	Kinds                 map[string]struct{ N, Right, Wrong, Null int }
	Skipped               []struct{ Reason string }
	Out                   *string
}

func TestReadingIsScored(t *testing.T) {
	t.Parallel()
	d := drawn.New(1, drawn.State{Lit: 1, Digits: "47"})
	photo := jpegFile(t, d.Picture)
	line := func(kind, value, box string) string {
		return fmt.Sprintf(`{"image": %q, "kind": %q, "value": %s, "box": [%s]}`+"\r\n", filepath.Base(photo), kind, value, box)
	}
	display, wall := inspect.BoxText(d.Displays[0].Box), "0,0,60,30"
	lines := "\ufeff" + line("display", `"47"`, display) + line("display", "47", display) + line("display", `"4.7"`, display) +
		line("display", "null", wall) + line("display", `"1"`, wall) + line("Lamp", `"Lit"`, inspect.BoxText(d.Lamps[0].Box)) +
		line("lamp", `"on"`, wall) + line("display", `"1"`, "5000,0,5100,50") + "{\n"
	file := filepath.Join(filepath.Dir(photo), "readings.jsonl")
	if err := os.WriteFile(file, []byte(lines), 0o644); err != nil {
		t.Fatal(err)
	}
	s := decode[readingScores](t, start(t, "eval", "reading", file, "--json").exit(statusFine).stdout.String())
	if s.N != 6 || s.Right != 4 || s.Wrong != 1 || s.Null != 1 || s.Kinds["lamp"].Right != 1 || len(s.Skipped) != 3 || s.Out != nil {
		t.Errorf("the scores are %+v", s)
	}
	out := t.TempDir()
	start(t, "eval", "reading", file, "--out", out).exit(statusFine)
	again := decode[readingScores](t, start(t, "eval", "rescore", out, "--json").exit(statusFine).stdout.String())
	if again.Right != s.Right || again.Out == nil {
		t.Errorf("scored again, they are %+v", again)
	}
}
