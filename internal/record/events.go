package record

import (
	"encoding/json"
	"fmt"
	"time"

	"tci/core"
	"tci/perception"
	"tci/planner"
	"tci/planner/lmm"
	"tci/planner/panel"
	"tci/verify"
)

// Data is what one kind of event says. The writer and every reader share these types, and core has the gate's.
type Data interface{ EventName() string }

// Start is the first event.
type Start struct {
	Build    string    `json:"build,omitempty"`
	Time     time.Time `json:"time"`
	Armed    bool      `json:"armed"`
	Strategy string    `json:"strategy,omitempty"`
	// Settings is written as the whole config, and read as a *Settings.
	Settings any `json:"settings"`
}

// Settings are the keys of the config that change how a record is read.
type Settings struct {
	Camera struct{ Rotate int }
	Record struct{ Pictures string }
}

// Known returns the settings of a Start that was read from a record.
func (s Start) Known() Settings {
	if known, ok := s.Settings.(*Settings); ok && known != nil {
		return *known
	}
	return Settings{}
}

// Heard is a spoken goal.
type Heard struct {
	File   string `json:"file"`
	Words  string `json:"words"`
	Source string `json:"source"`
}

// Goal says what a run is for, and who answers.
type Goal struct {
	Goal  string        `json:"goal"`
	Task  *planner.Task `json:"task"`
	Roles planner.Roles `json:"roles"`
}

// Picture names a frame's file in the record.
type Picture struct {
	Frame    string    `json:"frame"`
	Captured time.Time `json:"captured"`
}

// Checks are the checks that were fixed for the goal, and who chose them.
type Checks struct {
	Source string       `json:"source"`
	Checks []core.Check `json:"checks"`
}

// State is a description of a whole frame, by a reader that does not know the goal. Unchanged is true if the last one was reused.
type State struct {
	Picture
	Source    string `json:"source"`
	State     string `json:"state"`
	Unchanged bool   `json:"unchanged,omitempty"`
}

// Step is a policy's choice.
type Step struct {
	Number int          `json:"number"`
	Source string       `json:"source"`
	Step   planner.Step `json:"step"`
}

// Ground is where a target was said to be.
type Ground struct {
	Picture
	Target    string            `json:"target"`
	Grounding planner.Grounding `json:"grounding"`
}

// Aim is a command with the frame that it was aimed from.
type Aim struct {
	Picture
	Command core.Command `json:"command"`
	Box     core.Box     `json:"box"`
}

// Acted has the frames before and after an action on a control.
type Acted struct {
	Picture
	Before string   `json:"before"`
	Box    core.Box `json:"box"`
}

// Perceived is something that was noticed with no model.
type Perceived struct {
	Began time.Time        `json:"began"`
	Event perception.Event `json:"event"`
}

// Confirm is a person's answer to a proposal.
type Confirm struct {
	Action core.Action `json:"action"`
	Frame  string      `json:"frame"`
	Yes    bool        `json:"yes"`
}

// NotDone is an action that was not carried out.
type NotDone struct {
	Action core.Action `json:"action"`
	Reason string      `json:"reason"`
}

// Person is a request for help, and its answer.
type Person struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
}

// Session opens a log of evidence. Sessions are numbered from 1.
type Session struct {
	Session  int             `json:"session"`
	Checks   []core.Check    `json:"checks"`
	Standard verify.Standard `json:"standard"`
}

// Evidence is one answer in a session's log. Session is 0 in a record that keeps no logs.
type Evidence struct {
	Session  int           `json:"session"`
	Index    int           `json:"index"`
	Check    string        `json:"check"`
	Evidence core.Evidence `json:"evidence"`
}

// Mark is any other line of a session's log.
type Mark struct {
	Session int `json:"session"`
	verify.Entry
}

// Findings are a session's judgement.
type Findings []verify.Finding

// Memory says why a run left a stored route.
type Memory struct {
	Left string `json:"left"`
}

// Truth is the simulator's true state, written after the loop has ended.
type Truth struct {
	Scenario string `json:"scenario"`
	Seed     uint64 `json:"seed"`
	// Truth is written as the simulator's whole state, and read as an *Achieved.
	Truth any `json:"truth"`
}

// Achieved is the part of the truth that readers of a record need.
type Achieved struct{ Achieved *bool }

