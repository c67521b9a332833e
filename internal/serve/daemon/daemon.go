// Package daemon keeps a camera, models and a robot ready, and runs one request
// at a time. docs/serve.md describes what its callers see.
//
// The loop never waits for a caller. It appends events to a ring, which each
// reader goes through at its own pace, and pictures are made on the goroutine
// of whoever asks for them.
package daemon

import (
	"context"
	"fmt"
	"image"
	"sync"
	"time"

	"tci/actuation/wire"
	"tci/core/secret"
	"tci/perception"
	"tci/planner/panel"
)

// Options are a daemon's parts.
type Options struct {
	Camera perception.Source
	// CameraLatency is the camera's own delay, which is no fault.
	CameraLatency time.Duration
	// Dial connects to the robot. If the link is Exclusive, as a serial port is, runs share one connection.
	Dial           func(context.Context) (wire.Conn, error)
	Exclusive      bool
	ConnectTimeout time.Duration
	// Models has, by name, a function that says whether a model can answer, and keeps it loaded.
	Models map[string]func(context.Context) error
	// Run pursues a job's goal. When its context ends, it stops the robot and returns.
	Run func(context.Context, *Job) Outcome
	// Teach stores a panel's screen, and returns what to tell the person. It is nil where no panels are kept.
	Teach func(Annotation) (any, error)
	// Records is the folder of the runs, and Tasks is the folder of task files, or "".
	Records, Tasks string
	// Prune, if set, deletes old records. It is called hourly, since records also age while the daemon is idle.
	Prune func()
	// Armed is the state at the start. With Confirm, every request needs approvals.
	Armed, Confirm bool
	Secrets        secret.Filter
	// Campaign, if set, reserves the robot for a campaign's trials from the start.
	Campaign *Campaign
	// Say is told what happens outside runs.
	Say func(topic, text string)
	// Survey finds the controls in a picture, and Panels returns the stored panels as they are now.
	Survey func(context.Context, *image.RGBA) (Scene, error)
	Panels func() ([]*panel.Panel, error)
	// ModelNames are the models that a request may name.
	ModelNames []string
}

// Daemon is safe for concurrent use.
type Daemon struct {
	options Options
	ctx     context.Context
	cancel  context.CancelCauseFunc
	running sync.WaitGroup
	store   *requestStore
	events  *eventRing
	robot   *robot
	video   *video
	metrics *metrics
	shown   shownFrames
	// admitting is held while a request is taken in, which waits for the disk. A stop needs only mu.
	admitting sync.Mutex

	mu       sync.Mutex
	armed    bool
	teaching bool
	// job is the running request, or nil. last is the request that ended most recently.
	job      *Job
	last     *Request
	question *Question
	health   health
	campaign *Campaign
}

// Start returns even if the camera, the robot or a model is down, and keeps trying them.
func Start(ctx context.Context, options Options) (*Daemon, error) {
	d := &Daemon{
		options: options, armed: options.Armed, events: newEventRing(), video: newVideo(options.Camera),
		health: newHealth(options),
	}
	var err error
	if d.store, err = openStore(options.Records); err != nil {
		return nil, err
	}
	d.last, d.campaign = d.interrupted(), options.Campaign
	d.ctx, d.cancel = context.WithCancelCause(context.WithoutCancel(ctx))
	d.robot = &robot{dial: options.Dial}
	d.metrics = newMetrics(d)
	if err := d.robot.connect(ctx); err != nil && !unusable(err) {
		d.Close()
		return nil, err
	}
	d.watch()
	return d, nil
}

// Close ends the running request, which stops the robot, and waits for its record.
func (d *Daemon) Close() {
	d.admitting.Lock()
	d.cancel(endCause{Interrupted, "tci serve was shut down"})
	d.admitting.Unlock()
	d.running.Wait()
	d.events.close()
	d.video.close()
	d.robot.close()
	d.store.close()
}

// Records returns the folder of the runs.
func (d *Daemon) Records() string { return d.options.Records }

// Labelled tells every console that a run's label has changed.
func (d *Daemon) Labelled(run string) { d.events.add(Event{Type: "labelled", Text: run}) }

// Refusal is why a caller does not get what it asked for.
type Refusal struct {
	// Code is one of the constants below.
	Code    string `json:"code"`
	Message string `json:"error"`
}

func (r Refusal) Error() string { return r.Message }

// The codes of refusals.
const (
	Invalid     = "invalid"
	NotFound    = "not_found"
	Busy        = "busy"
	Conflict    = "conflict"
	Latched     = "latched"
	Unavailable = "unavailable"
)

// Refuse formats a Refusal.
func Refuse(code, format string, args ...any) error {
	return Refusal{code, fmt.Sprintf(format, args...)}
}
