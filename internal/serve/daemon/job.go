package daemon

import (
	"context"
	"path/filepath"
	"time"

	"tci/actuation/wire"
	"tci/core"
	"tci/planner"
)

// Job is a running request, as its run sees it. Only the methods that ask a person a question ever wait for an API caller.
type Job struct {
	Goal string
	// Task is nil for an open goal.
	Task           *planner.Task
	Armed, Confirm bool
	Mode
	// Place, Model and Pointed are zero unless the order has them.
	Place, Model string
	Pointed      Pointed

	daemon *Daemon
	cancel context.CancelCauseFunc
	done   chan struct{}
	// The daemon's lock guards entry and thinking.
	entry    entry
	thinking string
}

func (j *Job) snapshot() entry {
	j.daemon.mu.Lock()
	defer j.daemon.mu.Unlock()
	return j.entry
}

// Recording names the run's folder, so that it can be found even after a crash.
func (j *Job) Recording(dir string) error {
	j.daemon.mu.Lock()
	j.entry.Run = filepath.Base(dir)
	j.daemon.mu.Unlock()
	return j.daemon.store.write(j.snapshot())
}

// Say publishes a line of the running request, if there is one.
func (d *Daemon) Say(topic, text string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.job != nil && (!d.blind() || topic == "WARNING") {
		d.events.add(Event{Type: "line", Request: d.job.entry.ID, Topic: topic, Text: d.options.Secrets.Apply(text)})
	}
}

// Aim shows a target on the video, from the frame in which it was found.
func (j *Job) Aim(name string, frame core.Frame, box core.Box) {
	j.daemon.video.setOverlay(&overlay{name: j.daemon.options.Secrets.Apply(name), frame: frame, box: box})
}

// Stepped takes the target off the video, since the target belonged to the previous step.
func (j *Job) Stepped() { j.daemon.video.setOverlay(nil) }

// Calling says that a model is being asked, until done is called.
func (j *Job) Calling(model, kind string) (done func(error)) {
	think := func(who string) {
		j.daemon.mu.Lock()
		defer j.daemon.mu.Unlock()
		j.thinking = who
	}
	start := time.Now()
	think(model)
	return func(err error) {
		think("")
		j.daemon.metrics.called(model, kind, time.Since(start), err)
	}
}

// Robot returns a link that this run must close. On a broker, the link is a
// connection of its own, so that its last will names this run's lease.
func (j *Job) Robot(ctx context.Context) (wire.Conn, error) {
	if j.daemon.options.Exclusive {
		return j.daemon.robot.tap(ctx)
	}
	return j.daemon.options.Dial(ctx)
}
