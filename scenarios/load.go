package scenarios

import (
	"cmp"
	"embed"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tci/core/yamlfile"
	"tci/planner"
)

const version = 1

//go:embed *.yaml tasks/*.yaml panels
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
// looked for beside the file, and then in the data folder.
func Load(name, dataDir string) (*Scenario, error) {
	s := &Scenario{Name: strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)), Room: Room{Wall: "#d9d3c5", Floor: "#8a6a48"}}
	dir := filepath.Dir(name)
	s.read = func(name string) ([]byte, error) { return yamlfile.Read(filepath.Join(dir, name)) }
	if info, err := os.Stat(name); err != nil || info.IsDir() {
		if !slices.Contains(Bundled(), name) {
			return nil, fmt.Errorf("there is no scenario %s; give a file, or %s", name, yamlfile.Suggest(name, Bundled()))
		}
		dir, s.bundled = "", true
		name, s.read = name+".yaml", func(name string) ([]byte, error) { return bundled.ReadFile(path.Clean(name)) }
	}
	data, err := s.read(filepath.Base(name))
	if err != nil {
		return nil, err
	}
	if err := s.parse(name, data, dir, dataDir); err != nil {
		return nil, err
	}
	return s, nil
}

// parse takes the folder of the scenario's file, which is "" for a bundled one.
func (s *Scenario) parse(name string, data []byte, dir, dataDir string) error {
	whole := written{Scenario: s}
	file, err := yamlfile.Decode(name, data, &whole)
	if err == nil {
		err = file.CheckVersion(s.Version, version)
	}
	if err != nil {
		return err
	}
	s.fillDefaults()
	if err := s.validate(file); err != nil {
		return err
	}
	for i := range s.Devices {
		if err := s.Devices[i].loadPhotos(dir, dataDir); err != nil {
			return file.Errorf(yamlfile.Item("devices", i), "%v", err)
		}
	}
	return whole.loadChecks(file)
}

func (s *Scenario) fillDefaults() {
	if s.State == nil {
		s.State = map[string]string{}
	}
	for i, fault := range s.Faults {
		s.Faults[i].Name = cmp.Or(fault.Name, fault.Kind)
	}
	for _, device := range s.Devices {
		for i, e := range device.Face {
			if (e.Shape == "rocker" || e.Shape == "lever") && e.Values == nil {
				device.Face[i].Values = []string{"off", "on"}
			}
		}
	}
}

// Own mixes a seed with the scenario's goal. Otherwise one seed would
// bring the same lag and the same faults to every scenario of a trial.
func (s *Scenario) Own(seed uint64) uint64 {
	return seed ^ uint64(crc32.ChecksumIEEE([]byte(s.Goal)))<<32
}

// Panels returns the folder of a bundled scenario's taught panel, or nil if it has none.
func (s *Scenario) Panels() fs.FS {
	folder := path.Join("panels", s.Name)
	if _, err := fs.Stat(bundled, folder); err != nil || !s.bundled {
		return nil
	}
	taught, _ := fs.Sub(bundled, folder) // The path is valid.
	return taught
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
