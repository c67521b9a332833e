package lamps_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"tci/core"
	"tci/perception/lamps"
)

func (b bench) lens() []layer {
	return []layer{disc(1, b.colour.times(0.45)), glare(-0.3, -0.3, 0.2, 0.9)}
}

func (b bench) led(on bool, more ...layer) panel {
	layers := b.lens()
	if on {
		layers = append(layers, light(b.colour, 1))
	}
	return b.shows(word(on), append(layers, more...)...)
}

func TestDrawn(t *testing.T) {
	both := func(p panel) (taught, now panel) { return p, p }
	coin := func(dice *rand.Rand) bool { return dice.IntN(2) == 0 }
	for _, c := range []struct {
		name string
		// percent must be right. None may be wrong.
		percent int
		draw    func(bench, *rand.Rand) (taught, now panel)
	}{
		{"LED as taught", 85, func(b bench, d *rand.Rand) (panel, panel) { return both(b.led(coin(d))) }},
		{"LED comes on", 85, func(b bench, _ *rand.Rand) (panel, panel) { return b.led(false), b.led(true) }},
		{"LED goes out", 85, func(b bench, _ *rand.Rand) (panel, panel) { return b.led(true), b.led(false) }},
		{"LED changes colour", 70, func(b bench, d *rand.Rand) (panel, panel) {
			other := b
			other.colour = colours[d.IntN(len(colours))]
			return b.led(true), other.led(true)
		}},
		{"white LED", 40, func(b bench, d *rand.Rand) (panel, panel) {
			b.colour = white
			return b.led(coin(d)), b.led(coin(d))
		}},
		{"flat key", 70, func(b bench, d *rand.Rand) (panel, panel) {
			off, on := b.shows("unlit", disc(1, rgb{45, 52, 66}), numeral(white)), b.shows("lit", disc(1, b.colour), numeral(rgb{}))
			if coin(d) {
				return on, off
			}
			return off, on
		}},
		{"lens in a white ring", 60, func(b bench, d *rand.Rand) (panel, panel) {
			return both(b.shows("unlit", disc(1, white), disc(0.75, b.colour.times(between(d, 0.4, 0.8))), glare(-0.2, -0.2, 0.15, 0.9)))
		}},
		{"white key", 25, func(b bench, d *rand.Rand) (panel, panel) {
			return both(b.shows("unlit", disc(1, white), numeral(b.colour.times(d.Float64()))))
		}},
		{"bright key", 0, func(b bench, d *rand.Rand) (panel, panel) {
			label := []layer{numeral(white), numeral(rgb{}), glare(-0.3, -0.3, 0.2, 1), disc(0, white)}[d.IntN(4)]
			return both(b.shows("unlit", disc(1, b.colour.times(between(d, 0.8, 1.06))), label))
		}},
		{"glare", 0, func(b bench, d *rand.Rand) (panel, panel) {
			on := coin(d)
			return b.led(coin(d)), b.led(on, glare(between(d, -1, 1), between(d, -1, 1), between(d, 0.4, 4), between(d, 0.3, 1.5)))
		}},
		{"finger", 0, func(b bench, d *rand.Rand) (panel, panel) {
			// A gripper of the board's own colour looks like a lamp that is invisible while off.
			likeBoard := func(c rgb) bool { return math.Abs(c[0]-b.board[0]) < 15 && math.Abs(c[2]-b.board[2]) < 15 }
			unlike := slices.DeleteFunc(slices.Clone(skins), likeBoard)
			now := b.led(false, finger(unlike[d.IntN(len(unlike))], between(d, 1.2, 5), between(d, 0, 2*math.Pi)))
			now.truth = []string{"hidden"}
			return b.led(coin(d)), now
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var s score
			for seed := range uint64(20 * *rounds) {
				dice := rand.New(rand.NewPCG(seed, 1))
				b := newBench(dice)
				taught, now := c.draw(b, dice)
				now = now.redrawn(dice, 0, 0.3)
				now.name, now.picture = fmt.Sprint(b), revisited(dice, now.picture)
				s.read(t, taught.picture, now)
			}
			s.atLeast(t, c.percent)
		})
	}
}

