package main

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

// episode is one run of the loop, live or in the demo, with its record.
type episode struct {
	config  configs.Config
	clock   core.Clock
	armed   bool
	confirm bool
	plain   strategy
	printer *progress.Printer
	record  *record.Run
	task    *planner.Task
	panels  memoryFlags
	memory  *memory.Memory
	summary summary
	// goalSound is the file of a spoken goal.
	goalSound string
	watching  bool
	// listener, if set, stands between the loop and the record.
	listener record.Store
	// person, if set, is asked in place of whoever is at the terminal.
	person func(ctx context.Context, question string) (string, error)
	// armOut is true if the last command of an earlier run may have left the arm out.
	armOut bool
	// attendant, if set, gives the loop its people in place of the keyboard.
	attendant func(*session.Session)
	// narration, if set, gets the lines in place of the terminal.
	narration io.Writer
	// shown is true of a demonstration, and taught has the goals that it stored.
	shown  bool
	taught []string
}

// summary is what --json prints.
type summary = record.Summary

// recorded runs the body inside a record, which ends with a verdict whatever happens.
func (a *app) recorded(e *episode, body func() error) (err error) {
	secrets := e.config.Secrets()
	e.printer = progress.New(cmp.Or[io.Writer](e.narration, a.narration()), secrets)
	prune(e.config.Record, e.printer.Say)
	if e.record, err = record.Create(e.config.Record.Dir, e.clock, secrets); err != nil {
		return err
	}
	e.record.PanelsOnly = e.config.Record.Pictures == configs.PanelPictures
	s := &e.summary
	s.Result, s.Answers, s.Record = record.NoResult(), map[string]int{}, e.record.Dir
	start := record.Start{Build: build(), Time: e.clock.Now(), Armed: e.armed, Strategy: e.strategy(), Settings: e.config}
	if err = e.log().Add(start); err == nil {
		err = e.journal().Room()
	}
	if err == nil {
		err = body()
	}
	prune(e.config.Record, e.printer.Say) // While this run's own record is open, and so is kept.
	s.Usage = e.record.Usage()
	for _, usage := range s.Usage {
		s.Tokens.Add(usage.Tokens)
		s.ModelSeconds += usage.Seconds
	}
	if s.ModelCalls += e.record.ModelCalls(); err != nil {
		s.Error = secrets.Apply(err.Error())
		s.Reason = s.Error
	}
	err = cmp.Or(err, errors.Join(e.log().Add(s), e.record.Close()))
	a.status = map[core.Verdict]int{core.Verified: statusFine, core.Failed: statusFailed, core.Impossible: statusFailed, core.Unknown: statusUnknown}[s.Verdict]
	if s.Error == "" {
		e.printEnding()
	}
	if s.Warning != "" {
		e.printer.Say("WARNING", s.Warning)
	}
	e.printer.Say("record", s.Record)
	if a.json {
		err = cmp.Or(err, printJSON(s))
	}
	return err
}

func (e *episode) strategy() string {
	if e.shown {
		return record.Shown
	}
	return e.plain.String()
}

func (e *episode) printEnding() {
	s := e.summary
	if e.shown {
		e.printer.Say("taught", s.Reason)
		return
	}
	e.printer.Say(strings.ToUpper(string(s.Verdict)), s.Reason)
	if s.Achieved != nil {
		e.printer.Say("truth", map[bool]string{true: "the goal was achieved", false: "the goal was NOT achieved"}[*s.Achieved])
	}
	var counts []string
	for _, source := range slices.Sorted(maps.Keys(s.Answers)) {
		counts = append(counts, fmt.Sprintf("%s %d", source, s.Answers[source]))
	}
	e.printer.Say("answers", strings.Join(counts, ", "))
	if s.Tokens != (lmm.Tokens{}) {
		e.printer.Say("tokens", fmt.Sprintf("%d in and %d out, in %.1f s", s.Tokens.Input, s.Tokens.Output, s.ModelSeconds))
	}
}

// assign settles who answers what, says so, and checks that the models are there.
func (e *episode) assign(ctx context.Context, parts *answerers) (err error) {
	s := &e.summary
	if s.Roles, err = parts.Roles(e.task); err != nil {
		return err
	}
	e.printer.Say("goal", s.Goal)
	names := map[string]string{planner.SourceTask: "the task file", planner.SourceLabels: "the label reader", planner.SourceMemory: "the stored panels", "": "nothing", "sim": "a stand-in that knows the true state"}
	for _, role := range [][2]string{{"plans", s.Roles.Plan}, {"points", s.Roles.Point}, {"reads", s.Roles.Read}} {
		e.printer.Say(role[0], cmp.Or(names[role[1]], role[1]))
	}
	if parts.Remembers && s.Roles.Point != planner.SourceMemory {
		e.printer.Say("note", "the stored panels are asked first")
	}
	if parts.Labels == nil && !parts.Remembers && e.config.Labels != configs.LabelsOff {
		e.printer.Say("note", "there is no label reader to find and check printed names; `make model` sets it up")
	}
	e.watch(parts)
	if err := e.log().Add(record.Goal{Goal: s.Goal, Task: e.task, Roles: s.Roles}); err != nil {
		return err
	}
	return parts.probe(ctx)
}

// watch records the models' calls from now on.
func (e *episode) watch(parts *answerers) {
	if e.watching {
		return
	}
	e.watching = true
	for _, model := range parts.models {
		e.record.Watch(model)
	}
}

func (e *episode) log() record.Log {
	return record.Log{Store: cmp.Or[record.Store](e.listener, e.record), Say: e.printer.Say}
}

// drive wires the session, and has run take it to a robot.
func (e *episode) drive(parts *answerers, run func(session.Session) (record.Result, error)) (err error) {
	s := session.Session{
		Config: e.config, Goal: e.summary.Goal, Task: e.task, Armed: e.armed, Confirming: e.confirm, Plain: bool(e.plain),
		NoLearning: e.panels.noLearning, ArmOut: e.armOut,
		Clock: e.clock, Planner: &parts.Planner, Memory: e.memory, Log: e.log(), Journal: e.journal(), Ask: e.person,
	}
	if e.config.Camera.URL != "" {
		s.HandEye = handeye.Path(e.config.Record.Dir)
	}
	e.attend(&s)
	e.summary.Result, err = run(s)
	maps.Copy(e.summary.Answers, parts.Answers())
	return err
}

// build names the commit that the program was built from, if that is known.
func build() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version + " " + info.GoVersion
	}
	return "unknown"
}
