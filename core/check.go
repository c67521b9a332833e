package core

import (
	"fmt"
	"strings"
)

// Cue is the kind of evidence that a check rests on.
type Cue string

// The cues.
const (
	// Text is transcribed, and code looks for the expected words.
	Text Cue = "text"
	// Lamp and Appearance are closed questions.
	Lamp       Cue = "lamp"
	Appearance Cue = "appearance"
	// Brightness is measured in pixels, as Brighter or Darker.
	Brightness Cue = "brightness"
	// Motion is measured in pixels, as Moving or Still.
	Motion Cue = "motion"
	// Sound is a beep, which the microphone has Heard.
	Sound Cue = "sound"
)

// Answers that the runtime itself gives.
const (
	// CannotTell is open to every question.
	CannotTell = "cannot tell"
	Brighter   = "brighter"
	Darker     = "darker"
	Moving     = "moving"
	Still      = "still"
	Heard      = "heard"
	// Blinking and Steady are what a lamp is seen to do over some seconds. No single picture shows either.
	Blinking = "blinking"
	Steady   = "steady"
	// Same is a comparison that found no change.
	Same = "same"
)

// LampState returns "lit" or "unlit" for an answer that plainly means one, and "" for any other.
func LampState(answer string) string {
	switch strings.ToLower(answer) {
	case "lit", "on", "glowing", "illuminated":
		return "lit"
	case "unlit", "off", "dark", "not lit":
		return "unlit"
	}
	return ""
}

// View is where a check is seen from, relative to where the robot works.
type View struct {
	// BackUp is in metres. Turn (left is positive) and Tilt (up is positive)
	// are in degrees.
	BackUp float64 `json:"back_up,omitempty" yaml:"back_up"`
	Turn   float64 `json:"turn,omitempty" yaml:"turn"`
	Tilt   float64 `json:"tilt,omitempty" yaml:"tilt"`
	// Level makes a Tilt of zero count. Without it, a view that only backs up keeps the head on the panel.
	Level bool `json:"level,omitempty" yaml:"level"`
	// Start stands for the pose in which the checks were fixed, and overrides the other fields. Only the loop sets it.
	Start bool `json:"-" yaml:"-"`
}

// Check is one thing that must be seen for a step or a goal to have worked.
type Check struct {
	Cue Cue `json:"evidence"`
	// Subject is what to look at: "the lamp by the sofa".
	Subject string `json:"subject"`
	// Surroundings is true when the subject is away from the panel.
	Surroundings bool `json:"surroundings,omitempty"`
	// Everywhere is true when the check must hold for every such subject round the robot, such as every lamp.
	Everywhere bool `json:"everywhere,omitempty"`
	// Question must not hint at the expected answer, and Answers are its choices. Text and Brightness need neither.
	Question string   `json:"question,omitempty"`
	Answers  []string `json:"answers,omitempty"`
	// Expect is the one expected answer or, for Text, every phrase that must be shown. No reader is ever told what is expected.
	Expect []string `json:"expect"`
	// Whole is true when the subject's whole text must be the one phrase.
	Whole bool `json:"whole,omitempty"`
	// Change is true when the answer proves nothing if it held before the action.
	Change bool `json:"change,omitempty"`
	View   View `json:"view,omitzero"`
	// Within is how many seconds the effect may take after the action ends.
	Within float64 `json:"within"`
	// For is how many seconds the state must then last.
	For float64 `json:"for,omitempty"`
}

// Visible is false of a check on the room's light or sound, which has no subject in the picture.
func (c Check) Visible() bool { return c.Cue != Brightness && c.Cue != Sound }

// String describes the check to a person, or to the planner.
func (c Check) String() string {
	if c.For > 0 {
		return fmt.Sprintf("%s for %s", c.claim(), Seconds(c.For))
	}
	return c.claim()
}

func (c Check) claim() string {
	expect := `"` + strings.Join(c.Expect, `", "`) + `"`
	switch c.Cue {
	case Text:
		if c.Whole {
			return fmt.Sprintf("%s is %s", c.Subject, expect)
		}
		return fmt.Sprintf("%s says %s", c.Subject, expect)
	case Brightness:
		return fmt.Sprintf("%s gets %s", c.Subject, c.Expect[0])
	case Motion:
		return fmt.Sprintf("%s is %s", c.Subject, c.Expect[0])
	case Sound:
		return c.Subject + " beeps"
	default:
		return fmt.Sprintf("%s → %s", c.Question, expect)
	}
}

// Verdict is how a run ended.
type Verdict string

// The verdicts.
const (
	Verified   Verdict = "verified"
	Failed     Verdict = "failed"
	Unknown    Verdict = "unknown"
	Impossible Verdict = "impossible"
)
