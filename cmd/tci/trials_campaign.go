package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"tci/configs"
	"tci/core/progress"
	"tci/internal/handeye"
	"tci/internal/serve"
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
	flags.StringVar(&f.listen, "listen", "", "for a campaign, the `ADDRESS` of the console (default "+serve.DefaultListen+")")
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
	var conditions []*serve.Runner
	var setups []any
	for i := range file.Conditions {
		runner, err := openCondition(file, i, serving)
		if err != nil {
			return err
		}
		defer runner.Answerers.Close()
		c := runner.Config
		runner.HandEye = handEye
		conditions = append(conditions, runner)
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
		dropModels(&base, modelFlags{}) // The conditions have their own.
		err = results.Serve(ctx, conditions, a.serveOptions(base, serving))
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

// openCondition takes a condition's models as if they were flags.
func openCondition(file *campaign.File, i int, flags serveFlags) (*serve.Runner, error) {
	condition := file.Conditions[i]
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
	return file.OpenCondition(i, c)
}

// dropModels removes every model from a config, but for the role models that the flags name.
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
