package symbols

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"testing"

	"golang.org/x/image/vector"

	"tci/core"
	"tci/internal/pix"
)

// keyWith draws polygons, given as x, y, x, y from -1 to 1, on a key of the given side.
func keyWith(side int, ground, ink uint8, polygons ...[]float64) *image.RGBA {
	key, pen := image.NewRGBA(image.Rect(0, 0, side, side)), vector.NewRasterizer(side, side)
	draw.Draw(key, key.Rect, image.NewUniform(color.Gray{ground}), image.Point{}, draw.Src)
	at := func(v float64) float32 { return float32(float64(side) * (0.5 + 0.27*v)) }
	for _, corners := range polygons {
		pen.MoveTo(at(corners[0]), at(corners[1]))
		for i := 2; i < len(corners); i += 2 {
			pen.LineTo(at(corners[i]), at(corners[i+1]))
		}
		pen.ClosePath()
	}
	pen.Draw(key, key.Rect, image.NewUniform(color.Gray{ink}), image.Point{})
	return key
}

func brokenRing() (corners []float64) {
	for _, edge := range [][3]float64{{0.9, 30, 10}, {0.66, 330, -10}} {
		for i := range 31 {
			x, y := math.Sincos((edge[1] + edge[2]*float64(i)) * math.Pi / 180)
			corners = append(corners, edge[0]*x, 0.1-edge[0]*y)
		}
	}
	return corners
}

func TestSignsAreKnownAtAnySizeAndShade(t *testing.T) {
	bar := []float64{-0.08, -0.7, 0.08, -0.7, 0.08, 0.7, -0.08, 0.7}
	dice := rand.New(rand.NewPCG(1, 2))
	for want, polygons := range map[core.Symbol][][]float64{
		core.Up:        {{0, -0.8, 0.9, 0.7, -0.9, 0.7}},
		core.Down:      {{0, 1, -0.9, 0, -0.35, 0, -0.35, -1, 0.35, -1, 0.35, 0, 0.9, 0}},
		core.Left:      {{-0.7, 0, 0.7, -0.8, 0.7, 0.8}},
		core.Right:     {{0.7, 0, -0.7, -0.8, -0.7, 0.8}},
		core.DoorOpen:  {{-1.1, 0, -0.3, -0.6, -0.3, 0.6}, bar, {1.1, 0, 0.3, -0.6, 0.3, 0.6}},
		core.DoorClose: {{-0.25, 0, -1.1, -0.6, -1.1, 0.6}, bar, {0.25, 0, 1.1, -0.6, 1.1, 0.6}},
		core.Bell:      {{0, -1, 0.35, -0.88, 0.56, -0.5, 0.6, 0.15, 0.92, 0.66, 0.22, 0.66, 0.14, 0.97, -0.14, 0.97, -0.22, 0.66, -0.92, 0.66, -0.6, 0.15, -0.56, -0.5, -0.35, -0.88}},
		core.Power:     {brokenRing(), {-0.12, -1, 0.12, -1, 0.12, 0.1, -0.12, 0.1}},
		"":             {{-0.7, -0.7, 0.7, -0.7, 0.7, 0.7, -0.7, 0.7}},
	} {
		for range 6 {
			shades := []uint8{uint8(20 + dice.IntN(70)), uint8(150 + dice.IntN(100))}
			first := dice.IntN(2)
			key := keyWith(48+dice.IntN(150), shades[first], shades[1-first], polygons...)
			if got := On(key, key.Rect); got.Symbol != want {
				t.Errorf("%q at %v in %v: %+v", want, key.Rect.Size(), shades, got)
			}
		}
	}
}

func TestPrintIsNoSign(t *testing.T) {
	for _, text := range []string{"A", "V", "4", "7", "1", "0", "G", "14", "B2", "OK"} {
		line := image.NewRGBA(image.Rect(0, 0, 200, 120))
		pix.Write(line, image.Rect(40, 30, 200, 90), text, color.White)
		for left := 0; left < 60; left += 10 {
			if got := On(line, image.Rect(left, 10, left+100, 110)); got.Symbol != "" {
				t.Errorf("%s: %+v", text, got)
			}
		}
	}
	for _, key := range []image.Rectangle{{}, image.Rect(-50, -50, 1, 1), image.Rect(0, 0, 90, 2)} {
		if got := On(keyWith(90, 0, 0), key); got != (Sign{}) {
			t.Errorf("%v: %+v", key, got)
		}
	}
}
