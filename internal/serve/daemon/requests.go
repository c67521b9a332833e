package daemon

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"time"

	"tci/core"
)

// The states of a request.
const (
	Running   = "running"
	Finished  = "finished"
	Cancelled = "cancelled"
	Stopped   = "stopped"
	// Interrupted is the state of a request that was running when the daemon shut down or crashed.
	Interrupted = "interrupted"
)

// Request is an order that was taken, and what became of it.
type Request struct {
	ID      string    `json:"id"`
	Goal    string    `json:"goal"`
	State   string    `json:"state"`
	Armed   bool      `json:"armed"`
	Confirm bool      `json:"confirm"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended,omitzero"`
	// Run is the name of its record's folder.
	Run string `json:"run,omitempty"`
	// Show is true of a demonstration.
	Show bool `json:"show,omitempty"`
	Outcome
}

// Outcome is how a run ended.
type Outcome struct {
	Verdict core.Verdict `json:"verdict,omitempty"`
	Reason  string       `json:"reason,omitempty"`
	Warning string       `json:"warning,omitempty"`
	// Error is set if the run was cut short, or a part could not be used.
	Error string `json:"error,omitempty"`
	// Taught has the goals that a demonstration stored.
	Taught []string `json:"taught,omitempty"`
	// Code is Busy if the Error is that another runtime drives the robot.
	Code string `json:"code,omitempty"`
	// Result is what tci run --json prints.
	Result json.RawMessage `json:"result,omitempty"`
}

// endCause is the cause of a job's cancellation.
type endCause struct{ state, reason string }

func (e endCause) Error() string { return e.reason }

// Submit starts an order, unless its id has been seen: fresh is then false, and the earlier request is returned.
func (d *Daemon) Submit(order Order) (request Request, fresh bool, err error) {
	defer func() { d.metrics.submitted(fresh, err) }()
	order.ID = cmp.Or(order.ID, rand.Text())
	if err := order.checkID(); err != nil {
		return request, false, err
	}
	d.admitting.Lock()
	defer d.admitting.Unlock()
	switch seen, err := d.find(order.ID); {
	case err != nil:
		return request, false, err
	case seen != nil && seen.Digest != "" && seen.Digest != order.digest():
		return request, false, Refuse(Conflict, "the id %s was used for another request; give each its own", order.ID)
	case seen != nil:
		return seen.Request, false, nil
	}
	job := &Job{daemon: d, done: make(chan struct{}), Confirm: order.Confirm || d.options.Confirm}
	if job.Goal, job.Task, err = d.read(order); err != nil {
		return request, false, err
	}
	if err := d.applyHints(job, order.Hints); err != nil {
		return request, false, err
	}
	request, err = d.begin(job, order)
	return request, err == nil, err
}

// begin writes the request to the disk before anything runs.
func (d *Daemon) begin(job *Job, order Order) (Request, error) {
	ctx, cancel := context.WithCancelCause(d.ctx)
	d.mu.Lock()
	job.Mode = order.Mode
	err := d.idle(order.Trial != nil)
	job.Armed, job.cancel = d.armed && !order.DryRun, cancel
	err = cmp.Or(err, job.checkMode())
	first := entry{Digest: order.digest(), Request: Request{
		ID: order.ID, Goal: d.options.Secrets.Apply(job.Goal), State: Running, Armed: job.Armed, Confirm: job.Confirm, Started: time.Now(),
		Show: order.Show,
	}}
	job.entry = first
	if err == nil {
		d.job = job // From here on, a stop reaches it.
	}
	d.mu.Unlock()
	if err != nil {
		cancel(err)
		return Request{}, err
	}
	if err := d.store.write(first); err != nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.job = nil
		cancel(err)
		close(job.done)
		return Request{}, Refuse(Unavailable, "nothing was started, because the request could not be stored: %v; make room in %s",
			err, d.options.Records)
	}
	d.video.setOverlay(nil)
	d.events.add(Event{Type: "started", Request: order.ID, Text: first.Goal})
	d.running.Go(func() { d.finish(ctx, job, job.run(ctx)) })
	return first.Request, nil
}

// idle returns why nothing more can be taken on. The lock is held.
func (d *Daemon) idle(trial bool) error {
	switch {
	case d.ctx.Err() != nil:
		return Refuse(Unavailable, "tci serve is shutting down")
	case d.job != nil:
		return Refuse(Busy, "request %s is running; wait for its end, or cancel it", d.job.entry.ID)
	case d.campaign != nil && !trial:
		return Refuse(Busy, "a campaign has the robot; wait for its end")
	case d.teaching:
		return Refuse(Busy, "a panel is being taught; try again in a moment")
	}
	return nil
}

func (d *Daemon) finish(ctx context.Context, job *Job, outcome Outcome) {
	last := job.snapshot()
	last.State, last.Ended, last.Outcome = Finished, time.Now(), outcome
	if cause, ok := errors.AsType[endCause](context.Cause(ctx)); ok && outcome.Error != "" {
		last.State = cause.state
	} else if outcome.Error != "" && d.robot.state().latched { // The run heard of another runtime's stop before the daemon did.
		last.State = Stopped
	}
	job.cancel(nil)
	if err := d.store.write(last); err != nil {
		d.say("WARNING", "the end of request "+last.ID+" could not be stored: "+err.Error())
	}
	if job.Armed { // A dry run leaves its target in view.
		d.video.setOverlay(nil)
	}
	d.metrics.ended(last.Request)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.job, d.last = nil, &last.Request
	shown := d.published(d.last)
	d.events.add(Event{Type: "ended", Request: last.ID, Topic: string(shown.Verdict), Text: shown.Reason, Data: shown})
	close(job.done)
}

// find returns nil for an id that has not been seen.
func (d *Daemon) find(id string) (*entry, error) {
	if job := d.jobOf(id); job != nil {
		return new(job.snapshot()), nil
	}
	stored, err := d.store.read(id)
	if err != nil {
		return nil, Refuse(Unavailable, "whether request %s has run cannot be told: %v", id, err)
	}
	if stored == nil || stored.State != Running {
		return stored, nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case d.job != nil && d.job.entry.ID == id:
	case d.last != nil && d.last.ID == id:
		stored.Request = *d.last
	default:
		stored.State, stored.Verdict, stored.Reason = Interrupted, core.Unknown, crashReason
	}
	return stored, nil
}

func (d *Daemon) jobOf(id string) *Job {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.job != nil && d.job.entry.ID == id {
		return d.job
	}
	return nil
}

// Await returns a request once it has ended, or as it is after the wait.
func (d *Daemon) Await(ctx context.Context, id string, wait time.Duration) (Request, error) {
	if job := d.jobOf(id); job != nil {
		select {
		case <-job.done:
		case <-ctx.Done():
		case <-time.After(wait):
		}
	}
	found, err := d.find(id)
	if found == nil {
		return Request{}, cmp.Or(err, Refuse(NotFound, "there is no request %.128q", id))
	}
	return found.Request, nil
}

// withoutResult returns a copy with no Result, which is long.
func withoutResult(r *Request) *Request {
	if r == nil {
		return nil
	}
	short := *r
	short.Result = nil
	return &short
}
