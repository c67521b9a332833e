// Package campaign runs a list of goals on a robot, many times under each of some conditions, and makes the table.
// docs/field-trials.md is its manual.
package campaign

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"tci/core/yamlfile"
	"tci/planner"
)

const (
	version = 1
	// A larger campaign would take a robot months.
	maxTrials, maxConditions = 10_000, 12
	maxName                  = 80
)

// How a condition uses the stored panels.
const (
	MemoryOff   = "off"
	MemoryOn    = "on"
	MemoryLearn = "learn"
)

// File is a campaign as it is written.
type File struct {
	Version int    `yaml:"version"`
	Name    string `yaml:"name"`
	Seed    int    `yaml:"seed"`
	Repeats int    `yaml:"repeats"`
	// Reset and Truth are shell commands. Where a command is empty, a person is asked.
	Reset      string        `yaml:"reset"`
	Truth      string        `yaml:"truth"`
	Timeout    time.Duration `yaml:"command_timeout"`
	Goals      []Goal        `yaml:"goals"`
	Conditions []Condition   `yaml:"conditions"`

	// Source places later errors at their lines.
	Source *yamlfile.File
	dir    string
}

// Goal is one row of the table. It has words or a task.
type Goal struct {
	Name     string `yaml:"name"`
	Words    string `yaml:"goal"`
	TaskFile string `yaml:"task"`
	Place    string `yaml:"place"`
	// Dead is true if its control has been made to do nothing, so that the right verdict is failed.
	Dead  bool   `yaml:"dead"`
	Reset string `yaml:"reset" json:"-"`
	Truth string `yaml:"truth" json:"-"`
	Task  *planner.Task
}

// SetShorthand lets the words stand for the goal.
func (g *Goal) SetShorthand(words string) { g.Words = words }

// Condition is how the goals are pursued. What it leaves out is the config's.
type Condition struct {
	Name       string `yaml:"name"`
	Model      string `yaml:"model"`
	ModelURL   string `yaml:"model_url"`
	ReadModel  string `yaml:"read_model"`
	PointModel string `yaml:"point_model"`
	PlanModel  string `yaml:"plan_model"`
	Strategy   string `yaml:"strategy"`
	Memory     string `yaml:"memory"`
}

// Load reads and checks a campaign. Its paths and commands are from its own folder.
func Load(path string) (*File, error) {
	data, err := yamlfile.Read(path)
	if err != nil {
		return nil, err
	}
	f := &File{Seed: 1, Timeout: 5 * time.Minute, dir: filepath.Dir(path)}
	if f.Source, err = yamlfile.Decode(path, data, f); err != nil {
		return nil, err
	}
	c := &yamlfile.Checker{File: f.Source, Err: f.Source.CheckVersion(f.Version, version)}
	f.Name = cmp.Or(f.Name, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
	if !f.Source.Has("conditions") {
		f.Conditions = []Condition{{Name: "default"}}
	}
	c.Need(len(f.Goals) > 0, "goals", "is empty; list goals or tasks, such as `- turn off the lights`")
	c.Need(len(f.Conditions) > 0 && len(f.Conditions) <= maxConditions, "conditions", "must have 1 to %d entries", maxConditions)
	c.Need(f.Repeats > 0, "repeats", "must say how often each goal is tried under each condition, such as 10")
	c.Need(f.Repeats <= maxTrials/max(1, len(f.Goals)*len(f.Conditions)), "repeats", "makes more than the limit of %d trials", maxTrials)
	c.Need(f.Timeout > 0, "command_timeout", "is %s; use a positive duration such as 5m", f.Timeout)
	f.checkCommands(c, "", f.Reset, f.Truth)
	goals, conditions := map[string]bool{}, map[string]bool{}
	for i := range f.Goals {
		key := yamlfile.Item("goals", i)
		f.readGoal(c, key, &f.Goals[i])
		checkName(c, key, &f.Goals[i].Name, goals)
	}
	for i := range f.Conditions {
		key, condition := yamlfile.Item("conditions", i), &f.Conditions[i]
		checkName(c, key, &condition.Name, conditions)
		condition.Strategy, condition.Memory = strings.ToLower(cmp.Or(condition.Strategy, "default")), strings.ToLower(condition.Memory)
		c.OneOf(condition.Strategy, key+".strategy", []string{"default", "plain"})
		c.OneOf(cmp.Or(condition.Memory, MemoryOn), key+".memory", []string{MemoryOff, MemoryOn, MemoryLearn})
		usesMemory := condition.Memory == MemoryOn || condition.Memory == MemoryLearn
		c.Need(condition.Strategy != "plain" || !usesMemory, key+".memory", "is of no use to the plain strategy, which has none; remove it")
	}
	return f, c.Err
}

func (f *File) readGoal(c *yamlfile.Checker, key string, g *Goal) {
	c.Need((g.Words == "") != (g.TaskFile == ""), key, "needs either `goal: WORDS` or `task: FILE`")
	f.checkCommands(c, key+".", g.Reset, g.Truth)
	g.Reset, g.Truth = cmp.Or(g.Reset, f.Reset), cmp.Or(g.Truth, f.Truth)
	var err error
	if g.TaskFile == "" {
		g.Words, err = planner.CheckGoal(g.Words)
	} else if g.Task, err = planner.LoadTask(f.Path(g.TaskFile)); err == nil {
		g.Words = g.Task.Goal
	}
	c.Need(err == nil, key, "cannot be used: %v", err)
	if g.Name == "" {
		g.Name = fmt.Sprintf("%.*s", maxName-10, g.Words)
		if g.Dead {
			g.Name += " (dead)"
		}
	}
}

// Path resolves a path that the campaign names, from the campaign's own folder.
func (f *File) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(f.dir, name)
}

func checkName(c *yamlfile.Checker, key string, name *string, taken map[string]bool) {
	*name = strings.Join(strings.Fields(*name), " ")
	c.Need(*name != "" && len([]rune(*name)) <= maxName, key+".name", "must have 1 to %d characters", maxName)
	c.Need(!taken[strings.ToLower(*name)], key+".name", "is %q for the second time; give each its own name", *name)
	taken[strings.ToLower(*name)] = true
}

var program = regexp.MustCompile(`^[\w./-]+(\s|$)`)

// checkCommands has the shell parse each command and find its first program, without running anything.
func (f *File) checkCommands(c *yamlfile.Checker, prefix, reset, truth string) {
	for _, command := range [][2]string{{"reset", reset}, {"truth", truth}} {
		if command[1] == "" || c.Err != nil {
			continue
		}
		said, err := exec.Command("sh", "-n", "-c", command[1]).CombinedOutput()
		c.Need(err == nil, prefix+command[0], "is no shell command: %s", strings.TrimSpace(string(said)))
		switch name := strings.TrimSpace(program.FindString(command[1])); {
		case strings.Contains(name, "/"):
			path, _ := filepath.Abs(f.Path(name))
			_, err = exec.LookPath(path)
			c.Need(err == nil, prefix+command[0], "starts with %s, which is missing or not executable", name)
		case name != "":
			err = exec.Command("sh", "-c", `command -v -- "$0"`, name).Run()
			c.Need(err == nil, prefix+command[0], "starts with %s, which is not on the PATH; for a script beside this file, write ./%[1]s", name)
		}
	}
}

// Blind is true if a person gives the truth of any goal. Verdicts and conditions are then hidden from that person.
func (f *File) Blind() bool {
	return slices.ContainsFunc(f.Goals, func(g Goal) bool { return g.Truth == "" })
}

func digest(value any) string {
	text, _ := json.Marshal(value) // What was read from a file can be marshalled.
	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}
