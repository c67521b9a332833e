// Package episode takes one goal from a config to a finished record. It opens the models and the panels, records the run,
// and has internal/session drive the robot. tci run, demo, serve and replay share it.
package episode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"runtime/debug"
	"slices"
	"strings"

	"tci/configs"
	"tci/core"
	"tci/core/progress"
	"tci/internal/handeye"
	"tci/internal/memory"
	"tci/internal/record"
	"tci/internal/session"
	"tci/planner"
	"tci/planner/lmm"
)

// Episode is one run of the loop, live or in the demo, with its record.
type Episode struct {
	Config  configs.Config
	Clock   core.Clock
	Armed   bool
	Confirm bool
	// Plain acts, and then asks the model whether it worked. NoLearning stores nothing in the panels.
	Plain, NoLearning bool
	Printer           *progress.Printer
	Record            *record.Run
	Task              *planner.Task
	Memory            *memory.Memory
	Summary           record.Summary
	// GoalSound is the file of a spoken goal.
	GoalSound string
	watching  bool
	// Listener, if set, stands between the loop and the record.
	Listener record.Store
	// Person, if set, is asked in place of whoever is at the terminal.
	Person func(ctx context.Context, question string) (string, error)
	// ArmOut is true if the last command of an earlier run may have left the arm out.
	ArmOut bool
	// Attendant, if set, gives the loop its people in place of the keyboard.
	Attendant func(*session.Session)
	// Narration gets the lines that a person reads. Report, if set, gets the summary at the end.
	Narration io.Writer
	Report    func(record.Summary) error
	// Shown is true of a demonstration, and Taught has the goals that it stored.
	Shown  bool
	Taught []string
}

// Recorded runs the body inside a record, which ends with a verdict whatever happens.
func (e *Episode) Recorded(body func() error) (err error) {
	secrets := e.Config.Secrets()
	e.Printer = progress.New(e.Narration, secrets)
	Prune(e.Config.Record, e.Printer.Say)
	if e.Record, err = record.Create(e.Config.Record.Dir, e.Clock, secrets); err != nil {
		return err
	}
	e.Record.PanelsOnly = e.Config.Record.Pictures == configs.PanelPictures
	s := &e.Summary
	s.Result, s.Answers, s.Record = record.NoResult(), map[string]int{}, e.Record.Dir
	start := record.Start{Build: Build(), Time: e.Clock.Now(), Armed: e.Armed, Strategy: e.strategy(), Settings: e.Config}
	if err = e.Log().Add(start); err == nil {
		err = e.journal().Room()
	}
	if err == nil {
		err = body()
	}
	Prune(e.Config.Record, e.Printer.Say) // While this run's own record is open, and so is kept.
	s.Usage = e.Record.Usage()
	for _, usage := range s.Usage {
		s.Tokens.Add(usage.Tokens)
		s.ModelSeconds += usage.Seconds
	}
	if s.ModelCalls += e.Record.ModelCalls(); err != nil {
		s.Error = secrets.Apply(err.Error())
		s.Reason = s.Error
	}
	err = cmp.Or(err, errors.Join(e.Log().Add(s), e.Record.Close()))
	if s.Error == "" {
		e.printEnding()
	}
	if s.Warning != "" {
		e.Printer.Say("WARNING", s.Warning)
	}
	e.Printer.Say("record", s.Record)
	if e.Report != nil {
		err = cmp.Or(err, e.Report(*s))
	}
	return err
}

func (e *Episode) strategy() string {
	if e.Shown {
		return record.Shown
	}
	if e.Plain {
		return "plain"
	}
	return "default"
}

func (e *Episode) printEnding() {
	s := e.Summary
	if e.Shown {
		e.Printer.Say("taught", s.Reason)
		return
	}
	e.Printer.Say(strings.ToUpper(string(s.Verdict)), s.Reason)
	if s.Achieved != nil {
		truth := "the goal was NOT achieved"
		if *s.Achieved {
			truth = "the goal was achieved"
		}
		e.Printer.Say("truth", truth)
	}
	var counts []string
	for _, source := range slices.Sorted(maps.Keys(s.Answers)) {
		counts = append(counts, fmt.Sprintf("%s %d", source, s.Answers[source]))
	}
	e.Printer.Say("answers", strings.Join(counts, ", "))
	if s.Tokens != (lmm.Tokens{}) {
		e.Printer.Say("tokens", fmt.Sprintf("%d in and %d out, in %.1f s", s.Tokens.Input, s.Tokens.Output, s.ModelSeconds))
	}
}

// Assign settles who answers what, says so, and checks that the models are there.
func (e *Episode) Assign(ctx context.Context, parts *Answerers) (err error) {
	s := &e.Summary
	if s.Roles, err = parts.Roles(e.Task); err != nil {
		return err
	}
	e.Printer.Say("goal", s.Goal)
	names := map[string]string{
		planner.SourceTask: "the task file", core.SourceLabels: "the label reader", core.SourceMemory: "the stored panels",
		"": "nothing", standInProvider: "a stand-in that knows the true state",
	}
	for _, role := range [][2]string{{"plans", s.Roles.Plan}, {"points", s.Roles.Point}, {"reads", s.Roles.Read}} {
		e.Printer.Say(role[0], cmp.Or(names[role[1]], role[1]))
	}
	if parts.Remembers && s.Roles.Point != core.SourceMemory {
		e.Printer.Say("note", "the stored panels are asked first")
	}
	if parts.Labels == nil && !parts.Remembers && e.Config.Labels != configs.LabelsOff {
		e.Printer.Say("note", "there is no label reader to find and check printed names; `make model` sets it up")
	}
	e.watch(parts)
	if err := e.Log().Add(record.Goal{Goal: s.Goal, Task: e.Task, Roles: s.Roles}); err != nil {
		return err
	}
	return parts.Probe(ctx)
}

// watch records the models' calls from now on.
func (e *Episode) watch(parts *Answerers) {
	if e.watching {
		return
	}
	e.watching = true
	for _, model := range parts.Models {
		e.Record.Watch(model)
	}
}

// Log writes events to the record, and lines to the narration.
func (e *Episode) Log() record.Log {
	return record.Log{Store: cmp.Or[record.Store](e.Listener, e.Record), Say: e.Printer.Say}
}

// Drive wires the session, and has run take it to a robot.
func (e *Episode) Drive(parts *Answerers, run func(session.Session) (record.Result, error)) (err error) {
	s := session.Session{
		Config: e.Config, Goal: e.Summary.Goal, Task: e.Task, Armed: e.Armed, Confirming: e.Confirm, Plain: e.Plain,
		NoLearning: e.NoLearning, ArmOut: e.ArmOut,
		Clock: e.Clock, Planner: &parts.Planner, Memory: e.Memory, Log: e.Log(), Journal: e.journal(), Ask: e.Person,
	}
	if e.Config.Camera.URL != "" {
		s.HandEye = handeye.Path(e.Config.Record.Dir)
	}
	e.attend(&s)
	e.Summary.Result, err = run(s)
	maps.Copy(e.Summary.Answers, parts.Answers())
	return err
}

// Build names the commit that the program was built from, if that is known.
func Build() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version + " " + info.GoVersion
	}
	return "unknown"
}
