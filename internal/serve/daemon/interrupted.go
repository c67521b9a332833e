package daemon

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tci/core"
	"tci/internal/record"
)

const crashReason = "tci ended during this request, which is not resumed"

// StateOf tells how a run ended from the error in its record.
func StateOf(failure string) string {
	switch {
	// In "it was stopped, or lost our heartbeat", a stop is not certain.
	case strings.Contains(failure, "it was stopped") && !strings.Contains(failure, ", or "):
		return Stopped
	case strings.HasPrefix(failure, "it was cancelled"), strings.HasPrefix(failure, "it was disarmed"):
		return Cancelled
	case strings.HasPrefix(failure, "tci serve was shut down"), strings.HasPrefix(failure, "interrupted"),
		strings.HasPrefix(failure, robotLost):
		return Interrupted
	}
	return Finished
}

// interrupted returns the run that a crash or a shutdown cut short, so that it is the first thing a person sees. It may be nil.
func (d *Daemon) interrupted() *Request {
	newest := d.store.newest()
	dir, crashed := record.Crashed(d.options.Records)
	if !crashed {
		if newest.State == Interrupted {
			return &newest
		}
		return nil
	}
	run, _ := record.Skim(dir) // What is damaged stays empty.
	request := &Request{
		ID: filepath.Base(dir), Run: filepath.Base(dir), Goal: run.Goal, State: Interrupted, Armed: run.Armed,
		Started: run.Time, Ended: run.Time.Add(core.Seconds(run.Seconds)),
		Outcome: Outcome{Verdict: core.Unknown, Reason: crashReason, Warning: run.Warning},
	}
	if newest.Run == request.Run { // Otherwise the crashed run may be one of tci run, which has no request.
		request.ID, request.Confirm = newest.ID, newest.Confirm
	}
	return request
}

// newest returns the request that was written last, which is zero if there is none.
func (s *requestStore) newest() Request {
	var name string
	var written time.Time
	files, _ := os.ReadDir(s.folder.Name())
	for _, file := range files {
		if info, err := file.Info(); err == nil && info.ModTime().After(written) {
			name, written = file.Name(), info.ModTime()
		}
	}
	var e entry
	data, _ := os.ReadFile(filepath.Join(s.folder.Name(), name))
	_ = json.Unmarshal(data, &e) // A damaged file tells nothing.
	return e.Request
}
