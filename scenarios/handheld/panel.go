package handheld

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"strings"

	"gocv.io/x/gocv"
	"gonum.org/v1/gonum/spatial/r3"

	"tci/core"
	"tci/core/pix"
)

// Photo is a picture of a panel, with some of its keys.
type Photo struct {
	Name    string
	Picture *image.RGBA
	Keys    []core.Region
}

// plate is a photo that stands off a wall. Its texture has room for a display above the photo, and as much below.
type plate struct {
	texture, wall *image.RGBA
	perMetre      float64
	boxes         map[string]image.Rectangle
	// paint shows a value in a box of a texture.
	paint func(texture *image.RGBA, box image.Rectangle, value string)
	gloss float64
	drawn map[string]*image.RGBA
}

func newPlate(photo Photo, d sampler, headroom float64) (*plate, *Stage) {
	const keyMetres = 0.028
	key := photo.Keys[0].Box.Rect()
	// The texture is enlarged, so that what is painted on it is sharper than a pixel of the photo.
	scale := 72 / math.Sqrt(float64(key.Dx()*key.Dy()))
	picture := pix.Resize(photo.Picture, pix.Scaled(photo.Picture.Rect.Size(), scale))
	room := int(72 * headroom)
	var s pix.Scope
	defer s.Close()
	padded := s.New()
	gocv.CopyMakeBorder(*s.View(picture), padded, room, room, 0, 0, gocv.BorderReplicate, color.RGBA{})
	p := &plate{
		texture: pix.Image(padded), perMetre: 72 / keyMetres, gloss: d.between(0.05, 0.3),
		boxes: map[string]image.Rectangle{}, drawn: map[string]*image.RGBA{},
	}
	// Warping repeats a texture's edge pixels, so a transparent border lets the wall show.
	inner := p.texture.Rect.Inset(4)
	p.texture = image.NewRGBA(p.texture.Rect)
	draw.Draw(p.texture, inner, pix.Image(padded), inner.Min, draw.Src)
	p.wall = wall(d)
	stage := &Stage{Name: photo.Name, picture: p.picture, Close: func() {}}
	for _, k := range photo.Keys {
		box := image.Rectangle{Min: pix.Scaled(k.Box.Rect().Min, scale), Max: pix.Scaled(k.Box.Rect().Max, scale)}.Add(image.Pt(0, room))
		stage.keys = append(stage.keys, p.part(k.Name, box))
	}
	return p, stage
}

func (p *plate) part(name string, box image.Rectangle) part {
	p.boxes[name] = box
	middle := box.Min.Add(box.Max).Sub(p.texture.Rect.Max)
	centre := r3.Scale(0.5/p.perMetre, r3.Vec{X: float64(middle.X), Y: -float64(middle.Y)})
	return part{name, centre, r3.Scale(0.5/p.perMetre, r3.Vec{X: float64(box.Dx()), Y: float64(box.Dy())})}
}

// wall has boards, seams and notices, 4 m across.
func wall(d sampler) *image.RGBA {
	const side = 1000
	level, warmth := d.between(60, 200), d.between(0, 0.35)
	tone := func(level float64) *image.Uniform {
		return image.NewUniform(color.RGBA{byte(level), byte(level * (1 - warmth/2)), byte(level * (1 - warmth)), 255})
	}
	w := image.NewRGBA(image.Rect(0, 0, side, side))
	for x := 0; x < side; x += 10 + d.IntN(90) {
		draw.Draw(w, image.Rect(x, 0, side, side), tone(level*d.between(0.8, 1.2)), image.Point{}, draw.Src)
	}
	for range 60 {
		notice := image.Rect(0, 0, 5+d.IntN(60), 5+d.IntN(60)).Add(image.Pt(d.IntN(side), d.IntN(side)))
		draw.Draw(w, notice, tone(d.between(30, 240)), image.Point{}, draw.Src)
	}
	return w
}

func (p *plate) picture(c camera, values map[string]string) (*image.RGBA, error) {
	const wallDepth = -0.12
	state := fmt.Sprint(values)
	if p.drawn[state] == nil {
		p.drawn[state] = pix.Clone(p.texture)
		for name, value := range values {
			p.paint(p.drawn[state], p.boxes[name], value)
		}
	}
	picture := warp(p.wall, c.toTexture(p.wall.Rect.Size(), 250, wallDepth), c.Size)
	// A far plate is first shrunk, against aliasing.
	texture, scale := p.drawn[state], c.Focal/c.Eye.Z/p.perMetre
	if key := state + " far"; scale < 0.55 {
		if p.drawn[key] == nil {
			p.drawn[key] = pix.Resize(texture, texture.Rect.Size().Div(2))
		}
		texture = p.drawn[key]
	}
	perMetre := p.perMetre * float64(texture.Rect.Dx()) / float64(p.texture.Rect.Dx())
	pix.WarpOnto(picture, texture, c.toTexture(texture.Rect.Size(), perMetre, 0), pix.Rows(c.Size), false)
	p.reflect(picture, c)
	return picture, nil
}

