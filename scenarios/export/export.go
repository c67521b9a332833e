// Package export turns run records into a data set in SWITCH's scheme and layout.
//
// Each record becomes an episode: steps between shots, which list the things in
// them. The simulator's truth fills those in where there is one, and else the
// run's own readings do. Each task then proposes topics, with every set of four
// options that it can vouch for. Which set is used is settled last, folder by
// folder, so that no shortcut pays. docs/export.md is the manual.
package export

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// version is that of the annotations, the questions, the held answers and the summary.
const version = 1

// Where a truth came from. A model stands for the run's own word, whichever of its readers gave it.
const (
	bySimulator = "simulator"
	byPerson    = "person"
	byModel     = "model"
)

// Export is one data set to be made.
type Export struct {
	// Runs are records, or folders that hold some.
	Runs []string
	// Out must be empty, or not there. It appears whole or not at all.
	Out  string
	Seed uint64
	// Progress, if set, is told how many media files there are, and returns what to call as each is written.
	Progress func(files int) (step func())
}

// Do makes the set. If no run can be used, it returns the reasons beside its error.
func (x Export) Do(ctx context.Context) (*Summary, error) {
	out, err := vacant(x.Out)
	if err != nil {
		return nil, err
	}
	summary := &Summary{Version: version, Seed: x.Seed, Out: x.Out, SkippedRuns: []SkippedRun{}}
	episodes, err := load(ctx, x.Runs, summary)
	if err != nil {
		return nil, err
	}
	if len(episodes) == 0 {
		return summary, errors.New("none of the runs can be exported")
	}
	folders, err := newCorpus(episodes, x.Seed).questions(ctx)
	if err != nil {
		return nil, err
	}
	summary.count(episodes, folders)
	return summary, x.publish(out, func(dir string) error { return x.write(ctx, dir, episodes, folders, summary) })
}

// vacant returns the real path of a folder that holds nothing to lose.
func vacant(out string) (string, error) {
	switch entries, err := os.ReadDir(out); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return "", fmt.Errorf("cannot export to %s: %w", out, err)
	case len(entries) > 0:
		return "", fmt.Errorf("%s is not empty; name a new folder with --out", out)
	}
	return filepath.Abs(out)
}

// publish drafts the set inside its folder, where nothing looks for questions, and then moves it up.
func (x Export) publish(out string, write func(dir string) error) error {
	if err := os.MkdirAll(out, 0o700); err != nil {
		return fmt.Errorf("cannot export to %s: %w", x.Out, err)
	}
	draft, err := os.MkdirTemp(out, ".draft-")
	if err != nil {
		return fmt.Errorf("cannot export to %s: %w", x.Out, err)
	}
	if err = write(draft); err == nil {
		var entries []fs.DirEntry
		entries, err = os.ReadDir(draft)
		for _, entry := range entries {
			err = errors.Join(err, os.Rename(filepath.Join(draft, entry.Name()), filepath.Join(out, entry.Name())))
		}
	}
	return errors.Join(err, os.RemoveAll(draft))
}

// dice are seeded anew for each purpose, so that one choice does not shift the others.
type dice struct{ *rand.Rand }

func diceFor(seed uint64, purpose ...string) dice {
	hash := fnv.New64a()
	_, _ = fmt.Fprintf(hash, "%q", purpose)
	return dice{rand.New(rand.NewPCG(seed, hash.Sum64()))}
}

func shuffled[T any](d dice, items []T) []T {
	mixed := make([]T, len(items))
	for i, from := range d.Perm(len(items)) {
		mixed[i] = items[from]
	}
	return mixed
}

// some draws at most n.
func some[T any](d dice, items []T, n int) []T { return shuffled(d, items)[:min(n, len(items))] }

func where[T any](items []T, wanted func(T) bool) (found []T) {
	for _, item := range items {
		if wanted(item) {
			found = append(found, item)
		}
	}
	return found
}
