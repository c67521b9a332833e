package recognise

import (
	"flag"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"tci/actuation/wire"
	"tci/core"
	"tci/internal/testkit"
	"tci/scenarios"
	"tci/scenarios/sim"
)

var (
	sweep     = flag.Int("sweep", 0, "try this many seeds of every case, and log the counts")
	pictures  = flag.String("pictures", "", "a folder for the frames of the cases that fail")
	only      = flag.String("only", "", "sweep only the scenarios or photos whose names match this")
	firstSeed = flag.Uint64("seed", 0, "the first of the seeds")
)

// seedsToTry is one, unless a sweep was asked for.
func seedsToTry() uint64 { return uint64(max(1, *sweep)) }

func chosen(name string) bool { return regexp.MustCompile(*only).MatchString(name) }

func keep(name string, picture *image.RGBA) {
	if *pictures == "" {
		return
	}
	file := testkit.Must(os.Create(filepath.Join(*pictures, name+".png")))
	defer file.Close()
	_ = (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(file, picture)
}

func entryOf(picture *image.RGBA, parts, varies []core.Box) Entry {
	return Entry{testkit.Must(Describe(picture, parts...)), func() (*image.RGBA, error) { return picture, nil }, parts, varies, ""}
}

func indexOf(entries ...Entry) *Index {
	x := &Index{}
	for _, e := range entries {
		testkit.Must(x.Add(e))
	}
	return x
}

// stage is a simulated room, under every change of the camera.
type stage struct {
	*sim.World
	clock *sim.Clock
}

func newStage(scenario *scenarios.Scenario, seed uint64, start map[string]string) stage {
	clock := sim.NewClock()
	return stage{testkit.Must(sim.New(scenario, clock, sim.Options{Seed: *firstSeed + seed, Vary: true, NoFaults: true, Start: start})), clock}
}

// boxes returns those of the things that are wholly in view.
func (s stage) boxes(wanted func(sim.Object) bool) map[[2]int]core.Box {
	scene, boxes := s.Oracle().Now(), map[[2]int]core.Box{}
	for _, thing := range scene.Objects() {
		if sight := scene.Project(thing); wanted(thing) && sight.Share > 0 && sight.Box.Rect().In(image.Rect(1, 1, sim.Width-1, sim.Height-1)) {
			boxes[thing.ID] = sight.Box
		}
	}
	return boxes
}

func isControl(thing sim.Object) bool { return thing.On != nil }

func (s stage) do(command wire.Message) {
	for s.Body().Start(command); ; s.clock.Advance(200 * time.Millisecond) {
		if _, ended := s.Body().Poll(); ended {
			s.clock.Advance(time.Second)
			return
		}
	}
}

func (s stage) approach(box core.Box) {
	pixel := box.Centre()
	s.do(wire.Message{Do: core.Approach, Pixel: &pixel, Size: &core.Point{sim.Width, sim.Height}})
}

// outcomes counts cases by name, and logs them at the end.
func outcomes(t *testing.T) map[string]int {
	counts := map[string]int{}
	t.Cleanup(func() { t.Log(counts) })
	return counts
}

// report lets a sweep, which is for the counts, fail only on a wrong match.
func report(t *testing.T, outcome string) func(string, ...any) {
	if *sweep > 0 && outcome != "wrong" {
		return t.Logf
	}
	return t.Errorf
}