// reflect adds the streaks that brushed steel makes of the lamps behind the camera. They slide over the panel as it moves.
func (p *plate) reflect(picture *image.RGBA, c camera) {
	const width = 256
	streaks := image.NewRGBA(image.Rect(0, 0, width, 2))
	for x := range width {
		level := byte(255 * p.gloss * math.Pow(max(0, math.Sin(float64(x)/7)*math.Sin(float64(x)/17+1)), 3))
		streaks.SetRGBA(x, 0, color.RGBA{level, level, level, level})
		streaks.SetRGBA(x, 1, color.RGBA{level, level, level, level})
	}
	pix.WarpOnto(picture, streaks, c.toTexture(streaks.Rect.Size(), 90, -1), pix.Rows(c.Size), false)
}

// Lift has one key to press, which lights: by its ring, its face, its print or a dot, in some colour.
func Lift(photo Photo, seed uint64) *Stage {
	d := sampler{rand.New(rand.NewPCG(seed, 1))}
	p, stage := newPlate(photo, d, 0)
	style, power := d.IntN(4), d.between(0.7, 1.5)
	light := [][3]float64{{255, 40, 25}, {255, 140, 30}, {50, 110, 255}, {235, 240, 255}, {50, 255, 90}}[d.IntN(5)]
	p.paint = func(texture *image.RGBA, box image.Rectangle, value string) {
		if value != "" {
			glow(texture, box, style, light, power)
		}
	}
	stage.wanted = []part{stage.keys[d.IntN(len(stage.keys))]}
	stage.effect = func(pressed []part) (part, string) { return pressed[0], "lit" }
	stage.check = func(string) string {
		return fmt.Sprintf(`{look_at: the button for floor %s, lamp: lit}`, stage.wanted[0].name)
	}
	return stage
}

func glow(texture *image.RGBA, box image.Rectangle, style int, light [3]float64, power float64) {
	const ring, face, legend, dot = 0, 1, 2, 3
	around := box.Inset(-box.Dx() / 2).Intersect(texture.Rect.Inset(4))
	var s pix.Scope
	defer s.Close()
	grey, ground, halo := s.Grey(pix.Crop(texture, around)), s.New(), s.New()
	gocv.MedianBlur(*grey, ground, 31)
	source := make([]byte, around.Dx()*around.Dy())
	for i := range source {
		at := around.Min.Add(image.Pt(i%around.Dx(), i/around.Dx())).Mul(2).Sub(box.Min).Sub(box.Max)
		x, y := float64(at.X)/float64(box.Dx()), float64(at.Y)/float64(box.Dy())
		radius, ink := math.Hypot(x, y), Ramp(math.Abs(float64(pix.Data[byte](grey)[i])-float64(pix.Data[byte](ground)[i])), 10, 35)
		share := map[int]float64{
			ring: Ramp(radius, 0.72, 0.78) - Ramp(radius, 0.86, 0.92), face: (1 - Ramp(radius, 0.72, 0.82)) * (0.75 - 0.6*ink),
			legend: ink * (1 - Ramp(radius, 0.55, 0.65)), dot: 1 - Ramp(math.Hypot(x/2, y+0.62), 0.08, 0.13),
		}[style]
		source[i] = byte(255 * share)
	}
	gocv.GaussianBlur(*s.Bytes(source, around.Dx(), around.Size()), halo, image.Point{}, 6, 6, gocv.BorderReplicate)
	for i, level := range source {
		pixel := texture.Pix[texture.PixOffset(around.Min.X+i%around.Dx(), around.Min.Y+i/around.Dx()):]
		heart, bloom := float64(level)/255, float64(pix.Data[byte](halo)[i])/255
		for c := range light {
			pixel[c] = byte(min(float64(pixel[c])*(1-0.6*heart)+power*light[c]*(heart+0.5*bloom), 255))
		}
	}
}

