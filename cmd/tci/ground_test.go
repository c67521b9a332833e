package main

import (
	"bytes"
	"image"
	"image/jpeg"
	"strings"
	"testing"

	"tci/core/pix"
	"tci/internal/testkit"
)

func TestGroundPrintsThePhotosOwnPixels(t *testing.T) {
	t.Parallel()
	photo := testkit.File(t, "large photo.jpg", string(testkit.Must(pix.JPEG(image.NewRGBA(image.Rect(0, 0, 3136, 1000))))))
	config := testkit.File(t, "lab.yaml", serveModel(t, func(_, prompt string, picture []byte) (string, error) {
		if testkit.Must(jpeg.DecodeConfig(bytes.NewReader(picture))).Width == 1000 {
			return `{"found": true, "box": [210, 200, 390, 300]}`, nil // The closer look is at the photo's left end, in full.
		}
		if strings.Contains(prompt, `"Start"`) {
			return `{"found": true, "box": [100, 100, 200, 150]}`, nil // It is sent at half size.
		}
		return `{"found": false, "box": [0, 0, 0, 0]}`, nil
	}))
	got := start(t, "ground", photo, "Start", "--config", config, "--json").exit(statusFine).stdout.String()
	if !strings.Contains(got, `"point":[300,250],"box":[210,200,390,300]`) {
		t.Errorf("got %s", got)
	}
	got = start(t, "ground", photo, "Stop", "--config", config, "--json").exit(statusFailed).stdout.String()
	if !strings.Contains(got, `"found":false`) || !strings.Contains(got, `"point":null`) {
		t.Errorf("got %s", got)
	}
	start(t, "ground", config, "Start", "--config", config).exit(statusBadInput)
}
