package daemon

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

const (
	ledgerVersion = 1
	// An id is remembered for this long.
	keepIDs = 90 * 24 * time.Hour
)

// entry is a request's file.
type entry struct {
	Version int    `json:"version"`
	Digest  string `json:"digest"`
	Request
}

// ledger has a file for each request id, so that none runs twice, even across a restart.
type ledger struct {
	// folder is held open, and locked.
	folder *os.File
}

func openLedger(records string) (*ledger, error) {
	dir := filepath.Join(records, ".requests")
	err := os.MkdirAll(dir, 0o700)
	l := &ledger{}
	if err == nil {
		l.folder, err = os.Open(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot keep requests: %w; choose another folder with --record-dir", err)
	}
	// Where the file system has no locks, there is nothing to be done about it.
	if err := syscall.Flock(int(l.folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		l.close()
		return nil, fmt.Errorf("another tci serve keeps its records in %s; stop it, or choose another folder with --record-dir", records)
	}
	return l, nil
}

func (l *ledger) close() { _ = l.folder.Close() }

// path goes by a hash, since some file systems ignore case.
func (l *ledger) path(id string) string {
	return filepath.Join(l.folder.Name(), fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(id))))
}

// read returns nil for a new id. A damaged file still shows that its id was used.
func (l *ledger) read(id string) (*entry, error) {
	data, err := os.ReadFile(l.path(id))
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var e entry
	if whole := json.Unmarshal(data, &e) == nil; e.Version > ledgerVersion {
		return nil, fmt.Errorf("%s has version %d, but this tci reads up to %d; update tci", l.path(id), e.Version, ledgerVersion)
	} else if !whole || e.ID != id {
		e = entry{Request: Request{ID: id, State: Running}}
	}
	return &e, nil
}

// write returns once the file is whole, and on the disk.
func (l *ledger) write(e entry) error {
	e.Version = ledgerVersion
	if err := os.MkdirAll(l.folder.Name(), 0o700); err != nil { // People clear out their runs.
		return err
	}
	draft, err := os.CreateTemp(l.folder.Name(), "draft-")
	if err != nil {
		return err
	}
	if err = errors.Join(json.NewEncoder(draft).Encode(e), draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), l.path(e.ID))
	}
	if err != nil {
		_ = os.Remove(draft.Name())
		return err
	}
	_ = l.folder.Sync() // Some network and FAT file systems cannot.
	return nil
}

// prune forgets old ids. What cannot be removed is tried again the next time.
func (l *ledger) prune() {
	files, _ := os.ReadDir(l.folder.Name())
	for _, file := range files {
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()) > keepIDs {
			_ = os.Remove(filepath.Join(l.folder.Name(), file.Name()))
		}
	}
}
