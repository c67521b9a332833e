package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tci/core"
	"tci/core/av"
	"tci/core/ledger"
	"tci/internal/episode"
	"tci/perception/labels"
	"tci/planner"
	"tci/planner/lmm"
	"tci/scenarios/eval"
)

type evalFlags struct {
	models  modelFlags
	run     eval.Run
	shard   string
	without []string
	// temporary is true if the results' folder is removed afterwards.
	temporary bool
}

func (a *app) evalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "eval", Short: "Score a model on SWITCH, OmniGUI, pointing or reading, or judge its videos",
		Example: "  tci eval switch SWITCH-Basic --model ollama:qwen3-vl:4b-instruct --out results\n  tci eval compare plain-results results",
		Args:    cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(
		a.benchmarkCommand(eval.Switch, "DIR", "Score a model on the SWITCH benchmark"),
		a.benchmarkCommand(eval.OmniGUI, "DIR", "Score a model on the OmniGUI benchmark"),
		a.benchmarkCommand(eval.Grounding, "FILE.jsonl", "Score pointing, by a model, the label reader or both"),
		a.readingCommand(),
		a.benchmarkCommand(eval.Rollout, "DIR", "Judge the videos that a world model made"),
		a.rescoreCommand(),
		mergeCommand("eval", func(out string, parts []string) error { return a.printSummary(eval.Merge(out, parts)) }),
		a.compareCommand(),
	)
	return cmd
}

func (a *app) benchmarkCommand(name, argument, short string) *cobra.Command {
	f := &evalFlags{run: eval.Run{Settings: eval.Settings{Benchmark: name}}}
	cmd := &cobra.Command{
		Use:     name + " " + argument + " --out DIR",
		Short:   short,
		Long:    short + ". Run it again with the same --out to resume.",
		Example: fmt.Sprintf("  tci eval %s %s --model ollama:qwen3-vl:4b-instruct --out results --limit 50", name, argument),
		Args:    arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			f.run.Data, f.run.Settings.WholeVideo = args[0], name == eval.Switch && !cmd.Flags().Changed("frames")
			if err := f.check(); err != nil {
				return err
			}
			return a.evaluate(cmd.Context(), f)
		},
	}
	flags, s := cmd.Flags(), &f.run.Settings
	f.models.addMain(flags)
	f.models.addPrompts(flags)
	flags.StringVar(&f.run.Out, "out", "", "the `DIR` for the results and reports")
	s.Strategy = eval.Default
	if name != eval.Rollout {
		flags.StringVar(&s.Strategy, "strategy", eval.Default, "default, or plain for one bare request a question")
	}
	flags.IntVar(&f.run.Selection.Limit, "limit", 0, "ask only `N` questions (of OmniGUI, episodes), spread evenly")
	flags.StringSliceVar(&f.run.Selection.Only, "only", nil, "ask only these folders, tasks, forms, apps or dimensions")
	flags.IntVar(&f.run.Workers, "workers", 1, "requests at a time, up to 64")
	flags.StringVar(&f.shard, "shard", "", "ask only part `I/N`")
	if name != eval.Grounding {
		flags.StringVar(&f.models.read, "read-model", "", "`PROVIDER:NAME` for the blind readings")
	}
	if name == eval.Switch || name == eval.OmniGUI {
		flags.IntVar(&s.Frames, "frames", 8,
			"the most frames of one video, 2 to 32; unless this is given, SWITCH sends a model that takes video the whole clip")
		flags.IntVar(&s.Pictures, "pictures", 20, "the most pictures in one request, 10 to 160")
	}
	if name == eval.Switch {
		flags.StringVar(&f.run.Answers, "answers", "", "score the withheld questions too, by this `FILE` from tci export")
	}
	if name == eval.OmniGUI {
		flags.StringSliceVar(&f.without, "without", nil, "leave out audio, video or both")
		flags.BoolVar(&s.Hears, "hears", false, "send the sound itself, and not a list of its beeps")
	}
	return cmd
}

