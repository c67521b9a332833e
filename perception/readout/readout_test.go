package readout_test

import (
	"path/filepath"
	"testing"

	"tci/core"
	"tci/internal/testkit"
	"tci/perception"
	"tci/perception/labels"
	"tci/perception/readout"
)

// No network was trained on these. The boxes are model-labelled. The texts are from each folder's SOURCE.txt, or else model-labelled.
var displays = []struct {
	file string
	box  core.Box
	// text is empty where the display is off.
	text string
}{
	{"displays/aamcrae-lcd/calculator.jpg", core.Box{262, 338, 598, 442}, "12345678"},
	{"displays/mcauser-tm1637/tm1637_dead_beef.jpg", core.Box{890, 520, 1200, 640}, "bEEF"},
	{"displays/mcauser-tm1637/tm1637_dead_beef.jpg", core.Box{520, 825, 875, 985}, "dEAd"},
	{"displays/mcauser-tm1638/tm1638_01234567.jpg", core.Box{875, 245, 1575, 375}, "01234567"},
	{"displays/segodec/lcd_277578.jpg", core.Box{20, 145, 790, 370}, "277578"},
	{"displays/jiweibo-ssocr/test1.png", core.Box{0, 0, 811, 431}, "-30.37"},
	{"displays/jiweibo-ssocr/test2.png", core.Box{0, 0, 633, 305}, "177.7"},
	{"displays/jiweibo-ssocr/test3.png", core.Box{0, 0, 633, 299}, "078.3"},
	{"displays/jiweibo-ssocr/test4.png", core.Box{0, 0, 626, 293}, "072.6"},
	{"appliance-photos/elems/020-027.jpg", core.Box{600, 20, 840, 130}, "11:14"},
	{"displays/bestway-spa/bestway_panel_off.jpg", core.Box{770, 665, 1110, 835}, ""},
	{"displays/intex-spa/intex_panel_off.jpg", core.Box{720, 520, 1180, 800}, ""},
}

// readAll reads each display in its box, and in one that is looser by a fifth of its height all round.
func readAll(t *testing.T, second readout.LineReader) {
	data := testkit.Need(t, "TCI_TESTDATA")
	var right [2]int
	for _, d := range displays {
		photo := testkit.Must(perception.LoadPhoto(filepath.Join(data, d.file)))
		for i, box := range []core.Box{d.box, core.BoxOf(d.box.Rect().Inset(-d.box.Rect().Dy() / 5))} {
			switch got := testkit.Must(readout.Value(photo, readout.Display, box, second)); got {
			case d.text:
				right[i]++
			case "":
				t.Logf("%s in %v is null", d.file, box)
			default:
				t.Errorf("%s in %v reads %q, and not %q", d.file, box, got, d.text)
			}
		}
	}
	t.Logf("of %d, %d are right, and %d in looser boxes", len(displays), right[0], right[1])
	if 100*min(right[0], right[1]) < 70*len(displays) {
		t.Fail()
	}
}

func TestRealDisplays(t *testing.T) { readAll(t, nil) }

func TestRealDisplaysWithTheLabelReader(t *testing.T) {
	reader := testkit.Must(labels.Open(testkit.Need(t, "TCI_LABELS")))
	defer reader.Close()
	readAll(t, reader)
}
