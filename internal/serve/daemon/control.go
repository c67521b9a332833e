package daemon

import (
	"context"
	"time"

	"tci/actuation"
	"tci/core"
)

// A stop that is not confirmed by now is reported, so that a person can reach for the robot's own button.
const stopTimeout = 2 * time.Second

// Stop ends the running request, disarms, and latches the robot, whoever drives it.
// It waits for no disk, model or run.
func (d *Daemon) Stop() error {
	d.mu.Lock()
	d.disarm(endCause{Stopped, "it was stopped"})
	if d.job != nil {
		d.job.cancel(endCause{Stopped, "it was stopped"})
	}
	d.mu.Unlock()
	confirmed := d.robot.latch(stopTimeout)
	d.metrics.stopped(confirmed)
	if !confirmed {
		const text = "the robot did not confirm the stop; it should halt by itself without our heartbeat, but check, and use its stop button"
		d.say("WARNING", text)
		return Refuse(Unavailable, text)
	}
	d.say("stop", "the robot has stopped")
	return nil
}

// Release ends the robot's latch. It moves nothing, and does not arm.
func (d *Daemon) Release(ctx context.Context) error {
	conn, err := d.robot.tap(ctx)
	if err == nil {
		defer conn.Close()
		err = actuation.Unlatch(ctx, conn, core.WallClock{}, d.options.ConnectTimeout)
	}
	if err != nil {
		return Refuse(Unavailable, "%s", d.options.Secrets.Apply(err.Error()))
	}
	d.say("release", "the stop is released")
	return nil
}

// Arm lets later requests move the robot. Disarming also cancels a running request that is armed.
func (d *Daemon) Arm(armed bool) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case !armed:
		d.disarm(endCause{Cancelled, "it was disarmed"})
	case d.robot.state().latched:
		return Refuse(Latched, "a stop is latched; when all is clear, release it, and then arm")
	case !d.armed:
		d.armed = true
		d.say("armed", "requests may move the robot")
	}
	return nil
}

// disarm is called with the lock held.
func (d *Daemon) disarm(why endCause) {
	if d.job != nil && d.job.Armed {
		d.job.cancel(why)
	}
	if d.armed {
		d.armed = false
		d.say("disarmed", "requests only show what they would send")
	}
}

// Cancel ends a request, which halts the robot, and returns it once it has ended.
// A request that has ended already is returned as it is.
func (d *Daemon) Cancel(ctx context.Context, id string, wait time.Duration) (Request, error) {
	if job := d.jobOf(id); job != nil {
		job.cancel(endCause{Cancelled, "it was cancelled"})
	}
	return d.Await(ctx, id, wait)
}

// say publishes an event of the daemon itself, as opposed to a line of a run.
func (d *Daemon) say(topic, text string) {
	d.events.add(Event{Type: "daemon", Topic: topic, Text: d.options.Secrets.Apply(text)})
}

// narrate prints the daemon's own events from its own goroutine, so that a blocked terminal cannot delay a stop.
func (d *Daemon) narrate(after int64) {
	for event := range d.Follow(d.ctx, after) {
		if event.Type == "daemon" {
			d.options.Say(event.Topic, event.Text)
		}
	}
}
