package eval

import (
	"encoding/json"
	"io"
	"iter"
	"os"
	"slices"

	"tci/core"
	"tci/core/ledger"
	"tci/planner"
	"tci/planner/lmm"
	"tci/scenarios/rollout"
)

// result is a line of a journal: a question's outcome or, with a Call, one reply on the way to it.
type result struct {
	Version int `json:"v"`
	heading
	answer
	// Call is a digest of the request that Reply is to.
	Call string `json:"call,omitempty"`
	// Error is why its request failed, and Skipped why it was not asked.
	Error   string     `json:"error,omitempty"`
	Skipped string     `json:"skipped,omitempty"`
	Seconds float64    `json:"seconds,omitempty"`
	Tokens  lmm.Tokens `json:"tokens,omitzero"`
	// CutOff is kept with a reply, since its repair request depends on it.
	CutOff bool `json:"cut_off,omitempty"`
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
	// Ruling is the judgement of a generated video, whose files had the Stamp.
	Ruling *rollout.Ruling `json:"ruling,omitempty"`
	Stamp  string          `json:"stamp,omitempty"`
}

type shown struct {
	Label string `json:"label"`
	File  string `json:"file"`
}

// answered is false for what a later run should try again.
func (r result) answered() bool { return r.Error == "" && r.Skipped == "" }

// scored is true of a generated video once it is judged, whether or not it has a truth.
func (r result) scored() bool {
	return r.Skipped == "" && (r.Ruling != nil || r.Truth != nil && r.Stamp == "")
}

// Versions implements ledger.Line.
func (r result) Versions() (own, known int) { return r.Version, version }

// journal stamps each line with the version.
type journal struct{ file *ledger.Journal[result] }

func openJournal(path string) (*journal, error) {
	file, err := ledger.Open[result](path)
	return &journal{file}, err
}

func (j *journal) add(r result) error {
	r.Version = version
	return j.file.Add(r)
}

func (j *journal) close() error { return j.file.Close() }

// hasResults is false for a folder in which no request has been answered.
func hasResults(dir string) (has bool) {
	err := ledger.Scan(dir, func(r result, _ ledger.Place) { has = has || r.answered() })
	return has || err != nil
}

// store is a folder's results. It keeps only where each is.
type store struct {
	dir string
	Settings
	benchmark
	places map[string]ledger.Place
	// keys are in the order of the reports.
	keys  []string
	files map[string]*os.File
	// err is the first fault in reading a result back.
	err error
}

// openStore takes each question's last line, but never a failure in place of an answer.
func openStore(dir string) (s *store, err error) {
	s = &store{dir: dir, places: map[string]ledger.Place{}, files: map[string]*os.File{}}
	if s.Settings, err = ledger.ReadSettings[Settings](dir, "evaluation"); err != nil {
		return nil, err
	}
	if s.benchmark, err = benchmarkNamed(s.Benchmark); err != nil {
		return nil, err
	}
	answered := map[string]bool{}
	err = ledger.Scan(dir, func(r result, at ledger.Place) {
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
	if ok && s.err == nil && s.files[at.Path] == nil {
		s.files[at.Path], s.err = os.Open(at.Path)
	}
	if ok && s.err == nil {
		s.err = json.NewDecoder(io.NewSectionReader(s.files[at.Path], at.Offset, int64(at.Length))).Decode(&r)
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
