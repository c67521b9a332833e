package recognise

import (
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"syscall"
	"testing"
	"time"

	"tci/core"
	"tci/core/pix"
	"tci/internal/testkit"
	drawnpanel "tci/internal/testkit/drawn"
)

// strangers are real photos, and then drawn panels.
func strangers(b *testing.B, n int) (entries []Entry) {
	_, all := photos(b)
	for _, photo := range all[:min(n, len(all)-1)] {
		entries = append(entries, entryOf(photo, nil, nil))
	}
	for seed := uint64(0); len(entries) < n; seed++ {
		entries = append(entries, drawn(seed).entry())
	}
	return entries
}

func BenchmarkFind(b *testing.B) {
	scenario, coffee := coffeeEntries(b)
	entries := append(coffee, strangers(b, 200-len(coffee))...)
	s := newStage(scenario, 1, map[string]string{"screen": "8"})
	defer s.Close()
	photo, _ := pose{0.8, 20, 5, 3, 0.9, 0.8}.film(testkit.Must(entries[len(coffee)].Picture()), rand.New(rand.NewPCG(1, 1)))
	clutter := pix.Resize(pix.Turn(testkit.Must(entries[len(coffee)+12].Picture()), 2), image.Pt(1280, 720))
	for _, n := range []int{20, 200} {
		x := indexOf(entries[:n]...)
		for _, c := range []struct {
			name  string
			frame *image.RGBA
			found bool
		}{{"screen", s.Picture(), true}, {"photo", photo, true}, {"nothing", clutter, false}} {
			b.Run(fmt.Sprintf("%d/%s", n, c.name), func(b *testing.B) { benchmarkFind(b, x, c.frame, c.found) })
		}
	}
	b.Run("200/add", func(b *testing.B) {
		for b.Loop() {
			indexOf(entries...)
		}
	})
	b.Run("describe", func(b *testing.B) {
		for b.Loop() {
			testkit.Must(Describe(photo))
		}
	})
}

func BenchmarkFindAmongFew(b *testing.B) {
	for _, name := range []string{"light-switch", "microwave"} {
		stored := shots(name, 100, nil)
		x, frame := indexOf(stored[0].entry(), stored[1].entry()), shots(name, 1, nil)[1].frame
		b.Run(name, func(b *testing.B) { benchmarkFind(b, x, frame, true) })
	}
}

// benchmarkFind also gives the processor's time, which other work on the machine changes less.
func benchmarkFind(b *testing.B, x *Index, frame *image.RGBA, found bool) {
	if matches := testkit.Must(x.Find(frame)); (len(matches) > 0) != found {
		b.Fatalf("found %s", summary(matches))
	}
	start := processorTime()
	for b.Loop() {
		testkit.Must(x.Find(frame))
	}
	b.ReportMetric((processorTime()-start).Seconds()*1000/float64(b.N), "cpu-ms/op")
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// The target is 100 ms. The panels are of one make, and each round shows another.
func BenchmarkFindAmongTwentyOfOneMake(b *testing.B) {
	var entries []Entry
	var frames []*image.RGBA
	for seed := range uint64(20) {
		panel := drawnpanel.New(*firstSeed+seed, drawnpanel.State{Digits: "1200"})
		var parts []core.Box
		for _, part := range slices.Concat(panel.Displays, panel.Controls) {
			parts = append(parts, part.Box)
		}
		frame, _ := aslant.film(drawnpanel.New(*firstSeed+seed, drawnpanel.State{Digits: "347"}).Picture, rand.New(rand.NewPCG(seed, 1)))
		entries, frames = append(entries, entryOf(panel.Picture, parts, parts[:1])), append(frames, frame)
	}
	x, start := indexOf(entries...), processorTime()
	for i := 0; b.Loop(); i = (i + 1) % len(frames) {
		same := slices.DeleteFunc(testkit.Must(x.Find(frames[i])), func(m Match) bool { return !m.Same })
		if len(same) != 1 || same[0].Entry != i {
			b.Errorf("panel %d is %s", i, summary(same))
		}
	}
	b.ReportMetric((processorTime()-start).Seconds()*1000/float64(b.N), "cpu-ms/op")
}
