package record

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tci/core"
	"tci/core/secret"
	"tci/internal/testkit"
)

func TestNoSecretReachesTheFile(t *testing.T) {
	const odd = `p"a\ss<é>`
	r := testkit.Must(Create(t.TempDir(), core.WallClock{}, secret.Filter{odd, "1234", ""}))
	if err := r.Write("note", map[string]any{"text": "it said " + odd + " and 1234", "count": 12345}); err != nil {
		t.Fatal(err)
	}
	var got struct {
		Text  string
		Count int
	}
	if err := json.Unmarshal(testkit.Must(Read(r.Dir))[0].Data, &got); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(got.Text, odd) || strings.Contains(got.Text, "1234") || !strings.HasPrefix(got.Text, "it said") || got.Count != 12345 {
		t.Errorf("got %+v", got)
	}
}

func TestRunsInTheSameSecondKeepApart(t *testing.T) {
	parent := t.TempDir()
	for range 3 {
		testkit.Must(Create(parent, core.WallClock{}, nil))
	}
	if entries := testkit.Must(os.ReadDir(parent)); len(entries) != 3 {
		t.Errorf("got %v", entries)
	}
}

func TestRead(t *testing.T) {
	const line = `{"v":1,"t":0,"event":"start","data":{}}` + "\n"
	read := func(content string) ([]Event, error) { return Read(filepath.Dir(testkit.File(t, eventsFile, content))) }
	if events, err := read(line + line[:20]); len(events) != 1 || err != nil {
		t.Errorf("cut short by a crash: %v, %v", events, err)
	}
	if _, err := read(line + "damaged\n" + line); err == nil || !strings.Contains(err.Error(), "events.jsonl:2") {
		t.Errorf("damaged: %v", err)
	}
	if _, err := read(strings.Replace(line, `"v":1`, `"v":2`, 1)); err == nil || !strings.Contains(err.Error(), "update tci") {
		t.Errorf("from a later release: %v", err)
	}
}
