package api

import (
	"bytes"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tci/core"
	"tci/internal/record"
	"tci/internal/serve/daemon"
)

const runsOnAPage = 20

// run is a record's entry in the list of runs.
type run struct {
	Name string    `json:"name"`
	Time time.Time `json:"time,omitzero"`
	Goal string    `json:"goal"`
	// State takes the same values as a request's state.
	State string `json:"state"`
	// Verdict is empty for a run that is under way, or was cut short by a crash.
	Verdict core.Verdict  `json:"verdict"`
	Reason  string        `json:"reason"`
	Warning string        `json:"warning,omitempty"`
	Armed   bool          `json:"armed"`
	Show    bool          `json:"show,omitempty"`
	Steps   int           `json:"steps"`
	Seconds float64       `json:"seconds"`
	Label   *record.Label `json:"label"`
}

// summarise reports false for a folder that is no record.
func (s *server) summarise(dir string) (run, bool) {
	open := record.Open(dir) // Checked first. Otherwise a run that ends during the reading would pass for a crash.
	o, err := record.Skim(dir)
	if errors.Is(err, os.ErrNotExist) {
		return run{}, false
	}
	r := run{
		Name: filepath.Base(dir), Time: o.Time, Goal: o.Goal, State: daemon.StateOf(o.Error), Verdict: o.Verdict, Reason: o.Reason,
		Warning: o.Warning, Armed: o.Armed, Show: o.Strategy == record.Shown, Steps: o.Steps, Seconds: o.Seconds,
	}
	switch {
	case o.Verdict == "" && open:
		r.State = daemon.Running
	case o.Verdict == "":
		r.State = daemon.Interrupted
	}
	if s.daemon.Blind() {
		r.Verdict, r.Reason = "", ""
	}
	label, unlabelled := record.ReadLabel(dir)
	r.Label = label
	if err != nil || unlabelled != nil {
		r.Reason = errors.Join(err, unlabelled).Error()
	}
	return r, true
}

// runs go from the newest back, as their names sort by time.
func (s *server) runs(_ http.ResponseWriter, r *http.Request) (any, error) {
	s.reading.Lock()
	defer s.reading.Unlock()
	folders, _ := os.ReadDir(s.daemon.Records()) // With no folder, there are no runs.
	page := struct {
		Runs []run `json:"runs"`
		More bool  `json:"more"`
	}{Runs: []run{}}
	before := r.URL.Query().Get("before")
	for _, folder := range slices.Backward(folders) {
		if !folder.IsDir() || (before != "" && folder.Name() >= before) {
			continue
		}
		if found, ok := s.summarise(filepath.Join(s.daemon.Records(), folder.Name())); ok {
			if page.More = len(page.Runs) == runsOnAPage; page.More {
				break
			}
			page.Runs = append(page.Runs, found)
		}
	}
	return page, nil
}

func (s *server) run(_ http.ResponseWriter, r *http.Request) (any, error) {
	dir, err := s.folder(r)
	if err != nil {
		return nil, err
	}
	found, _ := s.summarise(dir)
	return found, nil
}

func (s *server) folder(r *http.Request) (string, error) {
	name := r.PathValue("name")
	dir := filepath.Join(s.daemon.Records(), name)
	if !strings.HasPrefix(name, ".") && name == filepath.Base(name) {
		if _, err := os.Stat(filepath.Join(dir, "events.jsonl")); err == nil {
			return dir, nil
		}
	}
	return "", daemon.Refuse(daemon.NotFound, "there is no run %.80q", name)
}

func (s *server) report(w http.ResponseWriter, r *http.Request) (any, error) {
	dir, err := s.folder(r)
	if err != nil {
		return nil, err
	}
	if s.daemon.Blind() {
		return nil, daemon.Refuse(daemon.Conflict, "reports are kept back until the campaign ends, since a person gives its truth")
	}
	var page bytes.Buffer
	s.reading.Lock()
	err = s.Report(&page, dir)
	s.reading.Unlock()
	if err != nil {
		return nil, err
	}
	// The page holds text from models, so the sandbox gives it an origin of its own, from which no command is taken.
	w.Header().Set("Content-Security-Policy",
		"sandbox; default-src 'none'; img-src data:; media-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'")
	w.Header().Del("Cross-Origin-Opener-Policy") // Browsers refuse it beside a sandbox.
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	allow(w, time.Minute)
	_, _ = page.WriteTo(w) // An error means that the caller has gone.
	return nil, nil
}
