package panel

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"tci/core"
	"tci/core/ledger"
	"tci/internal/testkit"
)

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func filesIn(folder string) []string {
	return core.Map(testkit.Must(os.ReadDir(folder)), os.DirEntry.Name)
}

func showing(picture string) func(*Panel, Keep) error {
	return func(p *Panel, keep Keep) error {
		p.Screens = []Screen{{Name: "main", Picture: keep([]byte(picture), ".jpg")}}
		return nil
	}
}

func TestWritersLoseNoUpdateAndReadersSeeNoDamage(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for i := range 12 {
		writers.Go(func() {
			testkit.Must(Update(dir, []string{"oven", "Oven"}[i%2], func(p *Panel, keep Keep) error {
				p.Forbidden = append(p.Forbidden, fmt.Sprint(i))
				return showing(fmt.Sprint(i))(p, keep)
			}))
			for range 20 {
				if _, err := Load(filepath.Join(dir, testkit.Must(Folder(dir, "oven")))); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	names := filesIn(dir)
	folder := filepath.Join(dir, names[0])
	if p := testkit.Must(Load(folder)); len(names) != 1 || len(p.Forbidden) != 12 || len(filesIn(folder)) != 2 {
		t.Errorf("%v has %v: %+v", names, filesIn(folder), p)
	}
}

func TestOnlyUnusedPicturesOfTcisOwnAreSwept(t *testing.T) {
	dir := t.TempDir()
	folder := filepath.Join(dir, "oven")
	testkit.Must(Update(dir, "oven", showing("old")))
	retouched := pictureName([]byte("as written"), ".jpg")
	for _, name := range []string{"mine.jpg", retouched, ledger.DraftPrefix + "x", "../" + ledger.DraftPrefix + "y/" + File} {
		put(t, filepath.Join(folder, name), "other")
	}
	testkit.Must(Update(dir, "oven", func(p *Panel, keep Keep) error {
		keep([]byte("unused"), ".jpg")
		p.Goals = []Goal{{Say: []string{"bake"}, Routes: []Route{{When: map[string]string{"the door": keep([]byte("shut"), ".png")}}}}}
		return showing("new")(p, keep)
	}))
	want := []string{"mine.jpg", File, retouched, pictureName([]byte("shut"), ".png"), pictureName([]byte("new"), ".jpg")}
	if slices.Sort(want); !slices.Equal(filesIn(folder), want) || len(filesIn(dir)) != 1 {
		t.Errorf("left %v in %v", filesIn(folder), filesIn(dir))
	}
}

func TestAChangeThatFailsLeavesNothing(t *testing.T) {
	for want, spoil := range map[string]func(*Panel) error{
		"gave up":               func(*Panel) error { return errors.New("gave up") },
		"has 0 actions":         func(p *Panel) error { p.Transitions = []Transition{{}}; return nil },
		"is missing":            func(p *Panel) error { p.Screens[0].Picture = "lost.jpg"; return nil },
		"over the limit of 256": func(p *Panel) error { p.Notes = strings.Repeat("long ", 60_000); return nil },
	} {
		dir := t.TempDir()
		before := testkit.Must(Update(dir, "old", showing("old")))
		for _, name := range []string{"old", "new"} {
			_, err := Update(dir, name, func(p *Panel, keep Keep) error { return errors.Join(showing("new")(p, keep), spoil(p)) })
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: %v", want, err)
			}
		}
		folder := filepath.Join(dir, "old")
		if testkit.Must(Load(folder)).Screens[0].Picture != before.Screens[0].Picture || len(filesIn(dir)) != 1 || len(filesIn(folder)) != 2 {
			t.Errorf("%s: left %v and %v", want, filesIn(dir), filesIn(folder))
		}
	}
}

func TestADamagedPanelIsNeverOverwritten(t *testing.T) {
	dir := t.TempDir()
	outside, path := testkit.File(t, "a.jpg", ""), filepath.Join(dir, "oven", File)
	put(t, path, "")
	if err := os.Symlink(outside, filepath.Join(dir, "oven", "link.jpg")); err != nil {
		t.Fatal(err)
	}
	const screen = "version: 1\nscreens: [{name: main, picture: %q}]"
	for text, want := range map[string]string{
		"":                              "version is missing",
		"version: 2\nknobs: []":         "update tci",
		"version: 1\nscreens: [":        File + ":2",
		fmt.Sprintf(screen, "a.jpg"):    "is missing",
		fmt.Sprintf(screen, "../a.jpg"): "not a file in the panel's folder",
		fmt.Sprintf(screen, outside):    "not a file in the panel's folder",
		fmt.Sprintf(screen, "link.jpg"): "not a plain file",
	} {
		put(t, path, text)
		_, err := Update(dir, "oven", showing("new"))
		if err == nil || !strings.Contains(err.Error(), want) || string(testkit.Must(os.ReadFile(path))) != text {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAnUpdateThatChangesNothingKeepsAPersonsLayout(t *testing.T) {
	const text = "place:    'hall'\n\nversion: 1\n"
	dir := t.TempDir()
	put(t, filepath.Join(dir, "switch", File), text)
	testkit.Must(Update(dir, "switch", func(p *Panel, _ Keep) error { p.Place = "hall"; return nil }))
	if got := string(testkit.Must(os.ReadFile(filepath.Join(dir, "switch", File)))); got != text {
		t.Error(got)
	}
}

func TestForgetRemovesOnlyAPanel(t *testing.T) {
	top := t.TempDir()
	dir := filepath.Join(top, "panels")
	for _, path := range []string{File, "panels/" + File, "panels/photos/a.jpg", "panels/Oven/" + File, "shared/" + File} {
		put(t, filepath.Join(top, path), "damaged")
	}
	if err := os.Symlink("../shared", filepath.Join(dir, "linked")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"", ".", "..", "../shared", "Oven/", top, "photos", File, "absent"} {
		if _, err := Forget(dir, name); err == nil {
			t.Errorf("forgot %q", name)
		}
	}
	testkit.Must(Forget(dir, "oven"))
	testkit.Must(Forget(dir, "linked"))
	if !slices.Equal(filesIn(dir), []string{File, "photos"}) || len(filesIn(filepath.Join(top, "shared"))) != 1 {
		t.Errorf("left %v", filesIn(dir))
	}
}
