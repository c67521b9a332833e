package episode

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"go.uber.org/zap"

	"tci/core"
	"tci/core/pix"
	"tci/internal/agent/nav"
	"tci/internal/devices"
	"tci/internal/record"
	"tci/internal/session"
	"tci/perception"
	"tci/planner"
)

// RunLive pursues the goal with the config's camera and robot. It builds the parts in order, and releases them in reverse.
func (e *Episode) RunLive(ctx context.Context, log *zap.Logger) error {
	lens, err := devices.Lens(e.Config.Camera)
	if err != nil {
		return err
	}
	parts, err := NewAnswerers(e.Config, e.Printer)
	if err != nil {
		return err
	}
	defer parts.Close()
	if e.GoalSound != "" {
		if err := e.hearGoal(ctx, parts); err != nil {
			return err
		}
	}
	if err := e.Remember(parts); err != nil {
		return err
	}
	if err := e.Assign(ctx, parts); err != nil {
		return err
	}
	camera, err := devices.OpenSource(e.Config.Camera, e.Clock, log)
	if err != nil {
		return err
	}
	defer camera.Close()
	defer e.Film(camera)()
	return e.Drive(parts, func(s session.Session) (record.Result, error) {
		return s.Run(ctx, camera, lens, devices.Dialer(e.Config.Robot))
	})
}

// TakeGoal is SetGoal, unless the goal is spoken. A spoken goal waits until there are models to hear it.
func (e *Episode) TakeGoal(goal, taskFile string) error {
	if e.GoalSound == "" {
		return e.SetGoal(goal, taskFile)
	}
	if goal+taskFile != "" {
		return errors.New("give one of a goal, --task and --goal-sound")
	}
	return nil
}

// SetGoal takes a goal in words, or a task file.
func (e *Episode) SetGoal(goal, taskFile string) (err error) {
	if taskFile != "" {
		if goal != "" {
			return errors.New("give a goal or --task, not both; a task file has its own goal")
		}
		if e.Task, err = planner.LoadTask(taskFile); err != nil {
			return err
		}
		goal = e.Task.Goal
	}
	e.Summary.Goal, err = planner.CheckGoal(goal)
	return err
}

// Film records the camera until stop is called, if record.video asks for that. A video that fails does not end the run.
func (e *Episode) Film(camera perception.Source) (stop func()) {
	if !e.Config.Record.Video || !e.Config.Camera.Live() {
		return func() {}
	}
	end := e.journal().Film(camera)
	return func() {
		if err := end(); err != nil {
			e.Printer.Say("WARNING", "the run's video was cut short: "+err.Error())
		}
	}
}

// attend gives the loop the person at the keyboard.
func (e *Episode) attend(s *session.Session) {
	if e.Attendant != nil {
		e.Attendant(s)
		return
	}
	keyboard := e.Printer.Keyboard(os.Stdin)
	if s.Ask == nil && keyboard.Terminal {
		s.Ask = keyboard.Ask
	}
	if !e.Confirm {
		return
	}
	s.Confirm = func(ctx context.Context, p nav.Proposal) bool {
		const columns = 64
		surroundings := p.Box.Rect().Inset(-p.Box.LongSide()).Intersect(p.Picture.Rect)
		e.Printer.Show(pix.Within(pix.Crop(p.Picture, surroundings), columns))
		e.Printer.Say("target", filepath.Join(e.Record.Dir, p.File))
		return keyboard.Agrees(ctx, p.Action.String()+"?")
	}
}

// RecallUnfinished tells of an earlier run that was killed. Such a run is never resumed.
func (e *Episode) RecallUnfinished() error {
	earlier, found := e.Record.Before()
	// A retract may have been cut off too, and a second retract does no harm.
	e.ArmOut = earlier.Last.Verb.UI() || earlier.Last.Verb == core.Retract
	if !found {
		return nil
	}
	text := fmt.Sprintf("the run in %s has no verdict, and is not resumed; its last command was %s", earlier.Dir, earlier.Last)
	if !earlier.Answered {
		text += ", which may or may not have run"
	}
	e.Printer.Say("note", text)
	if earlier.Heat {
		e.Printer.Say("WARNING", "that run may have left a heat source on; go and check it")
	}
	return e.Log().Add(earlier)
}
