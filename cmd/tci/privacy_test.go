package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"tci/internal/testkit"
)

func TestWhatARunStoresIsPrivate(t *testing.T) {
	t.Parallel()
	for pictures, learns := range map[string]bool{"all": true, "panel": false} {
		dir := t.TempDir()
		config, stored := filepath.Join(dir, "tci.yaml"), filepath.Join(dir, "stored")
		if err := os.WriteFile(config, []byte("version: 1\nrecord: {pictures: "+pictures+"}\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		panels := filepath.Join(stored, "panels")
		start(t, "demo", "light-switch", "--model", "sim:perfect", "--config", config,
			"--panels", panels, "--record-dir", stored).exit(statusFine)
		if frames := testkit.Must(filepath.Glob(filepath.Join(panels, "*", "tci-*"))); (len(frames) > 0) != learns {
			t.Errorf("with pictures: %s, the panels hold %v", pictures, frames)
		}
		err := filepath.WalkDir(stored, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && testkit.Must(entry.Info()).Mode().Perm()&0o077 != 0 {
				t.Errorf("others can read %s", path)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
