package core

import (
	"fmt"
	"strings"
	"time"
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

// Place says how far the box that evidence is about can be trusted. It is ""
// where other viewpoints neither bear it out nor outvote it.
type Place string

// The standings of a place.
const (
	// Agreed is given from separate viewpoints.
	Agreed Place = "agreed"
	// Astray is disputed by another viewpoint, or outvoted.
	Astray Place = "astray"
)

// View is where a check is seen from, relative to where the robot works.
type View struct {
	// BackUp is in metres. Turn (left is positive) and Tilt (up is positive)
	// are in degrees.
	BackUp float64 `json:"back_up,omitempty" yaml:"back_up"`
	Turn   float64 `json:"turn,omitempty" yaml:"turn"`
	Tilt   float64 `json:"tilt,omitempty" yaml:"tilt"`
}

// Check is one thing that must be seen for a step or a goal to have worked.
type Check struct {
	Cue Cue `json:"evidence"`
	// Subject is what to look at: "the lamp by the sofa".
	Subject string `json:"subject"`
	// Surroundings is true when the subject is away from the panel.
	Surroundings bool `json:"surroundings,omitempty"`
	// Everywhere is true when it must hold of each such thing round the robot, such as every lamp.
	Everywhere bool `json:"everywhere,omitempty"`
	// Question is neutral, and Answers closed. Text and Brightness need neither.
	Question string   `json:"question,omitempty"`
	Answers  []string `json:"answers,omitempty"`
	// Expect is the one expected answer or, for Text, every phrase that must
	// be there. No reader is ever told it.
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

// Evidence is one answer about one frame.
type Evidence struct {
	// Source gave the answer: a model's name, "labels", "pixels" or "sim".
	Source string `json:"source"`
	// Measured is true for the sources that are no model, Glow aside.
	Measured bool `json:"measured,omitempty"`
	// Answer is a closed answer, a transcription, or CannotTell.
	Answer string `json:"answer"`
	// Turned is the same reader's answer to "which of these is wrong?", if it
	// was asked.
	Turned string `json:"turned,omitempty"`
	// Glow is true if the answer is from the signs of light in this one frame. That
	// is less sure than a comparison, so it is a reading and not a measurement.
	// With CannotTell, it says that they and a model contradict each other.
	Glow bool `json:"glow,omitempty"`
	// Level is the mean brightness from 0 to 255, for that cue.
	Level float64 `json:"level,omitempty"`
	// Compared is what pixels say became of the subject since an earlier frame
	// from the same viewpoint: Same, "changed", "lit", "unlit", or Moving if it keeps changing.
	Compared string `json:"compared,omitempty"`
	Place    Place  `json:"place,omitempty"`
	// Viewpoint is the same for frames that were taken from the same pose.
	Viewpoint int       `json:"viewpoint"`
	Captured  time.Time `json:"captured"`
	// Frame is the picture's file in the run record.
	Frame string `json:"frame,omitempty"`
	Crop  Box    `json:"crop,omitzero"`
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
