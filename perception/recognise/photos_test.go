package recognise

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/pix"
	"tci/internal/testkit"
	"tci/perception"
	"tci/perception/internal/plane"
)

// pose is a camera's view of a picture, in degrees, with its flaws.
type pose struct{ scale, yaw, pitch, roll, light, blur float64 }

func randomPose(random *rand.Rand) pose {
	within := func(size float64) float64 { return size * (2*random.Float64() - 1) }
	sin, cos := math.Sincos(within(math.Pi))
	slant := 40 * math.Sqrt(random.Float64())
	return pose{0.35 * math.Pow(2.5/0.35, random.Float64()), slant * cos, slant * sin, within(15), 0.875 + within(0.275), 0.8 + within(0.5)}
}

// film returns a 720p frame that is centred on the picture, and what takes the picture to it.
func (p pose) film(picture *image.RGBA, random *rand.Rand) (*image.RGBA, plane.Homography) {
	const focal, degree = 914, math.Pi / 180
	sy, cy := math.Sincos(p.yaw * degree)
	sp, cp := math.Sincos(p.pitch * degree)
	sr, cr := math.Sincos(p.roll * degree)
	middle := plane.Centre(picture.Rect)
	h := plane.Shift(-middle.X, -middle.Y).Then(plane.Homography{p.scale, 0, 0, 0, p.scale, 0, 0, 0, 1}).
		Then(plane.Homography{cy, sy * sp, 0, 0, cp, 0, -sy / focal, cy * sp / focal, 1}).
		Then(plane.Homography{cr, -sr, 640, sr, cr, 360, 0, 0, 1})
	source := pix.Resize(picture, pix.Scaled(picture.Rect.Max, min(1, 1.2*p.scale)))
	zoom := plane.Zoom(float64(source.Rect.Dx())/float64(picture.Rect.Dx()), float64(source.Rect.Dy())/float64(picture.Rect.Dy()))
	frame := image.NewRGBA(image.Rect(0, 0, 1280, 720))
	copy(frame.Pix, bytes.Repeat([]byte{120, 116, 110, 255}, 1280*720))
	back := h.Inverse().Then(zoom)
	pix.WarpOnto(frame, source, back, Match{h: back, picture: frame.Rect}.inView(source.Rect), true)
	var s pix.Scope
	defer s.Close()
	gocv.GaussianBlur(*s.View(frame), s.View(frame), image.Pt(7, 7), p.blur, p.blur, gocv.BorderReplicate)
	noise, warmth := bytes.Repeat([]byte{0}, 4*1283), 0.18*random.Float64()-0.09
	for i := range noise {
		noise[i] = byte(random.IntN(9))
	}
	gains := [3]float64{p.light * (1 + warmth), p.light, p.light * (1 - warmth)}
	return pix.Amplify(frame, gains, 4, bytes.Repeat(noise, 720)), h
}

func throughJPEG(frame *image.RGBA) *image.RGBA {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, frame, &jpeg.Options{Quality: 70})
	out := image.NewRGBA(frame.Rect)
	draw.Draw(out, out.Rect, testkit.Must(jpeg.Decode(&file)), image.Point{}, draw.Src)
	return out
}

// worstMiss is over the points of a grid that are in view, in pixels of the smaller of the two views.
func worstMiss(m Match, truth plane.Homography, over image.Rectangle) (worst float64) {
	for i := range 25 {
		p := plane.Point{X: float64(over.Min.X + over.Dx()*(i%5)/4), Y: float64(over.Min.Y + over.Dy()*(i/5)/4)}
		if truth.Of(p).In(m.frame) {
			worst = max(worst, m.h.Of(p).To(truth.Of(p))/max(1, truth.Scale(p)))
		}
	}
	return worst
}

// photos are at most 1280 pixels long. Without a sweep, they are a few of the small ones.
func photos(t testing.TB) (names []string, all []*image.RGBA) {
	data := testkit.Need(t, "TCI_TESTDATA")
	patterns := []string{"elevators/4[138].jpg", "displays/*/test1.png"}
	if _, benchmark := t.(*testing.B); benchmark || *sweep > 0 {
		patterns = []string{"elevators/*.jpg", "displays/*/*.[jp][pn]g", "appliance-photos/*/*.jpg", "coffee-machine/screens/00-crop.jpg"}
	}
	for _, pattern := range patterns {
		for _, path := range testkit.Must(filepath.Glob(filepath.Join(data, pattern))) {
			if name := filepath.Base(path); chosen(name) {
				names, all = append(names, name), append(all, pix.Within(testkit.Must(perception.LoadPhoto(path)), 1280))
			}
		}
	}
	return names, all
}

func TestFindsEachPhotoAndNoOther(t *testing.T) {
	names, all := photos(t)
	x, counts := &Index{}, outcomes(t)
	for i, photo := range all {
		var boxes []core.Box
		if strings.HasPrefix(names[i], "test") {
			boxes = []core.Box{core.BoxOf(photo.Rect.Inset(12))} // These are crops of an LCD.
		}
		testkit.Must(x.Add(entryOf(photo, boxes, boxes)))
	}
	for i, photo := range all {
		for seed := range 1 + seedsToTry() {
			random := rand.New(rand.NewPCG(*firstSeed+seed, uint64(i)))
			p, frame, truth := pose{}, photo, plane.Identity()
			if seed > 0 {
				p = randomPose(random)
				if frame, truth = p.film(photo, random); *sweep > 0 {
					frame = throughJPEG(frame)
				}
			}
			matches := testkit.Must(x.Find(frame))
			// The LCD crops are of one meter.
			stranger := func(m Match) bool { return m.Entry != i && (names[i][:4] != "test" || names[m.Entry][:4] != "test") }
			at, outcome := slices.IndexFunc(matches, func(m Match) bool { return m.Entry == i }), "same"
			switch {
			case slices.ContainsFunc(matches, stranger):
				outcome = "wrong"
			case at < 0:
				outcome = "null"
			case worstMiss(matches[at], truth, photo.Rect.Inset(photo.Rect.Dy()/4)) > 1.5:
				outcome = "misplaced"
			case !matches[at].Same:
				outcome = "different"
			}
			if counts[outcome]++; outcome != "same" {
				keep(fmt.Sprintf("%s-%d", names[i], seed), frame)
				report(t, outcome)("%s (%d) seed %d at %.2f is %s: %s", names[i], i, seed, p, outcome, summary(matches))
			}
		}
	}
}
