package export

import (
	"crypto/sha256"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tci/core"
	"tci/internal/testkit"
)

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func readJSON[T any](path ...string) (value T) {
	must(json.Unmarshal(testkit.Must(os.ReadFile(filepath.Join(path...))), &value))
	return value
}

// set is an export as its user finds it on the disk.
type set struct {
	*Summary
	dir string
}

func exported(t *testing.T, seed uint64, runs ...string) set {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "set")
	summary, err := Export{Runs: runs, Out: dir, Seed: seed}.Do(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return set{summary, dir}
}

// rows have their held answers put back.
func (s set) rows(folder string) []row {
	rows := readJSON[struct{ Data []row }](s.dir, folder, "vqa.json").Data
	for _, held := range readJSON[struct{ Answers map[string][]heldAnswer }](s.dir, "held/answers.json").Answers[folder] {
		rows[held.ID-1].GT, rows[held.ID-1].origin = held.GT, held.origin
	}
	return rows
}

func (s set) annotations() map[string]annotation {
	found := map[string]annotation{}
	for _, home := range []string{"annotations", "held/annotations"} {
		for _, path := range testkit.Must(filepath.Glob(filepath.Join(s.dir, home, "*.json"))) {
			a := readJSON[annotation](path)
			found[a.Episode] = a
		}
	}
	return found
}

func (s set) digests() map[string][32]byte {
	digests := map[string][32]byte{}
	must(fs.WalkDir(os.DirFS(s.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			digests[name] = digest(s.dir, name)
		}
		return err
	}))
	return digests
}

func digest(path ...string) [32]byte {
	return sha256.Sum256(testkit.Must(os.ReadFile(filepath.Join(path...))))
}

func (r row) right() int { return int(r.GT[0] - 'A') }

// texts are the four options in words.
func (r row) texts() (texts []string) {
	for _, option := range strings.Split(r.Query, "\n")[1:] {
		texts = append(texts, option[len("A. "):])
	}
	return texts
}

// onlyRight fails unless the answer is the one option of which something is true.
func onlyRight(t *testing.T, r row, options []string, isTrue func(option string) bool) {
	t.Helper()
	if len(options) != 4 {
		t.Fatalf("%q has %d options", r.Query, len(options))
	}
	for i, option := range options {
		if isTrue(option) != (i == r.right()) {
			t.Errorf("the answer is %s, but option %s (%s) is %t in %q", r.GT, letter(i), option, isTrue(option), r.Query)
		}
	}
}

func operationsOf(a annotation) []annotatedStep {
	return core.Filter(a.Steps, func(s annotatedStep) bool { return s.Action.Kind == kindUI })
}
