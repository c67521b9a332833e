package scenarios

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tci/internal/yamlfile"
	"tci/planner"
)

const version = 1

//go:embed *.yaml tasks/*.yaml
var bundled embed.FS

// Bundled lists the scenarios that are built in.
func Bundled() []string {
	names, _ := fs.Glob(bundled, "*.yaml")
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".yaml")
	}
	return names
}

// Load reads a scenario by its file's path, or its bundled name. Photos are
// looked for in the data folder.
func Load(name, dataDir string) (*Scenario, error) {
	s := &Scenario{Name: strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)), Room: Room{Wall: "#d9d3c5", Floor: "#8a6a48"}}
	dir := filepath.Dir(name)
	s.read = func(name string) ([]byte, error) { return yamlfile.Read(filepath.Join(dir, name)) }
	if info, err := os.Stat(name); err != nil || info.IsDir() {
		if !slices.Contains(Bundled(), name) {
			return nil, fmt.Errorf("there is no scenario %s; give a file, or %s", name, yamlfile.Suggest(name, Bundled()))
		}
		name, s.read = name+".yaml", func(name string) ([]byte, error) { return bundled.ReadFile(path.Clean(name)) }
	}
	data, err := s.read(filepath.Base(name))
	if err != nil {
		return nil, err
	}
	file, err := yamlfile.Decode(name, data, s)
	if err == nil {
		err = file.CheckVersion(s.Version, version)
	}
	if err != nil {
		return nil, err
	}
	if s.State == nil {
		s.State = map[string]string{}
	}
	if err := s.validate(file); err != nil {
		return nil, err
	}
	for i := range s.Devices {
		if err := s.Devices[i].loadPhotos(dataDir); err != nil {
			return nil, file.Errorf(yamlfile.Item("devices", i), "%v", err)
		}
	}
	return s, nil
}

// LoadTask reads the scenario's task file.
func (s *Scenario) LoadTask() (*planner.Task, error) {
	if s.Task == "" {
		return nil, fmt.Errorf("the scenario %s has no task file, and nothing here can plan; name a model that plans with --model", s.Name)
	}
	data, err := s.read(s.Task)
	if err != nil {
		return nil, err
	}
	return planner.ParseTask(s.Task, data)
}

// Controls lists the names of everything that can be operated.
func (s *Scenario) Controls() []string {
	var names []string
	for _, device := range s.Devices {
		for _, element := range device.Face {
			if element.On != nil && !slices.Contains(names, element.Name) {
				names = append(names, element.Name)
			}
		}
	}
	return names
}
