package record

import (
	"os"
	"path/filepath"
	"slices"

	"tci/core"
)

// Unfinished is an earlier run that sent commands, and has no verdict.
type Unfinished struct {
	Dir string `json:"record"`
	// Last is its last command, and Answered whether the robot's result is in the record.
	Last     core.Action `json:"last"`
	Answered bool        `json:"answered"`
	// Heat is true if it sent a command to a heat source.
	Heat bool `json:"heat"`
}

// Before looks at the latest run beside this one that sent a command, and reports whether it was cut off.
func (r *Run) Before() (Unfinished, bool) { return lastCutOff(filepath.Dir(r.Dir)) }

func lastCutOff(parent string) (Unfinished, bool) {
	const looked = 20
	folders, _ := os.ReadDir(parent) // Their names sort by time.
	for _, folder := range slices.Backward(folders[max(0, len(folders)-looked):]) {
		run := Unfinished{Dir: filepath.Join(parent, folder.Name())}
		events, _ := Read(run.Dir) // What is no record has no commands.
		for _, event := range events {
			switch data, _ := event.Decode(); data := data.(type) {
			case *core.Intent:
				run.Last, run.Answered, run.Heat = data.Command.Action, false, run.Heat || data.Heat
			case *core.Reply:
				run.Answered = true
			}
		}
		if run.Last.Verb != "" {
			return run, events[len(events)-1].Event != "verdict"
		}
	}
	return Unfinished{}, false
}
