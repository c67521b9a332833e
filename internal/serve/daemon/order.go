package daemon

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tci/core"
	"tci/core/textfile"
	"tci/planner"
)

// MaxBytes is the limit of an order or an answer. It has room for the largest task file, as a JSON string.
const MaxBytes = 1 << 20

var idForm = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._:+@-]{0,127}$`)

// Order is a request as it is sent. It has one of Goal, Task and TaskName.
type Order struct {
	ID   string `json:"id"`
	Goal string `json:"goal"`
	// Task is a task file's text as a string, or the same keys as an object.
	Task json.RawMessage `json:"task"`
	// TaskName is a file in the tasks folder.
	TaskName string `json:"task_name"`
	Confirm  bool   `json:"confirm"`
	// DryRun sends no motion, even when the daemon is armed.
	DryRun bool `json:"dry_run"`
	Mode
	Hints
}

// Decode reads one JSON value strictly, since a misspelt "confirm" must not go unnoticed.
func Decode(data []byte, into any) error {
	data, err := textfile.UTF8(data)
	if err != nil {
		return Refuse(Invalid, "the body is not JSON: %s", err)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(into)
	if _, more := decoder.Token(); err == nil && !errors.Is(more, io.EOF) {
		err = errors.New("more follows the first value")
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return Refuse(Invalid, "%s cannot be a JSON %s; it takes a %s", wrong.Field, wrong.Value, wrong.Type.Kind())
	}
	if err != nil {
		return Refuse(Invalid, "the body is not the JSON object that is expected: %.200s", strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

// digest tells a repeat from another order with the same id. It takes a named task by its name alone,
// since the file may have been edited in between.
func (o Order) digest() string {
	var task any
	_ = json.Unmarshal(o.Task, &task) // So that spacing and the order of keys do not count.
	keys := []any{strings.Fields(o.Goal), task, o.TaskName, o.Confirm, o.DryRun}
	if o.hasHints() { // Stored digests of orders with no hints stay valid.
		keys = append(keys, o.Hints)
	}
	text, _ := json.Marshal(keys)
	return fmt.Sprintf("%x", sha256.Sum256(text)) + o.suffix()
}

func (o Order) checkID() error {
	if !idForm.MatchString(o.ID) {
		return Refuse(Invalid, "the id must be 1 to 128 letters, digits or . _ : + @ -, and start with a letter or digit")
	}
	return nil
}

// read returns the goal, and the task if there is one.
func (d *Daemon) read(o Order) (goal string, task *planner.Task, err error) {
	forms := []string{strings.TrimSpace(o.Goal), string(o.Task), o.TaskName}
	given := core.Filter(forms, func(s string) bool { return s != "" && s != "null" })
	var text string
	switch {
	case len(given) != 1:
		err = errors.New(`give one of goal, task and task_name, such as {"goal": "turn off the lights"}`)
	case o.TaskName != "":
		task, err = d.namedTask(o.TaskName)
	case strings.TrimSpace(o.Goal) != "":
		goal, err = planner.CheckGoal(o.Goal)
	case json.Unmarshal(o.Task, &text) == nil:
		task, err = planner.ParseTask("task", []byte(text))
	default:
		var compact bytes.Buffer // JSON is YAML, but for its tabs.
		if err = json.Compact(&compact, o.Task); err == nil {
			task, err = planner.ParseTask("task", compact.Bytes())
		}
	}
	if err != nil {
		return "", nil, Refuse(Invalid, "%v", err)
	}
	if task != nil {
		goal = task.Goal
	}
	return goal, task, nil
}

// TaskFile is a task that can be ordered by name.
type TaskFile struct {
	Name string `json:"name"`
	Goal string `json:"goal,omitempty"`
	// Error says why it cannot be used.
	Error string `json:"error,omitempty"`
}

// taskFiles has each file under its name without the extension.
func (d *Daemon) taskFiles() map[string]string {
	files := map[string]string{}
	entries, _ := os.ReadDir(d.options.Tasks) // With no folder, there are no tasks.
	for _, entry := range entries {
		name, extension := entry.Name(), filepath.Ext(entry.Name())
		if slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(extension)) && name[0] != '.' {
			files[strings.TrimSuffix(name, extension)] = filepath.Join(d.options.Tasks, name)
		}
	}
	return files
}

func (d *Daemon) namedTask(name string) (*planner.Task, error) {
	for short, path := range d.taskFiles() {
		if name == short || name == filepath.Base(path) {
			return planner.LoadTask(path)
		}
	}
	return nil, fmt.Errorf("there is no task %.80q in the folder that serve.tasks or --tasks names", name)
}

// Tasks lists the tasks folder.
func (d *Daemon) Tasks() []TaskFile {
	tasks := []TaskFile{}
	for name, path := range d.taskFiles() {
		if task, err := planner.LoadTask(path); err != nil {
			tasks = append(tasks, TaskFile{Name: name, Error: err.Error()})
		} else {
			tasks = append(tasks, TaskFile{Name: name, Goal: task.Goal})
		}
	}
	slices.SortFunc(tasks, func(a, b TaskFile) int { return strings.Compare(a.Name, b.Name) })
	return tasks
}
