package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"tci/configs"
	"tci/core"
	"tci/core/progress"
	"tci/internal/episode"
	"tci/internal/replay"
	"tci/planner"
	"tci/planner/lmm"
	"tci/scenarios/trials"
)

func (a *app) replayCommand() *cobra.Command {
	var flags modelFlags
	v := &episode.Video{Episode: episode.Episode{Clock: core.WallClock{}}}
	var recordDir, topic string
	cmd := &cobra.Command{
		Use:   "replay VIDEO|BAG|RUN",
		Short: "Tell and judge what a first-person video shows, or go over a recorded run",
		Long: `Of a VIDEO: say what happened, as state before, action and state after. With --goal or --task, also judge it.
No robot is used. A ROS BAG's image topic is replayed as a video, with its own times.

Of a RUN's folder: make its decisions again from the stored replies and evidence. The exit status is 1 if one
comes out otherwise. With --model, also show where that model would differ. A folder of runs is gone over run by run.`,
		Example: `  tci replay clip.mp4
  tci replay clip.mp4 --goal "turn on the kettle" --model ollama:qwen3-vl:4b-instruct --annotate out.mp4
  tci replay rosbag2_kitchen --topic /camera/color/image_raw --task heat-soup.yaml
  tci replay runs/RUN --model openai:other`,
		Args: arguments(1, 1),
		PostRun: func(*cobra.Command, []string) {
			if v.Described {
				a.status = statusFine
			}
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			config, err := flags.load()
			if err != nil {
				return err
			}
			config.Record.Dir = cmp.Or(recordDir, config.Record.Dir)
			v.Path, v.Config = args[0], config
			if episode.IsBag(v.Path) {
				return a.recorded(&v.Episode, func() error { return v.RunBag(cmd.Context(), topic) })
			}
			if _, err := os.Stat(v.Path); err == nil && topic != "" {
				return errors.New("--topic is for a ROS bag, and " + v.Path + " is none")
			}
			v.Path = runFolder(v.Path)
			switch info, err := os.Stat(v.Path); {
			case err != nil:
				return err
			case !info.IsDir():
				return a.recorded(&v.Episode, func() error { return v.Run(cmd.Context()) })
			case cmp.Or(v.Goal, v.TaskFile, v.Annotated) != "":
				return errors.New("--goal, --task and --annotate are for a video; a run has its own goal")
			case len(flags.prompts)+len(flags.fallbacks)+len(flags.second) > 0:
				return errors.New("--prompt, --fallback-model and --second-model are for a video; a run's stored requests go to --model as they are")
			}
			return a.replayRun(cmd.Context(), v.Path, config)
		},
	}
	flags.add(cmd.Flags())
	cmd.Flags().StringVar(&v.Goal, "goal", "", "the `GOAL` of the person in the video")
	cmd.Flags().StringVar(&v.TaskFile, "task", "", "a task `FILE`, in place of a goal")
	cmd.Flags().StringVar(&topic, "topic", "", "a bag's image `TOPIC`, if it has several")
	cmd.Flags().StringVar(&v.Annotated, "annotate", "", "write the video with its timeline to this MP4 `FILE`")
	cmd.Flags().StringVar(&recordDir, "record-dir", "", "the `DIR` that gets the replay's folder (default runs)")
	return cmd
}

func (a *app) replayRun(ctx context.Context, dir string, c configs.Config) error {
	printer, others := progress.New(a.narration(), c.Secrets()), map[planner.Kind]*lmm.Model{}
	for kind, section := range map[planner.Kind]configs.Model{
		planner.Transcribe: c.ReadModel, planner.Choose: c.ReadModel, planner.Exclude: c.ReadModel,
		planner.Point: c.PointModel, planner.FixChecks: c.PlanModel, planner.NextStep: c.PlanModel,
	} {
		if section = cmp.Or(section, c.Model); section.Name != "" {
			model, err := episode.OpenModel(episode.ModelOptions(c, section), printer)
			if err == nil {
				err = model.Probe(ctx)
			}
			if err != nil {
				return err
			}
			others[kind] = model
		}
	}
	if _, err := os.Stat(filepath.Join(dir, "events.jsonl")); err != nil {
		return a.replayFolder(ctx, dir, others, printer)
	}
	rerun, err := replay.Run(ctx, dir, func(kind planner.Kind) *lmm.Model { return others[kind] }, func(d replay.Decision) {
		printer.Say(d.Kind, fmt.Sprintf("%6.1f s  %s", d.T, d.Replayed))
		if !d.Reproduced {
			printer.Say("RECORDED", d.Recorded)
		}
		if d.Differs {
			printer.Say("DIFFERS", fmt.Sprintf("%s (%s)", d.Other, filepath.Join(dir, d.Picture)))
		}
	})
	if err != nil {
		return err
	}
	if len(others) > 0 {
		printer.Say("differs", fmt.Sprintf("in %d answers", rerun.Differences))
	}
	if rerun.Reproduced {
		printer.Say("replayed", "every decision came out as recorded")
	} else {
		printer.Say("replayed", "some decisions came out otherwise")
		a.status = statusFailed
	}
	return a.printIfJSON(rerun)
}

func (a *app) replayFolder(ctx context.Context, dir string, others map[planner.Kind]*lmm.Model, printer *progress.Printer) error {
	runs, err := trials.RunsIn(dir)
	if err != nil {
		return err
	}
	all, err := replay.RunAll(ctx, runs, func(kind planner.Kind) *lmm.Model { return others[kind] }, func(run replay.FolderRun) {
		switch {
		case run.Error != "":
			printer.Say("DAMAGED", run.Error)
		case !run.Reproduced:
			printer.Say("OTHERWISE", fmt.Sprintf("%s: %s, recorded as %s", run.Record, run.Verdict, run.Recorded))
		case run.Differences > 0:
			printer.Say("DIFFERS", fmt.Sprintf("%s: %s, in %d answers", run.Record, run.Verdict, run.Differences))
		default:
			printer.Say("run", fmt.Sprintf("%s: %s", run.Record, run.Verdict))
		}
	})
	if err != nil {
		return err
	}
	for _, kind := range slices.Sorted(maps.Keys(all.Agreement)) {
		n := all.Agreement[kind]
		printer.Say("agrees", fmt.Sprintf("%s: %d of %d answers (%.0f-%.0f%%)", kind, n.Agreed, n.Asked, n.Interval[0], n.Interval[1]))
	}
	if len(others) > 0 && len(all.Agreement) == 0 {
		printer.Say("note", "these runs asked no model anything that the other could be asked")
	}
	same := core.Filter(all.Runs, func(run replay.FolderRun) bool { return run.Reproduced })
	printer.Say("replayed", fmt.Sprintf("%d of %d runs came out as recorded", len(same), len(runs)))
	if !all.Reproduced {
		a.status = statusFailed
	}
	return a.printIfJSON(all)
}
