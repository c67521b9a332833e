package perception

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"tci/core"
	"tci/core/pix"
	"tci/internal/testkit"
	"tci/internal/testkit/footage"
)

// painted returns a copy with a box filled in.
func painted(picture *image.RGBA, box image.Rectangle, fill color.Color) *image.RGBA {
	out := &image.RGBA{Pix: slices.Clone(picture.Pix), Stride: picture.Stride, Rect: picture.Rect}
	draw.Draw(out, box, image.NewUniform(fill), image.Point{}, draw.Src)
	return out
}

var straight = footage.Pose{X: 640, Y: 360, Zoom: 1}

func sighting(then *image.RGBA, box image.Rectangle, now *image.RGBA) Sighting {
	target := testkit.Must(NewTarget(frameAt(0, then), core.BoxOf(box)))
	defer target.Close()
	return testkit.Must(target.In(frameAt(90, now)))
}

func TestAfterAnyJumpATargetIsFoundOrLostButNeverANeighbour(t *testing.T) {
	t.Parallel()
	random, found := rand.New(rand.NewPCG(1, *pathSeed)), 0
	const tries = 30
	for i := range tries {
		picture, keys := footage.Keypad(i%2 == 0)
		key := keys[random.IntN(len(keys))]
		// Whole rows and columns are the jumps that deceive.
		pose := footage.Pose{X: 640 + 80*float64(random.IntN(5)-2), Y: 360 + 80*float64(random.IntN(3)-1), Zoom: 1}
		if i%3 == 0 {
			pose = footage.Pose{X: float64(key.Min.X), Y: float64(key.Min.Y), Zoom: 1 + 2*random.Float64(), Yaw: 0.3 * random.Float64(), Roll: 0.1}
		}
		got := sighting(picture, key, footage.Film(picture, hd, footage.Shot{Pose: pose, Noise: 1}))
		if !got.Found {
			continue
		}
		if found++; !core.BoxOf(pose.Bounds(hd, key.Inset(20))).Contains(got.Centre) || got.Changed {
			t.Errorf("key %v from %+v: got %+v", key, pose, got)
		}
	}
	if t.Logf("%d of %d found", found, tries); found < tries*8/10 {
		t.Fail()
	}
}

func TestWhereNothingTellsKeysApartAMovedTargetIsLost(t *testing.T) {
	t.Parallel()
	grid := painted(image.NewRGBA(image.Rect(0, 0, 1600, 720)), image.Rect(0, 0, 1600, 720), color.Gray{Y: 90})
	for i := range 20 * 9 {
		draw.Draw(grid, image.Rect(15, 15, 65, 65).Add(image.Pt(i%20*80, i/20*80)), image.White, image.Point{}, draw.Src)
	}
	then, now := pix.Crop(grid, image.Rect(0, 0, 1280, 720)), pix.Crop(grid, image.Rect(70, 0, 1350, 720))
	if got := sighting(then, image.Rect(575, 335, 625, 385), now); got.Found {
		t.Errorf("got %+v", got)
	}
}

