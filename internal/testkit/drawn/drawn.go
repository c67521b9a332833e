// Package drawn makes up appliance panels, each with its own keys, for tests
// and benchmarks that need no photos.
package drawn

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"strings"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/pix"
)

// Size is that of every picture.
var Size = image.Pt(1280, 720)

// Panel is a picture and its parts. The lamps are "lamp 1" to "lamp 3", and the display is "clock".
type Panel struct {
	Picture                   *image.RGBA
	Controls, Lamps, Displays []core.Region
}

// State is what a panel shows.
type State struct {
	Title string
	// Digits has up to four. Lit is a lamp's number, or 0 for none.
	Digits string
	Lit    int
}

var words = strings.Fields(`Start Stop Power Timer Clock Eco Rinse Spin Wool Quick Delay Steam Grill Bake Fan Light Menu Back Cold Warm
	Dry Soak Auto Mode Temp Sleep Swing Boost Lock Pause Tea Milk Small Large Open Close Copy Scan Print Level`)

func grey(level int) color.RGBA { return color.RGBA{uint8(level), uint8(level), uint8(level), 255} }

// New draws the panel of a seed.
func New(seed uint64, state State) Panel {
	var s pix.Scope
	defer s.Close()
	random := rand.New(rand.NewPCG(seed, 3))
	canvas := s.Own(gocv.NewMatWithSizeFromScalar(gocv.NewScalar(170, 165, 155, 255), Size.Y, Size.X, gocv.MatTypeCV8UC4))
	for range 150 {
		gocv.Circle(canvas, image.Pt(random.IntN(Size.X), random.IntN(Size.Y)), 4+random.IntN(25), grey(130+random.IntN(60)), -1)
	}
	face := image.Rect(260+random.IntN(60), 60+random.IntN(30), 980+random.IntN(60), 660)
	gocv.Rectangle(canvas, face, grey(50+random.IntN(40)), -1)
	gocv.PutText(canvas, state.Title, face.Min.Add(image.Pt(40, 200)), gocv.FontHersheyDuplex, 1.1, grey(235), 2)
	p := Panel{Controls: drawKeys(canvas, face.Min.Add(image.Pt(30+random.IntN(20), 230)), random)}
	for i := range 3 {
		centre := face.Min.Add(image.Pt(420+90*i+random.IntN(20), 60))
		drawLamp(canvas, centre, state.Lit == i+1)
		gocv.PutText(canvas, words[random.IntN(len(words))], centre.Add(image.Pt(-25, 45)), gocv.FontHersheySimplex, 0.6, grey(225), 2)
		p.Lamps = append(p.Lamps, core.Region{Name: fmt.Sprint("lamp ", i+1), Box: core.BoxOf(image.Rectangle{centre, centre}.Inset(-15))})
	}
	display := image.Rect(0, 0, 270, 110).Add(face.Min.Add(image.Pt(30+random.IntN(50), 25)))
	p.Picture, p.Displays = pix.Image(canvas), []core.Region{{Name: "clock", Box: core.BoxOf(display)}}
	drawDigits(p.Picture, display, state.Digits)
	return p
}

func drawKeys(canvas *gocv.Mat, corner image.Point, random *rand.Rand) (keys []core.Region) {
	columns, rows := 3+random.IntN(2), 3+random.IntN(2)
	pitch, level := image.Pt(600/columns-random.IntN(15), 320/rows-random.IntN(10)), 170+random.IntN(70)
	for i, word := range random.Perm(len(words))[:columns*rows] {
		key := image.Rect(0, 0, pitch.X-20, pitch.Y-18).Add(corner).Add(image.Pt(pitch.X*(i%columns), pitch.Y*(i/columns)))
		gocv.Rectangle(canvas, key, grey(level), -1)
		gocv.PutText(canvas, words[word], image.Pt(key.Min.X+14, key.Min.Y+key.Dy()/2+10), gocv.FontHersheySimplex, 0.95, grey(20), 2)
		keys = append(keys, core.Region{Name: words[word], Box: core.BoxOf(key)})
	}
	return keys
}

func drawLamp(canvas *gocv.Mat, centre image.Point, lit bool) {
	gocv.Circle(canvas, centre, 11, color.RGBA{25, 45, 25, 255}, -1)
	if lit {
		gocv.Circle(canvas, centre, 12, color.RGBA{60, 255, 60, 255}, -1)
		gocv.Circle(canvas, centre, 6, color.RGBA{225, 255, 225, 255}, -1)
	}
}

func drawDigits(picture *image.RGBA, display image.Rectangle, digits string) {
	// The segments a to g, and those that each digit has.
	segments := []core.Box{
		{7, 0, 37, 8},
		{36, 7, 44, 37},
		{36, 43, 44, 73},
		{7, 72, 37, 80},
		{0, 43, 8, 73},
		{0, 7, 8, 37},
		{7, 36, 37, 44},
	}
	shapes := strings.Fields("abcdef bc abdeg abcdg bcfg acdfg acdefg abc abcdefg abcdfg")
	draw.Draw(picture, display, image.NewUniform(grey(12)), image.Point{}, draw.Src)
	for i, digit := range digits {
		for _, segment := range shapes[digit-'0'] {
			bar := segments[segment-'a'].Rect().Add(display.Min).Add(image.Pt(18+62*i, 15))
			draw.Draw(picture, bar, image.NewUniform(color.RGBA{255, 70, 40, 255}), image.Point{}, draw.Src)
		}
	}
}
