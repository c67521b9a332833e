// Package eval scores a model on SWITCH, OmniGUI or a set of pointing targets, scores the on-board networks on a set of
// readings, and has a world model's videos judged.
//
// Asking and scoring are apart. A run appends each reply to a journal in its folder, and the reports are made from the
// journal alone, so a run can be killed, resumed, merged and rescored. A question's true answer is kept beside the
// question as opaque JSON, which only the grading reads. docs/evaluation.md has the formats.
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
	// questions returns a row that cannot be used as a question with a Problem. If the whole group cannot, that question has no ID.
	questions(group string) []question
}

// question is one row of a data set.
type question struct {
	heading
	// Problem says why it cannot be asked.
	Problem string
	// stamp, if set, is a digest of the question's files. A question whose stamp has changed is asked again.
	stamp string
	// ask fills in the answer. It is built from the row's words and media alone, so that it cannot leak the truth.
	ask func(ctx context.Context, w *worker, r *answer) error
}

// heading is what a result keeps of its question.
type heading struct {
	// Group is a SWITCH folder, an app, or "all".
	Group string `json:"group"`
	ID    string `json:"id"`
	// Episode, if set, is the unit that a limit or a shard takes whole. Step counts from 0 among the episode's Steps.
	Episode    string   `json:"episode,omitempty"`
	Step       int      `json:"step,omitempty"`
	Steps      int      `json:"steps,omitempty"`
	Dimensions []string `json:"dimensions,omitempty"`
	Query      string   `json:"query,omitempty"`
	// Files are its media, as the data set names them.
	Files []string `json:"files,omitempty"`
	// Truth is absent for a question whose answer is withheld.
	Truth json.RawMessage `json:"truth,omitempty"`

	// translation is the query in English. Results of prompt revision 1 were asked in English even for Chinese apps.
	translation string
}

func (h heading) key() string { return h.Group + "/" + h.ID }

// unreadableGroup stands for all the questions of a group whose list cannot be used.
func unreadableGroup(group, problem string) []question {
	return []question{{heading: heading{Group: group}, Problem: problem}}
}

// grade is a result held against its truth.
type grade struct {
	// answer and truth are in words. The answer is "" for a reply that is not valid.
	answer, truth string
	correct       bool
}

// benchmark reads a data set, and scores it from the stored results alone.
type benchmark struct {
	title string
	open  func(path string) (dataset, error)
	grade func(r result) grade
	// summarise gets the results that were asked and have a truth.
	summarise func(results iter.Seq[result], into *Summary)
}

func benchmarkNamed(name string) (benchmark, error) {
	b, ok := map[string]benchmark{
		Switch:    {"SWITCH", openSwitch, gradeSwitch, summariseSwitch},
		OmniGUI:   {"OmniGUI", openOmniGUI, gradeOmniGUI, summariseOmniGUI},
		Grounding: {"Pointing", openPhotoList(fillGrounding), gradeGrounding, summariseGrounding},
		Reading:   {"Reading", openPhotoList(fillReading), gradeReading, summariseReading},
		Rollout:   {"Generated videos", openRollouts, gradeRollout, summariseRollouts},
	}[name]
	if !ok {
		return b, fmt.Errorf("there is no benchmark %q", name)
	}
	return b, nil
}