func TestAStripLightIsNotCalledUnlitFromOnePicture(t *testing.T) {
	picture, strip := image.NewRGBA(image.Rect(0, 0, 300, 200)), core.Box{90, 90, 210, 110}
	draw.Draw(picture, picture.Rect, image.NewUniform(color.Gray{Y: 220}), image.Point{}, draw.Src)
	draw.Draw(picture, strip.Rect().Inset(-20), image.NewUniform(color.Gray{Y: 160}), image.Point{}, draw.Src)
	draw.Draw(picture, strip.Rect(), image.NewUniform(color.Gray{Y: 225}), image.Point{}, draw.Src)
	if got := lamps.State(picture, strip); got != "" {
		t.Errorf("it reads %q", got)
	}
}

func TestOutOfView(t *testing.T) {
	taught := bench{boards[0], colours[0], 10, 0.5}.led(true)
	for edge, want := range map[int]string{128: "lit", 78: "lit", 64: "", 0: ""} {
		now := paint(taught.picture, core.Box{})
		draw.Draw(now, image.Rect(edge, 0, 128, 128), image.Transparent, image.Point{}, draw.Src)
		if got := lamps.Read(taught.picture, now, taught.boxes)[0]; got != want {
			t.Errorf("in view up to x = %d: got %q, want %q", edge, got, want)
		}
	}
	if got := lamps.Read(taught.picture, image.NewRGBA(image.Rect(0, 0, 9, 9)), taught.boxes)[0]; got != "" {
		t.Errorf("a frame of another size reads %q", got)
	}
}

func TestAnyPictureAndBoxes(t *testing.T) {
	property := rapid.Custom(func(t *rapid.T) bool {
		size := image.Pt(rapid.IntRange(0, 90).Draw(t, "width"), rapid.IntRange(0, 90).Draw(t, "height"))
		dice := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		taught, now := blotches(dice, size), blotches(dice, size)
		boxes := make([]core.Box, rapid.IntRange(0, 4).Draw(t, "lamps"))
		for i := range 4 * len(boxes) {
			boxes[i/4][i%4] = rapid.OneOf(rapid.IntRange(-5, 95), rapid.IntRange(-5, 95), rapid.Int()).Draw(t, "side")
		}
		pixels := slices.Concat(taught.Pix, now.Pix)
		lamps.Read(taught, taught, boxes)
		forwards := lamps.Read(taught, now, boxes)
		slices.Reverse(boxes)
		backwards := lamps.Read(taught, now, boxes)
		slices.Reverse(backwards)
		return len(forwards) == len(boxes) && slices.Equal(forwards, backwards) && slices.Equal(pixels, slices.Concat(taught.Pix, now.Pix))
	})
	for seed := range 100 * *rounds {
		if !property.Example(seed) {
			t.Errorf("seed %d: the answers depend on the boxes' order, or a picture was changed", seed)
		}
	}
}

func blotches(dice *rand.Rand, size image.Point) *image.RGBA {
	picture := image.NewRGBA(image.Rectangle{Max: size})
	for i := range 30 {
		level := func() uint8 { return uint8(min(dice.IntN(400), 255)) }
		r := image.Rect(dice.IntN(90), dice.IntN(90), dice.IntN(90), dice.IntN(90))
		if i == 0 && dice.IntN(4) > 0 {
			r = picture.Rect
		}
		draw.Draw(picture, r, image.NewUniform(color.RGBA{level(), level(), level(), 255}), image.Point{}, draw.Src)
	}
	return picture
}

// BenchmarkRead has ten lamps, of which half are lit and half have changed.
func BenchmarkRead(b *testing.B) {
	for _, c := range []struct{ width, height, radius int }{{1280, 720, 10}, {1280, 720, 23}, {1280, 720, 40}, {4000, 3000, 120}} {
		b.Run(fmt.Sprintf("%dx%d, lamps of %d", c.width, c.height, 2*c.radius), func(b *testing.B) {
			var pictures [2]*image.RGBA
			var boxes []core.Box
			for k := range pictures {
				pictures[k] = image.NewRGBA(image.Rect(0, 0, c.width, c.height))
				draw.Draw(pictures[k], pictures[k].Rect, image.NewUniform(color.Gray{Y: 90}), image.Point{}, draw.Src)
				boxes = nil
				for i := range 10 {
					boxes = append(boxes, panel{}.with("", [3]int{(i%5 + 1) * c.width / 6, (i/5 + 1) * c.height / 3, c.radius}).boxes...)
					layers := bench{colour: colours[i%5]}.lens()
					if i>>k%2 == 0 {
						layers = append(layers, light(colours[i%5], 1))
					}
					pictures[k] = paint(pictures[k], boxes[i], layers...)
				}
			}
			for b.Loop() {
				lamps.Read(pictures[0], pictures[1], boxes)
			}
		})
	}
}
