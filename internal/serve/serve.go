// Package serve wires tci serve. It opens the camera and the models, gives them to the daemon, and puts the HTTP API
// and the MQTT bridge in front.
package serve

import (
	"context"
	"io"

	"go.uber.org/zap"

	"tci/configs"
	"tci/core"
	"tci/core/progress"
	"tci/internal/devices"
	"tci/internal/episode"
	"tci/internal/record"
	"tci/internal/serve/daemon"
)

// Options set up a server.
type Options struct {
	Config configs.Config
	// Armed is the state at the start. With Confirm, every request needs approvals.
	Armed, Confirm, NoLearning bool
	// Campaign, if set, reserves the robot for a campaign's trials.
	Campaign *daemon.Campaign
	// Narration gets the lines that a person reads. Report, if set, gets the summary of each run.
	Narration io.Writer
	Report    func(record.Summary) error
	Log       *zap.Logger
}

// Server is a running daemon, with its HTTP server.
type Server struct {
	URL     string
	Daemon  *daemon.Daemon
	Printer *progress.Printer
	runner  *Runner
	failed  <-chan error
}

// Run serves for as long as use runs. It builds the parts in order, and releases them in reverse.
func Run(ctx context.Context, o Options, use func(*Server) error) error {
	c := o.Config
	web, err := listen(c.Serve)
	if err != nil {
		return err
	}
	defer web.close()
	r := &Runner{Config: c, NoLearning: o.NoLearning, Narration: o.Narration, Report: o.Report}
	if r.lens, err = devices.Lens(c.Camera); err != nil {
		return err
	}
	printer, modelPrinter := progress.New(o.Narration, c.Secrets()), progress.New(o.Narration, c.Secrets())
	modelPrinter.Also = r.say
	if r.Answerers, err = episode.NewAnswerers(c, modelPrinter); err != nil {
		return err
	}
	defer r.Answerers.Close()
	if r.camera, err = devices.OpenCamera(c.Camera, core.WallClock{}, o.Log); err != nil {
		return err
	}
	defer r.camera.Close()
	options := r.daemonOptions()
	options.Armed, options.Confirm, options.Campaign, options.Say = o.Armed, o.Confirm, o.Campaign, printer.Say
	options.Prune = func() { episode.Prune(c.Record, printer.Say) }
	d, err := daemon.Start(ctx, options)
	if err != nil {
		return err
	}
	r.daemon.Store(d)
	if broker := c.RequestBroker(); broker.Broker != "" {
		leave, err := d.Bridge(devices.MQTTOptions(broker))
		if err != nil {
			d.Close()
			return err
		}
		defer leave()
	}
	defer d.Close() // The robot is stopped before the broker and the HTTP callers are let go.
	web.serve(d, r.panelFolder())
	printer.Say("console", web.url)
	return use(&Server{URL: web.url, Daemon: d, Printer: printer, runner: r, failed: web.failed})
}

// Wait returns nil when the context ends, or the error that ended the HTTP server.
func (s *Server) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return nil
	case err := <-s.failed:
		return err
	}
}

// Share gives another runner the server's camera and daemon.
func (s *Server) Share(with *Runner) {
	with.camera, with.lens = s.runner.camera, s.runner.lens
	with.daemon.Store(s.Daemon)
}
