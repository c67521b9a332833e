package recognise

import (
	"errors"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"tci/core"
	"tci/core/pix"
	"tci/internal/testkit"
	"tci/perception/internal/plane"
)

var aslant = pose{scale: 0.9, yaw: 30, pitch: -10, roll: 6, light: 0.7, blur: 1.1}

func (b board) filmed(p pose) (*image.RGBA, plane.Homography) {
	return p.film(b.picture(), rand.New(rand.NewPCG(1, 1)))
}

// findOne allows for another panel of the same make, which from afar may be found as a different one.
func findOne(t *testing.T, x *Index, frame *image.RGBA) Match {
	t.Helper()
	matches := testkit.Must(x.Find(frame))
	if len(matches) == 0 || slices.ContainsFunc(matches[1:], func(m Match) bool { return m.Same }) {
		t.Fatalf("found %d: %s", len(matches), summary(matches))
	}
	return matches[0]
}

func TestPlacesAPanelFromOtherViews(t *testing.T) {
	b := drawn(1)
	x := indexOf(drawn(2).entry(), b.entry())
	for _, p := range []pose{aslant, {0.35, 0, 0, 0, 1.15, 1.3}, {0.6, -40, 0, -12, 0.6, 0.5}, {2.5, 0, 35, 0, 1, 1}} {
		frame, truth := b.filmed(p)
		m := findOne(t, x, frame)
		if miss := worstMiss(m, truth, image.Rect(80, 105, 400, 350)); m.Entry != 1 || !m.Same || miss > 0.7 {
			t.Errorf("at %v it misses by %.1f pixels: %s", p, miss, summary([]Match{m}))
		}
		_, titled := m.Place(titleBox)
		if near := p.scale > 2; near == titled || near != (m.Seen < 0.9) {
			t.Errorf("at %v, %.2f is seen, and the title: %v", p, m.Seen, titled)
		}
		if got, want := m.Scale(lampBox), truth.Scale(plane.Centre(lampBox.Rect())); got < 0.98*want || got > 1.02*want {
			t.Errorf("at %v the scale is %.3f, and not %.3f", p, got, want)
		}
	}
}

func TestBoxesWhatDiffers(t *testing.T) {
	b := drawn(1)
	x := indexOf(b.entry())
	for name, c := range map[string]struct {
		change func(*board)
		within core.Box
	}{
		"the display":       {func(b *board) { b.reading = "87:41" }, core.Box{}},
		"a word":            {func(b *board) { b.title = b.title[:6] + "water" }, titleBox},
		"a label":           {func(b *board) { b.labels[4] = "off" }, b.keys()[4]},
		"a lamp":            {func(b *board) { b.lamp = color.RGBA{255, 240, 200, 255} }, lampBox},
		"only a lamp's hue": {func(b *board) { b.lamp = color.RGBA{0, 30, 190, 255} }, lampBox},
	} {
		frame, _ := b.with(c.change).filmed(aslant)
		m := findOne(t, x, frame)
		loose := func(box core.Box) bool { return !box.Rect().In(c.within.Rect().Inset(-12)) }
		if m.Same != (c.within == core.Box{}) || m.Same != (len(m.Differences) == 0) || slices.ContainsFunc(m.Differences, loose) {
			t.Errorf("with %s changed, same is %v and the differences are %v", name, m.Same, m.Differences)
		}
	}
}

func TestPutsTheSameScreenBeforeItsKin(t *testing.T) {
	b := drawn(1)
	other := b.with(func(b *board) { b.title = "Hot " + b.title[6:] })
	frame, _ := other.filmed(aslant)
	matches := testkit.Must(indexOf(b.entry(), other.entry()).Find(frame))
	if len(matches) != 2 || matches[0].Entry != 1 || !matches[0].Same || matches[1].Same {
		t.Errorf("found %s", summary(matches))
	}
}

func TestATwinAndAPanelBesideAreNotHiddenByOneThatIsTheSame(t *testing.T) {
	entries := []Entry{drawn(1).entry(), drawn(1).entry(), drawn(2).entry()}
	for i := range entries {
		entries[i].Panel = fmt.Sprint(i)
	}
	frame := image.NewRGBA(image.Rect(0, 0, 1280, 720))
	draw.Draw(frame, frame.Rect, drawn(1).picture(), image.Point{}, draw.Src)
	draw.Draw(frame, frame.Rect.Add(image.Pt(760, 100)), pix.Resize(drawn(2).picture(), image.Pt(448, 336)), image.Point{}, draw.Src)
	matches := testkit.Must(indexOf(entries...).Find(frame))
	if len(slices.DeleteFunc(slices.Clone(matches), func(m Match) bool { return !m.Same })) != 3 {
		t.Errorf("found %s", summary(matches))
	}
}

func TestRepeatedKeysDoNotShiftTheFit(t *testing.T) {
	b := drawn(1).with(func(b *board) { b.labels = slices.Repeat([]string{"ON"}, len(b.labels)) })
	x := indexOf(b.entry())
	for _, p := range []pose{aslant, {2.4, 10, 0, 0, 1, 1}} {
		frame, truth := b.filmed(p)
		if miss := worstMiss(findOne(t, x, frame), truth, image.Rect(80, 185, 400, 350)); miss > 1 {
			t.Errorf("at %v it misses by %.1f pixels", p, miss)
		}
	}
}

func TestDoesNotMatchAnotherPanelOfTheSameMake(t *testing.T) {
	x := indexOf(drawn(1).entry(), drawn(2).entry())
	for seed := range 2 + 4*seedsToTry() {
		frame, _ := drawn(3 + seed).filmed(aslant)
		if matches := testkit.Must(x.Find(frame)); len(matches) > 0 {
			t.Errorf("panel %d is %s", 3+seed, summary(matches))
		}
	}
}

