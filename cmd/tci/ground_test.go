package main

import (
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tci/core"
	"tci/internal/pix"
	"tci/internal/testkit"
	"tci/perception"
	"tci/perception/labels"
	"tci/planner"
)

func TestGroundPrintsThePhotosOwnPixels(t *testing.T) {
	t.Parallel()
	photo := testkit.File(t, "large photo.jpg", string(testkit.Must(pix.JPEG(image.NewRGBA(image.Rect(0, 0, 3136, 1000))))))
	config := testkit.File(t, "lab.yaml", serveModel(t, func(_, prompt string, _ []byte) (string, error) {
		if strings.Contains(prompt, `"Start"`) {
			return `{"found": true, "box": [100, 100, 200, 150]}`, nil // It is sent at half size.
		}
		return `{"found": false, "box": [0, 0, 0, 0]}`, nil
	}))
	if got := start(t, "ground", photo, "Start", "--config", config, "--json").exit(statusFine).stdout.String(); !strings.Contains(got, `"point":[300,250],"box":[200,200,400,300]`) {
		t.Errorf("got %s", got)
	}
	if got := start(t, "ground", photo, "Stop", "--config", config, "--json").exit(statusFailed).stdout.String(); !strings.Contains(got, `"found":false`) || !strings.Contains(got, `"point":null`) {
		t.Errorf("got %s", got)
	}
	start(t, "ground", config, "Start", "--config", config).exit(statusBadInput)
}

func TestTheLabelReaderPointsOnRealPhotos(t *testing.T) {
	data, reader := testkit.Need(t, "TCI_TESTDATA"), testkit.Must(labels.Open(testkit.Need(t, "TCI_LABELS")))
	defer reader.Close()
	for set, limit := range map[string]struct{ hits, wrong int }{"coffee-machine": {38, 0}, "elevators": {20, 3}} {
		p, photos := &planner.Planner{Labels: reader}, map[string]*image.RGBA{}
		var n, hits, wrong int
		for line := range strings.Lines(string(testkit.Must(os.ReadFile(filepath.Join(data, set, "grounding.jsonl"))))) {
			item := decode[struct {
				Image, Target string
				Box           core.Box
			}](t, line)
			if photos[item.Image] == nil {
				photos[item.Image] = testkit.Must(perception.LoadPhoto(filepath.Join(data, set, item.Image)))
			}
			found := testkit.Must(p.Ground(t.Context(), core.Frame{Image: photos[item.Image]}, item.Target))
			if n++; found.Found && item.Box.Contains(found.Box.Centre()) {
				hits++
			} else if found.Found {
				wrong++
			}
		}
		if t.Logf("%s: %d hits and %d wrong points of %d", set, hits, wrong, n); hits < limit.hits || wrong > limit.wrong {
			t.Fail()
		}
	}
}