func TestWhatKeepsATargetFromBeingPressed(t *testing.T) {
	t.Parallel()
	picture, keys := footage.Keypad(true)
	key, blank := keys[12], painted(picture, picture.Rect, color.Gray{Y: 128})
	film := func(shot footage.Shot) *image.RGBA { return footage.Film(picture, hd, shot) }
	relabelled := painted(picture, key.Inset(8), color.Gray{Y: 60})
	draw.Draw(relabelled, key, picture, keys[11].Min, draw.Src)
	for name, c := range map[string]struct {
		now  *image.RGBA
		want Sighting
	}{
		"nothing":       {film(footage.Shot{Pose: straight.Shake(1, 9, 1), Gain: 0.7, Noise: 1}), Sighting{Found: true}},
		"half the size": {pix.Resize(picture, hd.Div(2)), Sighting{Found: true}},
		"another label": {relabelled, Sighting{Found: true, Changed: true}},
		"a finger": {
			film(footage.Shot{Pose: straight, Finger: key.Min.Add(image.Pt(25, 30)), Width: 45}),
			Sighting{Found: true, Flaws: []Flaw{Covered}},
		},
		"out of focus": {film(footage.Shot{Pose: straight, Defocus: 4}), Sighting{Found: true, Flaws: []Flaw{Blurred}}},
		"at the edge":  {film(footage.Shot{Pose: footage.Pose{X: 1270, Y: 360, Zoom: 1}}), Sighting{Found: true, Flaws: []Flaw{CutOff}}},
		"out of view":  {film(footage.Shot{Pose: footage.Pose{X: 1340, Y: 360, Zoom: 1}}), Sighting{}},
		"gone":         {blank, Sighting{}},
		"a tiny frame": {image.NewRGBA(image.Rect(0, 0, 2, 2)), Sighting{}},
	} {
		got := sighting(picture, key, c.now)
		if got.Found != c.want.Found || !slices.Equal(got.Flaws, c.want.Flaws) || (got.Changed != c.want.Changed && name != "out of focus") {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	if got := sighting(blank, key, blank); got.Found {
		t.Errorf("a bare wall: got %+v", got)
	}
}

func TestFlawsOfAView(t *testing.T) {
	t.Parallel()
	picture, keys := footage.Keypad(true)
	key := keys[12]
	for name, c := range map[string]struct {
		picture *image.RGBA
		box     image.Rectangle
		want    []Flaw
	}{
		"good":        {picture, key, nil},
		"a white key": {painted(picture, key, color.White), key, nil},
		"glare":       {painted(picture, key.Add(image.Pt(15, 0)).Inset(-10), color.White), key, []Flaw{InGlare}},
		"small":       {picture, key.Inset(21), []Flaw{TooSmall}},
		"at the edge": {picture, image.Rect(1240, 300, 1280, 350), []Flaw{CutOff}},
		"smeared":     {footage.Film(picture, hd, footage.Shot{Pose: straight, Smear: image.Pt(17, 0)}), key, []Flaw{Blurred}},
	} {
		if got := testkit.Must(Flaws(frameAt(0, c.picture), core.BoxOf(c.box))); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

// OpenCV answers a bad size by killing the process.
func TestNoSizeOfFrameOrBoxIsFatal(t *testing.T) {
	t.Parallel()
	picture, _ := footage.Keypad(true)
	random := rand.New(rand.NewPCG(2, *pathSeed))
	size := func() image.Point {
		side := func() int { return int(math.Pow(1500, random.Float64())) }
		return image.Pt(side(), side())
	}
	for range 150 {
		first := pix.Resize(picture, size())
		corner := image.Pt(random.IntN(first.Rect.Dx()), random.IntN(first.Rect.Dy()))
		box := image.Rectangle{Min: corner, Max: corner.Add(size())}
		placed := false
		monitor := NewFrameMonitor(nil, MonitorOptions{Every: 1, Report: func(e Event) { placed = placed || e.Kind == At || e.Kind == Lost }})
		must(monitor.Track("x", frameAt(0, first), core.BoxOf(box)))
		for i, next := range []*image.RGBA{first, pix.Resize(picture, size()), pix.Turn(first, 2)} {
			must(monitor.seeFrame(frameAt(i, next)))
		}
		if monitor.Close(); !placed {
			t.Errorf("%v in %v was neither placed nor lost", box, first.Rect)
		}
	}
}

func TestMeasurements(t *testing.T) {
	t.Parallel()
	picture, keys := footage.Keypad(true)
	a, b := frameAt(0, picture), frameAt(1, painted(picture, keys[0].Inset(15), color.White))
	none, _ := Changes(a, a)
	if one, _ := Changes(a, b); len(none) > 0 || len(one) != 1 {
		t.Error("a changed label must count, and only that")
	}
	if level := Brightness(frameAt(0, painted(picture, picture.Rect, color.Gray{Y: 60}))); math.Round(level) != 60 {
		t.Errorf("brightness is %g", level)
	}
}

func TestChangesAreBoxedInTheLaterFrame(t *testing.T) {
	t.Parallel()
	picture, keys := footage.Keypad(true)
	led, blank := image.Rect(0, 0, 5, 5).Add(keys[3].Min).Add(image.Pt(11, 11)), painted(picture, picture.Rect, color.Gray{Y: 128})
	drifted := footage.Pose{X: 665, Y: 350, Zoom: 1.03, Roll: 0.01}
	for name, c := range map[string]struct {
		before, after *image.RGBA
		gain          float64
		want          image.Rectangle
		aligned       bool
	}{
		"nothing":          {picture, picture, 0.9, image.Rectangle{}, true},
		"a small lamp":     {picture, painted(picture, led, color.RGBA{R: 230, A: 255}), 1.1, drifted.Bounds(hd, led), true},
		"the room's light": {picture, picture, 0.5, picture.Rect, true},
		"a bare wall":      {blank, blank, 1, image.Rectangle{}, true},
		"another view":     {picture, pix.Resize(pix.Crop(picture, keys[0]), hd), 1, image.Rectangle{}, false},
	} {
		before := footage.Film(c.before, hd, footage.Shot{Pose: straight, Noise: 1})
		boxes, aligned := Changes(frameAt(0, before), frameAt(1, footage.Film(c.after, hd, footage.Shot{Pose: drifted, Gain: c.gain, Noise: 2})))
		found := len(boxes) == 1 && boxes[0].Rect().Overlaps(c.want) && boxes[0].Rect().In(c.want.Inset(-6))
		if aligned != c.aligned || found == c.want.Empty() || len(boxes) > 1 {
			t.Errorf("%s: got %v, %v", name, boxes, aligned)
		}
	}
}

func BenchmarkChanges(b *testing.B) {
	picture, _ := footage.Keypad(true)
	after := frameAt(1, footage.Film(picture, hd, footage.Shot{Pose: straight.Shake(1, 9, 1), Noise: 1}))
	for b.Loop() {
		Changes(frameAt(0, picture), after)
	}
}
