package eval

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"tci/core"
	"tci/planner"
)

// result is a line of a journal: a question's outcome or, with a Call, one reply on the way to it.
type result struct {
	Version int `json:"v"`
	heading
	answer
	// Call is a digest of the request that Reply is to.
	Call string `json:"call,omitempty"`
	// Error is why its request failed, and Skipped why it was not asked.
	Error   string  `json:"error,omitempty"`
	Skipped string  `json:"skipped,omitempty"`
	Seconds float64 `json:"seconds,omitempty"`
}

// answer is what asking a question gives.
type answer struct {
	Reply   string `json:"reply,omitempty"`
	Reading string `json:"reading,omitempty"`
	// Shown are the pictures, as files in the results' folder.
	Shown []shown      `json:"shown,omitempty"`
	Grid  planner.Grid `json:"grid,omitzero"`
	// Found is a pointing's outcome, in a photo of the Size.
	Found *planner.Grounding `json:"found,omitempty"`
	Size  core.Point         `json:"size,omitzero"`
}

type shown struct {
	Label string `json:"label"`
	File  string `json:"file"`
}

// answered is false for what a later run should try again.
func (r result) answered() bool { return r.Error == "" && r.Skipped == "" }

func (r result) scored() bool { return r.Skipped == "" && r.Truth != nil }

// journal is the file that one process appends to.
type journal struct {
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

// hasResults is false for a folder in which no request has been answered.
func hasResults(dir string) (has bool) {
	err := scan(dir, func(r result, _ place) { has = has || r.answered() })
	return has || err != nil
}

// openJournal drops a last line that a crash cut short.
func openJournal(path string) (*journal, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return nil, err
	}
	// A cluster's file system may have no locks, which is no reason to stop.
	if errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		return nil, errors.Join(fmt.Errorf("another tci is writing %s; give each a --shard of its own", path), file.Close())
	}
	whole, err := scanFile(path, func(result, place) {})
	if err == nil {
		err = file.Truncate(whole)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &journal{file: file}, nil
}

func (j *journal) add(r result) error {
	r.Version = version
	line, err := json.Marshal(r)
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	_, err = j.file.Write(append(line, '\n'))
	return err
}

func (j *journal) close() error { return errors.Join(j.file.Sync(), j.file.Close()) }

// place is where a line is.
type place struct {
	path   string
	offset int64
	length int
}

func scan(dir string, visit func(result, place)) error {
	for _, path := range journals(dir) {
		if _, err := scanFile(path, visit); err != nil {
			return err
		}
	}
	return nil
}

// scanFile returns the length of the whole lines.
func scanFile(path string, visit func(result, place)) (whole int64, err error) {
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
		var r result
		if err == nil && len(bytes.TrimSpace(line)) > 0 {
			if err = json.Unmarshal(line, &r); err == nil && r.Version > version {
				err = fmt.Errorf("it has version %d, but this tci reads up to %d; update tci", r.Version, version)
			} else if err == nil {
				visit(r, place{path, whole, len(line)})
			}
		}
		if err != nil {
			return whole, fmt.Errorf("%s:%d: %w", path, number, err)
		}
		whole += int64(len(line))
	}
}

// store is a folder's results. It keeps only where each is.
type store struct {
	dir string
	Settings
	benchmark
	places map[string]place
	// keys are in the order of the reports.
	keys  []string
	files map[string]*os.File
	// err is the first fault in reading a result back.
	err error
}

// openStore takes each question's last line, but never a failure in place of an answer.
func openStore(dir string) (s *store, err error) {
	s = &store{dir: dir, places: map[string]place{}, files: map[string]*os.File{}}
	if s.Settings, err = readSettings(dir); err != nil {
		return nil, err
	}
	if s.benchmark, err = benchmarkNamed(s.Benchmark); err != nil {
		return nil, err
	}
	answered := map[string]bool{}
	err = scan(dir, func(r result, at place) {
		if key := r.key(); r.Call == "" && (r.answered() || !answered[key]) {
			s.places[key], answered[key] = at, r.answered()
			if r.ID != "" {
				answered[heading{Group: r.Group}.key()] = true // Its list has been mended since.
				delete(s.places, heading{Group: r.Group}.key())
			}
		}
	})
	for key := range s.places {
		s.keys = append(s.keys, key)
	}
	slices.SortFunc(s.keys, naturally)
	return s, err
}

func (s *store) get(key string) (r result, ok bool) {
	at, ok := s.places[key]
	if ok && s.err == nil && s.files[at.path] == nil {
		s.files[at.path], s.err = os.Open(at.path)
	}
	if ok && s.err == nil {
		s.err = json.NewDecoder(io.NewSectionReader(s.files[at.path], at.offset, int64(at.length))).Decode(&r)
	}
	return r, ok && s.err == nil
}

func (s *store) results(wanted func(result) bool) iter.Seq[result] {
	return func(yield func(result) bool) {
		for _, key := range s.keys {
			if r, ok := s.get(key); ok && wanted(r) && !yield(r) {
				return
			}
		}
	}
}

func anyResult(result) bool { return true }

func (s *store) close() error {
	for _, file := range s.files {
		file.Close()
	}
	return s.err
}
