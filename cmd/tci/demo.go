package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tci/configs"
	"tci/core/pix"
	"tci/internal/episode"
	"tci/internal/record"
	"tci/internal/replay"
	"tci/internal/session"
	"tci/planner/lmm"
	"tci/scenarios"
	"tci/scenarios/groundtruth"
	"tci/scenarios/sim"
	"tci/scenarios/standin"
	"tci/scenarios/trials"
)

type demo struct {
	episode.Episode
	panels    memoryFlags
	world     worldFlags
	clock     *sim.Clock
	taskFile  string
	video     string
	noStandIn bool
}

func (a *app) demoCommand() *cobra.Command {
	var flags modelFlags
	var recordDir string
	d := &demo{clock: sim.NewClock()}
	cmd := &cobra.Command{
		Use:   "demo [SCENARIO]",
		Short: "Run the whole loop in the simulator, with no set-up",
		Long: `Run the whole loop in the simulator, on a virtual clock, with the best that is at hand: a model in a
running Ollama, or else the scenario's taught panel and the label reader. Only a scenario that has neither
gets a stand-in that answers from the true state. Where no model plans, a stored goal or the scenario's
task file does. The models sim:perfect and sim:noisy are the stand-ins of tci trials, which also plan.

SCENARIO is a file, or one of ` + strings.Join(scenarios.Bundled(), ", ") + `. The default is microwave.`,
		Example: "  tci demo\n  tci demo --dead Start\n  tci demo light-switch --model ollama:qwen3-vl:4b-instruct",
		Args:    arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := flags.load()
			d.noStandIn = cmp.Or(c.Model.Name, c.ReadModel.Name, c.PointModel.Name, c.PlanModel.Name) != ""
			if err == nil && !d.noStandIn {
				// Under local_only, an Ollama elsewhere is not even looked into.
				if _, far := lmm.New(lmm.Options{Name: "ollama:any", URL: c.Model.URL, LocalOnly: c.LocalOnly}); far == nil {
					c.Model.Name = lmm.BestInOllama(cmd.Context(), c.Model.URL)
				}
			}
			c.Camera, c.Robot, c.Record.Dir = configs.Defaults().Camera, configs.Defaults().Robot, cmp.Or(recordDir, c.Record.Dir)
			c.Camera.FOV = sim.FOV
			d.panels.simulate(&c)
			d.Config, d.Clock, d.Armed, d.NoLearning = c, d.clock, true, d.panels.noLearning
			return a.recorded(&d.Episode, func() error {
				if err != nil {
					return err
				}
				return d.run(cmd.Context(), cmp.Or(strings.Join(args, ""), "microwave"))
			})
		},
	}
	flags.add(cmd.Flags())
	d.world.add(cmd.Flags())
	d.panels.add(cmd.Flags(), "with no model, the scenario's own")
	(*strategy)(&d.Plain).add(cmd.Flags())
	cmd.Flags().StringVar(&d.taskFile, "task", "", "follow this task `FILE`")
	cmd.Flags().StringVar(&d.video, "video", "", "save what the camera saw to this MP4 `FILE`")
	cmd.Flags().BoolVar(&d.Confirm, "confirm", false, "show each control before it is operated, and wait for a yes")
	cmd.Flags().StringVar(&recordDir, "record-dir", "", "the `DIR` that gets the run's folder (default runs)")
	return cmd
}

