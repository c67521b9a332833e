package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tci/configs"
	"tci/core"
	"tci/core/ledger"
	"tci/core/progress"
	"tci/internal/episode"
	"tci/perception/labels"
	"tci/planner"
	"tci/scenarios/standin"
	"tci/scenarios/trials"
)

// The most seeds of a scenario, episodes at a time, and visits.
const maxSeeds, maxJobs, maxVisits = 100_000, 256, 100

const minModelSeconds, maxModelSeconds = 0.001, 600.0

// noModel leaves the panels, the label reader and the task file to themselves.
const noModel = "none"

type trialFlags struct {
	models       modelFlags
	world        worldFlags
	panels       memoryFlags
	run          trials.Run
	shard        string
	plain        strategy
	records      bool
	noNetworks   bool
	modelSeconds float64
	runs         []string
	outcomes     string
	campaign     campaignFlags
}

func (a *app) trialsCommand() *cobra.Command {
	f := &trialFlags{}
	cmd := &cobra.Command{
		Use:   "trials SCENARIO... --seeds N",
		Short: "Run many episodes in the simulator, and hold the verdicts against the truth",
		Long: `Run many episodes in the simulator, and hold the verdicts against the truth. A SCENARIO is a file, a
folder of them, or a bundled name. The default model is sim:perfect, a stand-in that answers from the
true state; sim:noisy adds errors. A stand-in's figures measure the loop, and not a model.

With --runs, it gives the same table for field trials that a person has labelled, in the console or in --outcomes.
With --campaign, it runs a list of goals on a real robot, under several conditions, and compares them.`,
		Example: `  tci trials scenarios --seeds 20 --model sim:noisy --out results
  tci trials microwave --seed 7 --model sim:noisy
  tci trials --runs runs --outcomes outcomes.csv
  tci trials --campaign study.yaml --config lab.yaml --arm`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if f.campaign != (campaignFlags{}) {
				if err := f.checkCampaign(cmd.Flags(), args); err != nil {
					return err
				}
				return a.campaign(cmd.Context(), f)
			}
			if f.runs != nil || f.outcomes != "" {
				return a.printTrials(f.field(cmd.Flags(), args))
			}
			if err := f.check(cmd.Flags(), args); err != nil {
				return err
			}
			return a.printTrials(a.runTrials(cmd.Context(), f, cmd.Flags().Changed("seed")))
		},
	}
	f.add(cmd.Flags())
	cmd.AddCommand(mergeCommand("trials", func(out string, parts []string) error { return a.printTrials(trials.Merge(out, parts)) }))
	return cmd
}

func (f *trialFlags) add(flags *pflag.FlagSet) {
	f.models.addRoles(flags)
	f.world.add(flags)
	f.panels.add(flags, "off")
	flags.IntVar(&f.run.Visits, "visits", 1, "come `N` times to each episode's room, and remember the earlier visits")
	flags.StringVar(&f.run.Goal, "goal", "", "give the goal in these `WORDS`, and not in the scenario's")
	flags.Lookup("model").Usage = "sim:perfect (the default), sim:noisy, none, or a model as `PROVIDER:NAME`"
	flags.Lookup("labels").Usage = "the label reader's `DIR` (default: off)"
	flags.Lookup("seed").Usage, flags.Lookup("seed").DefValue = "run only the seed `K`, and print the loop's narration and the truth", "0"
	flags.Lookup("vary").Hidden = true // It always holds.
	flags.IntVar(&f.run.Seeds, "seeds", 1, "run each scenario with `N` seeds")
	flags.Uint64Var(&f.run.First, "first-seed", 1, "the `SEED` to count from")
	flags.IntVar(&f.run.Jobs, "jobs", 0, "episodes at a time (default: one a core, or 1 with a real model)")
	flags.Float64Var(&f.modelSeconds, "model-seconds", standin.DefaultAnswerTime.Seconds(), "the `SECONDS` that a stand-in's answer takes")
	flags.BoolVar(&f.noNetworks, "no-networks", false, "leave out the embedded detector and its readers")
	f.plain.add(flags)
	f.campaign.add(flags)
	flags.StringVar(&f.run.Out, "out", "", "the `DIR` for the results; the same command resumes it")
	flags.StringVar(&f.shard, "shard", "", "run only part `I/N`")
	flags.BoolVar(&f.run.NoStarts, "no-starts", false, "start from each scenario's state, and not from one of its starts")
	flags.BoolVar(&f.records, "records", false, "keep each episode's run record, under runs or the --out folder's runs")
	flags.StringArrayVar(&f.runs, "runs", nil, "for field trials, a run's `DIR` or a folder of runs; more may follow")
	flags.StringVar(&f.outcomes, "outcomes", "", "for field trials, the CSV `FILE` with the columns run and outcome")
}

