package digits

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"strings"

	"gocv.io/x/gocv"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"

	"tci/internal/pix"
	"tci/internal/testkit"
)

type dice struct{ *rand.Rand }

func newDice(seed int) dice                     { return dice{rand.New(rand.NewPCG(uint64(seed), 7))} }
func (d dice) in(low, high float64) float64     { return low + (high-low)*d.Float64() }
func (d dice) chance(share float64) bool        { return d.Float64() < share }
func pick[T any](d dice, choices ...T) T        { return choices[d.IntN(len(choices))] }
func (c colour) times(k float64) colour         { return colour{c[0] * k, c[1] * k, c[2] * k} }
func (c colour) plus(o colour) colour           { return colour{c[0] + o[0], c[1] + o[1], c[2] + o[2]} }
func (c colour) mix(o colour, k float64) colour { return c.times(1 - k).plus(o.times(k)) }

// canvas is a picture in levels that may pass 255, drawn on through a camera.
type canvas struct {
	w, h   int
	pixels []colour
	// view takes a point of the display, in heights of a digit, to a pixel.
	view func(point) point
}

type shape []point

func rectangle(x1, y1, x2, y2 float64) shape { return shape{{x1, y1}, {x2, y1}, {x2, y2}, {x1, y2}} }

func ellipse(x, y, rx, ry float64) (s shape) {
	for a := 0.0; a < 2*math.Pi; a += math.Pi / 8 {
		s = append(s, point{x + rx*math.Cos(a), y + ry*math.Sin(a)})
	}
	return s
}

func (c *canvas) bounds(shapes ...shape) (r image.Rectangle) {
	for _, s := range shapes {
		for _, p := range s {
			q := c.view(p)
			r = r.Union(image.Rect(int(q.x), int(q.y), int(q.x)+1, int(q.y)+1))
		}
	}
	return r
}

// cover tells how much of each pixel a shape covers.
func (c *canvas) cover(s shape, each func(i int, share float64)) {
	r := c.bounds(s).Intersect(image.Rect(0, 0, c.w, c.h))
	if r.Empty() {
		return
	}
	pen, mask := vector.NewRasterizer(r.Dx(), r.Dy()), image.NewAlpha(image.Rectangle{Max: r.Size()})
	for i, p := range s {
		q, to := c.view(p), pen.LineTo
		if i == 0 {
			to = pen.MoveTo
		}
		to(float32(q.x)-float32(r.Min.X), float32(q.y)-float32(r.Min.Y))
	}
	pen.ClosePath()
	pen.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	for i, a := range mask.Pix {
		if a > 0 {
			each((r.Min.Y+i/r.Dx())*c.w+r.Min.X+i%r.Dx(), float64(a)/255)
		}
	}
}

func (c *canvas) fill(s shape, ink colour) {
	c.cover(s, func(i int, share float64) { c.pixels[i] = c.pixels[i].mix(ink, share) })
}

var fonts = func() (all []*opentype.Font) {
	for _, file := range [][]byte{goregular.TTF, gobold.TTF, gomono.TTF} {
		all = append(all, testkit.Must(opentype.Parse(file)))
	}
	return all
}()

// print writes in an ordinary font, whose capitals have a height, from the left end of the baseline.
func (c *canvas) print(face *opentype.Font, text string, at point, size float64, ink colour) (area shape) {
	capital := min(2*size*c.view(at).from(c.view(point{at.x, at.y - 1}))+4, 120)
	pen := font.Drawer{Src: image.Opaque, Dot: fixed.P(0, int(capital)+2)}
	pen.Face = testkit.Must(opentype.NewFace(face, &opentype.FaceOptions{Size: capital / 0.72, DPI: 72}))
	mask := image.NewAlpha(image.Rect(0, 0, pen.MeasureString(text).Ceil()+1, int(capital*1.4)+2))
	pen.Dst = mask
	pen.DrawString(text)
	k, covered := size/capital, map[int][2]float64{}
	for i := range 4 * len(mask.Pix) {
		x, y := float64(i%(2*mask.Stride))/2, float64(i/(2*mask.Stride))/2
		if q := c.view(point{at.x + x*k, at.y + (y-capital-2)*k}); q.in(image.Rect(0, 0, c.w, c.h), 1) {
			j := int(q.y)*c.w + int(q.x)
			covered[j] = [2]float64{covered[j][0] + float64(mask.AlphaAt(int(x), int(y)).A)/255, covered[j][1] + 1}
		}
	}
	for j, sum := range covered {
		c.pixels[j] = c.pixels[j].mix(ink, sum[0]/sum[1])
	}
	return rectangle(at.x, at.y-size, at.x+float64(mask.Stride)*k, at.y+map[bool]float64{true: 0.3 * size}[strings.ContainsAny(text, "gpy")])
}

func blurred(img *image.RGBA, sigma float64) *image.RGBA {
	var s pix.Scope
	defer s.Close()
	out := s.New()
	gocv.GaussianBlur(*s.View(img), out, image.Point{}, sigma, sigma, gocv.BorderReplicate)
	return pix.Image(out)
}

func (c *canvas) picture(level func(i int) colour) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, c.w, c.h))
	for i := range c.pixels {
		v := level(i)
		img.SetRGBA(i%c.w, i/c.w, color.RGBA{byte(clamp(v[0], 0, 255)), byte(clamp(v[1], 0, 255)), byte(clamp(v[2], 0, 255)), 255})
	}
	return img
}

// photograph adds uneven light, blur, noise and JPEG's flaws.
func (c *canvas) photograph(d dice, blur, unevenness float64) *image.RGBA {
	gx, gy := d.in(-1, 1)*unevenness, d.in(-0.5, 0.5)*unevenness
	img := blurred(c.picture(func(i int) colour {
		return c.pixels[i].times(1 + gx*(float64(i%c.w)/float64(c.w)-0.5) + gy*(float64(i/c.w)/float64(c.h)-0.5))
	}), blur)
	noise := d.in(1, 9)
	for i := 0; i < len(img.Pix); i += 4 {
		n := d.in(-noise, noise)
		for k := range 3 {
			img.Pix[i+k] = byte(clamp(float64(img.Pix[i+k])+n, 0, 255))
		}
	}
	var file bytes.Buffer
	if err := jpeg.Encode(&file, img, &jpeg.Options{Quality: 55 + d.IntN(41)}); err != nil {
		panic(err)
	}
	draw.Draw(img, img.Rect, testkit.Must(jpeg.Decode(&file)), image.Point{}, draw.Src)
	return img
}