func (d *demo) run(ctx context.Context, name string) (err error) {
	scenario, world, err := d.world.open(name, d.clock)
	if err != nil {
		return err
	}
	defer world.Close()
	d.Config.Allow = append(d.Config.Allow, scenario.Allow...)
	parts, err := episode.NewSimAnswerers(d.Config, d.Printer, standin.Named)
	if err != nil {
		return err
	}
	defer parts.Close()
	camera := world.Oracle()
	solver := standin.NewSolver(scenario, d.world.Success)
	recorder := groundtruth.Watch(d.Record, groundtruth.Episode{
		Scenario: scenario, Options: d.world.Options, World: world, Camera: camera, Solver: solver,
	})
	d.Listener = recorder
	standIn := standin.New(solver, camera, d.clock, d.world.Seed)
	if rolesOf(parts).StandIns(&parts.Planner, standIn); rolesOf(parts).Plan.StandIn != "" {
		d.Person = trials.Person(world, d.clock)
	}
	forget, err := d.teach(scenario, parts)
	if err != nil {
		return err
	}
	defer forget()
	if err := d.choose(scenario, parts, standIn); err != nil {
		return err
	}
	if err := d.Assign(ctx, parts); err != nil {
		return err
	}

	if d.video != "" {
		stop, failure := d.film(world)
		if failure != nil {
			return failure
		}
		defer func() { err = errors.Join(err, stop()) }()
	}
	err = d.Drive(parts, func(s session.Session) (record.Result, error) {
		return trials.Simulate(ctx, s, world.Body(), camera, nil)
	})
	truth := world.Truth()
	d.Summary.Achieved, d.Summary.ModelCalls = &truth.Achieved, standIn.Calls()
	if ctx.Err() == nil {
		err = cmp.Or(err, recorder.Save())
	}
	return cmp.Or(err, d.Log().Add(record.Truth{Scenario: scenario.Name, Seed: d.world.Seed, Truth: truth}))
}

// teach sets out the scenario's own panel, where no model is at hand. It knows only what the scenario's own task needs.
func (d *demo) teach(scenario *scenarios.Scenario, parts *episode.Answerers) (forget func(), err error) {
	taught := scenario.Panels()
	if taught == nil || d.noStandIn || len(parts.Models) > 0 || d.panels.dir != "" || d.taskFile != "" || d.Plain {
		return func() {}, nil
	}
	dir, err := os.MkdirTemp("", "tci-demo-")
	if err != nil {
		return nil, err
	}
	forget = func() { _ = os.RemoveAll(dir) } // It holds only a copy.
	if err := os.CopyFS(filepath.Join(dir, scenario.Name), taught); err != nil {
		forget()
		return nil, err
	}
	d.Config.Panels, d.NoLearning = dir, true
	d.Printer.Say("note", "no model is at hand, so this runs on a taught panel, through the real vision code and with no stand-in")
	return forget, nil
}

// film saves the camera's view as the virtual time goes by.
func (d *demo) film(world *sim.World) (stop func() error, err error) {
	video, err := pix.NewVideo(d.video, replay.FPS)
	if err != nil {
		return nil, err
	}
	var failure error
	halt := d.clock.Every(time.Second/replay.FPS, func() { failure = cmp.Or(failure, video.Add(world.Picture())) })
	return func() error {
		halt()
		return errors.Join(failure, video.Close())
	}, nil
}

// choose falls back on the task file and the stand-in for what nothing else can answer.
func (d *demo) choose(scenario *scenarios.Scenario, parts *episode.Answerers, standIn *standin.StandIn) (err error) {
	d.Summary.Goal = scenario.Goal
	if err := d.Remember(parts); err != nil {
		return err
	}
	switch {
	case d.taskFile != "":
		err = d.SetGoal("", d.taskFile)
	case parts.Planning != nil, parts.KnowsGoal:
		err = d.SetGoal(scenario.Goal, "")
	default:
		if d.Task, err = scenario.LoadTask(); err == nil {
			d.Summary.Goal = d.Task.Goal
		}
	}
	if _, lacking := parts.Roles(d.Task); lacking != nil && !d.noStandIn {
		parts.Pointing = cmp.Or(parts.Pointing, standIn.Source(standin.Perfect))
		parts.Reading = cmp.Or(parts.Reading, standIn.Source(standin.Perfect))
	}
	for _, model := range parts.Models {
		trials.Charge(d.clock, model)
	}
	return err
}
