package digits

import (
	"image"
	"path/filepath"
	"strconv"
	"testing"

	"tci/core"
	"tci/internal/testkit"
	"tci/perception"
)

func TestKeysPrintAndTextureAreNoDisplays(t *testing.T) {
	data, count := testkit.Need(t, "TCI_TESTDATA"), tally{}
	files := []string{filepath.Join(data, "elevators/41.jpg"), filepath.Join(data, "elevators/48.jpg")}
	if *sweep > 0 {
		files = nil
		for _, pattern := range []string{"elevators/*.jpg", "appliance-photos/elems/*.jpg", "coffee-machine/screens/0[0-4]*.jpg"} {
			files = append(files, testkit.Must(filepath.Glob(filepath.Join(data, pattern)))...)
		}
	}
	for i, file := range files {
		picture, d := testkit.Must(perception.LoadPhoto(file)), newDice(*firstSeed+i)
		for range max(8, *sweep/5) {
			h := int(float64(picture.Rect.Dy()) * d.in(0.04, 0.2))
			size := image.Pt(int(float64(h)*d.in(0.8, 3)), h)
			at := image.Pt(d.IntN(picture.Rect.Dx()-size.X), d.IntN(picture.Rect.Dy()-size.Y))
			box := image.Rectangle{at, at.Add(size)}
			if clock := photos[9]; file == filepath.Join(data, clock.file) && box.Overlaps(clock.box.Rect()) {
				continue
			}
			got, ok := Read(picture, core.BoxOf(box))
			if count.add(got, ok, ""); ok {
				t.Logf("%s reads %q in %v", filepath.Base(file), got, box)
			}
		}
	}
	if t.Logf("%+v", count); count.wrong > count.total()/1000 {
		t.Error("too many were read")
	}
}

// The stopwatch is tilted by over 20°, and wires cross its tens.
func TestStopwatchReadsItsTimeOrNothing(t *testing.T) {
	file := filepath.Join(testkit.Need(t, "TCI_TESTDATA"), "bench-electronics/led_stopwatch.mp4")
	clip, read := testkit.Must(perception.SampleClip(t.Context(), file, perception.Sampling{Frames: max(6, *sweep/10), Side: 640})), 0
	for _, shot := range clip.Snapshots {
		got, ok := Read(shot.Image, core.Box{110, 290, 220, 370})
		if !ok {
			continue
		}
		read++
		if shown, err := strconv.ParseFloat(got, 64); err != nil || abs(shown-8.9-shot.At.Seconds()) > 0.35 {
			t.Errorf("at %v it reads %q", shot.At, got)
		}
	}
	t.Logf("%d of %d frames were read", read, len(clip.Snapshots))
}
