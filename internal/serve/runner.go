package serve

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"tci/configs"
	"tci/core"
	"tci/core/av"
	"tci/internal/agent/nav"
	"tci/internal/devices"
	"tci/internal/episode"
	"tci/internal/handeye"
	"tci/internal/record"
	"tci/internal/serve/daemon"
	"tci/internal/serve/show"
	"tci/internal/session"
	"tci/perception"
	"tci/planner/lmm"
)

// Runner runs the daemon's jobs, with a camera and models that stay open between them.
type Runner struct {
	Config            configs.Config
	Answerers         *episode.Answerers
	Plain, NoLearning bool
	// HandEye, if set, is the hand-eye file, for a campaign whose runs have a folder of their own.
	HandEye string
	// Narration gets the runs' lines. Report, if set, gets the summary of each run.
	Narration io.Writer
	Report    func(record.Summary) error

	camera *perception.Camera
	lens   perception.Lens
	daemon atomic.Pointer[daemon.Daemon]
	busy   atomic.Bool
}

func (r *Runner) daemonOptions() daemon.Options {
	c := r.Config
	options := daemon.Options{
		Camera: r.camera, CameraLatency: c.Camera.Latency,
		Dial:      devices.Dialer(c.Robot),
		Exclusive: c.Robot.Serial.Device != "", ConnectTimeout: c.Robot.ConnectTimeout,
		Models: map[string]func(context.Context) error{},
		Run:    r.Run, Records: c.Record.Dir, Tasks: c.Serve.Tasks, Secrets: c.Secrets(),
		Survey: r.survey, Panels: r.storedPanels, ModelNames: c.ModelNames(),
	}
	for _, model := range r.Answerers.Models {
		name := model.Name
		for options.Models[name] != nil { // The same model on another server.
			name += "'"
		}
		options.Models[name] = r.keepLoaded(model)
	}
	if c.PanelsDir() != "" {
		options.Teach = r.teach
	}
	return options
}

// keepLoaded returns a model's health check, which also loads the model. It loads seldom,
// and never during a run, since one model may push another out of memory.
func (r *Runner) keepLoaded(model *lmm.Model) func(context.Context) error {
	const period = 10 * time.Minute
	var loaded time.Time
	return func(ctx context.Context) error {
		err := model.Probe(ctx)
		if err == nil && time.Since(loaded) > period && !r.busy.Load() {
			err, loaded = model.Load(ctx), time.Now()
		}
		if err != nil {
			loaded = time.Time{}
		}
		return err
	}
}

func (r *Runner) say(topic, text string) {
	if d := r.daemon.Load(); d != nil {
		d.Say(topic, text)
	}
}

// Run does for one job what tci run does.
func (r *Runner) Run(ctx context.Context, job *daemon.Job) daemon.Outcome {
	r.busy.Store(true)
	defer r.busy.Store(false)
	defer av.GiveBack() // The next request may be hours away.
	e := &episode.Episode{
		Config: r.Config.WithModel(job.Model), Clock: core.WallClock{}, Armed: job.Armed, Confirm: job.Confirm, Task: job.Task, Shown: job.Show,
		Plain: r.Plain, NoLearning: r.NoLearning, Narration: r.Narration, Report: r.Report,
	}
	e.Summary.Goal, e.Summary.Result = job.Goal, record.NoResult()
	e.Attendant = func(wired *session.Session) {
		wired.HandEye = cmp.Or(r.HandEye, wired.HandEye)
		wired.Log.Store, wired.Ask = &overlayStore{Store: wired.Log.Store, job: job}, job.Ask
		wired.GoTo, wired.Pointed = job.Place, session.Pointed(job.Pointed)
		wired.Confirm = func(ctx context.Context, p nav.Proposal) bool { return job.Approve(ctx, p.Action, p.Picture, p.Box) }
	}
	err := e.Recorded(func() error {
		e.Printer.Also = r.say
		if err := cmp.Or(job.Recording(e.Record.Dir), e.RecallUnfinished()); err != nil {
			return err
		}
		return r.pursue(ctx, e, job)
	})
	if err != nil && e.Summary.Error == "" { // The record itself failed.
		e.Summary.Error = err.Error()
		e.Summary.Reason = cmp.Or(e.Summary.Reason, e.Summary.Error)
	}
	if err != nil {
		e.Printer.Also = nil
		e.Printer.Say("ended", e.Summary.Error)
	}
	outcome := r.outcome(e.Summary)
	outcome.Taught = e.Taught
	if errors.Is(err, core.ErrRobotBusy) {
		outcome.Code = daemon.Busy
	}
	return outcome
}

func (r *Runner) pursue(ctx context.Context, e *episode.Episode, job *daemon.Job) error {
	parts, err := r.Answerers.ForRun(e.Config)
	if err != nil {
		return err
	}
	if job.NoModel || job.Show {
		parts.DropModels()
	}
	for _, model := range parts.Models {
		if model.Manual {
			defer job.Offer(model)()
		}
		defer model.Use(func(ctx context.Context, request lmm.Request, ask lmm.AskFunc) (reply string, err error) {
			done := job.Calling(model.Name, request.Kind)
			defer func() { done(err) }()
			return ask(ctx, request)
		})()
	}
	if err := e.Remember(parts); err != nil {
		return err
	}
	if job.Show {
		return r.show(ctx, e, parts, job)
	}
	if err := e.Assign(ctx, parts); err != nil {
		return err
	}
	defer e.Film(r.camera)()
	return e.Drive(parts, func(wired session.Session) (record.Result, error) { return wired.Run(ctx, r.camera, r.lens, job.Robot) })
}

// show lets the person at the console lead the robot, and stores the goal that they show.
func (r *Runner) show(ctx context.Context, e *episode.Episode, parts *episode.Answerers, job *daemon.Job) error {
	if !e.Config.MayLearn() {
		return errors.New("a goal that is shown is stored with whole frames, which record.pictures: panel rules out")
	}
	if err := e.Log().Add(record.Goal{Goal: job.Goal}); err != nil {
		return err
	}
	demonstration := &show.Demonstration{
		Goal: job.Goal, Place: e.Config.Place, ArmOut: e.ArmOut,
		Planner: &parts.Planner, Labels: r.panelFolder().Labels, Memory: e.Memory, Log: e.Log(), Prompt: job.Prompt,
	}
	return e.Drive(parts, func(wired session.Session) (record.Result, error) {
		result := record.NoResult()
		err := wired.WithRobot(ctx, r.camera, r.lens, job.Robot, func(rig nav.Rig, handEye *handeye.Record) (err error) {
			result, e.Taught, err = demonstration.Run(ctx, rig, *handEye)
			return err
		})
		return result, err
	})
}

// outcome masks the secrets in a summary, as the record does.
func (r *Runner) outcome(of record.Summary) daemon.Outcome {
	secrets := r.Config.Secrets()
	of.Goal, of.Reason, of.Warning = secrets.Apply(of.Goal), secrets.Apply(of.Reason), secrets.Apply(of.Warning)
	result, _ := json.Marshal(of) // The record has just marshalled the same summary.
	return daemon.Outcome{Verdict: of.Verdict, Reason: of.Reason, Warning: of.Warning, Error: of.Error, Result: result}
}