func (f *trialFlags) check(flags *pflag.FlagSet, args []string) (err error) {
	r := &f.run
	if r.Shard, err = ledger.ParseShard(f.shard); err != nil {
		return err
	}
	switch {
	case len(args) == 0:
		return errors.New("name a scenario or a folder of them, as in `tci trials scenarios --seeds 10`")
	case r.Seeds < 1 || r.Seeds > maxSeeds || r.Jobs < 0 || r.Jobs > maxJobs:
		return fmt.Errorf("--seeds must be 1 to %d, and --jobs 1 to %d", maxSeeds, maxJobs)
	case !(f.modelSeconds >= minModelSeconds && f.modelSeconds <= maxModelSeconds):
		return fmt.Errorf("--model-seconds must be %g to %g", minModelSeconds, maxModelSeconds)
	case r.Visits < 1 || r.Visits > maxVisits:
		return fmt.Errorf("--visits must be 1 to %d", maxVisits)
	case flags.Changed("seed") && slices.ContainsFunc([]string{"seeds", "first-seed", "out", "shard"}, flags.Changed):
		return errors.New("--seed shows one episode, and keeps no results; for several, use --first-seed with --seeds")
	}
	if flags.Changed("goal") {
		if r.Goal, err = planner.CheckGoal(r.Goal); err != nil {
			return err
		}
	}
	r.NoLearning = f.panels.noLearning
	r.Scenarios, r.World, r.Plain = args, f.world.Options, bool(f.plain)
	r.Data = cmp.Or(f.world.data, os.Getenv("TCI_TESTDATA"))
	return nil
}

func (a *app) runTrials(ctx context.Context, f *trialFlags, narrated bool) (*trials.Summary, error) {
	c, err := f.models.load()
	if err != nil {
		return nil, err
	}
	run := f.run
	c.Model.Name, c.Labels = cmp.Or(c.Model.Name, standin.Perfect), cmp.Or(f.models.labels, configs.LabelsOff)
	if f.panels.simulate(&c); c.Model.Name == noModel {
		c.Model = configs.Model{}
	}
	printer := progress.New(os.Stderr, c.Secrets())
	if narrated {
		printer = progress.New(a.narration(), c.Secrets())
		run.First, run.Jobs, run.Say = f.world.Seed, 1, printer.Say
	}
	if len(c.Prompts)+len(c.FallbackModels)+len(c.SecondModel.Name) > 0 {
		printer.Say("note", "trials measure the named models with the built-in prompts, "+
			"so prompts, fallback_models and second_model are left out")
		c.Prompts, c.FallbackModels, c.SecondModel = nil, nil, configs.Model{}
	}
	parts, err := episode.NewSimAnswerers(c, printer, standin.Named)
	if err != nil {
		return nil, err
	}
	defer parts.Close()
	if run.Memory, err = episode.OpenMemory(c, printer); err != nil {
		return nil, err
	}
	if run.Config, run.Roles = c, rolesOf(parts); len(parts.Models) == 0 {
		run.Jobs = cmp.Or(run.Jobs, runtime.GOMAXPROCS(0))
	}
	run.Roles.AnswerTime = core.Seconds(f.modelSeconds)
	if !f.noNetworks {
		run.Roles.Detector = labels.Embedded()
	}
	if f.records && run.Out != "" {
		run.Records = filepath.Join(run.Out, "runs")
	} else if f.records {
		run.Records = c.Record.Dir
	}
	run.Begin = func(left, before int) (func(), error) {
		if left > 0 {
			if err := parts.Probe(ctx); err != nil || narrated {
				return func() {}, err
			}
		}
		return progressBar("episodes are done", left, before), nil
	}
	summary, err := run.Do(ctx)
	if errors.Is(err, errInterrupted) && run.Out != "" {
		err = fmt.Errorf("%w; the same command resumes it", errInterrupted)
	}
	return summary, err
}
