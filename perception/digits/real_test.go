package digits

import (
	"image"
	"image/color"
	"path/filepath"
	"testing"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/internal/pix"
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

func TestRealDisplays(t *testing.T) {
	for _, p := range photos {
		if got, ok := Read(p.load(t), p.box); got != p.text || ok != (p.text != "") {
			t.Errorf("%s reads %q, %v; want %q", p.file, got, ok, p.text)
		}
	}
}

// revisit is a box of the photo as a later frame shows it: seen from elsewhere in other light, and warped back.
func revisit(d dice, picture *image.RGBA, box image.Rectangle) (*image.RGBA, image.Rectangle) {
	around := box.Inset(-box.Dy() / 2).Intersect(picture.Rect)
	var s pix.Scope
	defer s.Close()
	size, scale := around.Size(), max(d.in(0.4, 1), 60/float64(box.Dy()))
	turn := s.Own(gocv.GetRotationMatrix2D(size.Div(2), d.in(-12, 12), min(scale, 0.8)))
	away, back := s.New(), s.New()
	gocv.WarpAffineWithParams(*s.View(pix.Crop(picture, around)), away, *turn, size, gocv.InterpolationLinear, gocv.BorderReplicate, color.RGBA{})
	frame, gain, tint := pix.Image(away), d.in(0.55, 1.2), colour{d.in(0.9, 1.1), 1, d.in(0.9, 1.1)}
	c := canvas{w: size.X, h: size.Y, pixels: make([]colour, size.X*size.Y)}
	for i := range c.pixels {
		for k := range tint {
			c.pixels[i][k] = float64(frame.Pix[4*i+k]) * gain * tint[k]
		}
	}
	const inverse = 16 // OpenCV's WARP_INVERSE_MAP.
	gocv.WarpAffineWithParams(*s.View(c.photograph(d, d.in(0.4, 0.9), 0.4)), back, *turn, size, gocv.InterpolationLinear+inverse, gocv.BorderReplicate, color.RGBA{})
	return pix.Image(back), box.Sub(around.Min)
}

func TestRealDisplaysRevisited(t *testing.T) {
	for _, warped := range []bool{false, true} {
		var all tally
		for i, p := range photos {
			picture, own := p.load(t), tally{}
			for seed := range max(1, *sweep/20) {
				d, frame, r := newDice(1000*i+seed), picture, p.box.Rect()
				slip := func() int { return int(float64(p.box.Rect().Dy()) * d.in(-0.04, 0.25)) }
				if r = image.Rect(r.Min.X-slip(), r.Min.Y-slip(), r.Max.X+slip(), r.Max.Y+slip()).Intersect(picture.Rect); warped {
					frame, r = revisit(d, picture, r)
				}
				got, ok := Read(frame, core.BoxOf(r))
				if ok && got != p.text {
					t.Logf("%s reads %q with seed %d; want %q", p.file, got, seed, p.text)
				}
				if own.add(got, ok, p.text); p.text != "" || ok {
					all.add(got, ok, p.text)
				}
			}
			t.Logf("%s %q: %+v", p.file, p.text, own)
		}
		if t.Logf("lit displays, warped %v: %+v", warped, all); all.share() < 0.7 || all.wrong > all.total()/100 {
			t.Error("too few were right")
		}
	}
}
