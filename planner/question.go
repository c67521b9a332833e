package planner

import (
	"context"
	"time"

	"tci/core"
)

// Kind says what a question asks for.
type Kind string

// The kinds of question. The first four are readings.
const (
	Describe   Kind = "describe"   // The state of everything in view.
	Transcribe Kind = "transcribe" // The text in a crop.
	Choose     Kind = "choose"     // One of the options.
	Exclude    Kind = "exclude"    // The option that is wrong: Choose, negated.
	Point      Kind = "point"      // Where the subject is.
	ListParts  Kind = "parts"      // Where a panel's controls, lamps and displays are.
	FixChecks  Kind = "checks"     // What would show that the goal was reached.
	NextStep   Kind = "step"       // The next action.
)

// Question is all that an Answerer is told.
type Question struct {
	Kind  Kind
	Frame core.Frame
	// Crop is the part of the frame to show. Zero means all of it.
	Crop    core.Box
	Subject string
	// Text and Options are the closed question of Choose and Exclude.
	Text    string
	Options []string
	// Lamp is true if the question asks whether the subject gives light, with one option for each state.
	Lamp bool
	// rawPrompt is true if Text is the whole prompt.
	rawPrompt bool
	// Brief is set for planning questions only.
	Brief *Brief
}

// Brief is what a planning model knows besides the picture.
type Brief struct {
	Goal   string
	Checks []core.Check
	// Ahead asks for the steps that follow too. With Boxes, it also asks where their targets and the checks' subjects are.
	Ahead, Boxes bool
	// Verbs are the actions on offer.
	Verbs []core.Verb
	// History has a line for each thing that happened, oldest first.
	History []string
	// Notes are what is known of the device: its manual's words, and its controls.
	Notes string
	// State is the blind reading of the frame.
	State string
	// Labels are the names that the label reader found in the frame.
	Labels []string
}

// Answer holds the fields of its question's kind.
type Answer struct {
	Text string
	// Chances has the probability of each answer to a closed question, where the server gives them.
	Chances map[string]float64
	// By names the model that answered, if that was a fallback or a second opinion.
	By string
	// Box is in pixels of the frame. Zero means not found.
	Box    core.Box
	Parts  []Part
	Checks []core.Check
	Step   Step
	// Then and Places answer a brief's Ahead and Boxes.
	Then   []Step
	Places []core.Region

	// zoomable is true if the source would give a small box more exactly when shown a crop.
	zoomable bool
}

// Step is one action with what it should bring about.
type Step struct {
	Action core.Action `json:"action"`
	// Why and Expected are a model's words.
	Why      string `json:"why,omitempty"`
	Expected string `json:"expected,omitempty"`
	// Checks say what the step should bring about. A task's must be met before
	// the next step; a planner is told if its own are not.
	Checks []core.Check `json:"checks,omitempty"`
	// Setting, if there is one, replaces the action's count or angle.
	Setting *Setting `json:"setting,omitempty"`
	// Silent is true of a control that is known to show nothing when it is operated.
	Silent bool `json:"silent,omitempty"`
	// Here asks, with done, that the checks be read from the present view.
	Here bool `json:"here,omitempty"`
}

// Answerer is a model, or a stand-in for one.
type Answerer interface {
	Answer(ctx context.Context, question Question) (Answer, error)
}

// Source is an Answerer with the name that its answers are credited to.
type Source struct {
	Name string
	Answerer
	// Timeout is the longest that one answer can take, repair included.
	Timeout time.Duration
}

// SourceTask is the source of the steps that a task file gave.
const SourceTask = "task"