func (f *evalFlags) check() error {
	s, selection := &f.run.Settings, &f.run.Selection
	for i, name := range f.without {
		f.without[i] = strings.ToLower(strings.TrimSpace(name))
	}
	s.Without = strings.Join(slices.Compact(slices.Sorted(slices.Values(f.without))), ",")
	shard, err := ledger.ParseShard(f.shard)
	if err != nil {
		return err
	}
	selection.Shard, selection.Shards = shard.Number, shard.Of
	hasVideos := s.Benchmark == eval.Switch || s.Benchmark == eval.OmniGUI
	switch {
	case f.run.Out == "":
		return errors.New("name a folder for the results with --out DIR")
	case s.Strategy != eval.Default && s.Strategy != eval.Plain:
		return fmt.Errorf("--strategy is %q; use default or plain", s.Strategy)
	case selection.Limit < 0 || f.run.Workers < 1 || f.run.Workers > 64:
		return errors.New("--limit must be 0 or more, and --workers 1 to 64")
	case hasVideos && (s.Frames < 2 || s.Frames > 32 || s.Pictures < 10 || s.Pictures > 160):
		return errors.New("--frames must be 2 to 32, and --pictures 10 to 160, since a question can have five videos")
	case !slices.Contains([]string{"", "audio", "video", "audio,video"}, s.Without):
		return fmt.Errorf("--without is %q; use audio, video or audio,video", s.Without)
	}
	return nil
}

func (a *app) evaluate(ctx context.Context, f *evalFlags) error {
	config, err := f.models.load()
	if err != nil {
		return err
	}
	run := f.run
	run.Secrets, run.Progress = config.Secrets(), func(left, before int) func() { return progressBar("questions are answered", left, before) }
	if run.Prompts, err = planner.LoadPrompts(config.Prompts); err != nil {
		return err
	}
	benchmark, plain := run.Settings.Benchmark, run.Settings.Strategy == eval.Plain
	reading, judging, grounding := benchmark == eval.Reading, benchmark == eval.Rollout, benchmark == eval.Grounding
	if config.Model.Name != "" && !reading {
		if run.Model, err = lmm.New(episode.ModelOptions(config, config.Model)); err != nil {
			return err
		}
	}
	// A config's read_model is the robot's, and is no part of the model that is scored.
	if f.models.read != "" && !plain {
		if run.Reader, err = lmm.New(episode.ModelOptions(config, config.ReadModel)); err != nil {
			return err
		}
	}
	if judging && run.Model == nil && run.Reader != nil {
		return errors.New("--read-model stands beside --model; name a lone model with --model")
	}
	if dir := config.LabelsDir(); dir != "" && (grounding || judging || reading) && !plain {
		reader, err := labels.Open(dir)
		if err != nil {
			return err
		}
		defer reader.Close()
		run.Labels = reader
	}
	if grounding && !plain {
		run.Detector = labels.Embedded()
	}
	if run.Model == nil && run.Detector == nil && !judging && !reading {
		return errors.New("name the model to score with --model PROVIDER:NAME")
	}
	av.CollectOften()
	av.UnmapFreedFrames()
	summary, err := run.Do(ctx)
	if f.temporary && summary != nil {
		summary.ForgetFolder()
	}
	if errors.Is(err, errInterrupted) && !f.temporary {
		err = fmt.Errorf("%w; the same command resumes it", errInterrupted)
	}
	return a.printSummary(summary, err)
}

// printSummary takes a summary, an error or both.
func (a *app) printSummary(s *eval.Summary, err error) error {
	if s == nil {
		return err
	}
	switch err = cmp.Or(err, a.printResult(s)); {
	case err != nil:
		return err
	case s.Asked == 0 && len(s.Skipped) > 0:
		return fmt.Errorf("no question could be asked: %s", s.Skipped[0].Reason)
	case s.Asked > 0 && len(s.Failed) == s.Asked:
		return core.Unusable("every request failed: %s", s.Failed[0].Reason)
	}
	return nil
}
