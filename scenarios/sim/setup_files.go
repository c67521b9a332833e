package sim

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tci/planner/panel"
	"tci/scenarios"
)

// LinkPort gives a pseudo-terminal a name that a config can keep. It replaces only a link to a pseudo-terminal,
// which a crash may have left.
func LinkPort(port, name string) (unlink func(), err error) {
	if old, _ := os.Readlink(name); strings.HasPrefix(old, "/dev/pts/") {
		_ = os.Remove(name) // Symlink reports a link that stayed.
	}
	if err := os.Symlink(port, name); errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s exists, and is no link to a pseudo-terminal; give --serial another name", name)
	} else if err != nil {
		return nil, err
	}
	return func() {
		if now, _ := os.Readlink(name); now == port {
			_ = os.Remove(name)
		}
	}, nil
}

// WritePanel stores the scenario's taught panel, with its task as a known goal. A panel that is there already is left alone.
func WritePanel(scenario *scenarios.Scenario, dir string) error {
	taught, folder := scenario.Panels(), filepath.Join(dir, scenario.Name)
	if taught == nil {
		return fmt.Errorf("the scenario %s has no taught panel; leave out --write-panels, or use light-switch or microwave", scenario.Name)
	}
	if _, err := os.Stat(folder); err == nil {
		return nil
	}
	task, err := scenario.LoadTask()
	if err == nil {
		err = os.CopyFS(folder, taught)
	}
	if err != nil {
		return err
	}
	var route panel.Route
	for _, step := range task.Steps {
		route.Steps = append(route.Steps, panel.Transition{Step: step})
	}
	_, err = panel.Update(dir, scenario.Name, func(p *panel.Panel, _ panel.Keep) error {
		wordings := slices.CompactFunc([]string{task.Goal, scenario.Goal}, strings.EqualFold)
		p.Goals = []panel.Goal{{Say: wordings, Checks: task.Checks, Routes: []panel.Route{route}}}
		return nil
	})
	return err
}