// Result is how the loop ended.
type Result struct {
	Verdict core.Verdict `json:"verdict"`
	Reason  string       `json:"reason"`
	Steps   int          `json:"steps"`
	// BaseMoves counts the drives and turns. Metres is their length as reckoned from the commands, without any go_to.
	BaseMoves int     `json:"base_moves"`
	Metres    float64 `json:"metres"`
	// RobotSeconds is the whole run, on the robot's clock.
	RobotSeconds float64 `json:"robot_seconds"`
	// Checks are the findings behind the verdict, with their evidence.
	Checks []verify.Finding `json:"checks"`
	// Learned says what a verified run left in the memory.
	Learned *panel.Learned `json:"learned,omitempty"`
	// Warning is for the person beside the robot, whatever else is said.
	Warning string `json:"warning,omitempty"`
}

// NoResult is the result of a run that has not reached a verdict.
func NoResult() Result { return Result{Verdict: core.Unknown, Checks: []verify.Finding{}} }

// Summary is the last event, and what --json prints.
type Summary struct {
	Goal string `json:"goal"`
	Result
	ModelCalls int            `json:"model_calls"`
	Answers    map[string]int `json:"answers"`
	Roles      planner.Roles  `json:"roles"`
	Record     string         `json:"record"`
	// Tokens and ModelSeconds are the sums over Usage, which is by model.
	Tokens       lmm.Tokens       `json:"tokens"`
	ModelSeconds float64          `json:"model_seconds"`
	Usage        map[string]Usage `json:"usage"`
	// Achieved is the simulator's truth.
	Achieved *bool `json:"achieved,omitempty"`
	// Timeline is set for a replayed video.
	Timeline []Moment `json:"timeline,omitempty"`
	// Actions are what that video shows.
	Actions []Interaction `json:"actions,omitempty"`
	Error   string        `json:"error,omitempty"`
}

// Moment is a line of a video's timeline.
type Moment struct {
	// T is seconds from the start of the video.
	T     float64  `json:"t"`
	Event string   `json:"event"`
	Text  string   `json:"text"`
	Box   core.Box `json:"box,omitzero"`
}

// EventName is the "event" of each type's lines.
func (Start) EventName() string      { return "start" }
func (Unfinished) EventName() string { return "unfinished" }
func (Heard) EventName() string      { return "heard" }
func (Goal) EventName() string       { return "goal" }
func (Call) EventName() string       { return "model" }
func (Checks) EventName() string     { return "checks" }
func (State) EventName() string      { return "state" }
func (Step) EventName() string       { return "step" }
func (Ground) EventName() string     { return "ground" }
func (Aim) EventName() string        { return "aim" }
func (Acted) EventName() string      { return "acted" }
func (Perceived) EventName() string  { return "perceived" }
func (Confirm) EventName() string    { return "confirm" }
func (NotDone) EventName() string    { return "not_done" }
func (Person) EventName() string     { return "person" }
func (Session) EventName() string    { return "session" }
func (Evidence) EventName() string   { return "evidence" }
func (Mark) EventName() string       { return "mark" }
func (Findings) EventName() string   { return "findings" }
func (Memory) EventName() string     { return "memory" }
func (Truth) EventName() string      { return "truth" }
func (Summary) EventName() string    { return "verdict" }

// Decode returns a pointer to the event's data, in its own type. It is nil for an event that this version does not know.
func (e Event) Decode() (Data, error) {
	for _, data := range []Data{
		&Start{Settings: &Settings{}}, &Unfinished{}, &Heard{}, &Goal{}, &Call{}, &Checks{}, &State{}, &Step{}, &Ground{}, &Aim{}, &Acted{},
		&Perceived{}, &Confirm{}, &NotDone{}, &Person{}, &Session{}, &Evidence{}, &Mark{}, &Findings{}, &Memory{},
		&Truth{Truth: &Achieved{}}, &Summary{}, &core.Intent{}, &core.Reply{}, &core.Refusal{}, &core.Stop{}, &Video{},
	} {
		if data.EventName() != e.Event {
			continue
		}
		if err := json.Unmarshal(e.Data, data); err != nil {
			return nil, fmt.Errorf("its %s event is damaged: %w", e.Event, err)
		}
		return data, nil
	}
	return nil, nil
}
