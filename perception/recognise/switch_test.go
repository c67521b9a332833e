package recognise

import (
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tci/core"
	"tci/internal/testkit"
	"tci/perception"
)

// plainSwitch is a white plate with blank rockers, on a wall of nearly its colour.
func plainSwitch(random *rand.Rand, rockers int) (*image.RGBA, []core.Box) {
	picture := image.NewRGBA(image.Rect(0, 0, 1280, 720))
	fill := func(box image.Rectangle, level int) {
		draw.Draw(picture, box, image.NewUniform(color.Gray{Y: uint8(level)}), image.Point{}, draw.Src)
	}
	wall, side := 170+random.IntN(40), 130+random.IntN(120)
	plate := image.Rect(-side/2, -side/2, side/2, side/2+random.IntN(side/2)).Add(image.Pt(640, 340))
	fill(picture.Rect, wall)
	fill(plate.Inset(-2), wall-10-random.IntN(30))
	fill(plate, wall+10+random.IntN(20))
	well := plate.Inset(side / 4)
	var boxes []core.Box
	for i := range rockers {
		rocker := image.Rect(well.Min.X+i*well.Dx()/rockers, well.Min.Y, well.Min.X+(i+1)*well.Dx()/rockers, well.Max.Y)
		fill(rocker, wall-40)
		fill(rocker.Inset(2), wall+20)
		boxes = append(boxes, core.BoxOf(rocker))
	}
	return picture, boxes
}

// tryAsideAndAfar films a switch from 30° aside, at a third of its size, and both at once.
func tryAsideAndAfar(t *testing.T, counts map[string]int, name string, picture *image.RGBA, parts []core.Box, random *rand.Rand) {
	x, side := indexOf(entryOf(picture, parts, nil)), float64(60*random.IntN(2)-30)
	for pyramid, p := range []pose{{1, side, 0, 2, 0.9, 0.8}, {1.0 / 3, 0, 0, -2, 1.05, 0.7}, {1.0 / 3, side, 5, 0, 0.8, 0.7}} {
		frame, truth := p.film(picture, random)
		matches, outcome := testkit.Must(x.Find(throughJPEG(frame))), "found"
		if len(matches) == 0 {
			outcome = "null"
		} else if miss := worstMiss(matches[0], truth, parts[0].Rect()); miss > 3 {
			outcome = "wrong"
		}
		if counts[[]string{"aside ", "afar ", "both "}[pyramid]+outcome]++; outcome != "found" {
			keep(fmt.Sprint(name, "-", pyramid), frame)
			report(t, outcome)("%s at %.2f is %s: %s", name, p, outcome, summary(matches))
		}
	}
}

func TestAPlainSwitchIsFoundFromAsideAndAfar(t *testing.T) {
	counts := outcomes(t)
	for seed := range 3 * seedsToTry() {
		random := rand.New(rand.NewPCG(*firstSeed+seed, 2))
		picture, rockers := plainSwitch(random, 1+int(seed%3))
		tryAsideAndAfar(t, counts, fmt.Sprint("switch-", seed), picture, rockers, random)
	}
}

func TestASwitchIsNotTakenForOneWithOtherRockers(t *testing.T) {
	for seed := range 2 * seedsToTry() {
		var entries []Entry
		for rockers := range 3 {
			picture, boxes := plainSwitch(rand.New(rand.NewPCG(*firstSeed+seed, 3)), 1+rockers)
			entries = append(entries, entryOf(picture, boxes, nil))
		}
		shown := int(seed % 3)
		frame, _ := pose{0.6, 20, 0, 0, 0.9, 0.8}.film(testkit.Must(entries[shown].Picture()), rand.New(rand.NewPCG(seed, 0)))
		matches := testkit.Must(indexOf(entries...).Find(frame))
		same := slices.DeleteFunc(slices.Clone(matches), func(m Match) bool { return !m.Same })
		if len(same) != 1 || same[0].Entry != shown {
			t.Errorf("switch %d is %s", shown, summary(matches))
		}
	}
}

func TestRealSwitchesAreFoundFromAsideAndAfar(t *testing.T) {
	folder, counts := filepath.Join(testkit.Need(t, "TCI_TESTDATA"), "wall-switches"), outcomes(t)
	random := rand.New(rand.NewPCG(*firstSeed, 4))
	for line := range strings.Lines(string(testkit.Must(os.ReadFile(filepath.Join(folder, "controls.jsonl"))))) {
		var plate struct {
			Image, Kind string
			Box         core.Box
		}
		if err := json.Unmarshal([]byte(line), &plate); err != nil {
			t.Fatal(err)
		}
		name := filepath.Base(plate.Image)
		inSample := *sweep > 0 || slices.Contains([]string{"0.jpg", "115.jpg", "215.jpg", "218.jpg", "47.jpg"}, name)
		if plate.Kind == "switch" && chosen(name) && inSample {
			tryAsideAndAfar(t, counts, name, testkit.Must(perception.LoadPhoto(filepath.Join(folder, plate.Image))), []core.Box{plate.Box}, random)
		}
	}
}

func TestAPanelWithOnlyADisplayIsKnownWhateverItsDigits(t *testing.T) {
	b := drawn(1)
	x := indexOf(entryOf(b.picture(), []core.Box{displayBox}, []core.Box{displayBox}))
	for _, reading := range []string{"-12.5", "8", ""} {
		frame, _ := b.with(func(b *board) { b.reading = reading }).filmed(aslant)
		if m := findOne(t, x, frame); !m.Same {
			t.Errorf("with %q it is %s", reading, summary([]Match{m}))
		}
	}
}
