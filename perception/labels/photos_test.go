package labels

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tci/core"
	"tci/core/ledger"
	"tci/core/pix"
	"tci/internal/testkit"
	"tci/perception"
	"tci/planner"
)

type target struct {
	Image, Target string
	Box           core.Box
}

type photo struct {
	name    string
	picture *image.RGBA
	targets []target
}

func photosOf(t testing.TB, set string) (photos []photo) {
	dir := filepath.Join(testkit.Need(t, "TCI_TESTDATA"), set)
	for line := range strings.Lines(string(testkit.Must(os.ReadFile(filepath.Join(dir, "grounding.jsonl"))))) {
		var item target
		if err := json.Unmarshal([]byte(line), &item); err != nil {
			t.Fatal(err)
		}
		i := slices.IndexFunc(photos, func(p photo) bool { return p.name == item.Image })
		if i < 0 {
			picture := testkit.Must(perception.LoadPhoto(filepath.Join(dir, item.Image)))
			i, photos = len(photos), append(photos, photo{name: item.Image, picture: picture})
		}
		photos[i].targets = append(photos[i].targets, item)
	}
	return photos
}

// tally counts answers by their kind.
type tally map[string]int

func (c tally) share(kind, of string) string {
	interval := ledger.Wilson(c[kind], c[of])
	return fmt.Sprintf("%s %d of %d (%.0f to %.0f%%)", kind, c[kind], c[of], interval[0], interval[1])
}

func outcome(found planner.Grounding, want core.Box) string {
	switch {
	case found.Found && want.Contains(found.Box.Centre()):
		return "hit"
	case found.Found:
		return "wrong"
	case found.Closer != core.Box{}:
		return "closer"
	}
	return "missed"
}

// planted is a model that points where it is told to.
type planted core.Box

func (p planted) Answer(context.Context, planner.Question) (planner.Answer, error) {
	return planner.Answer{Box: core.Box(p)}, nil
}

// neighbourOf returns the nearest other named control of the photo.
func (p photo) neighbourOf(item target) (nearest core.Box) {
	least := math.Inf(1)
	for _, other := range p.targets {
		from, to := item.Box.Centre(), other.Box.Centre()
		if d := math.Hypot(float64(to[0]-from[0]), float64(to[1]-from[1])); d < least && !item.Box.Contains(other.Box.Centre()) {
			nearest, least = other.Box, d
		}
	}
	return nearest
}

// absent returns near misses of a set's own names, and names from other devices. None is on any photo of its set.
func absent(set string) []string {
	if set == "elevators" {
		return []string{
			"the button for floor 61", "the button for floor 88", "the button for floor -4",
			`the "Start" button`, "the power button", "the play button",
		}
	}
	return []string{
		`the "Decaf Mocha" button`, `the "Extra Large" button`, `the "Hot Milk" button`,
		"the door open button", "the alarm button", "the button for floor 7",
	}
}

// The limits are a little under the figures in docs/measurements.md, which this prints.
func TestPointingOnRealPhotos(t *testing.T) {
	reader := testkit.Must(Open(testkit.Need(t, "TCI_LABELS")))
	defer reader.Close()
	all := tally{}
	for set, least := range map[string]int{"coffee-machine": 50, "elevators": 35} {
		c, took, photos := tally{}, time.Duration(0), photosOf(t, set)
		for _, photo := range photos {
			p, frame := &planner.Planner{Labels: reader}, core.Frame{Image: photo.picture}
			ask := func(model planner.Answerer, item target, kind string) string {
				if p.Pointing = nil; model != nil {
					p.Pointing = &planner.Source{Name: "planted", Answerer: model}
				}
				found := testkit.Must(p.Ground(t.Context(), frame, item.Target))
				got := outcome(found, item.Box)
				if all[kind]++; got != "hit" && (kind != "absent" || found.Found) && (kind != "planted" || found.Found) {
					t.Logf("%s, %s, %s: %s %v %s", kind, photo.name, item.Target, got, found.Box, found.Note)
				}
				all[kind+" "+got]++
				return got
			}
			began := time.Now()
			for _, item := range photo.targets {
				c[ask(nil, item, "asked")]++
				c["asked"]++
			}
			took += time.Since(began)
			for _, item := range photo.targets {
				ask(planted(item.Box), item, "right")
				if neighbour := photo.neighbourOf(item); neighbour != (core.Box{}) {
					ask(planted(neighbour), item, "planted")
				}
			}
			for _, name := range absent(set) {
				ask(nil, target{Target: name}, "absent")
			}
		}
		t.Logf("%s: %s, %d wrong; %.1f s a photo", set, c.share("hit", "asked"), c["wrong"], took.Seconds()/float64(len(photos)))
		if c["hit"] < least {
			t.Errorf("%s: fewer than %d hits", set, least)
		}
	}
	all["planted stopped"], all["right stopped"] = all["planted"]-all["planted wrong"], all["right"]-all["right hit"]
	t.Logf("%s; %s; %s, %d of them put right; %s", all.share("asked wrong", "asked"), all.share("absent wrong", "absent"),
		all.share("planted stopped", "planted"), all["planted hit"], all.share("right stopped", "right"))
	tooManyWrong := all["asked wrong"] > 2 || all["absent wrong"]*50 > all["absent"]
	stopsBadly := all["planted stopped"]*5 < all["planted"]*4 || all["right stopped"]*20 >= all["right"]
	if tooManyWrong || stopsBadly {
		t.Error("too many wrong points, or a guard that is too slack or too strict")
	}
}

