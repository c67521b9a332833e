package perception

import (
	"encoding/json"
	"flag"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/pix"
	"tci/internal/testkit"
	"tci/internal/testkit/footage"
)

var pressTakes = flag.Int("presses", 0, "film this many presses beside each dark lift button, and log the counts")

// softly lays a colour on a picture, through a shape that is blurred by some pixels.
func softly(picture *image.RGBA, ink color.NRGBA, blur float64, shape func(mask *gocv.Mat)) {
	var s pix.Scope
	defer s.Close()
	size := picture.Rect.Size()
	mask := s.Own(gocv.NewMatWithSizeFromScalar(gocv.Scalar{}, size.Y, size.X, gocv.MatTypeCV8U))
	shape(mask)
	gocv.Blur(*mask, mask, image.Pt(int(blur)|1, int(blur)|1))
	pix.Paint(picture, picture.Rect, &image.Alpha{Pix: mask.ToBytes(), Stride: size.X, Rect: picture.Rect}, ink)
}

// press is hand-held video of a finger that presses one button of a photo, which lights. The finger comes over another.
type press struct {
	photo          *image.RGBA
	pressed, other image.Rectangle
	skin, lamp     color.NRGBA
	// from is the way to the hand, and dwell how many seconds the finger stays.
	from  complex128
	dwell float64
	seed  uint64
}

func newPress(photo *image.RGBA, pressed, other image.Rectangle, seed uint64) press {
	random := rand.New(rand.NewPCG(seed, 5))
	skins := []color.NRGBA{{225, 180, 150, 255}, {190, 150, 125, 255}, {150, 110, 85, 255}, {200, 185, 170, 255}}
	lamps := []color.NRGBA{{255, 190, 60, 255}, {255, 70, 50, 255}, {150, 200, 255, 255}}
	away := other.Min.Add(other.Max).Sub(pressed.Min.Add(pressed.Max))
	sin, cos := math.Sincos(math.Atan2(float64(away.Y), float64(away.X)) + 2.4*(random.Float64()-0.5))
	skin := skins[random.IntN(len(skins))]
	// Half of the hands are about the panel's own colour, as one is before brass or warmly lit steel.
	if seed%2 == 0 {
		wall := pix.Resize(pix.Crop(photo, other.Inset(-other.Dx())), image.Pt(1, 1)).RGBAAt(0, 0)
		skin = color.NRGBA{uint8(min(int(wall.R)+22, 255)), uint8(min(int(wall.G)+10, 255)), wall.B, 255}
	}
	return press{photo, pressed, other, skin, lamps[random.IntN(len(lamps))], complex(cos, sin), 0.4 + 2.4*random.Float64(), seed}
}

