package campaign

import (
	"math/rand/v2"

	"tci/core"
)

// Trial is one place in the order, and what came of it. Each change is a line of the journal.
type Trial struct {
	Version int `json:"v"`
	// Number and Repeat count from 1. Trials with the same goal and repeat are paired, and share their Seed.
	Number    int    `json:"trial"`
	Repeat    int    `json:"repeat"`
	Goal      string `json:"goal"`
	Condition string `json:"condition"`
	Seed      uint32 `json:"seed"`
	Dead      bool   `json:"dead"`

	// Stage is empty until the robot may have moved.
	Stage   string       `json:"stage"`
	Request string       `json:"request"`
	Run     string       `json:"run"`
	Verdict core.Verdict `json:"verdict"`
	Reason  string       `json:"reason"`
	Warning string       `json:"warning,omitempty"`
	// CutShort is true after a stop, a fault or a crash. The verdict is then unknown.
	CutShort bool `json:"cut_short"`
	// Achieved is the truth, or nil if nobody could say. TruthFrom is command or person.
	Achieved  *bool  `json:"achieved"`
	TruthFrom string `json:"truth_from"`

	Seconds    float64 `json:"seconds"`
	ModelCalls int     `json:"model_calls"`
	Metres     float64 `json:"metres"`

	goal, condition int
}

// The stages of a trial.
const (
	begun = "begun"
	ran   = "ran"
	done  = "done"
)

// Versions implements ledger.Line.
func (t Trial) Versions() (own, known int) { return t.Version, version }

// Order is a randomised complete block design. Each repeat has every goal once, and each goal has every condition in a row,
// so that drift in the room or the robot falls on all alike. More repeats leave the earlier ones as they were.
func (f *File) Order() (trials []Trial) {
	random := rand.New(rand.NewPCG(uint64(f.Seed), 0))
	firsts := make([][]int, len(f.Goals))
	for repeat := range f.Repeats {
		for _, g := range random.Perm(len(f.Goals)) {
			// A goal's order of conditions is rotated until each has been first, and then drawn anew.
			turn := repeat % len(f.Conditions)
			if turn == 0 {
				firsts[g] = random.Perm(len(f.Conditions))
			}
			seed := random.Uint32() >> 1
			for i := range f.Conditions {
				c := firsts[g][(i+turn)%len(f.Conditions)]
				trials = append(trials, Trial{
					Version: version, Number: len(trials) + 1, Repeat: repeat + 1, Seed: seed,
					Goal: f.Goals[g].Name, Dead: f.Goals[g].Dead, Condition: f.Conditions[c].Name, goal: g, condition: c,
				})
			}
		}
	}
	return trials
}
