package ledger

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type line struct{ Item, Value, Error string }

func (line) Versions() (own, known int) { return 1, 1 }
func (l line) Key() string              { return l.Item }
func (l line) Done() bool               { return l.Error == "" }

func store(dir, settings string, lines ...line) error {
	journal, err := Resume[line](dir, line{Value: settings}, Shard{})
	if err != nil {
		return err
	}
	for _, l := range lines {
		err = errors.Join(err, journal.Add(l))
	}
	return errors.Join(err, journal.Close())
}

func TestTheLastLineCountsUnlessItIsAFailureAfterAResult(t *testing.T) {
	dir := t.TempDir()
	err := store(dir, "", line{"a", "1", ""}, line{"a", "2", ""}, line{"a", "3", "failed"},
		line{"b", "1", "failed"}, line{"b", "2", "failed"}, line{"c", "1", "failed"}, line{"c", "2", ""}, line{"", "step", ""})
	got, failure := Latest(dir, func(l line, _ Place) string { return l.Value })
	if err != nil || failure != nil || !maps.Equal(got, map[string]string{"a": "2", "b": "2", "c": "2"}) {
		t.Errorf("got %v, %v, %v", got, err, failure)
	}
}

func TestSettingsMayChangeUntilThereIsAResult(t *testing.T) {
	dir := t.TempDir()
	if err := errors.Join(store(dir, "one", line{"a", "", "failed"}), store(dir, "two", line{"a", "1", ""})); err != nil {
		t.Fatal(err)
	}
	if err := store(dir, "three"); err == nil || !strings.Contains(err.Error(), `was "two" and is "three"`) {
		t.Errorf("got %v", err)
	}
}

func TestAFailedWriteKeepsTheOldFileAndLeavesNoDraft(t *testing.T) {
	dir := t.TempDir()
	path, broken := filepath.Join(dir, "taken", "file"), errors.New("broken")
	if err := WriteBytes(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	if err := WriteFile(path, func(io.Writer) error { return broken }); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
	if err := WriteBytes(filepath.Dir(path), nil); err == nil {
		t.Error("a file replaced a folder")
	}
	beside, _ := os.ReadDir(filepath.Dir(path))
	above, _ := os.ReadDir(dir)
	if text, _ := os.ReadFile(path); string(text) != "old" || len(beside) != 1 || len(above) != 1 {
		t.Errorf("left %q among %v and %v", text, beside, above)
	}
}
