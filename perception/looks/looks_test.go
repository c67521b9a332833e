package looks

import (
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"tci/core"
	"tci/core/pix"
	"tci/internal/testkit"
	"tci/internal/testkit/footage"
)

func wantLike(t *testing.T, thing *Matcher, truth sample, like ...int) {
	t.Helper()
	got := thing.In(truth.Picture)
	if !got.Found || !got.Box.Rect().Inset(3).In(truth.Box.Rect()) || !got.Box.Overlaps(truth.Box) || !slices.Equal(got.Like, like) {
		t.Errorf("%q at %v is %+v, and should be like %v", truth.State, truth.Box, got, like)
	}
}

func TestADisplayIsLikeOnlyItsOwnDigits(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 1))
	for _, lcd := range []bool{false, true} {
		show := func(text string) sample { return film(dice, panel{text: text, lcd: lcd}.draw(), display, 0.4, text) }
		thing := testkit.Must(New([]Look{show("020").Look, show("030").Look}))
		wantLike(t, thing, show("020"), 0)
		wantLike(t, thing, show("030"), 1)
		wantLike(t, thing, show("028"))
	}
}

func TestASmallLampCountsInItsOwnKeyOnly(t *testing.T) {
	dice := rand.New(rand.NewPCG(2, 1))
	show := func(state string, lit ...bool) sample {
		return film(dice, panel{lit: [3]bool(lit)}.draw(), key(1), 0.5, state)
	}
	thing := testkit.Must(New([]Look{show("unlit", true, false, true).Look}))
	wantLike(t, thing, show("unlit", false, false, false), 0)
	// Each neighbour now looks as the key did.
	wantLike(t, thing, show("lit", false, true, false))
}

func TestPrintTooSmallToReadIsLikeNothing(t *testing.T) {
	dice := rand.New(rand.NewPCG(3, 1))
	show := func(text string) sample { return film(dice, panel{text: text, lcd: true}.draw(), display, 0.1, text) }
	wantLike(t, testkit.Must(New([]Look{show("028").Look})), show("029"))
}

func TestLikeSharesOneState(t *testing.T) {
	picture := panel{text: "020"}.draw()
	look := func(state string) Look { return Look{picture, core.BoxOf(display), state} }
	wantLike(t, testkit.Must(New([]Look{look(""), look("a"), look("a")})), sample{Look: look("a")}, 1, 2)
	wantLike(t, testkit.Must(New([]Look{look("a"), look("b")})), sample{Look: look("a")})
}

func TestATwinIsNotTakenForAKeyOutOfView(t *testing.T) {
	picture := panel{}.draw()
	look := Look{Picture: picture, Box: core.BoxOf(key(0))}
	other, _ := footage.Keypad(true)
	for name, frame := range map[string]*image.RGBA{
		"cut off":   footage.Film(picture, frameSize, footage.Shot{Pose: footage.Pose{X: 1230, Y: 360, Zoom: 1}}),
		"elsewhere": other,
		"blank":     image.NewRGBA(picture.Rect),
	} {
		if box, found := Carry(look, frame); found {
			t.Errorf("%s: it is at %v", name, box)
		}
	}
}

func TestBoxesAreInTheGivenPicturesPixels(t *testing.T) {
	large := pix.Resize(panel{lit: [3]bool{true}}.draw(), frameSize.Mul(2)).SubImage(image.Rect(200, 100, 2400, 1400)).(*image.RGBA)
	want := image.Rectangle{key(0).Min.Mul(2), key(0).Max.Mul(2)}
	box, found := Carry(Look{Picture: panel{}.draw(), Box: core.BoxOf(key(0))}, large)
	if !found || !box.Rect().In(want.Inset(-3)) || !want.Inset(3).In(box.Rect()) {
		t.Errorf("it is at %v, not %v", box, want)
	}
}

func TestAThingIsSafeToShare(t *testing.T) {
	picture := panel{}.draw()
	thing := testkit.Must(New([]Look{{Picture: picture, Box: core.BoxOf(key(2))}}))
	var got [2]Sighting
	var group sync.WaitGroup
	for i := range got {
		group.Go(func() { got[i] = thing.In(picture) })
	}
	if group.Wait(); !got[0].Found || !reflect.DeepEqual(got[0], got[1]) {
		t.Error(got)
	}
}

func TestBadLooksAreRefused(t *testing.T) {
	picture := image.NewRGBA(image.Rect(0, 0, 64, 64))
	for _, looks := range [][]Look{nil, {{}}, {{Picture: picture}}, {{Picture: picture, Box: core.Box{70, 0, 90, 9}}}} {
		if _, err := New(looks); err == nil {
			t.Errorf("%d looks were taken", len(looks))
		}
	}
}

func TestAnyPictureAndBoxGiveAnAnswerInThePicture(t *testing.T) {
	sizes := rapid.SampledFrom([]int{0, 1, 31, 32, 33, 75, 130})
	pictures := rapid.Custom(func(t *rapid.T) *image.RGBA {
		bounds := image.Rect(0, 0, sizes.Draw(t, "width"), sizes.Draw(t, "height"))
		img := image.NewRGBA(bounds.Add(image.Pt(rapid.IntRange(-1, 1).Draw(t, "corner"), 0)))
		dice := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for range 12 {
			block := image.Rect(dice.IntN(130), dice.IntN(130), dice.IntN(130), dice.IntN(130))
			draw.Draw(img, block, image.NewUniform(color.Gray{byte(dice.IntN(256))}), image.Point{}, draw.Src)
		}
		return img
	})
	rapid.Check(t, func(t *rapid.T) {
		picture := pictures.Draw(t, "look")
		thing, err := New([]Look{{Picture: picture, Box: core.Box(rapid.SliceOfN(rapid.IntRange(-10, 140), 4, 4).Draw(t, "box"))}})
		if err != nil {
			return
		}
		for _, frame := range []*image.RGBA{picture, pictures.Draw(t, "frame"), nil} {
			if got := thing.In(frame); (got.Found && (got.Box.Rect().Empty() || !got.Box.Rect().In(frame.Rect))) || (!got.Found && got.Like != nil) {
				t.Fatal(got)
			}
		}
	})
}

func BenchmarkThing(b *testing.B) {
	dice := rand.New(rand.NewPCG(4, 1))
	var looks []Look
	for _, text := range []string{"020", "020", "030", "028", "020"} {
		looks = append(looks, film(dice, panel{text: text}.draw(), display, 0.8, text).Look)
	}
	thing := testkit.Must(New(looks[1:]))
	other, _ := footage.Keypad(true)
	for name, run := range map[string]func(){
		"New": func() { _, _ = New(looks[:1]) }, "In": func() { thing.In(looks[0].Picture) }, "Absent": func() { thing.In(other) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
		})
	}
}
