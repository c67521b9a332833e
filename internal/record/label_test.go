package record

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tci/core"
	"tci/internal/testkit"
)

func TestALabelIsKeptWithItsRun(t *testing.T) {
	run := testkit.Must(Create(t.TempDir(), core.WallClock{}, nil))
	defer func() { _ = run.Close() }()
	if got := testkit.Must(ReadLabel(run.Dir)); got != nil {
		t.Errorf("a new run has %+v", got)
	}
	for _, outcome := range []string{Success, Failure} {
		if err := WriteLabel(run.Dir, Label{Outcome: outcome, Note: "the <b>left</b> one"}); err != nil {
			t.Fatal(err)
		}
		got := testkit.Must(ReadLabel(run.Dir))
		if got.Version != 1 || got.Outcome != outcome || got.Note != "the <b>left</b> one" || got.At.IsZero() {
			t.Errorf("got %+v", got)
		}
	}
	for _, bad := range []Label{{Outcome: "maybe"}, {Outcome: Success, Note: strings.Repeat("é", maxNote+1)}} {
		if WriteLabel(run.Dir, bad) == nil || testkit.Must(ReadLabel(run.Dir)).Outcome != Failure {
			t.Errorf("%.40v was stored", bad)
		}
	}
	if WriteLabel(t.TempDir(), Label{Outcome: Success}) == nil {
		t.Error("a folder with no run got a label")
	}
	for text, want := range map[string]string{
		"\ufeff{\"version\": 1, \"outcome\": \"success\"}\r\n": "",
		`{"version": 2, "outcome": 7}`:                         "update tci",
		`{"outcome": "yes"}`:                                   "use success or failure",
	} {
		if err := os.WriteFile(filepath.Join(run.Dir, labelFile), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadLabel(run.Dir); (err == nil) != (want == "") || (err != nil && !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: %v", text, err)
		}
	}
}
