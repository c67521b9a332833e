package record

import (
	"fmt"

	"tci/core"
	"tci/planner"
)

// Store keeps a run's events and frames. A Run is one.
type Store interface {
	Write(event string, data any) error
	// Frame is told which part shows a panel, if that is known.
	Frame(frame core.Frame, panel core.Box) (file string, err error)
}

// Discard is a Store that keeps nothing, and so spares the time of encoding frames.
type Discard struct{}

// Write implements Store.
func (Discard) Write(string, any) error { return nil }

// Frame implements Store.
func (Discard) Frame(core.Frame, core.Box) (string, error) { return "", nil }

// Log is where the loop reports: to the record, and to the person beside the robot.
type Log struct {
	Store Store
	Say   func(topic, text string)
}

// Add appends an event.
func (l Log) Add(data Data) error { return l.Store.Write(data.EventName(), data) }

// Picture saves a frame. If the record keeps only panels, it keeps the control's box, which may be zero, with a margin round it.
func (l Log) Picture(frame core.Frame, control core.Box) (Picture, error) {
	box := control.Rect()
	file, err := l.Store.Frame(frame, core.BoxOf(box.Inset(-control.LongSide())))
	return Picture{file, frame.Captured}, err
}

// Step announces a step.
func (l Log) Step(number int, source string, step planner.Step) error {
	l.Say(fmt.Sprintf("step %d", number), step.Action.String())
	if step.Expected != "" {
		l.Say("expect", step.Expected)
	}
	return l.Add(Step{Number: number, Source: source, Step: step})
}
