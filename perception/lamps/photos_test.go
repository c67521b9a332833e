package lamps_test

import (
	"flag"
	"image"
	"image/draw"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/pix"
	"tci/perception/internal/plane"
)

var rounds = flag.Int("rounds", 1, "how many random boxes, views and seeds to try of each real photo and simulated device")

func TestRealPhotos(t *testing.T) {
	panels := photos(t)
	each := func(name string, percent, rounds int, try func(*testing.T, *score, panel, *rand.Rand)) {
		t.Run(name, func(t *testing.T) {
			var s score
			for round := range rounds {
				for i, p := range panels {
					try(t, &s, p, rand.New(rand.NewPCG(uint64(round), uint64(i))))
				}
			}
			s.atLeast(t, percent)
		})
	}
	itself := func(t *testing.T, s *score, p panel, _ *rand.Rand) { s.read(t, p.picture, p) }
	each("together", 85, 1, itself)
	each("alone", 85, 1, func(t *testing.T, s *score, p panel, _ *rand.Rand) {
		for i := range p.boxes {
			itself(t, s, panel{p.name, p.picture, p.boxes[i : i+1], p.truth[i : i+1]}, nil)
		}
	})
	each("jittered", 85, *rounds, func(t *testing.T, s *score, p panel, dice *rand.Rand) {
		itself(t, s, p.redrawn(dice, -0.12, 0.12), nil)
	})
	each("loose", 85, *rounds, func(t *testing.T, s *score, p panel, dice *rand.Rand) { itself(t, s, p.redrawn(dice, 0.1, 0.35), nil) })
	each("revisited", 85, *rounds, func(t *testing.T, s *score, p panel, dice *rand.Rand) {
		taught := p.picture
		p.picture = revisited(dice, taught)
		s.read(t, taught, p)
	})
	each("taught from afar", 70, *rounds, func(t *testing.T, s *score, p panel, dice *rand.Rand) { s.read(t, revisited(dice, p.picture), p) })
}

// follow finds a box of one frame in another, and shifts that frame back.
func follow(taught, now *image.RGBA, landmark image.Rectangle) *image.RGBA {
	var s pix.Scope
	defer s.Close()
	around, fit := landmark.Inset(-30).Intersect(now.Rect), s.New()
	gocv.MatchTemplate(*s.Grey(pix.Crop(now, around)), *s.Grey(pix.Crop(taught, landmark)), fit, gocv.TmCcoeffNormed, *s.New())
	_, _, _, at := gocv.MinMaxLoc(*fit)
	shift := landmark.Min.Sub(around.Min.Add(at))
	return warped(now, plane.Shift(float64(shift.X), float64(shift.Y)), taught.Rect.Size())
}

func TestVideos(t *testing.T) {
	for _, v := range []struct {
		name     string
		times    []float64
		lit      func(seconds float64) bool
		lamp     core.Box
		landmark image.Rectangle
	}{
		{
			"power-led-video/noise_machine_power_led.mp4",
			[]float64{1, 2, 3.3, 5, 7, 9, 11},
			func(at float64) bool { return at > 3.9 && at < 10.2 },
			core.Box{357, 218, 393, 250},
			image.Rect(320, 200, 490, 290),
		},
		{
			"bench-electronics/led_red_green.mp4",
			[]float64{0.2, 1.3, 2.2, 2.6, 3.3},
			func(float64) bool { return true },
			core.Box{38, 297, 68, 321},
			image.Rect(60, 295, 170, 355),
		},
	} {
		t.Run(v.name, func(t *testing.T) {
			var s score
			pictures := frames(t, v.name, v.times...)
			for i, taught := range pictures {
				// The box was drawn on the second frame.
				if i != 1 {
					pictures[i] = follow(pictures[1], taught, v.landmark)
				}
			}
			for _, taught := range pictures {
				for i, now := range pictures {
					s.read(t, taught, panel{v.name, now, []core.Box{v.lamp}, []string{word(v.lit(v.times[i]))}})
				}
			}
			s.atLeast(t, 85)
		})
	}
}

// TestRealLampsDisturbed draws glare and fingers over real lamps, and swaps a lit LED with an unlit one.
func TestRealLampsDisturbed(t *testing.T) {
	var glared, covered, swapped score
	for k, whole := range photos(t) {
		for i, box := range whole.boxes {
			around := box.Rect().Inset(-3 * box.Rect().Dx()).Intersect(whole.picture.Rect)
			taught, box := pix.Crop(whole.picture, around), core.BoxOf(box.Rect().Sub(around.Min))
			for round := range *rounds {
				if *rounds == 1 && (k+i)%4 != 0 {
					continue
				}
				d := rand.New(rand.NewPCG(uint64(round), uint64(100*k+i)))
				try := func(s *score, truth string, l layer) {
					s.read(t, taught, panel{whole.name, paint(taught, box, l), []core.Box{box}, []string{truth}})
				}
				try(&glared, whole.truth[i], glare(between(d, -1, 1), between(d, -1, 1), between(d, 0.4, 3), between(d, 0.3, 1.5)))
				try(&covered, "hidden", finger(skins[d.IntN(len(skins))], between(d, 1.1, 3), between(d, 0, 7)))
			}
		}
		if strings.Contains(whole.name, "tm1638") || strings.HasSuffix(whole.name, "/3.jpg") || strings.HasSuffix(whole.name, "/12.jpg") {
			on, off := slices.Index(whole.truth, "lit"), slices.Index(whole.truth, "unlit")
			now := panel{whole.name, paint(whole.picture, core.Box{}), []core.Box{whole.boxes[on], whole.boxes[off]}, []string{"unlit", "lit"}}
			for i, box := range now.boxes {
				draw.Draw(now.picture, box.Rect(), whole.picture, now.boxes[1-i].Rect().Min, draw.Src)
			}
			swapped.read(t, whole.picture, now)
		}
	}
	t.Run("glare", func(t *testing.T) { glared.atLeast(t, 0) })
	t.Run("finger", func(t *testing.T) { covered.atLeast(t, 0) })
	t.Run("swapped", func(t *testing.T) { swapped.atLeast(t, 75) })
}
