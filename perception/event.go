package perception

import (
	"math"
	"slices"
	"time"

	"tci/core"
	"tci/perception/internal/beep"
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
	// At gives the region's box, when it is found again and at each period that was asked for.
	At EventKind = "at"
)

// Events of the video itself. From any of the first three until Resumed, a FrameMonitor gives no frames.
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

func beepEvent(b beep.Beep) Event {
	return Event{Kind: Beep, Time: b.Start, Hz: math.Round(b.Hz), Seconds: math.Round(b.Length.Seconds()*100) / 100}
}

// BeepsIn returns the beeps of a whole recording of 16 kHz sound, in order. The sound starts at the zero time.
func BeepsIn(samples []float32) []Event {
	var detector beep.Detector
	beeps := core.Map(append(detector.Hear(samples, time.Time{}), detector.End()...), beepEvent)
	slices.SortFunc(beeps, func(a, b Event) int { return a.Time.Compare(b.Time) })
	return beeps
}
