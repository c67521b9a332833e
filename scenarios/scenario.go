// Package scenarios answers one question: how well does it work? It holds the
// bundled scenario and task files, and reads the user's own. Package sim plays
// them. docs/simulator.md has the format.
package scenarios

import (
	"time"

	"tci/core"
)

// Scenario is a room, its devices and a goal.
type Scenario struct {
	Version int    `yaml:"version"`
	Goal    string `yaml:"goal"`
	// Task is a task file for the goal, relative to the scenario's file.
	Task string `yaml:"task"`
	// Allow lists the hazards whose controls the gate lets through here.
	Allow []core.Hazard `yaml:"allow"`
	// Success is the true state in which the goal is achieved.
	Success Values `yaml:"success"`
	// State has every variable, with its value at the start.
	State   map[string]string `yaml:"state"`
	Rules   []Rule            `yaml:"rules"`
	Room    Room              `yaml:"room"`
	Robot   Robot             `yaml:"robot"`
	Devices []Device          `yaml:"devices"`

	// Name is the file's, without its ending.
	Name string
	read func(name string) ([]byte, error)
}

// Values lists, for some variables, the values that each may have.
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
	After time.Duration     `yaml:"after"`
	Set   map[string]string `yaml:"set"`
	Add   map[string]int    `yaml:"add"`
}

// Room is a box. x runs east from the west wall, and y north from the south wall.
type Room struct {
	// Size is width, depth and height, in metres.
	Size  [3]float64 `yaml:"size"`
	Wall  string     `yaml:"wall"`
	Floor string     `yaml:"floor"`
	// Light is the first of these whose condition holds, or else 1.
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
}

// Device is a box against a wall. Later devices are drawn over earlier ones.
type Device struct {
	Name string `yaml:"name"`
	// Wall is north, east, south or west.
	Wall string `yaml:"wall"`
	// At is the face's centre: metres from the wall's left end, and height.
	At [2]float64 `yaml:"at"`
	// Size is width, height and depth, in metres.
	Size [3]float64 `yaml:"size"`
	// Sides is the colour of the box behind the face. Without it, the face is a cut-out.
	Sides string `yaml:"sides"`
	// Canvas is the face's size in pixels, which its elements' boxes are in.
	Canvas [2]int    `yaml:"canvas"`
	Photos *Photos   `yaml:"photos"`
	Face   []Element `yaml:"face"`
}

// Element is one thing on a face, drawn while its condition holds.
type Element struct {
	Condition
	Box [4]int `yaml:"box"`
	// Shape is rect (the default), round, ellipse, shade, halo or erase.
	Shape  string `yaml:"shape"`
	Fill   string `yaml:"fill"`
	Border string `yaml:"border"`
	// Photo is a picture's path within the data folder.
	Photo string `yaml:"photo"`
	// Text may hold {variable}, {variable:clock} and {variable:title}.
	Text     string `yaml:"text"`
	Ink      string `yaml:"ink"`
	TextSize int    `yaml:"text_size"`
	// Left puts the text at the box's left, and not its centre.
	Left bool `yaml:"left"`
	// Glow exempts the element from the room's light.
	Glow bool `yaml:"glow"`

	// Name is what the truth and the stand-in call it. Reads is its true state,
	// for the stand-in.
	Name  string `yaml:"name"`
	Reads string `yaml:"reads"`
	// On makes it a control. For a gesture, such as press or "flip up", the
	// first rule whose condition holds fires.
	On map[string][]Rule `yaml:"on"`
}

// Photos makes a face from a photo of each screen of a real device.
type Photos struct {
	// Machine is the path, within the data folder, of the JSON file that lists
	// the screens, buttons and transitions. Folder, beside it, has the photos.
	Machine string `yaml:"machine"`
	Folder  string `yaml:"folder"`
	// Remember gives, for a variable, the screens whose buttons set it to their label.
	Remember map[string][]int `yaml:"remember"`
}
