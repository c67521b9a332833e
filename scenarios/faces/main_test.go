package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tci/internal/testkit"
	"tci/perception"
)

func TestAFolderHasLabelledPictures(t *testing.T) {
	dir := t.TempDir()
	if err := write(dir, []string{"elevator-car"}, 2); err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, file := range []string{"controls-train.jsonl", "readings-train.jsonl"} {
		for line := range strings.Lines(string(testkit.Must(os.ReadFile(filepath.Join(dir, file))))) {
			var r row
			if err := json.Unmarshal([]byte(line), &r); err != nil {
				t.Fatal(err)
			}
			if !r.Box.Rect().In(testkit.Must(perception.LoadPhoto(filepath.Join(dir, r.Image))).Rect) {
				t.Errorf("%+v is outside its picture", r)
			}
			seen[r.Label], seen[r.Value] = true, true
		}
	}
	for _, want := range []string{"3", "alarm bell", "lit", "unlit"} {
		if !seen[want] {
			t.Errorf("nothing is labelled %q, among %v", want, seen)
		}
	}
}
