// Package ledger is the one store of results that can be resumed and sharded. A folder holds settings.json, and an
// append-only journal for each process. The package also has the atomic file writer, and the statistics of the reports.
package ledger

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"syscall"
)

// Line is one line of a journal.
type Line interface {
	// Versions returns the line's version, and the highest that this build reads.
	Versions() (own, known int)
}

// Journal is the file that one process appends to. It is safe for concurrent use.
type Journal[L Line] struct {
	mu   sync.Mutex
	file *os.File
}

func journals(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if matched, _ := filepath.Match("results*.jsonl", entry.Name()); matched {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// Open locks a journal for this process, and drops a last line that a crash cut short.
func Open[L Line](path string) (*Journal[L], error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return nil, err
	}
	// A cluster's file system may have no locks, which is no reason to stop.
	if errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		return nil, errors.Join(fmt.Errorf("another tci is writing %s; give each a --shard of its own", path), file.Close())
	}
	whole, err := scanFile(path, func(L, Place) {})
	if err == nil {
		err = file.Truncate(whole)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Journal[L]{file: file}, nil
}

// Add appends a line.
func (j *Journal[L]) Add(l L) error {
	line, err := json.Marshal(l)
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	_, err = j.file.Write(append(line, '\n'))
	return err
}

// Sync returns once the lines are on the disk.
func (j *Journal[L]) Sync() error { return j.file.Sync() }

// Close returns once the lines are on the disk.
func (j *Journal[L]) Close() error { return errors.Join(j.file.Sync(), j.file.Close()) }

// Place is where a line is in a journal.
type Place struct {
	Path   string
	Offset int64
	Length int
}

// Scan visits the lines of all of a folder's journals.
func Scan[L Line](dir string, visit func(L, Place)) error {
	for _, path := range journals(dir) {
		if _, err := scanFile(path, visit); err != nil {
			return err
		}
	}
	return nil
}

// scanFile returns the length of the file without any unfinished last line.
func scanFile[L Line](path string, visit func(L, Place)) (whole int64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	for reader, number := bufio.NewReader(file), 1; ; number++ {
		line, err := reader.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return whole, nil
		}
		if err == nil && len(bytes.TrimSpace(line)) > 0 {
			var l L
			if err = decode(line, &l); err == nil {
				visit(l, Place{path, whole, len(line)})
			}
		}
		if err != nil {
			return whole, fmt.Errorf("%s:%d: %w", path, number, err)
		}
		whole += int64(len(line))
	}
}

func decode[L Line](line []byte, l *L) error {
	if err := json.Unmarshal(line, l); err != nil {
		return err
	}
	return checkVersion("it", *l)
}

func checkVersion(subject string, l Line) error {
	if own, known := l.Versions(); own > known {
		return fmt.Errorf("%s has version %d, but this tci reads up to %d; update tci", subject, own, known)
	}
	return nil
}
