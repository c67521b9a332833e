package core

import (
	"fmt"
	"strings"
	"time"
)

// Verb names an action. The names are the same in prompts, task files,
// records and the robot protocol.
type Verb string

// UI verbs operate a control.
const (
	Press  Verb = "press"
	Hold   Verb = "hold"
	Flip   Verb = "flip"
	Rotate Verb = "rotate"
	Swipe  Verb = "swipe"
)

// Procedural verbs get the robot, or the world, ready.
const (
	Approach Verb = "approach"
	BackUp   Verb = "back_up"
	Strafe   Verb = "strafe"
	Turn     Verb = "turn"
	Look     Verb = "look"
	Retract  Verb = "retract"
	Mark     Verb = "mark"
	ReturnTo Verb = "return_to"
	GoTo     Verb = "go_to"
	Wait     Verb = "wait"
	Ask      Verb = "ask"
)

// Queries move nothing. Locate asks for the range along a ray, and HasPlace whether GoTo would take a name.
const (
	Locate   Verb = "locate"
	HasPlace Verb = "has_place"
)

// Ending verbs come from the planner, and never reach the robot. Done only starts verification.
const (
	Done   Verb = "done"
	GiveUp Verb = "impossible"
)

// UI reports whether the verb operates a control.
func (v Verb) UI() bool {
	return v == Press || v == Hold || v == Flip || v == Rotate || v == Swipe
}

// Aimed reports whether the verb needs a target in the picture.
func (v Verb) Aimed() bool { return v.UI() || v == Approach || v == Locate }

// ChangesView reports whether the verb takes the camera somewhere else.
func (v Verb) ChangesView() bool { return v.MovesBase() || v == Look }

// MovesBase reports whether the verb drives or turns the whole robot.
func (v Verb) MovesBase() bool {
	return v == Approach || v == BackUp || v == Strafe || v == Turn || v == ReturnTo || v == GoTo
}

// Moves is false of the verbs that only ask or note something.
func (v Verb) Moves() bool { return v != Locate && v != HasPlace && v != Mark }

// Action is one thing to do. Each verb uses only its own fields.
type Action struct {
	Verb Verb `json:"do"`
	// Target describes the control of an aimed verb, in words.
	Target string `json:"target,omitempty"`
	// Count is the number of presses.
	Count int `json:"count,omitempty"`
	// Seconds is the length of a hold or a wait.
	Seconds float64 `json:"seconds,omitempty"`
	// Direction of a flip or swipe, or the half of a rocker to press: up, down, left or right, as the camera sees it.
	Direction string `json:"direction,omitempty"`
	// Metres to back up, to strafe (left is positive) or to swipe.
	Metres float64 `json:"metres,omitempty"`
	// Degrees to turn (left is positive) or to rotate (clockwise is positive).
	Degrees float64 `json:"degrees,omitempty"`
	// Detents to rotate, in place of Degrees.
	Detents int `json:"detents,omitempty"`
	// Pan (left is positive) and Tilt (up is positive) are the head's angles
	// from straight ahead, in degrees.
	Pan  float64 `json:"pan,omitempty"`
	Tilt float64 `json:"tilt,omitempty"`
	// Pose is the name that mark stores and return_to goes to.
	Pose string `json:"pose,omitempty"`
	// Place is the destination of go_to, by the name that the robot knows it by.
	Place string `json:"place,omitempty"`
	// Text is the question of ask, or the reason of impossible.
	Text string `json:"text,omitempty"`
}

// String describes the action to a person, or to the planner.
func (a Action) String() string {
	words := []string{string(a.Verb)}
	add := func(wanted bool, format string, args ...any) {
		if wanted {
			words = append(words, fmt.Sprintf(format, args...))
		}
	}
	add(a.Target != "", "%s", a.Target)
	add(a.Count > 1, "%d times", a.Count)
	add(a.Direction != "", "%s", a.Direction)
	add(a.Seconds != 0, "%g s", a.Seconds)
	add(a.Metres != 0, "%g m", a.Metres)
	add(a.Degrees != 0, "%g°", a.Degrees)
	add(a.Detents != 0, "%d detents", a.Detents)
	add(a.Verb == Look, "pan %g°, tilt %g°", a.Pan, a.Tilt)
	add(a.Pose != "", "%q", a.Pose)
	add(a.Place != "", "%q", a.Place)
	add(a.Text != "", "%q", a.Text)
	return strings.Join(words, " ")
}

// Aim says where a target is, in the sensor's optical frame (x right, y down,
// z forward).
type Aim struct {
	Camera string `json:"camera"`
	Pixel  Point  `json:"pixel"`
	// Size is the image's width and height.
	Size Point `json:"size"`
	// Ray is the unit ray through Pixel, or nil without intrinsics.
	Ray *[3]float64 `json:"ray,omitempty"`
	// Kind and Box are the whole control's, where they are known.
	Kind LabelKind `json:"kind,omitempty"`
	Box  Box       `json:"box,omitzero"`
}

// Command is an action that is ready for the gate.
type Command struct {
	Action
	// Aim is set for aimed verbs.
	Aim *Aim `json:"aim,omitempty"`
	// Seen is the capture time of the frame behind the command.
	Seen time.Time `json:"seen,omitzero"`
	// Nearby are the named regions at the aim. With the target and the Scene, they tell the gate which control this is.
	Nearby []Region `json:"nearby,omitempty"`
	Scene  Scene    `json:"scene,omitzero"`
	// Goal is the run's goal. The gate looks for hazards in it only where the control has no printed name.
	Goal string `json:"-"`
	// Confirmed is true once a person has seen the target, and said yes.
	Confirmed bool `json:"confirmed,omitempty"`
}
