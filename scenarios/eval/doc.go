// Package eval scores a model on SWITCH, OmniGUI or a set of pointing targets,
// and has a world model's videos judged.
//
// Asking and scoring are apart. A run appends each reply to a journal in its
// folder, and the reports are made from that alone, so a run can be killed,
// resumed, merged and rescored. A question's truth is kept beside it as opaque
// JSON, which only the marking reads. docs/evaluation.md has the formats.
package eval

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
)

// The benchmarks.
const (
	Switch    = "switch"
	OmniGUI   = "omnigui"
	Grounding = "grounding"
	Reading   = "reading"
	Rollout   = "rollout"
)

// The strategies.
const (
	Default = "default"
	Plain   = "plain"
)

// dataset is a benchmark's files. Only one group's questions are in memory at a time.
type dataset interface {
	groups() []string
	// questions gives a row that cannot be used as one with a Problem, and the
	// same with no ID for a whole group.
	questions(group string) []question
}

// question is one row.
type question struct {
	heading
	// Problem says why it cannot be asked.
	Problem string
	// stamp, if it has one, changes with its files. It is then asked again.
	stamp string
	// ask fills in the result's reply. It is made from the row's words and media alone.
	ask func(ctx context.Context, w *worker, r *answer) error
}

// heading is what a result keeps of its question.
type heading struct {
	// Group is a SWITCH folder, an app, or "all".
	Group string `json:"group"`
	ID    string `json:"id"`
	// Episode, if there is one, is what a limit or a shard takes whole. Step counts from 0 of its Steps.
	Episode    string   `json:"episode,omitempty"`
	Step       int      `json:"step,omitempty"`
	Steps      int      `json:"steps,omitempty"`
	Dimensions []string `json:"dimensions,omitempty"`
	Query      string   `json:"query,omitempty"`
	// Files are its media, as the data set names them.
	Files []string `json:"files,omitempty"`
	// Truth is absent for a question whose answer is withheld.
	Truth json.RawMessage `json:"truth,omitempty"`

	// translation is the query in English, in which older results were asked.
	translation string
}

func (h heading) key() string { return h.Group + "/" + h.ID }

// mark is a result, judged.
type mark struct {
	// answer and truth are in words. The answer is "" for a reply that is not valid.
	answer, truth string
	correct       bool
}

// marker scores a benchmark from its results alone.
type marker interface {
	mark(r result) mark
	// summarise gets the results that were asked and have a truth.
	summarise(results iter.Seq[result], into *Summary)
}

type benchmark struct {
	title string
	open  func(path string) (dataset, error)
	marker
}

func benchmarkNamed(name string) (benchmark, error) {
	b, ok := map[string]benchmark{
		Switch:    {"SWITCH", openSwitch, switchMarker{}},
		OmniGUI:   {"OmniGUI", openOmniGUI, omniMarker{}},
		Grounding: {"Pointing", openGrounding, groundingMarker{}},
		Reading:   {"Reading", openReadings, readingMarker{}},
		Rollout:   {"Generated videos", openRollouts, rolloutMarker{}},
	}[name]
	if !ok {
		return b, fmt.Errorf("there is no benchmark %q", name)
	}
	return b, nil
}
