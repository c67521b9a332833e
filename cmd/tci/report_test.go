package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tci/internal/testkit"
)

func TestAFullDiskRefusesARunWhoseReportSaysSo(t *testing.T) {
	t.Parallel()
	runs, config := t.TempDir(), testkit.File(t, "lab.yaml", "record: {min_free: 999999TB, max_size: 0.1kB}")
	var run string
	for range 3 {
		out := start(t, "demo", "--config", config, "--record-dir", runs, "--json").exit(statusUnusable).stdout.String()
		run = decode[struct{ Record string }](t, out).Record
	}
	if left := testkit.Must(os.ReadDir(runs)); len(left) != 1 {
		t.Errorf("%d runs are over the cap", len(left))
	}
	start(t, "report", run).exit(statusFine)
	if page := string(testkit.Must(os.ReadFile(filepath.Join(run, "report.html")))); !strings.Contains(page, "nearly full") {
		t.Error(page)
	}
	start(t, "report", runs).exit(statusBadInput)
}
