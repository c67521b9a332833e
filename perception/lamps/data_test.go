package lamps_test

import (
	"bytes"
	"encoding/json"
	"image"
	"os"
	"path/filepath"
	"testing"

	"tci/core"
	"tci/core/av"
	"tci/internal/testkit"
	"tci/perception"
)

// panel is a picture with its lamps and their true states.
type panel struct {
	name    string
	picture *image.RGBA
	boxes   []core.Box
	truth   []string
}

// with adds lamps, each given as its centre and its half width.
func (p panel) with(state string, lamps ...[3]int) panel {
	for _, l := range lamps {
		p.boxes, p.truth = append(p.boxes, core.Box{l[0] - l[2], l[1] - l[2], l[0] + l[2], l[1] + l[2]}), append(p.truth, state)
	}
	return p
}

func photo(t *testing.T, name string) panel {
	return panel{name: name, picture: testkit.Must(perception.LoadPhoto(filepath.Join(testkit.Need(t, "TCI_TESTDATA"), name)))}
}

// photos has every real still. The boxes written here are model-labelled.
func photos(t *testing.T) []panel {
	type at = [3]int
	return append(elevators(t),
		photo(t, "displays/easitm1638/tm1638_leds.jpg").
			with("unlit", at{1240, 1578, 62}, at{1424, 1542, 62}, at{1612, 1505, 62}, at{1800, 1467, 62}, at{2376, 1348, 66}).
			with("lit", at{1993, 1425, 64}, at{2181, 1388, 64}, at{2574, 1312, 70}, at{1673, 1243, 40}),
		photo(t, "displays/mcauser-tm1638/tm1638_01234567.jpg").
			with("lit", at{915, 221, 19}, at{1088, 226, 19}, at{1258, 229, 19}, at{1439, 229, 19}, at{851, 401, 16}).
			with("unlit", at{1006, 216, 19}, at{1171, 226, 19}, at{1340, 230, 19}, at{1521, 238, 19}),
		photo(t, "displays/bestway-spa/bestway_panel_off.jpg").
			with("unlit", at{828, 886, 30}, at{939, 886, 30}, at{1050, 886, 30}, at{1139, 707, 30}, at{1137, 791, 30}).
			with("unlit", at{939, 1009, 100}, at{625, 1199, 105}, at{1067, 1346, 105}, at{1262, 1197, 105}, at{1342, 748, 105}),
		photo(t, "displays/intex-spa/intex_panel_off.jpg").
			with("unlit", at{682, 550, 85}, at{625, 888, 85}, at{1339, 488, 70}, at{1406, 751, 70}, at{1055, 1052, 75}, at{814, 1239, 75}),
		photo(t, "appliance-photos/elems/083-038.jpg").with("unlit", at{3270, 1516, 95}, at{3270, 1338, 95}),
		photo(t, "appliance-photos/elems/009-016.jpg").with("unlit", at{943, 76, 40}),
		photo(t, "appliance-photos/elems/020-027.jpg").with("unlit", at{632, 308, 38}, at{913, 457, 58}),
		photo(t, "appliance-photos/elems/037-025.jpg").with("unlit", at{127, 712, 52}, at{258, 695, 52}),
		photo(t, "appliance-photos/elems/034-054.jpg").with("unlit", at{830, 172, 126}, at{835, 610, 124}),
	)
}

func elevators(t *testing.T) (panels []panel) {
	lines := testkit.Must(os.ReadFile(filepath.Join(testkit.Need(t, "TCI_TESTDATA"), "elevators/grounding.jsonl")))
	for line := range bytes.Lines(lines) {
		var button struct {
			Image string
			Box   core.Box
			Lit   *bool
		}
		if err := json.Unmarshal(line, &button); err != nil {
			t.Fatal(err)
		}
		if button.Lit == nil {
			continue
		}
		if name := "elevators/" + button.Image; len(panels) == 0 || panels[len(panels)-1].name != name {
			panels = append(panels, photo(t, name))
		}
		p := &panels[len(panels)-1]
		p.boxes, p.truth = append(p.boxes, button.Box), append(p.truth, word(*button.Lit))
	}
	return panels
}

func word(lit bool) string {
	if lit {
		return "lit"
	}
	return "unlit"
}

// frames returns a video's first frame after each of some rising times, in seconds.
func frames(t *testing.T, name string, times ...float64) (pictures []*image.RGBA) {
	file := testkit.Must(av.OpenFile(filepath.Join(testkit.Need(t, "TCI_TESTDATA"), name), false))
	defer file.Close()
	for len(pictures) < len(times) {
		piece := testkit.Must(file.Next())
		if piece.At.Seconds() >= times[len(pictures)] {
			pictures = append(pictures, testkit.Must(piece.Picture.Image()))
		}
		piece.Picture.Close()
	}
	return pictures
}
