package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tci/core"
	"tci/core/pix"
	"tci/internal/inspect"
	"tci/internal/teach"
	"tci/internal/testkit"
	"tci/internal/testkit/drawn"
	"tci/internal/testkit/footage"
	"tci/perception"
	"tci/planner/panel"
)

// shelf is a folder of panels, and the commands on it.
type shelf struct {
	t   *testing.T
	dir string
}

func newShelf(t *testing.T) shelf { return shelf{t, filepath.Join(t.TempDir(), "my panels")} }

func (s shelf) run(status int, args ...string) *process {
	s.t.Helper()
	return start(s.t, append(args, "--panels", s.dir)...).exit(status)
}

func (s shelf) teach(name, photo string, flags ...string) teach.Result {
	s.t.Helper()
	return decode[teach.Result](s.t, s.run(statusFine, append([]string{"teach", name, photo, "--json"}, flags...)...).stdout.String())
}

// read takes either status that goes with its answer.
func (s shelf) read(photo string, flags ...string) reading {
	s.t.Helper()
	p := start(s.t, append([]string{"read", photo, "--json", "--panels", s.dir}, flags...)...)
	if _ = p.Wait(); strings.Contains(p.stdout.String(), `"panel":null`) {
		p.exit(statusFailed)
	} else {
		p.exit(statusFine)
	}
	return decode[reading](s.t, p.stdout.String())
}

func (s shelf) load(name string) *panel.Panel {
	return testkit.Must(panel.Load(filepath.Join(s.dir, name)))
}

func orNull(text *string) string {
	if text == nil {
		return "null"
	}
	return *text
}

type reading struct{ inspect.Reading }

func (r reading) String() string {
	text := orNull(r.Panel) + "/" + orNull(r.Screen)
	for _, name := range slices.Sorted(maps.Keys(r.Values)) {
		text += " " + orNull(r.Values[name])
	}
	return text
}

func jpegFile(t *testing.T, picture *image.RGBA) string {
	return testkit.File(t, "a photo.jpg", string(testkit.Must(pix.JPEG(picture))))
}

func boxFlags(flag string, regions []core.Region) []string {
	return listOf(regions, func(r core.Region) string { return "--" + flag + "=" + r.Name + "=" + inspect.BoxText(r.Box) })
}

func partFlags(d drawn.Panel, more ...string) []string {
	return slices.Concat(boxFlags("control", d.Controls), boxFlags("lamp", d.Lamps), boxFlags("display", d.Displays), more)
}

var fromTheSide = footage.Shot{Pose: footage.Pose{X: 620, Y: 370, Zoom: 0.9, Yaw: 0.4, Roll: 0.08}, Gain: 0.85, Noise: 1}

func sideView(t *testing.T, seed uint64, state drawn.State) string {
	return jpegFile(t, footage.Film(drawn.New(seed, state).Picture, drawn.Size, fromTheSide))
}

func TestAPanelIsTaughtReadShownAndForgotten(t *testing.T) {
	t.Parallel()
	const name, odd = "热水, A=1", "a=b, \x1b[2Jc"
	s, d := newShelf(t), drawn.New(1, drawn.State{Digits: "1200", Lit: 1})
	d.Controls[0].Name = odd
	notes := testkit.File(t, "n.txt", "\ufeffShut it.\r\nWait.\r\n")
	result := s.teach(name, jpegFile(t, d.Picture), partFlags(d, "--forbid", odd, "--notes-file", notes)...)
	check := testkit.Must(perception.LoadPhoto(result.Picture))
	if check.Rect.Size() != drawn.Size || orNull(result.Values["clock"]) != "1200" || len(result.Warnings) > 0 {
		t.Errorf("%+v", result)
	}

	drawing := filepath.Join(t.TempDir(), "seen.png")
	r := s.read(sideView(t, 1, drawn.State{Digits: "0347", Lit: 3}), "--draw", drawing)
	want := core.BoxOf(fromTheSide.Bounds(drawn.Size, d.Controls[0].Box.Rect()))
	misplaced := !r.Controls[odd].Rect().In(want.Rect().Inset(-4)) || !r.Controls[odd].Contains(want.Centre())
	if r.String() != name+"/main 0347 unlit unlit lit" || misplaced {
		t.Errorf("read %s, with the key at %v and not %v", r, r.Controls[odd], want)
	}
	seen := testkit.Must(perception.LoadPhoto(drawing))
	if seen.RGBAAt(r.Controls[odd].Centre()[0], r.Controls[odd][3]) != (color.RGBA{80, 255, 80, 255}) {
		t.Error("the key is not drawn")
	}
	// This one has the same grid of keys, with other words on them.
	if r := s.read(sideView(t, 9, drawn.State{})); r.Panel != nil {
		t.Errorf("another panel is read as %s", r)
	}

	shown := s.run(statusFine, "panels", "show", name).stdout.String()
	if strings.Contains(shown, "\x1b") || !strings.Contains(shown, "notes  Wait.\n forbidden  a=b,") {
		t.Error(shown)
	}
	if shown := s.run(statusFine, "panels", "show", name, "--json").stdout.String(); !strings.Contains(shown, `"notes":"Shut it.\nWait."`) {
		t.Error(shown)
	}
	if listed := s.run(statusFine, "panels").stdout.String(); !strings.HasPrefix(listed, name+": 1 screen,") {
		t.Error(listed)
	}
	s.run(statusBadInput, "panels", "forget", "../my panels/"+name)
	s.run(statusFine, "panels", "forget", name)
	if listed := s.run(statusFine, "panels", "list", "--json").stdout.String(); listed != `{"panels":[],"skipped":[]}`+"\n" {
		t.Error(listed)
	}
}

