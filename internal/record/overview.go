package record

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"tci/core"
)

// Shown is the strategy of a run in which a person showed a goal. Such a run is no trial.
const Shown = "shown"

// IsTrial is false of a dry run and of a demonstration.
func (s Start) IsTrial() bool { return s.Armed && s.Strategy != Shown }

// ReadStart returns a run's first event without reading the rest. It is nil if that is not a Start.
func ReadStart(dir string) (*Start, error) {
	file, err := os.Open(filepath.Join(dir, eventsFile))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	line, _ := bufio.NewReader(file).ReadBytes('\n') // Half a line is no event.
	var event Event
	_ = json.Unmarshal(line, &event)
	data, _ := event.Decode()
	start, _ := data.(*Start)
	return start, nil
}

// Overview is a run in brief. If the run has no verdict, Summary has only what its other events show.
type Overview struct {
	Start
	Summary
	Seconds float64
	// Commands counts those that were sent to the robot.
	Commands int
}

// Skim reads a run's overview. What is damaged in an event stays empty.
func Skim(dir string) (o Overview, err error) {
	events, err := Read(dir)
	heated := ""
	for _, event := range events {
		o.Seconds = event.T
		switch data, _ := event.Decode(); data := data.(type) {
		case *Start:
			o.Start = *data
		case *Goal:
			o.Goal = data.Goal
		case *Step:
			o.Steps++
		case *core.Intent:
			if o.Commands++; data.Heat {
				heated = cmp.Or(data.Command.Target, "a control")
			}
		case *Summary:
			data.Goal = cmp.Or(data.Goal, o.Goal)
			o.Summary = *data
		}
	}
	if o.Verdict == "" && heated != "" && !Open(dir) {
		o.Warning = HeatWarning(heated)
	}
	return o, err
}

// HeatWarning is the Warning of a run that operated a heat source, and was not verified.
func HeatWarning(control string) string {
	return fmt.Sprintf("a heat source may have been left on, since the robot operated %q; go and check it", control)
}

// Crashed returns the folder of a run under parent that has no verdict, and that no process is writing. It considers
// only the latest run that sent a command, and then the newest run.
func Crashed(parent string) (dir string, found bool) {
	if run, cutOff := lastCutOff(parent); cutOff && !Open(run.Dir) {
		return run.Dir, true
	}
	folders, _ := os.ReadDir(parent) // With no folder, there are no runs.
	for _, folder := range slices.Backward(folders) {
		if dir := filepath.Join(parent, folder.Name()); runName.MatchString(folder.Name()) {
			o, err := Skim(dir)
			return dir, err == nil && o.Verdict == "" && !Open(dir)
		}
	}
	return "", false
}
