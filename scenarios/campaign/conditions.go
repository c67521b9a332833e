package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"tci/configs"
	"tci/core/progress"
	"tci/core/yamlfile"
	"tci/internal/episode"
	"tci/internal/serve"
	"tci/internal/serve/daemon"
)

// OpenCondition returns a runner with the config's models, and no devices yet. The caller closes its Answerers.
// It refuses a condition under which nothing could answer for some goal.
func (f *File) OpenCondition(i int, c configs.Config) (_ *serve.Runner, err error) {
	condition, key := f.Conditions[i], yamlfile.Item("conditions", i)
	if condition.Memory == MemoryOff {
		c.Panels = configs.PanelsOff
	} else if condition.Memory != "" && c.PanelsDir() == "" {
		return nil, f.Source.Errorf(key+".memory", "needs a folder of panels; set panels in the config, or give --panels DIR")
	}
	runner := &serve.Runner{
		Config: c, Plain: condition.Strategy == "plain", NoLearning: condition.Memory != MemoryLearn, Narration: io.Discard,
	}
	quiet := progress.New(io.Discard, c.Secrets())
	if runner.Answerers, err = episode.NewAnswerers(c, quiet); err != nil {
		return nil, f.Source.Errorf(key, "cannot be used: %v", err)
	}
	for g, goal := range f.Goals {
		e, parts := &episode.Episode{Config: c, Plain: runner.Plain, Printer: quiet}, *runner.Answerers
		e.Summary.Goal = goal.Words
		if err = e.Remember(&parts); err == nil {
			_, err = parts.Roles(goal.Task)
		}
		if err = cmp.Or(err, e.Memory.CheckForbidden()); err != nil {
			runner.Answerers.Close()
			return nil, f.Source.Errorf(yamlfile.Item("goals", g), "cannot be run under the condition %q: %v", condition.Name, err)
		}
	}
	return runner, nil
}

// Serve starts a daemon with its console, and runs the trials that are left. conditions has a runner for each condition.
func (r *Results) Serve(ctx context.Context, conditions []*serve.Runner, options serve.Options) error {
	for i, condition := range conditions {
		if r.File.Conditions[i].Memory == MemoryLearn {
			own := filepath.Join(r.Dir, fmt.Sprint("panels-", i+1))
			if err := copyOnce(condition.Config.PanelsDir(), own); err != nil {
				return err
			}
			condition.Config.Panels = own
		}
	}
	options.Campaign = new(r.Progress("starting"))
	return serve.Run(ctx, options, func(server *serve.Server) error {
		for _, condition := range conditions {
			server.Share(condition)
		}
		runner := Runner{
			Results: r, Daemon: server.Daemon, Say: server.Printer.Say, Keyboard: server.Printer.Keyboard(os.Stdin).Ask,
			PartsTimeout: options.Config.Robot.ConnectTimeout + options.Config.Camera.Timeout,
			Ready:        func(ctx context.Context, condition int) error { return conditions[condition].Answerers.Probe(ctx) },
			Pursue: func(ctx context.Context, job *daemon.Job, goal Goal, condition int) daemon.Outcome {
				job.Place = goal.Place
				return conditions[condition].Run(ctx, job)
			},
		}
		defer time.Sleep(time.Second) // Open consoles get to see how it ended.
		return runner.Run(ctx)
	})
}

// copyOnce gives a condition that learns its own panels, so that it teaches no other condition.
// The folder is renamed into place, so that a crash leaves no half copy.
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
