package digits

import (
	"flag"
	"image"
	"image/draw"
	"testing"

	"pgregory.net/rapid"

	"tci/core"
)

var (
	sweep     = flag.Int("sweep", 0, "how many displays of each kind to draw; a twentieth as many views of each photo are made")
	firstSeed = flag.Int("first-seed", 0, "the seed of the first display that is drawn")
)

type tally struct{ right, null, wrong int }

func (t *tally) add(got string, ok bool, want string) {
	switch {
	case !ok:
		t.null++
	case got == want:
		t.right++
	default:
		t.wrong++
	}
}

func (t tally) total() int     { return t.right + t.null + t.wrong }
func (t tally) share() float64 { return float64(t.right) / float64(t.total()) }

func TestDrawnDisplays(t *testing.T) {
	for _, flaw := range []flaw{sound, off, fingered, glaring, cut, printed, dotted} {
		n, largest := 4, 40.0
		if flaw == sound {
			n = 20
		}
		if *sweep > 0 {
			n, largest = *sweep*n/20, 90
		}
		var count tally
		for seed := *firstSeed; seed < *firstSeed+n; seed++ {
			s := drawScene(seed, flaw, largest)
			if flaw == off || flaw == dotted || flaw == printed {
				s.text = ""
			}
			got, ok := Read(s.picture, s.box)
			if count.add(got, ok, s.text); ok && got != s.text {
				t.Logf("%s, seed %d: %q for %q at %.0f px", flaw, seed, got, s.text, s.size)
			}
		}
		t.Logf("%s: %+v", flaw, count)
		// A finger that hides the whole of a last digit can pass for a bezel, so a long sweep has a few wrong.
		if flaw == sound && (count.share() < 0.75 || count.wrong > n/100) || count.wrong > n/20 {
			t.Errorf("%s: %+v", flaw, count)
		}
	}
}

// plain draws a text square on, in one ink, with digits of a height in pixels.
func plain(text string, size float64, ink, ground colour) (*image.RGBA, core.Box) {
	f := newFace(newDice(0))
	f.width, f.thickness, f.pitch, f.gap, f.slant, f.colon = 0.5, 0.13, 0.9, 0.02, 0.1, 0
	pieces, cells := f.layOut(text)
	c := canvas{w: int(size * (float64(len(cells))*f.pitch + 1.6)), h: int(size * 2.4)}
	c.pixels, c.view = make([]colour, c.w*c.h), func(p point) point { return point{size * (p.x + 1), size * (p.y + 0.7)} }
	for i := range c.pixels {
		c.pixels[i] = ground
	}
	for _, p := range pieces {
		if p.lit {
			c.fill(p.shape, ink)
		}
	}
	img := c.picture(func(i int) colour { return c.pixels[i] })
	return img, core.BoxOf(img.Rect.Inset(int(size * 0.4)))
}

var red, black, pale = colour{255, 30, 20}, colour{20, 20, 20}, colour{170, 180, 160}

func TestCharacters(t *testing.T) {
	for _, text := range []string{"01234", "56789", "AbCcdE", "FHhJLn", "oPrtUuy", "-1.5", "88:88", "12 34", "23.", "0.7", "---", "1"} {
		for _, inks := range [][2]colour{{red, black}, {black, pale}} {
			if got, ok := Read(plain(text, 30, inks[0], inks[1])); got != text || !ok {
				t.Errorf("%q in %v reads %q, %v", text, inks[0], got, ok)
			}
		}
	}
}

func TestSizes(t *testing.T) {
	for _, size := range []float64{12, 400} {
		if got, _ := Read(plain("4.7", size, red, black)); got != "4.7" {
			t.Errorf("at %v px it reads %q", size, got)
		}
	}
}

func TestGhostsAreNoReading(t *testing.T) {
	if got, ok := Read(plain("888", 30, colour{165, 170, 170}, colour{70, 70, 70})); ok {
		t.Errorf("it reads %q", got)
	}
}

func TestOutOfView(t *testing.T) {
	picture, box := plain("25", 30, red, black)
	hide := func(from int) {
		draw.Draw(picture, image.Rect(from, 0, picture.Rect.Dx(), picture.Rect.Dy()), image.Transparent, image.Point{}, draw.Src)
	}
	hide(box[2])
	if got, _ := Read(picture, box); got != "25" {
		t.Errorf("with the box just in view, it reads %q", got)
	}
	hide(box[2] - 1)
	if got, ok := Read(picture, box); ok {
		t.Errorf("with the box just out of view, it reads %q", got)
	}
}

func TestAnyBoxGivesPartOfTheTruthOrNothing(t *testing.T) {
	picture, _ := plain("80", 24, red, black)
	rapid.Check(t, func(t *rapid.T) {
		x, y := rapid.IntRange(-10, picture.Rect.Dx()+10), rapid.IntRange(-10, picture.Rect.Dy()+10)
		view := picture.SubImage(picture.Rect.Inset(rapid.IntRange(0, 30).Draw(t, "inset"))).(*image.RGBA)
		box := core.Box{x.Draw(t, "x1"), y.Draw(t, "y1"), x.Draw(t, "x2"), y.Draw(t, "y2")}
		if got, ok := Read(view, box); ok != (got != "") || ok && got != "80" && got != "8" && got != "0" {
			t.Fatalf("it reads %q, %v", got, ok)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	var scenes []scene
	for seed := range 20 {
		scenes = append(scenes, drawScene(seed, sound, 200))
	}
	for i := 0; b.Loop(); i++ {
		Read(scenes[i%len(scenes)].picture, scenes[i%len(scenes)].box)
	}
}
