// Package trials runs many episodes of the loop in the simulator, and holds
// each verdict against the truth. It gives the same table for field trials,
// where a person's labels are the truth. docs/trials.md is its manual.
package trials

import (
	"tci/core"
	"tci/planner/panel"
	"tci/verify"
)

// version is the stored format's.
const version = 1

// Stage is where a failure began.
type Stage string

// The stages.
const (
	Plan   Stage = "plan"
	Point  Stage = "point"
	Act    Stage = "act"
	Read   Stage = "read"
	Verify Stage = "verify"
	Device Stage = "device"
	// unlabelled is for a field trial whose stage nobody gave.
	unlabelled Stage = "unlabelled"
)

var stages = []Stage{Plan, Point, Act, Read, Verify, Device}

// Outcome is how one episode went, and a line of the journal.
type Outcome struct {
	Version int `json:"v"`
	// ID is the scenario's name and the seed, or a field trial's folder.
	ID       string `json:"id"`
	Scenario string `json:"scenario"`
	Seed     uint64 `json:"seed,omitempty"`
	// Visit counts from 1, where there are several. Known is true if an earlier one stored the device.
	Visit int  `json:"visit,omitempty"`
	Known bool `json:"known,omitempty"`
	// Learned is what this episode stored.
	Learned *panel.Learned `json:"learned,omitempty"`
	// Digest changes with the scenario.
	Digest string `json:"digest,omitempty"`

	Possible bool         `json:"possible"`
	Achieved bool         `json:"achieved"`
	Verdict  core.Verdict `json:"verdict"`
	Reason   string       `json:"reason"`
	// Error is why the loop could not go on. Resuming runs such an episode again.
	Error string `json:"error,omitempty"`
	// Stage and Cause are set for a failure.
	Stage Stage  `json:"stage,omitempty"`
	Cause string `json:"cause,omitempty"`

	Steps      int            `json:"steps"`
	ModelCalls int            `json:"model_calls"`
	Answers    map[string]int `json:"answers"`
	// Reader scores the last readings against the truth.
	Reader verify.ReaderScore `json:"reader,omitzero"`
	// findings are a field trial's, until its label is known.
	findings []verify.Finding
	// Presses counts actions on controls. The wrong and needless ones are nil if nobody counted.
	Presses         int  `json:"presses"`
	WrongPresses    *int `json:"wrong_presses"`
	NeedlessPresses *int `json:"needless_presses"`
	// Seconds is the time that it took, and LoopSeconds the time on the loop's clock.
	Seconds     float64 `json:"seconds"`
	LoopSeconds float64 `json:"loop_seconds"`
	// BaseMoves and Metres are the driving, as in a verdict.
	BaseMoves int     `json:"base_moves"`
	Metres    float64 `json:"metres"`
	Record    string  `json:"record,omitempty"`
}

// Key implements ledger.Result.
func (o Outcome) Key() string { return o.ID }

// Done implements ledger.Result.
func (o Outcome) Done() bool { return o.Error == "" }

// Versions implements ledger.Line.
func (o Outcome) Versions() (own, known int) { return o.Version, version }

func (o Outcome) denied() bool { return o.Verdict == core.Failed || o.Verdict == core.Impossible }

// failure is false for a possible goal that was achieved and verified, and for an impossible one that was denied.
func (o Outcome) failure() bool {
	if o.Possible {
		return !o.Achieved || o.Verdict != core.Verified
	}
	return !o.denied()
}
