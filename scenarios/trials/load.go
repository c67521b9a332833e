package trials

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tci/planner"
	"tci/planner/lmm"
	"tci/scenarios"
	"tci/scenarios/sim"
	"tci/scenarios/standin"
)

// loadedScenario is a scenario with what its episodes share.
type loadedScenario struct {
	*scenarios.Scenario
	// goalText is the goal as the loop is given it.
	goalText string
	digest   string
	solver   *standin.Solver
	// task is set if nobody plans.
	task *planner.Task
}

// files returns the scenarios that an argument names: itself, or a folder's.
func files(name string) ([]string, error) {
	if info, _ := os.Stat(name); info == nil || !info.IsDir() {
		return []string{name}, nil
	}
	entries, err := os.ReadDir(name)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		ending := strings.ToLower(filepath.Ext(entry.Name()))
		if !entry.IsDir() && entry.Name()[0] != '.' && (ending == ".yaml" || ending == ".yml") {
			paths = append(paths, filepath.Join(name, entry.Name()))
		}
	}
	// A scenario's task file may lie beside it.
	paths = slices.DeleteFunc(paths, func(path string) bool {
		_, err := planner.LoadTask(path)
		return err == nil
	})
	if len(paths) == 0 {
		return nil, fmt.Errorf("the folder %s has no scenario; name one with .yaml files in it", name)
	}
	return paths, nil
}

// load reads every scenario before any is run, so that a slip in one costs no time.
func (r Run) load() (loaded []*loadedScenario, skipped []string, err error) {
	for _, name := range r.Scenarios {
		paths, err := files(name)
		if err != nil {
			return nil, nil, err
		}
		for _, path := range paths {
			s, err := r.loadScenario(path)
			if lacksPhotos(err) {
				skipped = append(skipped, err.Error())
				continue
			} else if err != nil {
				return nil, nil, err
			}
			if i := slices.IndexFunc(loaded, func(other *loadedScenario) bool { return other.Name == s.Name }); i < 0 {
				loaded = append(loaded, s)
			} else if loaded[i].digest != s.digest {
				return nil, nil, fmt.Errorf("two scenarios are named %s; rename %s", s.Name, path)
			}
		}
	}
	if len(loaded) == 0 {
		return nil, nil, fmt.Errorf("no scenario can be run: %s", strings.Join(skipped, "; "))
	}
	// Shards must agree on the order, however their scenarios were listed.
	slices.SortFunc(loaded, func(a, b *loadedScenario) int { return cmp.Compare(a.Name, b.Name) })
	return loaded, skipped, nil
}

// lacksPhotos has to match the text of a scenario's error, since that wraps no cause.
func lacksPhotos(err error) bool {
	says := func(text string) bool { return strings.Contains(err.Error(), text) }
	return err != nil && (errors.Is(err, errNoPhoto) || says("is made of photos") || says("needs its photos"))
}

var errNoPhoto = errors.New("needs a photo")

func (r Run) loadScenario(path string) (*loadedScenario, error) {
	scenario, err := scenarios.Load(path, r.Data)
	if err != nil {
		return nil, err
	}
	if r.NoStarts {
		scenario.Starts = nil
	}
	s := &loadedScenario{Scenario: scenario, goalText: cmp.Or(r.Goal, scenario.Goal), solver: standin.NewSolver(scenario, r.World.Success)}
	if r.Roles.Plan == (Role{}) && r.Goal == "" && (r.Plain || !r.Memory.Visit(r.Config.Place).Knows(s.goalText)) {
		if s.task, err = scenario.LoadTask(); err != nil {
			return nil, err
		}
	}
	for _, device := range scenario.Devices {
		for _, e := range device.Face {
			if _, err := os.Stat(cmp.Or(e.Photo, ".")); err != nil {
				return nil, fmt.Errorf("%s %w: %w", path, errNoPhoto, err)
			}
		}
	}
	clock := sim.NewClock()
	world, err := sim.New(scenario, clock, r.World)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	defer world.Close()
	parts := r.Roles.planner(standin.New(s.solver, world.Oracle(), clock, 0), func(*lmm.Model) {})
	r.offerMemory(parts, s)
	if _, err := parts.Roles(s.task); err != nil {
		return nil, err
	}
	s.digest, err = digest(s)
	return s, err
}

func (r Run) offerMemory(parts *planner.Planner, s *loadedScenario) {
	if !r.Plain {
		r.Memory.Visit(r.Config.Place).Offer(parts, s.goalText)
	}
}

// digest leaves out the photos' folders, which differ between machines.
func digest(s *loadedScenario) (string, error) {
	plain := *s.Scenario
	plain.Devices = slices.Clone(plain.Devices)
	for i := range plain.Devices {
		face := slices.Clone(plain.Devices[i].Face)
		for j := range face {
			face[j].Photo = filepath.Base(face[j].Photo)
		}
		plain.Devices[i].Face = face
	}
	text, err := json.Marshal([]any{plain, s.task})
	return fmt.Sprintf("%.8x", sha256.Sum256(text)), err
}
