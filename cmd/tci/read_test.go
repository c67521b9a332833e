package main

import (
	"flag"
	"fmt"
	"image"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tci/core"
	"tci/internal/inspect"
	"tci/internal/testkit"
	"tci/internal/testkit/footage"
	"tci/perception"
)

var everyPhoto = flag.Bool("every-photo", false, "teach and read every real panel, which takes minutes")

// truth is a lamp's or a display's box, and what it shows: "null" for a display that is off.
type truth struct {
	box   core.Box
	value string
}

// round returns lamps from their centres and half widths.
func round(value string, lamps ...[3]int) []truth {
	return listOf(lamps, func(l [3]int) truth {
		return truth{core.Box{l[0] - l[2], l[1] - l[2], l[0] + l[2], l[1] + l[2]}, value}
	})
}

// realValues has each photo's lamps and displays. The boxes here are model-labelled.
func realValues(t *testing.T, data string) map[string][]truth {
	type at = [3]int
	photos := map[string][]truth{
		"displays/aamcrae-lcd/calculator.jpg":          {{core.Box{262, 338, 598, 442}, "12345678"}},
		"displays/mcauser-tm1637/tm1637_dead_beef.jpg": {{core.Box{890, 520, 1200, 640}, "bEEF"}, {core.Box{520, 825, 875, 985}, "dEAd"}},
		"displays/segodec/lcd_277578.jpg":              {{core.Box{20, 145, 790, 370}, "277578"}},
		"displays/jiweibo-ssocr/test1.png":             {{core.Box{0, 0, 811, 431}, "-30.37"}},
		"displays/jiweibo-ssocr/test2.png":             {{core.Box{0, 0, 633, 305}, "177.7"}},
		"displays/jiweibo-ssocr/test3.png":             {{core.Box{0, 0, 633, 299}, "078.3"}},
		"displays/jiweibo-ssocr/test4.png":             {{core.Box{0, 0, 626, 293}, "072.6"}},
		"displays/intex-spa/intex_panel_off.jpg":       {{core.Box{800, 520, 1180, 790}, "null"}},
		"displays/bestway-spa/bestway_panel_off.jpg": append(round("unlit", at{828, 886, 30}, at{939, 886, 30}, at{1050, 886, 30}),
			truth{core.Box{770, 665, 1110, 835}, "null"}),
		"displays/mcauser-tm1638/tm1638_01234567.jpg": slices.Concat([]truth{{core.Box{875, 245, 1575, 375}, "01234567"}},
			round("lit", at{915, 221, 19}, at{1088, 226, 19}, at{1258, 229, 19}, at{1439, 229, 19}),
			round("unlit", at{1006, 216, 19}, at{1171, 226, 19}, at{1340, 230, 19}, at{1521, 238, 19})),
		"displays/easitm1638/tm1638_leds.jpg": slices.Concat(round("lit", at{1993, 1425, 64}, at{2181, 1388, 64}, at{2574, 1312, 70}),
			round("unlit", at{1240, 1578, 62}, at{1424, 1542, 62}, at{1612, 1505, 62}, at{1800, 1467, 62}, at{2376, 1348, 66})),
	}
	for line := range strings.Lines(string(testkit.Must(os.ReadFile(filepath.Join(data, "elevators/grounding.jsonl"))))) {
		if key := decode[struct {
			Image string
			Box   core.Box
			Lit   *bool
		}](t, line); key.Lit != nil {
			state := "unlit"
			if *key.Lit {
				state = "lit"
			}
			photos["elevators/"+key.Image] = append(photos["elevators/"+key.Image], truth{key.Box, state})
		}
	}
	return photos
}

// refilmed is a photo at 720p from 25° to one side, in less light, with the area in view.
func refilmed(t *testing.T, path string, area image.Rectangle) string {
	photo, size := testkit.Must(perception.LoadPhoto(path)), image.Pt(1280, 720)
	around := area.Inset(-max(area.Dx(), area.Dy()) / 8).Union(area.Inset(-photo.Rect.Dy() / 5).Intersect(photo.Rect))
	centre := core.BoxOf(around).Centre()
	zoom := min(1.2, 0.9*float64(size.X)/float64(around.Dx()), 0.9*float64(size.Y)/float64(around.Dy()))
	pose := footage.Pose{X: float64(centre[0]), Y: float64(centre[1]), Zoom: zoom, Yaw: 0.44, Roll: -0.07}
	return jpegFile(t, footage.Film(photo, size, footage.Shot{Pose: pose, Gain: 0.8, Noise: 1}))
}

