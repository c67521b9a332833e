// Package export turns run records into a data set in SWITCH's scheme and layout.
//
// Each record becomes an episode: steps between shots, which list the objects in
// them. Those come from the simulator's truth if the record has one, and else from
// the run's own readings. Each task then proposes topics, with many sets of four
// options of which exactly one is known to be right. Which set is used is settled
// last, folder by folder, so that no shortcut pays. docs/export.md is the manual.
package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"tci/core"
	"tci/core/ledger"
)

// version is that of the annotations, the questions, the held answers and the summary.
const version = 1

// The sources of a truth. byModel means the run's own readings, whichever of its readers gave them.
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
	out, err := emptyFolder(x.Out)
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

// emptyFolder returns the absolute path of a folder, unless the folder holds something that could be lost.
func emptyFolder(out string) (string, error) {
	switch entries, err := os.ReadDir(out); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return "", fmt.Errorf("cannot export to %s: %w", out, err)
	case len(entries) > 0:
		return "", fmt.Errorf("%s is not empty; name a new folder with --out", out)
	}
	return filepath.Abs(out)
}

// publish writes the set to a hidden folder inside out, where no loader looks for questions, and then moves it up.
func (x Export) publish(out string, write func(dir string) error) error {
	if err := os.MkdirAll(out, 0o700); err != nil {
		return fmt.Errorf("cannot export to %s: %w", x.Out, err)
	}
	draft, err := os.MkdirTemp(out, ledger.DraftPrefix)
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

// newRand seeds a generator for each purpose, so that one random choice does not shift the others.
func newRand(seed uint64, purpose ...string) *rand.Rand {
	hash := fnv.New64a()
	_, _ = fmt.Fprintf(hash, "%q", purpose)
	return rand.New(rand.NewPCG(seed, hash.Sum64()))
}

func shuffled[T any](rng *rand.Rand, items []T) []T {
	return core.Map(rng.Perm(len(items)), func(i int) T { return items[i] })
}

// sample draws at most n items.
func sample[T any](rng *rand.Rand, items []T, n int) []T {
	return shuffled(rng, items)[:min(n, len(items))]
}

// inParallel works on the items with all cores, and starts no more of them after an error.
func inParallel[T any](ctx context.Context, items []T, work func(T) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, item := range items {
		if running.Err() != nil {
			break
		}
		group.Go(func() error { return work(item) })
	}
	return cmp.Or(group.Wait(), context.Cause(ctx))
}
