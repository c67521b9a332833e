package memory

import (
	"fmt"
	"image"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"tci/core"
	"tci/internal/testkit"
	"tci/internal/testkit/drawn"
	"tci/internal/testkit/footage"
	"tci/planner/panel"
)

// emptyMemory has a cache of its own.
func emptyMemory(t testing.TB) *Memory {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	return testkit.Must(Open(filepath.Join(t.TempDir(), "panels")))
}

func storeDrawn(t testing.TB, m *Memory, name, place string, d drawn.Panel) {
	t.Helper()
	if err := m.Update(name, func(p *panel.Panel, keep func(*image.RGBA) (string, error)) error {
		picture, err := keep(d.Picture)
		p.Place, p.Screens = place, []panel.Screen{{Name: "main", Picture: picture, Controls: d.Controls, Lamps: d.Lamps, Displays: d.Displays}}
		return err
	}); err != nil {
		t.Fatal(err)
	}
}

var (
	asTaught   = drawn.State{Digits: "1200", Lit: 1}
	asSeen     = drawn.State{Digits: "0347", Lit: 3}
	seenValues = map[string]string{"clock": "0347", "lamp 1": "unlit", "lamp 2": "unlit", "lamp 3": "lit"}
	aslant     = footage.Shot{Pose: footage.Pose{X: 620, Y: 370, Zoom: 0.9, Yaw: 0.4, Roll: 0.08}, Gain: 0.85, Noise: 1}
)

func seenAslant(seed uint64) *image.RGBA {
	frame := footage.Film(drawn.New(seed, asSeen).Picture, drawn.Size, aslant)
	for i := 3; i < len(frame.Pix); i += 4 {
		frame.Pix[i] = 255 // The gain dims this too, and what is transparent is out of view.
	}
	return frame
}

func recognised(m *Memory, frame *image.RGBA, place string) (names string) {
	for _, match := range testkit.Must(m.Recognise(frame, place)) {
		names += match.Panel.Name
	}
	return names
}

func TestAStoredPanelIsReadInAnotherStateAndView(t *testing.T) {
	m := emptyMemory(t)
	storeDrawn(t, m, "a", "hall", drawn.New(1, asTaught))
	storeDrawn(t, m, "b", "", drawn.New(2, asTaught))
	matches := testkit.Must(m.Recognise(seenAslant(1), ""))
	onlyA := len(matches) == 1 && matches[0].Panel.Name == "a" && matches[0].Same
	if !onlyA || matches[0].OtherKeys() || !maps.Equal(testkit.Must(matches[0].Values()), seenValues) {
		t.Fatalf("saw %d panels: %v", len(matches), testkit.Must(matches[0].Values()))
	}
	at := func(n uint64, place string) string { return recognised(m, seenAslant(n), place) }
	if got := at(1, "Hall") + "," + at(1, "attic") + "," + at(2, "attic") + "," + at(3, ""); got != "a,,b," {
		t.Errorf("by place: %s", got)
	}
}

func TestADisplayThatIsCutOffIsNotRead(t *testing.T) {
	m, d := emptyMemory(t), drawn.New(1, asSeen)
	storeDrawn(t, m, "a", "", d)
	frame := footage.Film(d.Picture, drawn.Size,
		footage.Shot{Pose: footage.Pose{X: float64(640 + d.Displays[0].Box[0] + 72), Y: 360, Zoom: 1}})
	if values := testkit.Must(testkit.Must(m.Recognise(frame, ""))[0].Values()); values["clock"] != "" || values["lamp 3"] != "lit" {
		t.Error(values)
	}
}

