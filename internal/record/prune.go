package record

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
	"time"
)

// runName is what Create gives. A folder that a person renamed is theirs to delete.
var runName = regexp.MustCompile(`^\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d_\d+$`)

type stored struct {
	dir      string
	size     int64
	written  time.Time
	labelled bool
	// kept is true of a run that is going on, and of a crashed one that the next run must be warned of.
	kept bool
}

// Prune deletes the runs under parent that are older than maxAge and have no label, and then the oldest until the rest
// fit in maxSize, those with a label last. A cap of zero is none. It returns how many it deleted.
func Prune(parent string, maxSize int64, maxAge time.Duration, now time.Time) (deleted int, err error) {
	if maxSize == 0 && maxAge == 0 {
		return 0, nil
	}
	runs := storedIn(parent)
	var total int64
	for _, run := range runs {
		total += run.size
	}
	for _, due := range []func(stored) bool{
		func(run stored) bool { return maxAge > 0 && now.Sub(run.written) > maxAge && !run.labelled },
		func(run stored) bool { return maxSize > 0 && total > maxSize && !run.labelled },
		func(stored) bool { return maxSize > 0 && total > maxSize },
	} {
		runs = slices.DeleteFunc(runs, func(run stored) bool {
			if run.kept || !due(run) {
				return false
			}
			// The pictures go first, so that what a crash leaves is still a run, and is deleted next time.
			if failure := errors.Join(os.RemoveAll(filepath.Join(run.dir, "frames")), os.RemoveAll(run.dir)); failure != nil {
				err = failure
			} else {
				deleted++
			}
			total -= run.size
			return true
		})
	}
	return deleted, err
}

// storedIn lists the runs, oldest first.
func storedIn(parent string) (runs []stored) {
	folders, _ := os.ReadDir(parent) // What cannot be listed cannot be pruned.
	for _, folder := range folders {
		run := stored{dir: filepath.Join(parent, folder.Name())}
		events, err := os.Stat(filepath.Join(run.dir, eventsFile))
		if err != nil || !folder.IsDir() || !runName.MatchString(folder.Name()) {
			continue
		}
		run.written, run.kept = events.ModTime(), Open(run.dir)
		_ = filepath.WalkDir(run.dir, func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				if info, err := entry.Info(); err == nil {
					run.size, run.labelled = run.size+info.Size(), run.labelled || entry.Name() == labelFile
				}
			}
			return nil
		})
		runs = append(runs, run)
	}
	slices.SortStableFunc(runs, func(a, b stored) int { return a.written.Compare(b.written) })
	cutOff, ok := lastCutOff(parent)
	for i := range runs {
		runs[i].kept = runs[i].kept || (ok && runs[i].dir == cutOff.Dir)
	}
	return runs
}

// Open reports whether some process is still writing a run.
func Open(dir string) bool {
	file, err := os.Open(filepath.Join(dir, eventsFile))
	if err != nil {
		return false
	}
	defer file.Close()
	return errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}
