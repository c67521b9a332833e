package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"tci/actuation/wire"
	"tci/configs"
	"tci/core"
	"tci/core/av"
	"tci/internal/agent/nav"
	"tci/internal/record"
	"tci/internal/serve/daemon"
	"tci/internal/session"
	"tci/perception"
	"tci/planner/lmm"
)

// service is what stays warm between the daemon's runs.
type service struct {
	config configs.Config
	json   bool
	panels memoryFlags
	parts  *answerers
	camera *perception.Camera
	lens   perception.Lens
	daemon atomic.Pointer[daemon.Daemon]
	busy   atomic.Bool
	// plain and handEye are a campaign's, whose runs have a folder of their own.
	plain   strategy
	handEye string
	// narration, if set, gets the runs' lines in place of the terminal.
	narration io.Writer
}

func (s *service) options() daemon.Options {
	c := s.config
	options := daemon.Options{
		Camera: s.camera, CameraLatency: c.Camera.Latency,
		Dial:      func(ctx context.Context) (wire.Conn, error) { return dialRobot(ctx, c.Robot, wire.OpenSerial) },
		Exclusive: c.Robot.Serial.Device != "", ConnectTimeout: c.Robot.ConnectTimeout,
		Models: map[string]func(context.Context) error{},
		Run:    s.run, Records: c.Record.Dir, Tasks: c.Serve.Tasks, Secrets: c.Secrets(),
		Survey: s.survey, Panels: s.storedPanels, ModelNames: c.ModelNames(),
	}
	for _, model := range s.parts.models {
		name := model.Name
		for options.Models[name] != nil { // The same model on another server.
			name += "'"
		}
		options.Models[name] = s.keepLoaded(model)
	}
	if c.PanelsDir() != "" {
		options.Teach = s.teach
	}
	return options
}

// keepLoaded loads seldom, and never during a run, since one model may push another out of memory.
func (s *service) keepLoaded(model *lmm.Model) func(context.Context) error {
	const period = 10 * time.Minute
	var loaded time.Time
	return func(ctx context.Context) error {
		err := model.Probe(ctx)
		if err == nil && time.Since(loaded) > period && !s.busy.Load() {
			err, loaded = model.Load(ctx), time.Now()
		}
		if err != nil {
			loaded = time.Time{}
		}
		return err
	}
}

func (s *service) say(topic, text string) {
	if d := s.daemon.Load(); d != nil {
		d.Say(topic, text)
	}
}

// run is tci run, with parts that are open already.
func (s *service) run(ctx context.Context, job *daemon.Job) daemon.Outcome {
	s.busy.Store(true)
	defer s.busy.Store(false)
	defer av.GiveBack() // The next request may be hours away.
	e := &episode{
		config: s.config.WithModel(job.Model), clock: core.WallClock{}, armed: job.Armed, confirm: job.Confirm, task: job.Task, panels: s.panels,
	}
	e.summary.Goal, e.summary.Result = job.Goal, record.NoResult()
	e.plain, e.narration, e.shown = s.plain, s.narration, job.Show
	e.attendant = func(wired *session.Session) {
		wired.HandEye = cmp.Or(s.handEye, wired.HandEye)
		wired.Log.Store, wired.Ask = &sightings{Store: wired.Log.Store, job: job}, job.Ask
		wired.GoTo, wired.Pointed = job.Place, session.Pointed(job.Pointed)
		wired.Confirm = func(ctx context.Context, p nav.Proposal) bool { return job.Approve(ctx, p.Action, p.Picture, p.Box) }
	}
	err := (&app{json: s.json}).recorded(e, func() error {
		e.printer.Also = s.say
		if err := cmp.Or(job.Recording(e.record.Dir), e.recallUnfinished()); err != nil {
			return err
		}
		return s.pursue(ctx, e, job)
	})
	if err != nil && e.summary.Error == "" { // The record itself failed.
		e.summary.Error = err.Error()
		e.summary.Reason = cmp.Or(e.summary.Reason, e.summary.Error)
	}
	if err != nil {
		e.printer.Also = nil
		e.printer.Say("ended", e.summary.Error)
	}
	outcome := s.outcome(e.summary)
	outcome.Taught = e.taught
	if errors.Is(err, core.ErrRobotBusy) {
		outcome.Code = daemon.Busy
	}
	return outcome
}

func (s *service) pursue(ctx context.Context, e *episode, job *daemon.Job) error {
	parts, err := s.answerersFor(e.config)
	if err != nil {
		return err
	}
	if job.NoModel || job.Show {
		parts.Reading, parts.Pointing, parts.Planning, parts.models, parts.lines, parts.members = nil, nil, nil, nil, nil, nil
	}
	for _, model := range parts.models {
		if model.Manual {
			defer job.Offer(model)()
		}
		defer model.Use(func(ctx context.Context, request lmm.Request, ask lmm.AskFunc) (reply string, err error) {
			done := job.Calling(model.Name, request.Kind)
			defer func() { done(err) }()
			return ask(ctx, request)
		})()
	}
	if err := e.remember(&parts); err != nil {
		return err
	}
	if job.Show {
		return s.show(ctx, e, &parts, job)
	}
	if err := e.assign(ctx, &parts); err != nil {
		return err
	}
	defer e.film(s.camera)()
	return e.drive(&parts, func(wired session.Session) (record.Result, error) { return wired.Run(ctx, s.camera, s.lens, job.Robot) })
}

// outcome holds no secret, as the record does not.
func (s *service) outcome(of summary) daemon.Outcome {
	secrets := s.config.Secrets()
	of.Goal, of.Reason, of.Warning = secrets.Apply(of.Goal), secrets.Apply(of.Reason), secrets.Apply(of.Warning)
	result, _ := json.Marshal(of) // The record has just taken it.
	return daemon.Outcome{Verdict: of.Verdict, Reason: of.Reason, Warning: of.Warning, Error: of.Error, Result: result}
}