func TestDamageIsNamedAndABareScreenIsNone(t *testing.T) {
	m := emptyMemory(t)
	for i, name := range []string{"good", "cut", "resized"} {
		storeDrawn(t, m, name, "", drawn.New(uint64(i), asTaught))
	}
	storeDrawn(t, m, "bare", "", drawn.Panel{Picture: image.NewRGBA(image.Rect(0, 0, 200, 200))})
	path := func(i int) string { return filepath.Join(m.dir, m.Panels()[i].Name, m.Panels()[i].Screens[0].Picture) }
	for i, data := range map[int][]byte{1: []byte("version https://git-lfs"), 3: testkit.Must(os.ReadFile(path(0)))} {
		if err := os.WriteFile(path(i), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	m = testkit.Must(Open(m.dir))
	skipped := fmt.Sprint(m.Skipped())
	if len(m.Panels()) != 2 || !strings.Contains(skipped, `"cut" is skipped`) || !strings.Contains(skipped, "which is 200x200") {
		t.Errorf("%d panels, and %s", len(m.Panels()), skipped)
	}
	for name, want := range map[string]string{"cut": "damaged", "good": "outside"} {
		if err := m.Update(name, func(p *panel.Panel, _ func(*image.RGBA) (string, error)) error {
			p.Screens[0].Lamps[0].Box = core.Box{2000, 0, 2010, 10}
			return nil
		}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", name, err)
		}
	}
	if got := recognised(m, seenAslant(0), ""); got != "good" {
		t.Errorf("recognised %q", got)
	}
}

func TestTheCacheSparesDecodingAndMayBeDamaged(t *testing.T) {
	m := emptyMemory(t)
	storeDrawn(t, m, "a", "", drawn.New(1, asTaught))
	if kept := testkit.Must(Open(m.dir)).pictures.kept; len(kept) != 0 {
		t.Error("a picture was decoded before it was needed")
	}
	path := m.folders["a"].screens[0].cachePath()
	data := testkit.Must(os.ReadFile(path))
	if data[5]++; os.WriteFile(path, data, 0o600) != nil {
		t.Fatal("the cache cannot be written")
	}
	for _, cache := range []string{os.Getenv("XDG_CACHE_HOME"), path} { // The second is no folder.
		t.Setenv("XDG_CACHE_HOME", cache)
		if again := testkit.Must(Open(m.dir)); again.folders["a"].screens[0].size != drawn.Size || recognised(again, seenAslant(1), "") != "a" {
			t.Errorf("not recognised with the cache at %s", cache)
		}
	}
}

func TestAPictureThatAnotherProcessReplacedIsFollowed(t *testing.T) {
	writer := emptyMemory(t)
	storeDrawn(t, writer, "a", "", drawn.New(1, asTaught))
	reader := testkit.Must(Open(writer.dir))
	storeDrawn(t, writer, "a", "", drawn.New(1, asSeen))
	var group sync.WaitGroup
	for i := range 2 {
		group.Go(func() { storeDrawn(t, reader, fmt.Sprint("new ", i), "", drawn.New(uint64(5+i), asTaught)) })
		group.Go(func() {
			if got := recognised(reader, seenAslant(1), ""); got != "a" {
				t.Errorf("recognised %q", got)
			}
		})
	}
	if group.Wait(); len(reader.Panels()) != 3 {
		t.Errorf("%d panels", len(reader.Panels()))
	}
}

// The targets are 150 ms with 20 panels, and 400 ms with 200. Each round is of
// another panel, so that a picture is often decoded too.
func BenchmarkRecogniseAndRead(b *testing.B) {
	m, stored := emptyMemory(b), 0
	var frames []*image.RGBA
	for seed := range uint64(20) {
		frames = append(frames, seenAslant(seed))
	}
	for _, panels := range []int{20, 200} {
		b.Run(fmt.Sprint(panels, " panels"), func(b *testing.B) {
			for ; stored < panels; stored++ {
				storeDrawn(b, m, fmt.Sprint(stored), "", drawn.New(uint64(stored), asTaught))
			}
			recognised(m, frames[len(frames)-1], "")
			for i := 0; b.Loop(); i = (i + 1) % len(frames) {
				matches := testkit.Must(m.Recognise(frames[i], ""))
				if len(matches) == 0 || matches[0].Panel.Name != fmt.Sprint(i) || !maps.Equal(testkit.Must(matches[0].Values()), seenValues) {
					b.Fatalf("panel %d is misread, in %d views", i, len(matches))
				}
			}
		})
		b.Run(fmt.Sprint("opening ", panels), func(b *testing.B) {
			for b.Loop() {
				testkit.Must(Open(m.dir))
			}
		})
	}
}
