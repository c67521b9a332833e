package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"tci/configs"
	"tci/core/progress"
	"tci/core/yamlfile"
	"tci/internal/handeye"
	"tci/internal/serve/daemon"
	"tci/planner/lmm"
	"tci/scenarios/campaign"
)

// campaignFlags are those of tci trials that only a campaign takes.
type campaignFlags struct {
	file, listen   string
	armed, confirm bool
}

func (f *campaignFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.file, "campaign", "", "run the campaign in this `FILE` on the config's robot")
	flags.BoolVar(&f.armed, "arm", false, "for a campaign, let the robot move; without it, the campaign is only checked")
	flags.BoolVar(&f.confirm, "confirm", false, "for a campaign, have every control approved in the console")
	flags.StringVar(&f.listen, "listen", "", "for a campaign, the `ADDRESS` of the console (default "+defaultListen+")")
}

func (f *trialFlags) checkCampaign(flags *pflag.FlagSet, args []string) (err error) {
	own := strings.Fields("campaign arm confirm listen config out panels place labels model-timeout local-only json verbose")
	flags.Visit(func(flag *pflag.Flag) {
		if !slices.Contains(own, flag.Name) {
			err = fmt.Errorf("--%s has no use with --campaign, whose file has the goals and the conditions; leave it out", flag.Name)
		}
	})
	if f.campaign.file == "" {
		return errors.New("--arm, --confirm and --listen need --campaign FILE")
	}
	if len(args) > 0 {
		return fmt.Errorf("a campaign takes no scenario, such as %q; its file has the goals", args[0])
	}
	return err
}

// campaign checks all that it can before a device is touched.
func (a *app) campaign(ctx context.Context, f *trialFlags) (err error) {
	file, err := campaign.Load(f.campaign.file)
	if err != nil {
		return err
	}
	out := cmp.Or(f.run.Out, strings.TrimSuffix(f.campaign.file, filepath.Ext(f.campaign.file))+"-results")
	serving := serveFlags{modelFlags: f.models, panels: f.panels, listen: f.campaign.listen}
	base, err := serving.configure()
	if err != nil {
		return err
	}
	handEye := handeye.Path(base.Record.Dir)
	serving.recordDir = filepath.Join(out, "runs")
	base.Record.Dir = serving.recordDir
	var conditions []*service
	var setups []any
	for i := range file.Conditions {
		s, err := openCondition(file, i, serving)
		if err != nil {
			return err
		}
		defer s.parts.close()
		c := s.config
		s.handEye = handEye
		conditions = append(conditions, s)
		setups = append(setups, c.Model.Name, c.ReadModel.Name, c.PointModel.Name, c.PlanModel.Name, c.SecondModel.Name, c.Limits)
	}
	printer := progress.New(a.narration(), base.Secrets())
	if !f.campaign.armed {
		return a.printOrder(file, printer)
	}
	results, err := campaign.Open(file, out, setups)
	if err != nil {
		return err
	}
	if results.Done() < len(results.Trials) {
		serving.armed, serving.confirm = !results.Begun(), f.campaign.confirm
		err = a.runCampaign(ctx, results, conditions, base, serving)
	}
	if err = errors.Join(err, results.Close()); err != nil {
		return fmt.Errorf("%w; the same command goes on from there", err)
	}
	printer.Say("results", filepath.Join(out, "table.html"))
	if left := len(results.Trials) - results.Done(); left > 0 {
		printer.Say("note", fmt.Sprintf("%d trials are left, and the same command goes on with them", left))
		a.status = statusUnknown
		if file.Blind() {
			return nil
		}
	}
	return a.printResult(results.Table())
}