// framed puts a photo at a width in the middle of a camera's frame, on a plain wall.
func (p photo) framed(width int, size image.Point) photo {
	scale := min(float64(width)/float64(p.picture.Rect.Dx()), float64(size.Y)/float64(p.picture.Rect.Dy()))
	small, frame := pix.Resize(p.picture, pix.Scaled(p.picture.Rect.Size(), scale)), image.NewRGBA(image.Rectangle{Max: size})
	corner := size.Sub(small.Rect.Size()).Div(2)
	draw.Draw(frame, frame.Rect, image.NewUniform(color.Gray{170}), image.Point{}, draw.Src)
	draw.Draw(frame, small.Rect.Add(corner), small, image.Point{}, draw.Src)
	draw.Draw(frame, frame.Rect, testkit.Must(jpeg.Decode(bytes.NewReader(testkit.Must(pix.JPEG(frame))))), image.Point{}, draw.Src)
	p.picture, p.targets = frame, slices.Clone(p.targets)
	for i, item := range p.targets {
		p.targets[i].Box = core.BoxOf(image.Rectangle{pix.Scaled(item.Box.Rect().Min, scale), pix.Scaled(item.Box.Rect().Max, scale)}.Add(corner))
	}
	return p
}

func BenchmarkPointingFromAfar(b *testing.B) {
	reader := testkit.Must(Open(testkit.Need(b, "TCI_LABELS")))
	defer reader.Close()
	for _, set := range []string{"coffee-machine", "elevators"} {
		b.Run(set, func(b *testing.B) {
			photos := photosOf(b, set)
			for b.Loop() {
				c := tally{}
				for _, photo := range photos {
					far, p := photo.framed(1920/4, image.Pt(1920, 1080)), &planner.Planner{Labels: reader}
					for _, item := range far.targets {
						c[outcome(testkit.Must(p.Ground(b.Context(), core.Frame{Image: far.picture}, item.Target)), item.Box)]++
						c["asked"]++
					}
				}
				b.Logf("%s, %d wrong, %d come closer, %d not found", c.share("hit", "asked"), c["wrong"], c["closer"], c["missed"])
			}
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N*len(photos)), "s/frame")
		})
	}
}

func BenchmarkReading720p(b *testing.B) {
	reader := testkit.Must(Open(testkit.Need(b, "TCI_LABELS")))
	defer reader.Close()
	var frames []*image.RGBA
	for _, photo := range slices.Concat(photosOf(b, "coffee-machine"), photosOf(b, "elevators")) {
		frames = append(frames, photo.framed(1280, image.Pt(1280, 720)).picture)
	}
	var seconds []float64
	for b.Loop() {
		for _, frame := range frames {
			began := time.Now()
			testkit.Must(reader.Read(b.Context(), frame))
			seconds = append(seconds, time.Since(began).Seconds())
		}
	}
	slices.Sort(seconds)
	b.ReportMetric(seconds[len(seconds)/2], "s/median")
	b.ReportMetric(seconds[len(seconds)-1], "s/slowest")
}
