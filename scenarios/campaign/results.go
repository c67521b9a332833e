package campaign

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"tci/core/ledger"
)

// settings are what a folder's trials depend on. The commands and the number of repeats may change when it is resumed.
type settings struct {
	Version    int    `json:"version"`
	Seed       int    `json:"seed"`
	Goals      string `json:"goals"`
	Conditions string `json:"conditions"`
	Setups     string `json:"models_and_limits"`
}

// Versions implements ledger.Line.
func (s settings) Versions() (own, known int) { return s.Version, version }

// Results is a campaign's folder, which one process at a time can have open.
type Results struct {
	File    *File
	Dir     string
	Trials  []Trial
	journal *ledger.Journal[Trial]
}

// Open refuses a folder with trials of another campaign. setups is whatever else the conditions depend on.
func Open(f *File, dir string, setups any) (r *Results, err error) {
	r = &Results{File: f, Dir: dir, Trials: f.Order()}
	hasTrials := func(dir string) (has bool) {
		return ledger.Scan(dir, func(Trial, ledger.Place) { has = true }) != nil || has
	}
	if err := ledger.Claim(dir, settings{version, f.Seed, digest(f.Goals), digest(f.Conditions), digest(setups)}, hasTrials); err != nil {
		return nil, err
	}
	var stray error
	err = ledger.Scan(dir, func(t Trial, _ ledger.Place) {
		if t.Number < 1 || t.Number > len(r.Trials) {
			stray = f.Source.Errorf("repeats", "is too few for trial %d, which %s holds; raise it, or use another --out", t.Number, dir)
			return
		}
		planned := &r.Trials[t.Number-1]
		if planned.Goal != t.Goal || planned.Condition != t.Condition {
			stray = fmt.Errorf("trial %d in %s is not this campaign's; use another --out", t.Number, dir)
		}
		t.goal, t.condition = planned.goal, planned.condition
		*planned = t
	})
	if err = cmp.Or(err, stray); err != nil {
		return nil, err
	}
	r.journal, err = ledger.Open[Trial](filepath.Join(dir, ledger.Shard{}.Journal()))
	return r, err
}

// Close writes the tables.
func (r *Results) Close() error { return errors.Join(r.journal.Close(), r.Table().write(r.Dir)) }

// Begun is true once the robot may have moved for some trial.
func (r *Results) Begun() bool { return r.Trials[0].Stage != "" }

// Done counts the trials that are over. They always come first in the order.
func (r *Results) Done() int {
	if i := slices.IndexFunc(r.Trials, func(t Trial) bool { return t.Stage != done }); i >= 0 {
		return i
	}
	return len(r.Trials)
}

// advance returns once a trial's new stage is on the disk.
func (r *Results) advance(t *Trial, stage string) error {
	t.Stage = stage
	if err := cmp.Or(r.journal.Add(*t), r.journal.Sync()); err != nil {
		return fmt.Errorf("trial %d cannot be stored: %w", t.Number, err)
	}
	return nil
}
