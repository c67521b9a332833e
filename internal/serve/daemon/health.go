package daemon

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"tci/core"
)

const (
	// The camera is sampled twice a second, and counts as down after this long with no new frame.
	cameraSilence = 2 * time.Second
	// A model that is down is tried sooner, to have it loaded when it is back.
	modelPeriod, modelRetry = 10 * time.Second, 2 * time.Second
	starting                = "starting"
	// A run that waits for a person is ended once the robot has been silent for this long. Its lease has lapsed by then.
	robotGone = 5 * time.Second
	robotLost = "the robot went away while the run waited for a person"
)

// Part is the state of the camera, the robot, a model or the broker.
type Part struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

// health is the last known state of each part.
type health struct {
	list []Part
	// captured and size are the newest frame's. cameraErr is why the last attempt to get a frame failed.
	captured  time.Time
	size      string
	cameraErr error
}

func newHealth(options Options) health {
	list := []Part{{Kind: "camera", Name: "camera", Detail: starting}, {Kind: "robot", Name: "robot", Detail: starting}}
	for _, name := range slices.Sorted(maps.Keys(options.Models)) {
		list = append(list, Part{Kind: "model", Name: name, Detail: starting})
	}
	return health{list: list}
}

// report stores a part's state, and publishes an event only when the part goes up or down.
func (d *Daemon) report(kind, name, fine string, problem error) {
	part := Part{Kind: kind, Name: name, OK: problem == nil, Detail: fine}
	if problem != nil {
		part.Detail = d.options.Secrets.Apply(problem.Error())
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	i := slices.IndexFunc(d.health.list, func(p Part) bool { return p.Name == name })
	if i < 0 {
		i, d.health.list = len(d.health.list), append(d.health.list, Part{Detail: starting})
	}
	old := d.health.list[i]
	d.health.list[i] = part
	changed := part.Detail != starting && (old.OK != part.OK || old.Detail == starting)
	switch {
	case !changed || d.ctx.Err() != nil:
	case part.OK:
		d.say(kind, "up: "+part.Detail)
	default:
		d.say(kind, "down: "+part.Detail)
	}
}

// watch starts the background work: health checks, pruning and narration.
func (d *Daemon) watch() {
	began, first := time.Now(), d.Latest()
	d.running.Go(func() { d.narrate(first) })
	if d.last != nil && d.last.Warning != "" {
		d.say("WARNING", d.last.Warning)
	}
	d.every(d.prune)
	d.every(func() time.Duration { d.robot.greet(d.ctx); return 500 * time.Millisecond })
	d.every(func() time.Duration { d.sampleCamera(); return 500 * time.Millisecond })
	d.every(func() time.Duration {
		startingUp := time.Since(began) < d.options.ConnectTimeout
		d.checkCamera(startingUp)
		d.checkRobot(startingUp)
		return 100 * time.Millisecond
	})
	for name, ready := range d.options.Models {
		d.every(func() time.Duration { return d.probe(name, ready) })
	}
}

// every repeats some work, which returns the pause that is to follow.
func (d *Daemon) every(work func() time.Duration) {
	d.running.Go(func() {
		for (core.WallClock{}).Sleep(d.ctx, work()) == nil {
		}
	})
}

func (d *Daemon) prune() time.Duration {
	d.store.prune()
	if d.options.Prune != nil {
		d.options.Prune()
	}
	return time.Hour
}

func (d *Daemon) probe(name string, ready func(context.Context) error) time.Duration {
	err := ready(d.ctx)
	d.report("model", name, name+" answers", err)
	if err != nil {
		return modelRetry
	}
	return modelPeriod
}

func (d *Daemon) sampleCamera() {
	frame, err := d.options.Camera.Next(d.ctx, time.Time{})
	d.mu.Lock()
	defer d.mu.Unlock()
	d.health.cameraErr = err
	if err == nil {
		d.health.captured, d.health.size = frame.Captured, fmt.Sprintf("%d x %d", frame.Image.Rect.Dx(), frame.Image.Rect.Dy())
	}
}

// checkCamera reports nothing of a camera that has sent no frame yet, while the daemon is starting up.
func (d *Daemon) checkCamera(startingUp bool) {
	d.mu.Lock()
	captured, size, problem := d.health.captured, d.health.size, d.health.cameraErr
	d.mu.Unlock()
	switch age := time.Since(captured); {
	case problem != nil:
	case captured.IsZero() && startingUp:
		return
	case captured.IsZero():
		problem = core.Unusable("no picture has arrived")
	case age > cameraSilence+d.options.CameraLatency:
		problem = core.Unusable("the newest picture is %s old", age.Round(time.Second))
	}
	d.report("camera", "camera", size, problem)
}

func (d *Daemon) checkRobot(startingUp bool) {
	d.mu.Lock()
	now := d.robot.state()
	if now.latched { // Another runtime may have latched it.
		d.disarm(endCause{Stopped, "it was stopped"})
	}
	if q := d.question; q != nil && d.job != nil && d.job.Armed && now.lostSince(q.boot) {
		d.job.cancel(endCause{Interrupted, robotLost})
	}
	d.mu.Unlock()
	problem := now.problem
	switch {
	case problem != nil:
	case now.hello.Type == "" && startingUp:
		return
	case now.hello.Type == "" || time.Since(now.heard) > robotSilence:
		problem = core.Unusable("it is silent; check that it is on, and its cable or broker")
	}
	d.report("robot", "robot", now.hello.Name, problem)
}

// Status is the daemon's state.
type Status struct {
	Time time.Time `json:"time"`
	// Healthy is true when every part is.
	Healthy bool   `json:"healthy"`
	Parts   []Part `json:"parts"`
	Armed   bool   `json:"armed"`
	Latched bool   `json:"latched"`
	// Confirm is true if every request needs approvals, and Teaches is true if there is a folder of panels.
	Confirm bool `json:"confirm"`
	Teaches bool `json:"teaches"`
	// Running is nil when the daemon is idle, and Last is nil until a request has ended.
	Running  *Request  `json:"running"`
	Last     *Request  `json:"last"`
	Question *Question `json:"question"`
	// Thinking names the model that the run waits for.
	Thinking string `json:"thinking,omitempty"`
	// Campaign is set while tci trials runs a campaign.
	Campaign *Campaign `json:"campaign,omitempty"`
}

// Status returns the present state.
func (d *Daemon) Status() Status {
	d.mu.Lock()
	defer d.mu.Unlock()
	s := Status{
		Time: time.Now(), Parts: slices.Clone(d.health.list), Armed: d.armed, Latched: d.robot.state().latched,
		Confirm: d.options.Confirm, Teaches: d.options.Teach != nil, Last: d.published(d.last), Question: d.question, Campaign: d.campaign,
	}
	s.Healthy = !slices.ContainsFunc(s.Parts, func(p Part) bool { return !p.OK })
	if d.job != nil {
		s.Running, s.Thinking = withoutResult(&d.job.entry.Request), d.job.thinking
	}
	if d.blind() {
		s.Thinking = ""
	}
	return s
}
