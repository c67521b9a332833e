package scenarios

import (
	"time"

	"tci/core"
)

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
	// Shift is how far a varied world may move the device, along the wall and in
	// height. With names an earlier device whose shift this one shares.
	Shift [2]float64 `yaml:"shift"`
	With  string     `yaml:"with"`
	// Furnishing names a ready-made face.
	Furnishing string `yaml:"furnishing"`
	// Canvas is the face's size in pixels, which its elements' boxes are in.
	Canvas [2]int    `yaml:"canvas"`
	Photos *Photos   `yaml:"photos"`
	Face   []Element `yaml:"face"`
}

// Element is one part of a device's face. It is drawn while its condition holds.
type Element struct {
	Condition
	Box [4]int `yaml:"box"`
	// Shape is a plain one, by default rect, or a ready-made part.
	Shape  string `yaml:"shape"`
	Fill   string `yaml:"fill"`
	Border string `yaml:"border"`
	// Fade is the fill's colour at the bottom.
	Fade   string `yaml:"fade"`
	Finish string `yaml:"finish"`
	Shadow bool   `yaml:"shadow"`
	Icon   string `yaml:"icon"`
	// Photo is a picture's path from the scenario's file, or within the data folder.
	Photo string `yaml:"photo"`
	// Text may hold placeholders, such as {variable} and {variable:clock}.
	Text     string `yaml:"text"`
	Ink      string `yaml:"ink"`
	TextSize int    `yaml:"text_size"`
	// Left puts the text at the box's left, and not its centre.
	Left bool `yaml:"left"`
	// Glow exempts the element from the room's light.
	Glow bool `yaml:"glow"`

	// Lit is the state in which the part gives light, of the colour Light.
	Lit   Values `yaml:"lit"`
	Light string `yaml:"light"`
	// Moving is the state in which a fan turns, or ribbons flutter.
	Moving Values `yaml:"moving"`
	// Scale gives the position of a switch, knob or slider.
	Scale
	Move *Move `yaml:"move"`

	// Name is what the ground truth and the stand-in call the element. Reads is its true state, for the stand-in.
	Name  string `yaml:"name"`
	Reads string `yaml:"reads"`
	// On makes the element a control. For a gesture, such as press or "flip up", the
	// first rule whose condition holds fires.
	On     map[string][]Rule `yaml:"on"`
	Hazard core.Hazard       `yaml:"hazard"`
	// HoldFor is the least time that a hold must last. With Repeat, a hold fires once in each such period.
	HoldFor time.Duration `yaml:"hold_for"`
	Repeat  time.Duration `yaml:"repeat"`
	// A rule fires once for each Detent degrees of a turn, and each Step metres of a swipe.
	Detent float64 `yaml:"detent"`
	Step   float64 `yaml:"step"`
}

// Scale is a variable with its positions in order: Values, or else its range.
type Scale struct {
	Value  string   `yaml:"value"`
	Values []string `yaml:"values"`
}

// Move shifts an element by up to By pixels, as a variable goes through its scale.
type Move struct {
	Scale
	By [2]int `yaml:"by"`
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
