// Package rollout judges a video that a world model made from a first frame
// and an action or a goal.
//
// Pixels come first: the video's history has a hand's touches,
// and what changed, moved or bent. The label reader or a model finds the
// named control. A model is otherwise asked only blind questions about crops.
// What nothing could judge is said to be so, and is never counted as clean.
package rollout

import (
	"image"
	"slices"
	"time"

	"tci/core"
)

// Kind is one of SWITCH's five kinds of error.
type Kind string

// The kinds.
const (
	CommonSense   Kind = "common_sense"
	WrongControl  Kind = "wrong_control"
	Unnatural     Kind = "unnatural"
	WrongOrder    Kind = "wrong_order"
	Hallucination Kind = "hallucination"
)

// Kinds lists them in the paper's order.
func Kinds() []Kind { return []Kind{CommonSense, WrongControl, Unnatural, WrongOrder, Hallucination} }

// Case is all that the judge is told.
type Case struct {
	// Actions are in words, in order. There may be only a Goal.
	Actions []string
	Goal    string
	// Checks, if there are any, say what the expected state is.
	Checks []core.Check
	Video  string
	// Last may be nil.
	First, Last *image.RGBA
}

// Answer says whether the expected state was reached.
type Answer string

// The answers.
const (
	Yes     Answer = "yes"
	No      Answer = "no"
	Unknown Answer = "unknown"
)

// Ruling is the judgement of a case.
type Ruling struct {
	Reached Answer `json:"reached"`
	// State is the evidence for Reached. It has no Kind.
	State  Finding   `json:"state"`
	Errors []Finding `json:"errors"`
	// Unjudged says why a kind of error, which was not found, could not be ruled out either.
	Unjudged map[Kind]string `json:"unjudged,omitempty"`
}

// Finding is one thing that was seen.
type Finding struct {
	Kind Kind   `json:"kind,omitempty"`
	What string `json:"what"`
	// Sources gave it: "pixels", "labels", and a model's name.
	Sources []string        `json:"sources"`
	Frames  []EvidenceFrame `json:"frames"`
}

// EvidenceFrame is a frame that shows a finding.
type EvidenceFrame struct {
	// T is in seconds from the start of the video. TrueLast is true of the case's own last frame.
	T        float64 `json:"t"`
	TrueLast bool    `json:"true_last,omitempty"`
	// Box is where to look, and Named the control that the action names, in pixels of this frame.
	Box   core.Box `json:"box,omitzero"`
	Named core.Box `json:"named,omitzero"`
	// File is for whoever stores the Picture, which has the boxes drawn on it.
	File    string      `json:"file,omitempty"`
	Picture *image.RGBA `json:"-"`

	at time.Duration
}

// Has reports whether an error of the kind was found.
func (r *Ruling) Has(kind Kind) bool {
	return slices.ContainsFunc(r.Errors, func(f Finding) bool { return f.Kind == kind })
}
