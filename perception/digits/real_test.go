package digits

import (
	"image"
	"path/filepath"
	"testing"

	"tci/core"
	"tci/internal/testkit"
	"tci/perception"
)

type photo struct {
	file string
	box  core.Box
	// text is empty where there is nothing to read.
	text string
}

// The boxes are model-labelled. The texts are from each folder's SOURCE.txt, or else model-labelled.
var photos = []photo{
	{"displays/aamcrae-lcd/calculator.jpg", core.Box{262, 338, 598, 442}, "12345678."},
	{"displays/mcauser-tm1637/tm1637_dead_beef.jpg", core.Box{890, 520, 1200, 640}, "bEEF"},
	{"displays/mcauser-tm1637/tm1637_dead_beef.jpg", core.Box{520, 825, 875, 985}, "dEAd"},
	{"displays/mcauser-tm1638/tm1638_01234567.jpg", core.Box{875, 245, 1575, 375}, "01234567"},
	{"displays/segodec/lcd_277578.jpg", core.Box{20, 145, 790, 370}, "277 578"},
	{"displays/jiweibo-ssocr/test1.png", core.Box{0, 0, 811, 431}, "-30.37"},
	{"displays/jiweibo-ssocr/test2.png", core.Box{0, 0, 633, 305}, "177.7"},
	{"displays/jiweibo-ssocr/test3.png", core.Box{0, 0, 633, 299}, "078.3"},
	{"displays/jiweibo-ssocr/test4.png", core.Box{0, 0, 626, 293}, "072.6"},
	{"appliance-photos/elems/020-027.jpg", core.Box{600, 20, 840, 130}, "11:14"},
	{"displays/bestway-spa/bestway_panel_off.jpg", core.Box{770, 665, 1110, 835}, ""},
	{"displays/intex-spa/intex_panel_off.jpg", core.Box{720, 520, 1180, 800}, ""},
	// These are dot matrices.
	{"elevators/12.jpg", core.Box{890, 412, 1000, 490}, ""},
	{"elevators/4.jpg", core.Box{505, 60, 615, 150}, ""},
	{"elevators/27.jpg", core.Box{410, 435, 570, 550}, ""},
}

func (p photo) load(t testing.TB) *image.RGBA {
	return testkit.Must(perception.LoadPhoto(filepath.Join(testkit.Need(t, "TCI_TESTDATA"), p.file)))
}
