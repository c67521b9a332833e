// Package record keeps one folder a run: events.jsonl, which only grows, and
// the pictures that it refers to. docs/records.md has the format.
package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"tci/core"
	"tci/core/secret"
)

const (
	// Version is the format's, and is on every line.
	Version    = 1
	eventsFile = "events.jsonl"
)

// Event is one line.
type Event struct {
	Version int `json:"v"`
	// T is seconds since the run began, on the loop's clock.
	T     float64         `json:"t"`
	Event string          `json:"event"`
	Data  json.RawMessage `json:"data"`
}

// Run is an open record. It is safe for concurrent use.
type Run struct {
	// Dir is the run's folder.
	Dir string
	// PanelsOnly keeps no picture of anything but a panel, and no sound. Set it before the first.
	PanelsOnly bool

	clock   core.Clock
	start   time.Time
	secrets secret.Filter

	mu         sync.Mutex
	file       *os.File
	written    int64
	pictures   int
	modelCalls int
	usage      map[string]Usage
	// The frame that was saved last, which is often referred to again.
	frame     *image.RGBA
	panel     core.Box
	frameFile string
}

// Create makes a new run's folder under parent. No line will hold the secrets.
func Create(parent string, clock core.Clock, secrets secret.Filter) (*Run, error) {
	r := &Run{clock: clock, start: clock.Now(), usage: map[string]Usage{}}
	for _, s := range secrets {
		quoted, _ := encode(s) // As it would stand in a line.
		r.secrets = append(r.secrets, string(quoted[1:len(quoted)-1]))
	}
	err := os.MkdirAll(parent, 0o700)
	if err == nil {
		r.Dir, err = os.MkdirTemp(parent, time.Now().Format("2006-01-02_15-04-05_"))
	}
	if err == nil {
		err = os.Mkdir(filepath.Join(r.Dir, "frames"), 0o700)
	}
	if err == nil {
		r.file, err = os.OpenFile(filepath.Join(r.Dir, eventsFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	}
	if err == nil {
		// The lock tells others that the run goes on. Some network file systems have none.
		_ = syscall.Flock(int(r.file.Fd()), syscall.LOCK_EX)
		err = errors.Join(syncFolder(r.Dir), syncFolder(parent))
	}
	if errors.Is(err, syscall.ENOSPC) {
		return nil, failure(parent, err)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start the run record: %w; choose another folder with --record-dir", err)
	}
	return r, nil
}

// syncFolder makes a new file's name outlive a power cut, as its lines do.
func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	defer folder.Close()
	_ = folder.Sync() // Some network and FAT file systems cannot.
	return nil
}

func encode(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// Write appends an event, and returns once it is on the disk.
func (r *Run) Write(event string, data any) error {
	encoded, err := encode(data)
	if err != nil {
		return fmt.Errorf("run record: %w", err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	// Rounding up keeps an event from seeming earlier than the frame that it is about.
	t := float64((r.clock.Now().Sub(r.start) + time.Millisecond - 1).Milliseconds()) / 1000
	line, err := encode(Event{Version: Version, T: t, Event: event, Data: r.mask(encoded)})
	if err == nil {
		_, err = r.file.Write(append(line, '\n'))
	}
	if err == nil {
		err = r.file.Sync()
	}
	if err != nil {
		_ = r.file.Truncate(r.written) // Half a line would spoil the next.
		return failure(r.Dir, err)
	}
	r.written += int64(len(line) + 1)
	return nil
}

// Close ends the record.
func (r *Run) Close() error { return r.file.Close() }
