package perception

import (
	"time"

	"tci/core"
)

// EventKind says what happened.
type EventKind string

// Events of the room.
const (
	Beep     EventKind = "beep"
	Brighter EventKind = core.Brighter
	Darker   EventKind = core.Darker
)

// Events of a tracked region.
const (
	Changed EventKind = "changed"
	Lit     EventKind = "lit"
	Unlit   EventKind = "unlit"
	// Moving means that motion goes on in it, and Still that this has ended.
	Moving EventKind = "moving"
	Still  EventKind = "still"
	Lost   EventKind = "lost"
	// At gives its place: when it is found again, and as often as was asked.
	At EventKind = "at"
)

// Events of the video itself. From any of the first three until Resumed, an FrameMonitor gives no frames.
const (
	Stalled EventKind = "stalled"
	Late    EventKind = "late"
	Frozen  EventKind = "frozen"
	Resumed EventKind = "resumed"
	// Delayed gives, in Seconds, how late a move of the camera showed.
	Delayed EventKind = "delayed"
)

var faults = map[EventKind]string{
	Stalled: "the video has stopped",
	Late:    "the video runs late",
	Frozen:  "the picture did not change while the camera moved",
}

// Fault says in words what is wrong with the video, or "" for any other event.
func (k EventKind) Fault() string { return faults[k] }

// Event is one thing seen or heard. Each kind uses only its own fields.
type Event struct {
	Kind EventKind `json:"event"`
	// Time is when it began, by capture time.
	Time time.Time `json:"-"`
	Name string    `json:"name,omitempty"`
	Box  core.Box  `json:"box,omitzero"`
	// Hz and Seconds are a beep's pitch and length.
	Hz      float64 `json:"hz,omitempty"`
	Seconds float64 `json:"seconds,omitempty"`
	Flaws   []Flaw  `json:"flaws,omitempty"`
}
