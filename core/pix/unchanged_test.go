package pix

import (
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"testing"
)

// noisy is a grey panel with a dark key, and some rectangles of a colour, as a camera with a seed of its own sees it.
func noisy(seed uint64, shift int, ink color.RGBA, marks ...image.Rectangle) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, 1280, 720))
	fill := func(r image.Rectangle, c color.RGBA) {
		draw.Draw(picture, r, image.NewUniform(c), image.Point{}, draw.Src)
	}
	fill(picture.Rect, color.RGBA{120, 120, 120, 255})
	fill(image.Rect(600+shift, 300, 700+shift, 400), color.RGBA{30, 30, 30, 255})
	for _, mark := range marks {
		fill(mark, ink)
	}
	dice := rand.New(rand.NewPCG(seed, 0))
	for i := range picture.Pix {
		if i%4 != 3 {
			picture.Pix[i] += byte(dice.IntN(11) - 5)
		}
	}
	return picture
}

func TestOnlyNoiseLeavesAViewUnchanged(t *testing.T) {
	grey, red := color.RGBA{180, 180, 180, 255}, color.RGBA{160, 100, 120, 255}
	before, lamp := noisy(1, 0, grey), image.Rect(1270, 710, 1273, 713)
	for name, c := range map[string]struct {
		after  *image.RGBA
		within image.Rectangle
		want   bool
	}{
		"noise":                         {noisy(2, 0, grey), image.Rectangle{}, true},
		"a lamp of 3 pixels":            {noisy(2, 0, grey, lamp), image.Rectangle{}, false},
		"a colour of equal brightness":  {noisy(2, 0, red, lamp), image.Rectangle{}, false},
		"a segment 1 pixel wide":        {noisy(2, 0, grey, image.Rect(50, 62, 51, 67)), image.Rectangle{}, false},
		"a shift of 1 pixel":            {noisy(2, 1, grey), image.Rectangle{}, false},
		"a lamp outside the rectangle":  {noisy(2, 0, grey, lamp), image.Rect(500, 200, 800, 500), true},
		"a rectangle over the edge":     {noisy(2, 0, grey, lamp), image.Rect(1200, 700, 1400, 800), false},
		"a rectangle outside the frame": {noisy(2, 0, grey, lamp), image.Rect(2000, 0, 2100, 50), false},
		"another size":                  {Crop(before, image.Rect(0, 0, 64, 64)), image.Rectangle{}, false},
		"no picture":                    {nil, image.Rectangle{}, false},
	} {
		if got := Unchanged(before, c.after, c.within); got != c.want {
			t.Errorf("%s: %t", name, got)
		}
	}
}
