package eval

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"tci/core/ledger"
)

// Rescore writes a folder's reports anew from its stored replies, with no
// model. If the data is named, the true answers are taken from it again.
func Rescore(dir, data string) (*Summary, error) {
	if data != "" {
		if err := reloadTruths(dir, data); err != nil {
			return nil, err
		}
	}
	return Report(dir)
}

func reloadTruths(dir, path string) (err error) {
	s, err := openStore(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.close()) }()
	data, err := s.open(path)
	if err != nil {
		return err
	}
	// A result's newest line must be the last that is read. The unsharded journal's name sorts after those of shards.
	j, err := ledger.Open[result](filepath.Join(dir, ledger.Shard{}.Journal()))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, j.Close()) }()
	for _, group := range data.groups() {
		for _, q := range data.questions(group) {
			if r, ok := s.get(q.key()); ok && r.Skipped == "" && q.Problem == "" {
				if err := refresh(j, r, q); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// Merge adds the results of shards to out. An answer that out has already stays.
func Merge(out string, shards []string) (*Summary, error) {
	for _, dir := range shards {
		if err := merge(out, dir); err != nil {
			return nil, err
		}
	}
	return Report(out)
}

func merge(out, dir string) (err error) {
	from, err := openStore(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, from.close()) }()
	j, err := ledger.Resume[result](out, from.Settings, ledger.Shard{})
	if err != nil {
		return fmt.Errorf("%s cannot be merged: %w", dir, err)
	}
	defer func() { err = errors.Join(err, j.Close()) }()
	into, err := openStore(out)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, into.close()) }()
	for r := range from.results(anyResult) {
		if own, ok := into.get(r.key()); ok && own.Done() {
			if r.Done() && !own.sameQuestion(r.heading) {
				return fmt.Errorf("%s cannot be merged: its question %s is another one", dir, r.key())
			}
			continue
		}
		for _, picture := range r.Shown {
			err = errors.Join(err, copyPicture(out, dir, picture.File))
		}
		if err = errors.Join(err, j.Add(r)); err != nil {
			return err
		}
	}
	return nil
}

// copyPicture skips a picture that was deleted to save space.
func copyPicture(out, dir, name string) error {
	if _, err := os.Stat(filepath.Join(out, name)); err == nil || !filepath.IsLocal(name) {
		return nil
	}
	data, err := os.ReadFile(filepath.Join(dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return ledger.WriteBytes(filepath.Join(out, name), data)
}
