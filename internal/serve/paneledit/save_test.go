package paneledit

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"tci/internal/testkit"
	"tci/planner/panel"
)

const knowledge = `forbidden: [Start]
transitions: [{on: main, press: Clock}]
goals:
  - say: [add time]
    checks: [{look_at: the display, says: "0:20"}]
    routes: [{when: {the display: "12:00"}, steps: [{on: main, press: "+10 sec", count: 2}]}]
`

func microwave(t *testing.T) (Folder, func(name string) *panel.Panel) {
	f := Folder{Dir: t.TempDir()}
	file := filepath.Join(f.Dir, "oven", panel.File)
	err := os.CopyFS(filepath.Dir(file), os.DirFS("../../../scenarios/panels/microwave"))
	if err = errors.Join(err, os.WriteFile(file, append(testkit.Must(os.ReadFile(file)), knowledge...), 0o600)); err != nil {
		t.Fatal(err)
	}
	return f, func(name string) *panel.Panel { return testkit.Must(panel.Load(filepath.Join(f.Dir, name))) }
}

func TestWhatADocumentDoesNotShowIsKeptAndFollowsItsNames(t *testing.T) {
	f, load := microwave(t)
	before := load("oven")
	if testkit.Must(f.Save("oven", testkit.Must(f.Open("oven")))); !reflect.DeepEqual(load("oven"), before) {
		t.Errorf("storing it unchanged gave %+v", load("oven"))
	}
	d := testkit.Must(f.Open("oven"))
	parts := d.Screens[0].Parts
	d.Name, d.Screens[0].Name, parts[4].Name, parts[7].Name = "cooker", "keys", "Ten more", "Go"
	d.Screens[0].Parts = append(parts[:3], parts[4:]...) // Without Clock.
	testkit.Must(f.Save("oven", d))
	after := load("cooker")
	step := after.Goals[0].Routes[0].Steps[0]
	if step.On != "keys" || step.Action.Target != "Ten more" || after.ThingNamed("Ten more") == nil || !after.Forbids("Go") ||
		len(after.Transitions) > 0 {
		t.Errorf("got %+v", after)
	}
}

func TestARefusedDocumentChangesNothing(t *testing.T) {
	f, load := microwave(t)
	before := load("oven")
	_ = os.Mkdir(filepath.Join(f.Dir, "taken"), 0o700)
	for want, spoil := range map[string]func(*Document){
		`needs "+10 sec"`:  func(d *Document) { d.Screens[0].Parts = d.Screens[0].Parts[:4] },
		"two boxes":        func(d *Document) { d.Screens[0].Parts[0].Name = "stop" },
		"outside":          func(d *Document) { d.Screens[0].Parts[0].Box = [4]int{5000, 5000, 5100, 5100} },
		"has been changed": func(d *Document) { d.Revision = "old" },
		"open that one":    func(d *Document) { d.Revision = "" },
		`"taken" already`:  func(d *Document) { d.Name = "Taken" },
		"cannot name":      func(d *Document) { d.Name = "../out" },
		"no words":         func(d *Document) { d.Goals[0].Say = []string{" "} },
		"whole JPEG":       func(d *Document) { d.Screens[0].Photo = []byte("text") },
	} {
		d := testkit.Must(f.Open("oven"))
		spoil(&d)
		if _, err := f.Save("oven", d); err == nil || !strings.Contains(err.Error(), want) || !reflect.DeepEqual(load("oven"), before) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := f.Picture("oven", "../oven/keys.jpg"); !errors.Is(err, ErrMissing) {
		t.Errorf("a file that the panel does not name: %v", err)
	}
}