func TestFlattenRedrawsTheFrame(t *testing.T) {
	b := drawn(1)
	frame, _ := b.with(func(b *board) { b.lamp = color.RGBA{250, 0, 0, 255} }).filmed(pose{2.2, 15, 0, 0, 1, 0.5})
	flat := findOne(t, indexOf(b.entry()), frame).Flatten(frame)
	if flat.Rect != b.picture().Rect || flat.RGBAAt(320, 5).A != 0 {
		t.Errorf("it is %v, and %v out of view", flat.Rect, flat.RGBAAt(320, 5))
	}
	for _, at := range []image.Point{{lampBox[0] + 1, lampBox[1] + 1}, {lampBox[2] - 2, lampBox[3] - 2}} {
		if c := flat.RGBAAt(at.X, at.Y); c.R < 200 || c.G > 30 || c.A != 255 {
			t.Errorf("the lamp is %v at %v", c, at)
		}
	}
}

func TestLoadsAPictureOnlyWhenNeeded(t *testing.T) {
	b, loads := drawn(1), new(atomic.Int32)
	entry := b.entry()
	entry.Picture = func() (*image.RGBA, error) { loads.Add(1); return b.picture(), nil }
	x := indexOf(entry)
	if testkit.Must(x.Find(image.NewRGBA(image.Rect(0, 0, 320, 240)))); loads.Load() != 0 {
		t.Error("a blank frame loaded the picture")
	}
	var finders sync.WaitGroup
	for range 2 {
		finders.Go(func() { testkit.Must(x.Find(b.picture())) })
	}
	if finders.Wait(); loads.Load() != 2 {
		t.Errorf("two searches loaded it %d times", loads.Load())
	}
}

func TestABadPictureDoesNotHideTheOthers(t *testing.T) {
	b, gone := drawn(1), errors.New("gone")
	good := b.entry()
	lost, swapped := good, good
	lost.Picture = func() (*image.RGBA, error) { return nil, gone }
	swapped.Picture = func() (*image.RGBA, error) { return image.NewRGBA(image.Rect(0, 0, 9, 9)), nil }
	matches, err := indexOf(lost, swapped, good).Find(b.picture())
	if !errors.Is(err, gone) || len(matches) != 1 || matches[0].Entry != 2 {
		t.Errorf("found %s, with the error %v", summary(matches), err)
	}
}

func TestRefusesPlainPicturesAndDamagedFeatures(t *testing.T) {
	for _, side := range []int{0, 1, 300} {
		if _, err := Describe(image.NewRGBA(image.Rect(0, 0, side, side))); err == nil {
			t.Errorf("a blank picture of side %d was described", side)
		}
	}
	entry := drawn(1).entry()
	good := entry.Features
	flipped := func(i int) []byte { return slices.Concat(good[:i], []byte{good[i] ^ 128}, good[i+1:]) }
	for i, features := range [][]byte{nil, good[:len(good)-1], good[:len(magic)+3], flipped(len(magic) - 2), flipped(len(magic) + 3)} {
		entry.Features = features
		if _, err := new(Index).Add(entry); err == nil {
			t.Errorf("damage %d was not noticed", i)
		}
	}
}

func TestAnySizeAndAnyBoxGiveAnAnswer(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "25"} {
		if f := flag.Lookup(name); *sweep == 0 {
			_ = f.Value.Set(value)
		}
	}
	whole := pix.Resize(drawn(1).picture(), image.Pt(320, 240))
	box := rapid.Custom(func(t *rapid.T) core.Box {
		return core.Box(rapid.SliceOfN(rapid.IntRange(-20, 340), 4, 4).Draw(t, "box"))
	})
	rapid.Check(t, func(t *rapid.T) {
		crop := func(name string) *image.RGBA {
			cut := rapid.SliceOfN(rapid.IntRange(0, 125), 4, 4).Draw(t, name)
			return whole.SubImage(image.Rect(cut[0], cut[1], 320-cut[2], 240-cut[3])).(*image.RGBA)
		}
		picture, frame := crop("picture"), crop("frame")
		features, err := Describe(picture)
		if err != nil {
			return
		}
		x := indexOf(Entry{
			features, func() (*image.RGBA, error) { return picture, nil },
			rapid.SliceOfN(box, 0, 3).Draw(t, "parts"), rapid.SliceOfN(box, 0, 2).Draw(t, "varies"), "",
		})
		for _, m := range testkit.Must(x.Find(frame)) {
			if m.Seen <= 0 || m.Seen > 1 || m.Flatten(frame).Rect.Size() != picture.Rect.Size() {
				t.Fatalf("found %+v", m)
			}
			asked := box.Draw(t, "asked")
			if placed, all := m.Place(asked); (all && !placed.Rect().In(plane.Packed(frame).Rect)) || !(m.Scale(asked) >= 0) {
				t.Fatalf("%v is placed at %v", asked, placed)
			}
		}
	})
}

func FuzzAdd(f *testing.F) {
	picture := pix.Resize(drawn(1).picture(), image.Pt(64, 48))
	features := testkit.Must(Describe(picture))
	f.Add(features)
	f.Fuzz(func(_ *testing.T, data []byte) {
		x := &Index{}
		if _, err := x.Add(Entry{Features: data, Picture: func() (*image.RGBA, error) { return picture, nil }}); err == nil {
			_, _ = x.Find(picture)
		}
	})
}
