package main

import (
	"path/filepath"
	"strings"
	"testing"

	"tci/scenarios/export"
)

func TestExportTakesADemosRecordWithItsTruth(t *testing.T) {
	t.Parallel()
	runs, out := t.TempDir(), filepath.Join(t.TempDir(), "set")
	start(t, "demo", "light-switch", "--model", "sim:perfect", "--labels", "off", "--record-dir", runs).exit(statusFine)
	got := decode[export.Summary](t, start(t, "export", runs, "--out", out, "--json").exit(statusFine).stdout.String())
	if got.Episodes != 1 || got.Questions == 0 || got.Truth["simulator"] != got.Questions || got.Devices["light switch"] != got.Questions {
		t.Errorf("got %+v", got)
	}
	if said := start(t, "export", runs, "--out", out).exit(statusBadInput).stderr.String(); !strings.Contains(said, "is not empty") {
		t.Errorf("a second export said %q", said)
	}
}
