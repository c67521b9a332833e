package perception

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"testing"

	"pgregory.net/rapid"

	"tci/core"
)

func paint(picture *image.RGBA, box image.Rectangle, grey uint8) {
	draw.Draw(picture, box, image.NewUniform(color.Gray{Y: grey}), image.Point{}, draw.Src)
}

var secondKey = core.Box{160, 100, 200, 140}

// panel draws a row of keys. Each has a bar at its own height, for a label.
func panel(shift image.Point, bars ...int) core.Frame {
	picture := image.NewRGBA(image.Rect(0, 0, 640, 240))
	paint(picture, picture.Rect, 60)
	for i, bar := range bars {
		corner := image.Pt(100+60*i, 100).Add(shift)
		paint(picture, image.Rect(0, 0, 40, 40).Add(corner), 200)
		paint(picture, image.Rect(6, bar, 34, bar+6).Add(corner), 20)
	}
	return core.Frame{Image: picture}
}

func TestRefindFollowsAShift(t *testing.T) {
	then := panel(image.Point{}, 4, 16, 28)
	rapid.Check(t, func(t *rapid.T) {
		shift := image.Pt(rapid.IntRange(-90, 90).Draw(t, "x"), rapid.IntRange(-50, 50).Draw(t, "y"))
		if box, ok := Refind(then, secondKey, panel(shift, 4, 16, 28)); !ok || box.Rect() != secondKey.Rect().Add(shift) {
			t.Fatalf("got %v, %t", box, ok)
		}
	})
}

func TestRefindRefuses(t *testing.T) {
	then, still := panel(image.Point{}, 4, 16, 28), image.Point{}
	covered := panel(still, 4, 16, 28)
	paint(covered.Image, image.Rect(165, 110, 195, 140), 120)
	alike := []int{16, 16, 16, 16, 16, 16}
	for name, c := range map[string]struct {
		then, now core.Frame
		box       core.Box
	}{
		"another label":       {then, panel(still, 4, 28, 28), secondKey},
		"covered":             {then, covered, secondKey},
		"gone":                {then, panel(still), secondKey},
		"among its like":      {panel(still, alike...), panel(image.Pt(30, 0), alike...), secondKey},
		"a blank wall":        {then, then, core.Box{500, 20, 520, 40}},
		"outside the picture": {then, then, core.Box{700, 20, 720, 40}},
		"another size":        {then, core.Frame{Image: image.NewRGBA(image.Rect(0, 0, 8, 8))}, secondKey},
	} {
		if box, ok := Refind(c.then, c.box, c.now); ok {
			t.Errorf("%s: found at %v", name, box)
		}
	}
}

func TestRefindKeepsAKeyAmongItsLikeWhenNothingMoved(t *testing.T) {
	frame := panel(image.Point{}, 16, 16, 16, 16, 16, 16)
	for _, key := range []core.Box{secondKey, {280, 100, 320, 140}} {
		if box, ok := Refind(frame, key, frame); !ok || box != key {
			t.Errorf("%v: got %v, %t", key, box, ok)
		}
	}
}

func TestMeasurements(t *testing.T) {
	a, b := panel(image.Point{}, 4, 16), panel(image.Point{}, 4, 28)
	if Changed(a, a) || !Changed(a, b) {
		t.Error("a changed label must count, and only that")
	}
	if level := Brightness(panel(image.Point{})); math.Round(level) != 60 {
		t.Errorf("brightness is %g", level)
	}
}

func TestTheRayAtTheEdgeIsHalfTheFieldOfView(t *testing.T) {
	frame := panel(image.Point{})
	ray := Lens{FOV: 70}.Aim(frame, core.Point{639, 120}).Ray
	if angle := math.Atan2(ray[0], ray[2]) * 180 / math.Pi; math.Abs(angle-35) > 0.1 || math.Abs(math.Hypot(ray[0], ray[2])-1) > 1e-3 {
		t.Errorf("the ray is %v, at %g degrees", ray, angle)
	}
	if (Lens{}).Aim(frame, core.Point{}).Ray != nil {
		t.Error("there is a ray without intrinsics")
	}
}