func TestRealLampsAndDisplaysAreReadOrNull(t *testing.T) {
	data, s := testkit.Need(t, "TCI_TESTDATA"), newShelf(t)
	t.Parallel()
	photos, areas := realValues(t, data), map[string]image.Rectangle{}
	maps.DeleteFunc(photos, func(file string, _ []truth) bool {
		return !*everyPhoto && !slices.Contains([]string{"tm1638_01234567.jpg", "test3.png", "3.jpg"}, filepath.Base(file))
	})
	for file, truths := range photos {
		var flags []string
		for i, part := range truths {
			kind := "display"
			if strings.HasSuffix(part.value, "lit") {
				kind = "lamp"
			}
			flags, areas[file] = append(flags, fmt.Sprintf("--%s=%d=%s", kind, i, inspect.BoxText(part.box))), areas[file].Union(part.box.Rect())
		}
		// The four are of one multimeter.
		if strings.Contains(file, "jiweibo") {
			flags = append(flags, "--place", file)
		}
		s.teach(filepath.Base(file), filepath.Join(data, file), flags...)
	}
	var all, right [2]int
	for file, truths := range photos {
		path := filepath.Join(data, file)
		for view, photo := range []string{path, refilmed(t, path, areas[file])} {
			r := s.read(photo, "--place", file)
			if r.Panel != nil && *r.Panel != filepath.Base(file) {
				t.Errorf("%s is taken for %s", file, r)
			}
			for i, part := range truths {
				all[view]++
				switch got := orNull(r.Values[fmt.Sprint(i)]); {
				case got == part.value && r.Panel != nil:
					right[view]++
				case got != "null":
					t.Errorf("%s, view %d: %v is read as %q", file, view, part, got)
				default:
					t.Logf("%s, view %d: %v is null on panel %s", file, view, part, orNull(r.Panel))
				}
			}
		}
	}
	if t.Logf("of %d values, %d are right as taught and %d refilmed", all[0], right[0], right[1]); 100*min(right[0], right[1]) < 85*all[0] {
		t.Fail()
	}
	others := slices.Concat(testkit.Must(filepath.Glob(data+"/appliance-photos/elems/*.jpg")),
		testkit.Must(filepath.Glob(data+"/coffee-machine/screens/0[04]*.jpg")))
	if !*everyPhoto {
		others = others[2:3]
	}
	for _, path := range others {
		if r := s.read(path); r.Panel != nil || len(r.Candidates) > 0 {
			t.Errorf("%s is taken for %s %v", path, r, r.Candidates)
		}
	}
}

func TestTheCoffeeMachinesScreensAreToldApart(t *testing.T) {
	data, s := filepath.Join(testkit.Need(t, "TCI_TESTDATA"), "coffee-machine"), newShelf(t)
	t.Parallel()
	machine := decode[struct {
		States  []struct{ Image string }
		Buttons []struct {
			ID, StateID    int
			X1, Y1, X2, Y2 float64
		}
	}](t, string(testkit.Must(os.ReadFile(filepath.Join(data, "machine.json")))))
	// These differ only in their title, or in one word.
	leftOut := func(state int) bool { return !*everyPhoto && !slices.Contains([]int{3, 6, 7}, state) }
	for i, state := range machine.States {
		if leftOut(i) {
			continue
		}
		flags := []string{"--screen", state.Image, "--propose=false"}
		for _, b := range machine.Buttons {
			if b.StateID == i {
				flags = append(flags, fmt.Sprintf("--control=%d=%g,%g,%g,%g", b.ID, b.X1, b.Y1, b.X2, b.Y2))
			}
		}
		s.teach("coffee", filepath.Join(data, "screens", state.Image), flags...)
	}
	for i, state := range machine.States {
		if leftOut(i) {
			continue
		}
		r := s.read(refilmed(t, filepath.Join(data, "screens", state.Image), image.Rect(150, 120, 850, 620)))
		if orNull(r.Screen) != state.Image || r.Note != "" {
			t.Errorf("%s is read as %s (%s)", state.Image, r, r.Note)
		}
	}
	if r := s.read(filepath.Join(data, "../elevators/1.jpg")); r.Panel != nil {
		t.Errorf("a lift is taken for %s", r)
	}
}

func TestTheLabelReaderProposesARealScreensKeys(t *testing.T) {
	photo, labels := filepath.Join(testkit.Need(t, "TCI_TESTDATA"), "coffee-machine/screens/00-crop.jpg"), testkit.Need(t, "TCI_LABELS")
	t.Parallel()
	s := newShelf(t)
	s.teach("coffee", photo, "--labels", labels)
	controls := s.load("coffee").Screens[0].Controls
	for name, box := range map[string]core.Box{
		"coffee drinks": {175, 504, 357, 569}, "hot beverages": {401, 497, 580, 563}, "gourmet drinks": {627, 494, 805, 561},
	} {
		fits := func(r core.Region) bool { return core.Says(r.Name, name) && box.Contains(r.Box.Centre()) }
		if len(controls) != 3 || !slices.ContainsFunc(controls, fits) {
			t.Errorf("%q is not one of three in %v", name, controls)
		}
	}
}
