package eval

import (
	"encoding/json"
	"io"
	"iter"
	"maps"
	"os"
	"slices"

	"tci/core"
	"tci/core/ledger"
	"tci/planner"
	"tci/planner/lmm"
	"tci/scenarios/rollout"
)

// result is a line of a journal. It is a question's outcome or, if Call is set, one of the model's replies on the way to the outcome.
type result struct {
	Version int `json:"v"`
	heading
	answer
	// Call is a digest of the request that Reply answers.
	Call string `json:"call,omitempty"`
	// Error is why the question's request failed, and Skipped why the question was not asked.
	Error   string     `json:"error,omitempty"`
	Skipped string     `json:"skipped,omitempty"`
	Seconds float64    `json:"seconds,omitempty"`
	Tokens  lmm.Tokens `json:"tokens,omitzero"`
	// CutOff is stored with a reply, since the wording of a repair request depends on it.
	CutOff bool `json:"cut_off,omitempty"`
}

// answer is what asking a question gives.
type answer struct {
	Reply   string `json:"reply,omitempty"`
	Reading string `json:"reading,omitempty"`
	// Shown are the pictures, as files in the results' folder.
	Shown []shown `json:"shown,omitempty"`
	Grid  grid    `json:"grid,omitzero"`
	// Found is where a model or reader pointed, in a photo of the Size.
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

// Done implements ledger.Result.
func (r result) Done() bool { return r.Error == "" && r.Skipped == "" }

// Key implements ledger.Result.
func (r result) Key() string {
	if r.Call != "" {
		return ""
	}
	return r.key()
}

// scored reports whether a result counts in the scores. A generated video counts once it is judged, even with no truth.
func (r result) scored() bool {
	return r.Skipped == "" && (r.Ruling != nil || r.Truth != nil && r.Stamp == "")
}

// Versions implements ledger.Line.
func (r result) Versions() (own, known int) { return r.Version, version }

// store reads a folder's results. It keeps only each result's place in a journal, so that memory does not grow with the replies.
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

func openStore(dir string) (s *store, err error) {
	s = &store{dir: dir, files: map[string]*os.File{}}
	if s.Settings, err = ledger.ReadSettings[Settings](dir, "evaluation"); err != nil {
		return nil, err
	}
	if s.benchmark, err = benchmarkNamed(s.Benchmark); err != nil {
		return nil, err
	}
	readable := map[string]bool{}
	s.places, err = ledger.Latest(dir, func(r result, at ledger.Place) ledger.Place {
		readable[r.Group] = readable[r.Group] || r.ID != ""
		return at
	})
	for group, hasQuestions := range readable {
		// A line that says that a group's list cannot be read is out of date once the group has questions.
		if hasQuestions {
			delete(s.places, heading{Group: group}.key())
		}
	}
	s.keys = slices.SortedFunc(maps.Keys(s.places), naturally)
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