// Timer has a display above the photo, into which two or three digits are typed in one reach, as into a microwave's.
// The photo must have two keys that bear one digit each.
func Timer(photo Photo, seed uint64) *Stage {
	d := sampler{rand.New(rand.NewPCG(seed, 2))}
	photo.Keys = core.Filter(photo.Keys, isDigit)
	p, stage := newPlate(photo, d, 1.6)
	var keys image.Rectangle
	for _, box := range p.boxes {
		keys = keys.Union(box)
	}
	size := pix.Scaled(image.Pt(190, 72), d.between(0.8, 1.2))
	left := min(max((keys.Min.X+keys.Max.X-size.X)/2, 6), p.texture.Rect.Dx()-size.X-6)
	display := p.part("display", image.Rectangle{Max: size}.Add(image.Pt(left, max(keys.Min.Y-size.Y-50, 10))))
	style := displayStyles[d.IntN(len(displayStyles))]
	p.paint = func(texture *image.RGBA, box image.Rectangle, value string) { drawTime(texture, box, style, value) }
	p.paint(p.texture, p.boxes[display.name], "0:00")
	for range 2 + d.IntN(2) {
		stage.wanted = append(stage.wanted, stage.keys[d.IntN(len(stage.keys))])
	}
	stage.effect = func(pressed []part) (part, string) {
		digits := "000"
		for _, key := range pressed {
			digits = digits[1:] + key.name
		}
		return display, digits[:1] + ":" + digits[1:]
	}
	stage.check = func(value string) string { return fmt.Sprintf(`{look_at: the display, says: %q}`, value) }
	return stage
}

func isDigit(key core.Region) bool { return len(key.Name) == 1 && key.Name >= "1" && key.Name <= "9" }

// displayStyles are the ground, an unlit segment and a lit one: LEDs, a fluorescent tube and LCDs.
var displayStyles = [][3]color.RGBA{
	{{22, 12, 12, 255}, {38, 20, 18, 255}, {255, 70, 50, 255}},
	{{10, 16, 12, 255}, {20, 30, 22, 255}, {110, 255, 120, 255}},
	{{12, 16, 22, 255}, {18, 26, 32, 255}, {150, 235, 255, 255}},
	{{150, 162, 140, 255}, {142, 154, 133, 255}, {35, 42, 38, 255}},
	{{40, 70, 190, 255}, {48, 80, 198, 255}, {220, 230, 255, 255}},
}

func drawTime(texture *image.RGBA, box image.Rectangle, style [3]color.RGBA, value string) {
	// The segments a to g, and those that each digit has.
	segments := [][4]int{{6, 0, 24, 0}, {30, 6, 29, 24}, {28, 36, 27, 54}, {3, 60, 21, 60}, {-2, 36, -3, 54}, {0, 6, -1, 24}, {5, 30, 23, 30}}
	shapes := strings.Fields("abcdef bc abdeg abcdg bcfg acdfg acdefg abc abcdefg abcdfg")
	face := image.NewRGBA(image.Rect(0, 0, 240, 92))
	draw.Draw(face, face.Rect, image.Black, image.Point{}, draw.Src)
	draw.Draw(face, face.Rect.Inset(4), image.NewUniform(style[0]), image.Point{}, draw.Src)
	var s pix.Scope
	defer s.Close()
	stroke := func(from, to image.Point, ink color.RGBA) {
		gocv.Line(s.View(face), from, to, color.RGBA{ink.B, ink.G, ink.R, 255}, 7)
	}
	for i, digit := range strings.ReplaceAll(value, ":", "") {
		corner := image.Pt([]int{56, 122, 172}[i], 16)
		for n, line := range segments {
			ink := style[1]
			if strings.ContainsRune(shapes[digit-'0'], rune('a'+n)) {
				ink = style[2]
			}
			stroke(corner.Add(image.Pt(line[0], line[1])), corner.Add(image.Pt(line[2], line[3])), ink)
		}
	}
	stroke(image.Pt(104, 34), image.Pt(104, 35), style[2])
	stroke(image.Pt(103, 58), image.Pt(103, 59), style[2])
	draw.Draw(texture, box, pix.Resize(face, box.Size()), image.Point{}, draw.Src)
}

// Drawn is a steel panel of nine round keys, for use where there are no photos.
func Drawn() Photo {
	picture := image.NewRGBA(image.Rect(0, 0, 420, 520))
	draw.Draw(picture, picture.Rect, image.NewUniform(color.Gray{Y: 150}), image.Point{}, draw.Src)
	var s pix.Scope
	defer s.Close()
	photo, grey := Photo{Name: "drawn", Picture: picture}, func(level byte) color.RGBA { return color.RGBA{level, level, level, 255} }
	for n := range 9 {
		name, centre := fmt.Sprint(n+1), image.Pt(100+110*(n%3), 170+110*(n/3))
		gocv.Circle(s.View(picture), centre, 36, grey(60), -1)
		gocv.Circle(s.View(picture), centre, 31, grey(185), -1)
		gocv.PutText(s.View(picture), name, centre.Add(image.Pt(-13, 14)), gocv.FontHersheyDuplex, 1.3, grey(25), 3)
		photo.Keys = append(photo.Keys, core.Region{Name: name, Box: core.BoxOf(image.Rectangle{centre, centre}.Inset(-36))})
	}
	return photo
}
