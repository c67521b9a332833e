package looks

import (
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tci/actuation/wire"
	"tci/core/pix"
	"tci/internal/testkit"
	"tci/perception/internal/plane"
	"tci/scenarios"
)

var (
	subjects = flag.String("only", "", "sweep only the simulator's subjects whose scenario/kind/name matches")
	seed     = flag.Uint64("seed", 1, "of the sweeps")
	pictures = flag.String("pictures", "", "a folder for pictures of the sweeps' misses")
)

// score counts frames. Known ones show all of the thing, at rest, in a stored state.
type score struct{ frames, placed, misplaced, known, right, others, wrong int }

type scores map[string]*score

// judge counts a sighting, and returns what is amiss with it.
func (all scores) judge(row string, looks []Look, truth sample, got Sighting) (amiss string) {
	if all[row] == nil {
		all[row] = &score{}
	}
	s, want := all[row], truth.Box.Rect()
	known := truth.whole && !truth.moving && slices.ContainsFunc(looks, func(l Look) bool { return l.State == truth.State })
	if truth.whole || want.Empty() {
		s.frames++
	}
	if known {
		s.known++
	} else if truth.whole && !truth.moving {
		s.others++
	}
	box := got.Box.Rect()
	switch {
	case !got.Found && truth.whole:
		return "lost"
	case !got.Found:
		return ""
	case want.Empty(), !mostlyOverlap(box.Inset(-2), want.Inset(-2)), truth.whole && !box.Min.Add(box.Max).Div(2).In(want):
		s.misplaced++
		amiss = "MISPLACED"
	case truth.whole:
		s.placed++
	}
	switch {
	case slices.ContainsFunc(got.Like, func(i int) bool { return looks[i].State != truth.State }):
		s.wrong++
		return "WRONG"
	case known && len(got.Like) > 0:
		s.right++
	case known && amiss == "":
		return "unsure"
	}
	return amiss
}

func (all scores) String() (table string) {
	for _, row := range slices.Sorted(maps.Keys(all)) {
		s := all[row]
		table += fmt.Sprintf("\n%-12s placed %4d of %4d, misplaced %d; like %4d of %4d, wrong %d (%d in no stored state)",
			row, s.placed, s.frames, s.misplaced, s.right, s.known, s.wrong, s.others)
	}
	return table
}

func (all scores) try(t testing.TB, row, name string, thing *Matcher, looks []Look, truth sample) {
	got := thing.In(truth.Picture)
	amiss := all.judge(row, looks, truth, got)
	if amiss != "" {
		name = fmt.Sprintf("%s %s %s %d", amiss, row, name, all[row].frames)
		t.Logf("%s: %v, not %v", name, got, truth.Box)
		keep(t, name, looks, truth, got)
	}
}

// visit stores a subject in one or two states, and looks for it in those and others.
func (all scores) visit(t testing.TB, s subject, dice *rand.Rand, elsewhere *image.RGBA) *image.RGBA {
	groups := s.sorted()
	if len(groups) == 0 {
		return elsewhere
	}
	// Neighbours in this order differ by a press or a second.
	first := dice.IntN(len(groups))
	shoot := func(group int, more func(float64) []wire.Message) sample {
		states := groups[(first+group)%len(groups)]
		return s.shoot(dice.Uint64(), states[dice.IntN(len(states))], more)
	}
	var looks []Look
	for group := range 1 + dice.IntN(min(2, len(groups))) {
		if look := shoot(group, nil); look.whole {
			looks = append(looks, look.Look)
		}
	}
	if len(looks) == 0 {
		return elsewhere
	}
	thing := testkit.Must(New(looks))
	try := func(row string, truth sample) { all.try(t, row, s.String(), thing, looks, truth) }
	for _, group := range []int{0, 0, 1, 2} {
		try("same "+s.kind, shoot(group, aLittleOff(dice)))
	}
	try("back", shoot(dice.IntN(2), fartherBack))
	try("side", shoot(dice.IntN(2), fromTheSide))
	try("away", shoot(0, turnedAway))
	if elsewhere != nil {
		try("elsewhere", sample{Look: Look{Picture: elsewhere}})
	}
	return looks[0].Picture
}

// keep saves the first look and the frame, each whole and close up.
func keep(t testing.TB, name string, looks []Look, truth sample, got Sighting) {
	if *pictures == "" {
		return
	}
	sheet := image.NewRGBA(image.Rect(0, 0, 1000, 180))
	look := looks[max(0, slices.IndexFunc(looks, func(l Look) bool { return l.State == truth.State }))]
	if len(got.Like) > 0 {
		look = looks[got.Like[0]]
	}
	for i, l := range []Look{look, truth.Look} {
		marked := image.NewRGBA(l.Picture.Rect)
		copy(marked.Pix, l.Picture.Pix)
		draw.Draw(sheet, sheet.Rect.Add(image.Pt(640+180*i, 0)),
			pix.Resize(pix.Crop(l.Picture, l.Box.Rect().Inset(-8)), image.Pt(180, 180)), image.Point{}, draw.Src)
		pix.Outline(marked, l.Box.Rect(), 4, color.RGBA{G: 255, A: 255})
		if i == 1 {
			pix.Outline(marked, got.Box.Rect(), 4, color.RGBA{R: 255, A: 255})
		}
		draw.Draw(sheet, sheet.Rect.Add(image.Pt(320*i, 0)), pix.Resize(marked, image.Pt(320, 180)), image.Point{}, draw.Src)
	}
	pix.Write(sheet, image.Rect(0, 0, 500, 16), name, color.White)
	path := filepath.Join(*pictures, strings.NewReplacer("/", "_", " ", "_").Replace(name))
	if err := os.WriteFile(path+".jpg", testkit.Must(pix.JPEG(sheet)), 0o644); err != nil {
		t.Error(err)
	}
}

func BenchmarkSweepOfTheSimulator(t *testing.B) {
	all, wanted := scores{}, regexp.MustCompile(*subjects)
	var elsewhere, last *image.RGBA
	for i, name := range scenarios.Bundled() {
		scenario, err := scenarios.Load(name, os.Getenv("TCI_TESTDATA"))
		if err != nil {
			t.Log(err)
			continue
		}
		for k, s := range subjectsOf(scenario, rand.New(rand.NewPCG(*seed, uint64(i)))) {
			if wanted.MatchString(s.String()) {
				last = all.visit(t, s, rand.New(rand.NewPCG(*seed, uint64(1000*(i+1)+k))), elsewhere)
			}
		}
		elsewhere = last
	}
	fmt.Println(all) // A benchmark's log is cut short.
}

func mostlyOverlap(a, b image.Rectangle) bool {
	return plane.Area(a.Intersect(b)) >= 0.6*min(plane.Area(a), plane.Area(b))
}
