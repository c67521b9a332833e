package lamps_test

import (
	"image"
	"math/rand/v2"
	"testing"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/pix"
	"tci/perception/internal/plane"
	"tci/perception/lamps"
)

// score counts readings.
type score struct{ right, null, wrong int }

func (s *score) read(t *testing.T, taught *image.RGBA, p panel) {
	t.Helper()
	for i, state := range lamps.Read(taught, p.picture, p.boxes) {
		switch {
		case p.boxes[i].Rect().Empty():
		case state == "":
			s.null++
		case state == p.truth[i]:
			s.right++
		default:
			s.wrong++
			t.Errorf("%s: the lamp at %v is %s, and was read as %s", p.name, p.boxes[i], p.truth[i], state)
		}
	}
}

func (s score) atLeast(t *testing.T, percent int) {
	t.Helper()
	t.Logf("%d right, %d null, %d wrong", s.right, s.null, s.wrong)
	if all := s.right + s.null + s.wrong; all == 0 || 100*s.right < percent*all {
		t.Errorf("fewer than %d%% are right", percent)
	}
}

func between(dice *rand.Rand, low, high float64) float64 { return low + (high-low)*dice.Float64() }

// redrawn moves each side of each box outwards, by between two shares of its size.
func (p panel) redrawn(dice *rand.Rand, least, most float64) panel {
	boxes := make([]core.Box, len(p.boxes))
	for i, box := range p.boxes {
		for side, sign := range [4]float64{-1, -1, 1, 1} {
			boxes[i][side] = box[side] + int(sign*between(dice, least, most)*float64(box[2+side%2]-box[side%2]))
		}
	}
	p.boxes = boxes
	return p
}

// revisited is the picture as a later frame shows it: from further away, in other light, and warped back a little off.
func revisited(dice *rand.Rand, picture *image.RGBA) *image.RGBA {
	size := picture.Rect.Size()
	far := pix.Resize(picture, pix.Scaled(size, between(dice, 0.33, 1)))
	gain, warmth := between(dice, 0.6, 1.35), between(dice, -0.08, 0.08)
	noise, seed := make([]byte, len(far.Pix)), make([]byte, 4099)
	for i := range seed {
		seed[i] = byte(dice.IntN(7))
	}
	for i := 0; i < len(noise); i += copy(noise[i:], seed) {
	}
	far = pix.Amplify(far, [3]float64{gain * (1 + warmth), gain, gain * (1 - warmth)}, 3, noise)
	zoom := plane.Zoom(float64(size.X)/float64(far.Rect.Dx()), float64(size.Y)/float64(far.Rect.Dy()))
	return warped(far, zoom.Then(plane.Shift(between(dice, -1.5, 1.5), between(dice, -1.5, 1.5))), size)
}

func warped(picture *image.RGBA, h plane.Homography, size image.Point) *image.RGBA {
	var s pix.Scope
	defer s.Close()
	back, out := s.Own(gocv.NewMatWithSize(3, 3, gocv.MatTypeCV64F)), s.New()
	copy(pix.Data[float64](back), h[:])
	gocv.WarpPerspective(*s.View(picture), out, *back, size)
	return pix.Image(out)
}
