package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"tci/core"
	"tci/internal/devices"
	"tci/internal/episode"
	"tci/internal/record"
)

func (a *app) runCommand() *cobra.Command {
	var flags modelFlags
	var panels memoryFlags
	var taskFile, recordDir string
	e := &episode.Episode{Clock: core.WallClock{}}
	cmd := &cobra.Command{
		Use:   `run ["GOAL"] --config FILE`,
		Short: "Pursue one goal, or follow a task file, with a camera and a robot",
		Example: `  tci run "turn off the lights" --config lab.yaml          # Shows what it would send.
  tci run "turn off the lights" --config lab.yaml --arm
  tci run --task hot-chocolate.yaml --config lab.yaml --arm
  tci run --goal-sound goal.wav --config lab.yaml --model gemini:gemini-flash-latest`,
		Args: arguments(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			config, err := flags.load()
			config.Record.Dir = cmp.Or(recordDir, config.Record.Dir)
			panels.apply(&config)
			e.Config, e.NoLearning = config, panels.noLearning
			return a.recorded(e, func() error {
				err := cmp.Or(err, e.TakeGoal(strings.Join(args, ""), taskFile), devices.CheckLive(config, flags.config, e.Armed), e.RecallUnfinished())
				if err != nil {
					return err
				}
				return e.RunLive(cmd.Context(), a.logger())
			})
		},
	}
	flags.add(cmd.Flags())
	panels.add(cmd.Flags(), "the config's, or $TCI_PANELS")
	(*strategy)(&e.Plain).add(cmd.Flags())
	cmd.Flags().StringVar(&taskFile, "task", "", "a task `FILE`, with the goal's steps and checks")
	cmd.Flags().StringVar(&e.GoalSound, "goal-sound", "", "a sound `FILE` with the goal spoken, for a model that hears")
	cmd.Flags().BoolVar(&e.Armed, "arm", false, "let the robot move")
	cmd.Flags().BoolVar(&e.Confirm, "confirm", false, "show each control before it is operated, and wait for a yes")
	cmd.Flags().StringVar(&recordDir, "record-dir", "", "the `DIR` that gets the run's folder (default runs)")
	return cmd
}

// recorded runs the body inside the episode's record. It narrates the run, prints its summary, and sets the exit status.
func (a *app) recorded(e *episode.Episode, body func() error) error {
	e.Narration = a.narration()
	e.Report = func(s record.Summary) error {
		a.status = verdictStatus[s.Verdict]
		return a.printIfJSON(s)
	}
	return e.Recorded(body)
}

var verdictStatus = map[core.Verdict]int{
	core.Verified: statusFine, core.Failed: statusFailed, core.Impossible: statusFailed, core.Unknown: statusUnknown,
}
