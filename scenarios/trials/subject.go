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

// subject is a scenario with what its episodes share.
type subject struct {
	*scenarios.Scenario
	// words are the goal as the loop is given it.
	words  string
	digest string
	solver *standin.Solver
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
		if ending := strings.ToLower(filepath.Ext(entry.Name())); !entry.IsDir() && entry.Name()[0] != '.' && (ending == ".yaml" || ending == ".yml") {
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
func (r Run) load() (subjects []*subject, skipped []string, err error) {
	for _, name := range r.Scenarios {
		paths, err := files(name)
		if err != nil {
			return nil, nil, err
		}
		for _, path := range paths {
			s, err := r.subject(path)
			if lacksPhotos(err) {
				skipped = append(skipped, err.Error())
				continue
			} else if err != nil {
				return nil, nil, err
			}
			if i := slices.IndexFunc(subjects, func(other *subject) bool { return other.Name == s.Name }); i < 0 {
				subjects = append(subjects, s)
			} else if subjects[i].digest != s.digest {
				return nil, nil, fmt.Errorf("two scenarios are named %s; rename %s", s.Name, path)
			}
		}
	}
	if len(subjects) == 0 {
		return nil, nil, fmt.Errorf("no scenario can be run: %s", strings.Join(skipped, "; "))
	}
	// Shards must agree on the order, however their scenarios were listed.
	slices.SortFunc(subjects, func(a, b *subject) int { return cmp.Compare(a.Name, b.Name) })
	return subjects, skipped, nil
}

// lacksPhotos goes by the words of a scenario's error, which keeps no cause.
func lacksPhotos(err error) bool {
	return err != nil && (errors.Is(err, errNoPhoto) || strings.Contains(err.Error(), "is made of photos") || strings.Contains(err.Error(), "needs its photos"))
}

var errNoPhoto = errors.New("needs a photo")

func (r Run) subject(path string) (*subject, error) {
	scenario, err := scenarios.Load(path, r.Data)
	if err != nil {
		return nil, err
	}
	if r.NoStarts {
		scenario.Starts = nil
	}
	s := &subject{Scenario: scenario, words: cmp.Or(r.Goal, scenario.Goal), solver: standin.NewSolver(scenario, r.World.Success)}
	if r.Cast.Plan == (Role{}) && r.Goal == "" && (r.Plain || !r.Memory.Visit(r.Config.Place).Knows(s.words)) {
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
	parts := r.Cast.planner(standin.New(s.solver, world.Witness(), clock, 0), func(*lmm.Model) {})
	r.remembering(parts, s)
	if _, err := parts.Roles(s.task); err != nil {
		return nil, err
	}
	s.digest, err = digest(s)
	return s, err
}

func (r Run) remembering(parts *planner.Planner, s *subject) {
	if !r.Plain {
		r.Memory.Visit(r.Config.Place).Offer(parts, s.words)
	}
}

// digest leaves out the photos' folders, which differ between machines.
func digest(s *subject) (string, error) {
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