func TestScreensAreTaughtOneByOne(t *testing.T) {
	t.Parallel()
	s, size, strength := newShelf(t), drawn.New(1, drawn.State{Title: "Select size"}), drawn.New(1, drawn.State{Title: "Select strength"})
	size.Controls[0].Name = "x=1"
	s.teach("coffee", jpegFile(t, size.Picture),
		partFlags(size, "--screen=size", "--leads", "X=1=../y=2", "--says", "Select size", "--place=hall")...)
	result := s.teach("Coffee", jpegFile(t, strength.Picture), partFlags(strength, "--screen", "../y=2")...)
	if filepath.Dir(result.Picture) != filepath.Join(s.dir, "coffee") {
		t.Errorf("the drawing is at %s", result.Picture)
	}
	again := s.teach("coffee", jpegFile(t, size.Picture), boxFlags("control", size.Controls)...)
	if !strings.Contains(fmt.Sprint(again.Warnings), `same as screen "size"`) {
		t.Errorf("%+v", again)
	}
	p := s.load("coffee")
	wantTransition := "on size, press x=1, to ../y=2"
	if p.Place != "hall" || len(p.Screens) != 3 || len(p.Transitions) != 1 || transitionText(p.Transitions[0]) != wantTransition {
		t.Errorf("%+v", p)
	}
	for title, want := range map[string]string{"Select strength": "../y=2", "Out of order": "null"} {
		if r := s.read(sideView(t, 1, drawn.State{Title: title})); orNull(r.Panel) != "coffee" || orNull(r.Screen) != want {
			t.Errorf("%s is read as %s", title, r)
		}
	}
}

func TestLookAlikesNeedAPlaceAndDamageIsSkipped(t *testing.T) {
	t.Parallel()
	s, d := newShelf(t), drawn.New(1, drawn.State{Title: "Ready"})
	photo := jpegFile(t, d.Picture)
	s.teach("first", photo, partFlags(d, "--place=hall")...)
	result := s.teach("second", photo, partFlags(d, "--place=attic")...)
	if !strings.Contains(fmt.Sprint(result.Warnings), `matches panel "first"`) {
		t.Errorf("%+v", result)
	}
	if r := s.read(photo); r.Panel != nil || !slices.Equal(r.Candidates, []string{"first", "second"}) {
		t.Errorf("%s, of %v", r, r.Candidates)
	}
	config := testkit.File(t, "lab.yaml", fmt.Sprintf("panels: %q\nplace: attic", s.dir))
	got := start(t, "read", sideView(t, 1, drawn.State{Title: "Door open"}), "--config", config).exit(statusFine).stdout.String()
	if !strings.Contains(got, "panel  second") || !strings.Contains(got, "differs") {
		t.Error(got)
	}
	if err := os.WriteFile(filepath.Join(s.dir, "second", panel.File), []byte("version: 1\nscreens: ["), 0o600); err != nil {
		t.Fatal(err)
	}
	if r := s.read(photo); orNull(r.Panel) != "first" || len(r.Skipped) != 1 || r.Skipped[0].Panel != "second" {
		t.Errorf("%s, skipping %v", r, r.Skipped)
	}
	s.run(statusBadInput, append([]string{"teach", "second", photo}, partFlags(d)...)...)
}

