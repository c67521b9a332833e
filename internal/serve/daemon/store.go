package daemon

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"tci/core/ledger"
)

const (
	storeVersion = 1
	// An id is remembered for this long.
	keepIDs = 90 * 24 * time.Hour
)

// entry is a request's file.
type entry struct {
	Version int    `json:"version"`
	Digest  string `json:"digest"`
	Request
}

// requestStore has a file for each request id, so that no request runs twice, even across a restart.
type requestStore struct {
	// folder is held open for its lock, which keeps a second daemon out.
	folder *os.File
}

func openStore(records string) (*requestStore, error) {
	dir := filepath.Join(records, ".requests")
	err := os.MkdirAll(dir, 0o700)
	s := &requestStore{}
	if err == nil {
		s.folder, err = os.Open(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot keep requests: %w; choose another folder with --record-dir", err)
	}
	// Where the file system has no locks, there is nothing to be done about it.
	if err := syscall.Flock(int(s.folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		s.close()
		return nil, fmt.Errorf("another tci serve keeps its records in %s; stop it, or choose another folder with --record-dir", records)
	}
	return s, nil
}

func (s *requestStore) close() { _ = s.folder.Close() }

// path names the file by a hash of the id, since some file systems ignore case.
func (s *requestStore) path(id string) string {
	return filepath.Join(s.folder.Name(), fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(id))))
}

// read returns nil for a new id. A damaged file still shows that its id was used.
func (s *requestStore) read(id string) (*entry, error) {
	data, err := os.ReadFile(s.path(id))
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var e entry
	intact := json.Unmarshal(data, &e) == nil
	if e.Version > storeVersion {
		return nil, fmt.Errorf("%s has version %d, but this tci reads up to %d; update tci", s.path(id), e.Version, storeVersion)
	}
	if !intact || e.ID != id {
		e = entry{Request: Request{ID: id, State: Running}}
	}
	return &e, nil
}

// write returns once the file is whole, and on the disk.
func (s *requestStore) write(e entry) error {
	e.Version = storeVersion
	return ledger.WriteFile(s.path(e.ID), func(w io.Writer) error { return json.NewEncoder(w).Encode(e) })
}

// prune forgets old ids. A file that cannot be removed is tried again the next time.
func (s *requestStore) prune() {
	files, _ := os.ReadDir(s.folder.Name())
	for _, file := range files {
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()) > keepIDs {
			_ = os.Remove(filepath.Join(s.folder.Name(), file.Name()))
		}
	}
}
