package looks

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"

	"tci/core"
	"tci/core/pix"
	"tci/internal/testkit/footage"
)

var frameSize = image.Pt(1280, 720)

// panel is a drawn appliance on a bare wall.
type panel struct {
	text string
	// lcd makes the display dark on grey, and not bright on black.
	lcd bool
	lit [3]bool
}

var display = image.Rect(520, 220, 760, 310)

// key is one of three that are alike, each with a small lamp.
func key(i int) image.Rectangle { return image.Rect(500, 360, 580, 440).Add(image.Pt(100*i, 0)) }

func lamp(i int) image.Rectangle { return image.Rect(56, 10, 68, 22).Add(key(i).Min) }

func (p panel) draw() *image.RGBA {
	img := image.NewRGBA(image.Rectangle{Max: frameSize})
	fill := func(box image.Rectangle, r, g, b byte) {
		draw.Draw(img, box, image.NewUniform(color.RGBA{r, g, b, 255}), image.Point{}, draw.Src)
	}
	fill(img.Rect, 200, 195, 180)
	fill(image.Rect(460, 180, 820, 480), 120, 124, 130)
	fill(display, 20, 22, 24)
	ink := color.RGBA{110, 255, 196, 255}
	if p.lcd {
		fill(display.Inset(4), 130, 140, 120)
		ink = color.RGBA{60, 66, 60, 255}
	}
	strokes := map[rune]string{'0': "abcdef", '2': "abdeg", '3': "abcdg", '6': "acdefg", '8': "abcdefg", '9': "abcdfg"}
	segments := []image.Rectangle{
		image.Rect(3, 0, 29, 7), image.Rect(25, 3, 32, 29), image.Rect(25, 31, 32, 57), image.Rect(3, 53, 29, 60),
		image.Rect(0, 31, 7, 57), image.Rect(0, 3, 7, 29), image.Rect(3, 27, 29, 34),
	}
	for i, digit := range p.text {
		for _, stroke := range strokes[digit] {
			fill(segments[stroke-'a'].Add(display.Min).Add(image.Pt(50+52*i, 15)), ink.R, ink.G, ink.B)
		}
	}
	for i, lit := range p.lit {
		fill(key(i), 50, 52, 56)
		fill(key(i).Inset(4), 205, 207, 210)
		if fill(lamp(i), 50, 70, 50); lit {
			fill(lamp(i), 90, 245, 110)
		}
	}
	return img
}

// film takes a picture from about one place, with the light and the flaws of some other day.
func film(dice *rand.Rand, picture *image.RGBA, box image.Rectangle, zoom float64, state string) sample {
	within := func(size float64) float64 { return size * (2*dice.Float64() - 1) }
	centre := box.Min.Add(box.Max).Div(2)
	pose := footage.Pose{
		X: float64(centre.X) + within(120/zoom), Y: float64(centre.Y) + within(50/zoom),
		Zoom: zoom * (1 + within(0.1)), Roll: within(0.02), Yaw: within(0.17), Pitch: within(0.08),
	}
	// Film would skip pixels of a picture that it shrinks, as no lens does.
	shrink, shrunk := min(1, pose.Zoom), pose
	shrunk.X, shrunk.Y, shrunk.Zoom = pose.X*shrink, pose.Y*shrink, pose.Zoom/shrink
	frame := footage.Film(pix.Resize(picture, pix.Scaled(picture.Rect.Size(), shrink)),
		frameSize, footage.Shot{Pose: shrunk, Defocus: 0.8 + within(0.5)})
	glare(frame, image.Pt(640+int(within(400)), 360+int(within(200))), max(0, 0.12+within(0.37)))
	level, warmth, grain := 0.88+within(0.27), within(0.09), 2+dice.IntN(5)
	noise := make([]byte, len(frame.Pix))
	for i := 0; i < len(noise); i += 4 {
		bits := dice.Uint32()
		for c := range 3 {
			noise[i+c] = byte(int(bits>>(8*c)&255) * (2*grain + 1) >> 8)
		}
	}
	frame = pix.Amplify(frame, [3]float64{level * (1 + warmth), level, level * (1 - warmth)}, grain, noise)
	bounds := pose.Bounds(frameSize, box)
	return sample{Look: Look{frame, core.BoxOf(bounds), state}, whole: bounds.In(frame.Rect)}
}

func glare(frame *image.RGBA, at image.Point, opacity float64) {
	const spread = 120
	mask := image.NewAlpha(image.Rectangle{at, at}.Inset(-3 * spread))
	bell := make([]float64, mask.Stride)
	for i := range bell {
		bell[i] = math.Exp(-math.Pow(float64(i)/spread-3, 2) / 2)
	}
	for i := range mask.Pix {
		mask.Pix[i] = byte(255 * bell[i%len(bell)] * bell[i/len(bell)])
	}
	pix.Paint(frame, mask.Rect, mask, color.NRGBA{255, 255, 255, byte(255 * opacity)})
}