func TestAPhonesPhotoIsTurnedAndKeepsItsSmallLamps(t *testing.T) {
	t.Parallel()
	s, d := newShelf(t), drawn.New(1, drawn.State{Digits: "59", Lit: 2})
	// The panel is a third of the photo's width, and the file lies on its side.
	upright := footage.Film(d.Picture, image.Pt(4000, 3000), footage.Shot{Pose: footage.Pose{X: 2000, Y: 1500, Zoom: 1}})
	const exif = "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08" +
		"\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	data := string(testkit.Must(pix.JPEG(pix.Turn(upright, 3))))
	result := s.teach("oven", testkit.File(t, "IMG.JPG", data[:2]+exif+data[2:]), partFlags(d)...)
	if orNull(result.Values["lamp 2"]) != "lit" {
		t.Errorf("%+v", result)
	}
	screen := s.load("oven").Screens[0]
	stored := testkit.Must(os.ReadFile(filepath.Join(s.dir, "oven", screen.Picture)))
	if bytes.Contains(stored, []byte("Exif")) || screen.Lamps[0].Box.Rect().Dx() < 24 {
		t.Errorf("stored %+v", screen)
	}
	var file bytes.Buffer
	if err := png.Encode(&file, drawn.New(1, drawn.State{Digits: "60", Lit: 1}).Picture); err != nil {
		t.Fatal(err)
	}
	if r := s.read(testkit.File(t, "now.png", file.String())); r.String() != "oven/main 60 lit unlit unlit" {
		t.Error(r)
	}
}

func TestAModelProposesTheBoxes(t *testing.T) {
	t.Parallel()
	s, d := newShelf(t), drawn.New(1, drawn.State{Digits: "42", Lit: 1})
	config := testkit.File(t, "lab.yaml", serveModel(t, func(kind, _ string, _ []byte) (string, error) {
		const part = `{"kind": %q, "name": %q, "box": [%s]}`
		return fmt.Sprintf(`{%q: [`+part+","+part+","+part+"]}", kind, "control", "its word", inspect.BoxText(d.Controls[0].Box),
			"lamp", "power", inspect.BoxText(d.Lamps[0].Box), "display", "timer", inspect.BoxText(d.Displays[0].Box)), nil
	}))
	mine := "mine=" + inspect.BoxText(d.Controls[0].Box)
	got := s.run(statusFine, "teach", "oven", jpegFile(t, d.Picture), "--config", config, "--propose", "--control", mine).stdout.String()
	proposed := "timer=" + inspect.BoxText(d.Displays[0].Box) + ", 42, proposed by openai:script"
	if !strings.Contains(got, proposed) || strings.Contains(got, "its word") || len(s.load("oven").Screens[0].Parts()) != 3 {
		t.Error(got)
	}
}

func TestABadLessonSaysWhyAndStoresNothing(t *testing.T) {
	t.Parallel()
	s, photo := newShelf(t), jpegFile(t, drawn.New(1, drawn.State{}).Picture)
	const key = "--control=Start=400,300,500,360"
	for want, args := range map[string][]string{
		"cannot name a panel":      {"../oven", photo, key},
		"1280x720 when upright":    {"oven", photo, "--lamp=on=1270,700,1400,800"},
		"not a width and height":   {"oven", photo, key, "--varies=400,300,50,60"},
		"repeats the name":         {"oven", photo, key, "--control=START=1,1,50,50"},
		"did you mean Start?":      {"oven", photo, key, "--leads=Stat=busy"},
		"nothing here can propose": {"oven", photo},
		"the photo itself":         {"oven", photo, key, "--draw", photo},
		"could not be recognised":  {"oven", jpegFile(t, image.NewRGBA(image.Rect(0, 0, 640, 480))), key},
	} {
		if got := s.run(statusBadInput, append([]string{"teach"}, args...)...).stderr.String(); !strings.Contains(got, want) {
			t.Errorf("%s: %s", want, got)
		}
	}
	if left, _ := os.ReadDir(s.dir); len(left) > 0 {
		t.Errorf("left %v", left)
	}
	if got := start(t, "read", photo).exit(statusBadInput).stderr.String(); !strings.Contains(got, "--panels DIR") {
		t.Error(got)
	}
}
