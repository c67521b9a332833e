package trials

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"tci/core"
	"tci/core/ledger"
	"tci/core/progress"
)

// Settings are what outcomes depend on, besides the scenario and the seed. All outcomes in a folder share them.
type Settings struct {
	Version int `json:"version"`
	// Plan, Point and Read name the models, and Labels is true if the label reader helps.
	Plan   string `json:"plan"`
	Point  string `json:"point"`
	Read   string `json:"read"`
	Labels bool   `json:"labels"`
	// NoNetworks is true if the embedded networks were left out.
	NoNetworks bool `json:"no_networks,omitempty"`
	// ModelSeconds is what a stand-in's answer costs, unless that is the default.
	ModelSeconds float64 `json:"model_seconds,omitempty"`
	// Errors are the reader's rates, where the config gives them.
	Errors core.ErrorRate `json:"errors,omitzero"`
	// Panels says how panel memory is used, if it is.
	Panels string `json:"panels,omitempty"`
	// Strategy is default or plain.
	Strategy string `json:"strategy"`
	// World and Limits have the changes to the scenarios, and the gate's limits, in words.
	World  string `json:"world"`
	Limits string `json:"limits"`
}

// Versions implements ledger.Line.
func (s Settings) Versions() (own, known int) { return s.Version, version }

func (s Settings) String() string {
	who := func(name string) string { return cmp.Or(name, "no model") }
	plan, labels := "the task file", "off"
	if s.Panels != "" {
		plan = "the panels, or the task file"
	}
	if s.Labels {
		labels = "on"
	} else if s.NoNetworks {
		labels = "off, as are the networks"
	}
	text := fmt.Sprintf("Plans: %s. Points: %s. Reads: %s. Label reader: %s. Strategy: %s",
		cmp.Or(s.Plan, plan), who(s.Point), who(s.Read), labels, s.Strategy)
	if s.Panels != "" {
		text += ". Panel memory: " + s.Panels
	}
	if s.ModelSeconds != 0 {
		text += fmt.Sprintf(". A stand-in's answer takes %g s", s.ModelSeconds)
	}
	if s.World != "" {
		text += ". With " + s.World
	}
	return progress.Plain(text)
}

// store is a folder's outcomes, under their ids. Without a folder it only remembers them.
type store struct {
	dir      string
	settings Settings
	journal  *ledger.Journal[Outcome]

	mu       sync.Mutex
	outcomes map[string]Outcome
}

func openStore(dir string, settings Settings, shard ledger.Shard) (s *store, err error) {
	s = &store{dir: dir, settings: settings, outcomes: map[string]Outcome{}}
	if dir == "" {
		return s, nil
	}
	if s.journal, err = ledger.Resume[Outcome](dir, settings, shard); err != nil {
		return nil, err
	}
	if s.outcomes, err = readOutcomes(dir); err != nil {
		return nil, errors.Join(err, s.journal.Close())
	}
	return s, nil
}

func readOutcomes(dir string) (map[string]Outcome, error) {
	return ledger.Latest(dir, func(o Outcome, _ ledger.Place) Outcome { return o })
}

func (s *store) done(id string) bool {
	o, ok := s.outcomes[id]
	return ok && o.Error == ""
}

// admit refuses a scenario that has changed since its stored outcomes were made.
func (s *store) admit(scenario, digest string) error {
	for _, o := range s.outcomes {
		if o.Scenario == scenario && o.Digest != digest && o.Error == "" {
			return fmt.Errorf("%s holds results of the scenario %s, which has changed since; use another --out", s.dir, scenario)
		}
	}
	return nil
}

func (s *store) add(o Outcome) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outcomes[o.ID] = o
	if s.journal == nil {
		return nil
	}
	return s.journal.Add(o)
}

// close sums up all that is in the folder, other shards' outcomes included.
func (s *store) close(skipped []string) (summary *Summary, err error) {
	if s.journal != nil {
		if err := s.journal.Close(); err != nil {
			return nil, err
		}
		if s.outcomes, err = readOutcomes(s.dir); err != nil {
			return nil, err
		}
	}
	summary = summarise(slices.Collect(maps.Values(s.outcomes)), &s.settings)
	summary.Skipped = skipped
	if s.journal != nil {
		err = errors.Join(
			ledger.WriteJSON(filepath.Join(s.dir, "summary.json"), summary),
			ledger.WriteFile(filepath.Join(s.dir, "summary.txt"), summary.Print))
	}
	return summary, err
}

// Merge adds the outcomes of shards to the folder out. An outcome that out already has is kept.
func Merge(out string, shards []string) (summary *Summary, err error) {
	for _, dir := range shards {
		if summary, err = merge(out, dir); err != nil {
			return nil, fmt.Errorf("%s cannot be merged: %w", dir, err)
		}
	}
	return summary, nil
}

func merge(out, dir string) (*Summary, error) {
	settings, err := ledger.ReadSettings[Settings](dir, "trials")
	if err != nil {
		return nil, err
	}
	if settings.Limits == "" {
		return nil, errors.New("its results are not of trials")
	}
	outcomes, err := readOutcomes(dir)
	if err != nil {
		return nil, err
	}
	into, err := openStore(out, settings, ledger.Shard{})
	if err != nil {
		return nil, err
	}
	admitted := map[[2]string]bool{}
	for _, id := range slices.Sorted(maps.Keys(outcomes)) {
		o := outcomes[id]
		if key := [2]string{o.Scenario, o.Digest}; err == nil && o.Error == "" && !admitted[key] {
			admitted[key], err = true, into.admit(o.Scenario, o.Digest)
		}
		if err == nil && !into.done(id) {
			err = into.add(o)
		}
	}
	summary, failure := into.close(nil)
	return summary, errors.Join(err, failure)
}
