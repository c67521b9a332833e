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
	// The camera is looked at twice a second, and is missed after this long.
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

// parts is what was last found of them.
type parts struct {
	list []Part
	// captured and size are the newest frame's, and blind is why there was none since.
	captured time.Time
	size     string
	blind    error
}

func newParts(options Options) parts {
	list := []Part{{Kind: "camera", Name: "camera", Detail: starting}, {Kind: "robot", Name: "robot", Detail: starting}}
	for _, name := range slices.Sorted(maps.Keys(options.Models)) {
		list = append(list, Part{Kind: "model", Name: name, Detail: starting})
	}
	return parts{list: list}
}

// report tells of a part only when it comes or goes.
func (d *Daemon) report(kind, name, fine string, problem error) {
	part := Part{Kind: kind, Name: name, OK: problem == nil, Detail: fine}
	if problem != nil {
		part.Detail = d.options.Secrets.Apply(problem.Error())
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	i := slices.IndexFunc(d.parts.list, func(p Part) bool { return p.Name == name })
	if i < 0 {
		i, d.parts.list = len(d.parts.list), append(d.parts.list, Part{Detail: starting})
	}
	if old := d.parts.list[i]; d.ctx.Err() == nil && part.Detail != starting && (old.OK != part.OK || old.Detail == starting) {
		d.say(kind, map[bool]string{true: "up: ", false: "down: "}[part.OK]+part.Detail)
	}
	d.parts.list[i] = part
}

// watch starts all that runs beside the requests.
func (d *Daemon) watch() {
	began, first := time.Now(), d.Latest()
	d.running.Go(func() { d.narrate(first) })
	if d.last != nil && d.last.Warning != "" {
		d.say("WARNING", d.last.Warning)
	}
	d.every(d.prune)
	d.every(func() time.Duration { d.robot.greet(d.ctx); return 500 * time.Millisecond })
	d.every(func() time.Duration { d.glance(); return 500 * time.Millisecond })
	d.every(func() time.Duration {
		patient := time.Since(began) < d.options.ConnectTimeout
		d.judgeCamera(patient)
		d.judgeRobot(patient)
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
	if d.ledger.prune(); d.options.Prune != nil {
		d.options.Prune()
	}
	return time.Hour
}

func (d *Daemon) probe(name string, ready func(context.Context) error) time.Duration {
	err := ready(d.ctx)
	if d.report("model", name, name+" answers", err); err != nil {
		return modelRetry
	}
	return modelPeriod
}

func (d *Daemon) glance() {
	frame, err := d.options.Camera.Next(d.ctx, time.Time{})
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.parts.blind = err; err == nil {
		d.parts.captured, d.parts.size = frame.Captured, fmt.Sprintf("%d x %d", frame.Image.Rect.Dx(), frame.Image.Rect.Dy())
	}
}

// judgeCamera is patient with one that may only be slow to start.
func (d *Daemon) judgeCamera(patient bool) {
	d.mu.Lock()
	captured, size, problem := d.parts.captured, d.parts.size, d.parts.blind
	d.mu.Unlock()
	switch age := time.Since(captured); {
	case problem != nil:
	case captured.IsZero() && patient:
		return
	case captured.IsZero():
		problem = core.Unusable("no picture has arrived")
	case age > cameraSilence+d.options.CameraLatency:
		problem = core.Unusable("the newest picture is %s old", age.Round(time.Second))
	}
	d.report("camera", "camera", size, problem)
}

func (d *Daemon) judgeRobot(patient bool) {
	d.mu.Lock()
	now := d.robot.state()
	if now.latched { // Perhaps by someone else.
		d.disarm(ended{Stopped, "it was stopped"})
	}
	if q := d.question; q != nil && d.job != nil && d.job.Armed && now.lostSince(q.boot) {
		d.job.cancel(ended{Interrupted, robotLost})
	}
	d.mu.Unlock()
	problem := now.problem
	switch {
	case problem != nil:
	case now.hello.Type == "" && patient:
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
	// Confirm is true if every request needs approvals, and Teaches if panels are kept.
	Confirm bool `json:"confirm"`
	Teaches bool `json:"teaches"`
	// Running is nil when the daemon is idle, and Last until a request has ended.
	Running  *Request  `json:"running"`
	Last     *Request  `json:"last"`
	Question *Question `json:"question"`
	// Thinking names the model that the run waits for.
	Thinking string `json:"thinking,omitempty"`
	// Campaign is set while tci trials runs one.
	Campaign *Campaign `json:"campaign,omitempty"`
}

// Status returns the present state.
func (d *Daemon) Status() Status {
	d.mu.Lock()
	defer d.mu.Unlock()
	s := Status{
		Time: time.Now(), Parts: slices.Clone(d.parts.list), Armed: d.armed, Latched: d.robot.state().latched,
		Confirm: d.options.Confirm, Teaches: d.options.Teach != nil, Last: d.shown(d.last), Question: d.question, Campaign: d.campaign,
	}
	s.Healthy = !slices.ContainsFunc(s.Parts, func(p Part) bool { return !p.OK })
	if d.job != nil {
		s.Running, s.Thinking = brief(&d.job.entry.Request), d.job.thinking
	}
	if d.blind() {
		s.Thinking = ""
	}
	return s
}