// events lists what is seen of the two buttons, at 15 frames a second and with automatic exposure.
func (p press) events() (pressed, other []EventKind) {
	const fps, touch = 15, 1.0
	seen := map[string][]EventKind{}
	monitor := NewFrameMonitor(nil, MonitorOptions{Report: func(e Event) { seen[e.Name] = append(seen[e.Name], e.Kind) }})
	defer monitor.Close()
	size, middle, zoom := image.Pt(400, 300), core.BoxOf(p.pressed.Union(p.other)).Centre(), 44/float64(p.other.Dx())
	exposure, wanted, white := 1.0, 0.0, color.RGBA{255, 255, 255, 255}
	for i := range int((touch + p.dwell + 1.4) * fps) {
		t := float64(i) / fps
		pose := footage.Pose{X: float64(middle[0]), Y: float64(middle[1]), Zoom: zoom}.Shake(t, 5, p.seed)
		scene, key := footage.Film(p.photo, size, footage.Shot{Pose: pose}), pose.Bounds(size, p.pressed)
		centre := key.Min.Add(key.Max).Div(2)
		if t > touch {
			disc := func(mask *gocv.Mat) { gocv.Circle(mask, centre, key.Dx()*2/5, white, -1) }
			softly(scene, color.NRGBA{p.lamp.R, p.lamp.G, p.lamp.B, 110}, 31, disc)
			softly(scene, p.lamp, 3, disc)
		}
		finger := func(width int, offset image.Point) func(*gocv.Mat) {
			along := func(pixels float64) image.Point {
				pixels += 420 * math.Pow(max(touch-t, t-touch-p.dwell, 0)/touch, 1.5)
				return centre.Add(offset).Add(image.Pt(int(pixels*real(p.from)), int(pixels*imag(p.from))))
			}
			return func(mask *gocv.Mat) {
				gocv.Line(mask, along(0), along(150), white, width)
				gocv.Line(mask, along(190), along(600), white, 4*width)
			}
		}
		// A lift's light is often too even for a shadow. A polished button mirrors the hand while that is near.
		switch nearness := max(0, 1-3*max(touch-t, t-touch-p.dwell, 0)); p.seed % 3 {
		case 0:
			softly(scene, color.NRGBA{A: 90}, 21, finger(38, image.Pt(6, 16)))
		case 1:
			face, mirrored := pose.Bounds(size, p.other), color.NRGBA{235, 200, 175, uint8(150 * nearness)}
			if p.seed%4 == 3 {
				mirrored = color.NRGBA{20, 20, 30, uint8(200 * nearness)} // A sleeve.
			}
			softly(scene, mirrored, 7, func(mask *gocv.Mat) {
				gocv.Circle(mask, face.Min.Add(face.Max).Div(2), face.Dx()/3, white, -1)
			})
		}
		softly(scene, p.skin, 3, finger(34, image.Point{}))
		softly(scene, color.NRGBA{255, 240, 225, 35}, 13, finger(12, image.Pt(-3, -4)))
		still := footage.Pose{X: float64(size.X / 2), Y: float64(size.Y / 2), Zoom: 1}
		frame := core.Frame{Captured: epoch.Add(time.Duration(i) * time.Second / fps)}
		frame.Image = footage.Film(scene, size, footage.Shot{Pose: still, Gain: exposure, Noise: uint64(i + 1)})
		if i == 0 {
			wanted = Brightness(frame)
			must(monitor.Track("pressed", frame, core.BoxOf(key)))
			must(monitor.Track("other", frame, core.BoxOf(pose.Bounds(size, p.other))))
		}
		exposure *= math.Pow(wanted/Brightness(frame), 0.15)
		must(monitor.seeFrame(frame))
	}
	return seen["pressed"], seen["other"]
}

type liftButton struct {
	Image string
	Box   core.Box
	Lit   *bool
}

func TestADarkButtonIsNotLitByAFingerThatPressesItsNeighbour(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(testkit.Need(t, "TCI_TESTDATA"), "elevators")
	var dark []liftButton
	for line := range strings.Lines(string(testkit.Must(os.ReadFile(filepath.Join(folder, "grounding.jsonl"))))) {
		var button liftButton
		if must(json.Unmarshal([]byte(line), &button)); button.Lit == nil || !*button.Lit {
			dark = append(dark, button)
		}
	}
	var takes, falselyLit, trulyLit int
	for i, button := range dark {
		gap := func(other liftButton) float64 {
			if a, b := button.Box.Centre(), other.Box.Centre(); other.Image == button.Image && other.Box != button.Box {
				return math.Hypot(float64(a[0]-b[0]), float64(a[1]-b[1])) / float64(button.Box.Rect().Dx())
			}
			return math.Inf(1)
		}
		neighbour := slices.MinFunc(dark, func(a, b liftButton) int { return int(100 * (min(gap(a), 9) - min(gap(b), 9))) })
		if gap(neighbour) > 3 || (*pressTakes == 0 && !slices.Contains([]int{0, 9, 12, 24, 27}, i)) {
			continue
		}
		photo := testkit.Must(LoadPhoto(filepath.Join(folder, button.Image)))
		for take := range max(*pressTakes, 1) {
			seed := 1000**pathSeed + uint64(101*take+i+i/6)
			pressed, other := newPress(photo, neighbour.Box.Rect(), button.Box.Rect(), seed).events()
			if takes++; slices.Contains(pressed, Lit) {
				trulyLit++
			}
			if slices.Contains(other, Lit) {
				falselyLit++
				t.Errorf("%s %v (%d), seed %d: %v", button.Image, button.Box, i, seed, other)
			}
		}
	}
	if t.Logf("of %d presses, %d lit the neighbour and %d the pressed button", takes, falselyLit, trulyLit); 3*trulyLit < 2*takes {
		t.Fail()
	}
}