// openCondition returns a service with no devices yet. It refuses a condition under which nothing could answer for some goal.
func openCondition(file *campaign.File, i int, flags serveFlags) (*service, error) {
	condition, key := file.Conditions[i], yamlfile.Item("conditions", i)
	flags.model, flags.url = condition.Model, condition.ModelURL
	flags.read, flags.point, flags.plan = condition.ReadModel, condition.PointModel, condition.PlanModel
	for _, name := range []*string{&flags.model, &flags.read, &flags.point, &flags.plan} {
		*name = lmm.WithFolder(*name, file.Path)
	}
	c, err := flags.configure()
	if err != nil {
		return nil, err
	}
	if condition.Model == noModel {
		dropModels(&c, flags.modelFlags)
	}
	if condition.Memory == campaign.MemoryOff {
		c.Panels = configs.PanelsOff
	} else if condition.Memory != "" && c.PanelsDir() == "" {
		return nil, file.Source.Errorf(key+".memory", "needs a folder of panels; set panels in the config, or give --panels DIR")
	}
	s := &service{config: c, plain: condition.Strategy == "plain", narration: io.Discard}
	s.panels.noLearning = condition.Memory != campaign.MemoryLearn
	quiet := progress.New(io.Discard, c.Secrets())
	if s.parts, err = newAnswerers(c, quiet); err != nil {
		return nil, file.Source.Errorf(key, "cannot be used: %v", err)
	}
	for g, goal := range file.Goals {
		e, parts := &episode{config: c, plain: s.plain, printer: quiet}, *s.parts
		e.summary.Goal = goal.Words
		if err = e.remember(&parts); err == nil {
			_, err = parts.Roles(goal.Task)
		}
		if err = cmp.Or(err, e.memory.CheckForbidden()); err != nil {
			s.parts.close()
			return nil, file.Source.Errorf(yamlfile.Item("goals", g), "cannot be run under the condition %q: %v", condition.Name, err)
		}
	}
	return s, nil
}

// dropModels leaves only those for one kind of question that the flags name.
func dropModels(c *configs.Config, named modelFlags) {
	c.Model, c.SecondModel, c.FallbackModels = configs.Model{}, configs.Model{}, nil
	for role, name := range map[*configs.Model]string{&c.ReadModel: named.read, &c.PointModel: named.point, &c.PlanModel: named.plan} {
		if name == "" {
			*role = configs.Model{}
		}
	}
}

func (a *app) printOrder(file *campaign.File, printer *progress.Printer) error {
	order := file.Order()
	for i, t := range order {
		if file.Blind() {
			order[i].Condition = ""
			printer.Say(fmt.Sprint("trial ", t.Number), t.Goal)
		} else {
			printer.Say(fmt.Sprint("trial ", t.Number), t.Goal+", under "+t.Condition)
		}
	}
	printer.Say("checked", fmt.Sprintf("%d trials; nothing was run or counted, so add --arm", len(order)))
	return a.printIfJSON(map[string]any{"order": order})
}

func (a *app) runCampaign(ctx context.Context, results *campaign.Results, conditions []*service, c configs.Config, f serveFlags) error {
	for i, s := range conditions {
		if results.File.Conditions[i].Memory == campaign.MemoryLearn {
			own := filepath.Join(results.Dir, fmt.Sprint("panels-", i+1))
			if err := copyOnce(s.config.PanelsDir(), own); err != nil {
				return err
			}
			s.config.Panels = own
		}
	}
	dropModels(&c, modelFlags{}) // The conditions have their own.
	f.campaign = new(results.Progress("starting"))
	f.conduct = func(host *service, printer *progress.Printer) error {
		d := host.daemon.Load()
		for _, s := range conditions {
			s.camera, s.lens = host.camera, host.lens
			s.daemon.Store(d)
		}
		runner := campaign.Runner{
			Results: results, Daemon: d, Say: printer.Say, Keyboard: printer.Keyboard(os.Stdin).Ask,
			PartsTimeout: c.Robot.ConnectTimeout + c.Camera.Timeout,
			Ready:        func(ctx context.Context, condition int) error { return conditions[condition].parts.probe(ctx) },
			Pursue: func(ctx context.Context, job *daemon.Job, goal campaign.Goal, condition int) daemon.Outcome {
				job.Place = goal.Place
				return conditions[condition].run(ctx, job)
			},
		}
		defer time.Sleep(time.Second) // Open consoles get to see how it ended.
		return runner.Run(ctx)
	}
	return a.serve(ctx, c, f)
}

// copyOnce gives a condition that learns its own panels, so that it teaches no other. Half a copy is never in their place.
func copyOnce(from, to string) error {
	if _, err := os.Stat(to); err == nil {
		return nil
	}
	draft := to + ".draft"
	err := errors.Join(os.RemoveAll(draft), os.Mkdir(draft, 0o700))
	if _, missing := os.Stat(from); err == nil && missing == nil {
		err = os.CopyFS(draft, os.DirFS(from))
	}
	if err != nil {
		return fmt.Errorf("the panels cannot be copied: %w", err)
	}
	return os.Rename(draft, to)
}
