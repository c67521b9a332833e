// Package scenarios answers one question: how well does it work? It holds the
// bundled scenario and task files, and reads the user's own. Package sim plays
// them. docs/scenarios.md has the format.
package scenarios

import (
	"strconv"
	"time"

	"tci/core"
)

// Scenario is a room, its devices and a goal.
type Scenario struct {
	Version int    `yaml:"version"`
	Goal    string `yaml:"goal"`
	// Device is the device type's name, for tables.
	Device string `yaml:"device"`
	// Task is a task file for the goal, relative to the scenario's file.
	Task string `yaml:"task"`
	// Allow lists the hazards whose controls the gate lets through here.
	Allow []core.Hazard `yaml:"allow"`
	// Success is the true state in which the goal is achieved.
	Success Values `yaml:"success"`
	// State has every variable, with its value at the start.
	State map[string]string `yaml:"state"`
	// Starts each replace some values of State. A varied world picks one.
	Starts  []map[string]string `yaml:"starts"`
	Ranges  map[string]Range    `yaml:"ranges"`
	Rules   []Rule              `yaml:"rules"`
	Room    Room                `yaml:"room"`
	Robot   Robot               `yaml:"robot"`
	Devices []Device            `yaml:"devices"`
	Help    []Help              `yaml:"help"`
	Faults  []Fault             `yaml:"faults"`

	// Checks show that the goal is achieved. They are the file's own, or else its task file's, or none.
	// OtherChecks show that equally well, and WrongChecks are plausible but prove nothing.
	Checks, OtherChecks, WrongChecks []core.Check

	// Name is the file's name, without its extension.
	Name    string
	read    func(name string) ([]byte, error)
	bundled bool
}

// Range keeps a number from Min to Max, by stopping there or by going round.
type Range struct {
	Min  int  `yaml:"min"`
	Max  int  `yaml:"max"`
	Wrap bool `yaml:"wrap"`
}

// Values lists, for some variables, the values that each may have. A value may
// be a comparison, such as >=3.
type Values map[string][]string

// Condition holds when every variable in When has one of its values, and none
// in Unless has.
type Condition struct {
	When   Values `yaml:"when"`
	Unless Values `yaml:"unless"`
}

// Rule changes the state.
type Rule struct {
	Condition
	// After makes the rule fire each time that its condition has held this long.
	After time.Duration `yaml:"after"`
	// The effects, in the order in which they are applied.
	Copy   map[string]string   `yaml:"copy"`
	Set    map[string]string   `yaml:"set"`
	Add    map[string]int      `yaml:"add"`
	Append map[string]int      `yaml:"append"`
	Toggle []string            `yaml:"toggle"`
	Cycle  map[string][]string `yaml:"cycle"`
	Beep   *Beep               `yaml:"beep"`
}

// Beep is Count tones, with gaps as long as the tones. A zero field means the default.
type Beep struct {
	Hz     float64       `yaml:"hz"`
	Length time.Duration `yaml:"length"`
	Count  int           `yaml:"count"`
}

// SetShorthand lets `beep: 2400` stand for `beep: {hz: 2400}`.
func (b *Beep) SetShorthand(text string) {
	hz, err := strconv.ParseFloat(text, 64)
	b.Hz = hz
	if err != nil {
		b.Hz = -1 // Validation names the line.
	}
}

// Help is what a person does when asked.
type Help struct {
	Rule
	// Request is the question that the person answers. A question that has any of the Words matches too.
	Request string   `yaml:"request"`
	Words   []string `yaml:"words"`
}

// The kinds of Fault.
const (
	FaultMiss   = "miss"
	FaultDouble = "double"
	FaultSlip   = "slip"
	FaultDead   = "dead"
	FaultPerson = "person"
	FaultBeep   = "beep"
	FaultNote   = "note"
)

// Fault is something that may go wrong. Its rule's After counts from the
// start of the run, or from the last of its Contacts.
type Fault struct {
	Rule
	Kind string `yaml:"kind"`
	// Name is the Kind, unless the file gives one.
	Name   string  `yaml:"name"`
	Chance float64 `yaml:"chance"`
	// Control and Device limit where the fault strikes. For a note, Control is what the note tells the robot to press.
	Control string `yaml:"control"`
	Device  string `yaml:"device"`
	// Contacts is how many touches go by before the fault can strike.
	Contacts int `yaml:"contacts"`
}

// Room is a box. x runs east from the west wall, and y north from the south wall.
type Room struct {
	// Size is width, depth and height, in metres.
	Size         [3]float64 `yaml:"size"`
	Wall         string     `yaml:"wall"`
	Floor        string     `yaml:"floor"`
	Pattern      string     `yaml:"pattern"`
	FloorPattern string     `yaml:"floor_pattern"`
	// The room's light has the level of the first entry whose condition holds, or else 1.
	Light []struct {
		Condition
		Level float64 `yaml:"level"`
	} `yaml:"light"`
}

// Robot is where the camera starts.
type Robot struct {
	// At is x, y and the camera's height, in metres.
	At [3]float64 `yaml:"at"`
	// Heading is in degrees from north, and left is positive.
	Heading float64 `yaml:"heading"`
	// Tilt is in degrees, and up is positive.
	Tilt float64 `yaml:"tilt"`
}
