package eval

import (
	"strings"

	"tci/core"
	"tci/planner/lmm"
)

// version is the stored format's.
const version = 1

// promptRevision rises when a benchmark's prompt or choice of frames changes,
// since results from before and after must not be mixed.
func promptRevision(s Settings, profile lmm.Profile) int {
	switch {
	case s.Benchmark == OmniGUI && !s.plain():
		return 3
	case s.Benchmark == OmniGUI, s.Benchmark == Rollout, s.Benchmark == Switch && !s.plain():
		return 2
	case s.Benchmark == Grounding && profile.BoxKey != "":
		return 2
	}
	return 1
}

// Settings are what results depend on. All the results in a folder have the same settings.
// The media cache's keys are digests of these fields, in this order.
type Settings struct {
	Version   int    `json:"version"`
	Prompts   int    `json:"prompts"`
	Benchmark string `json:"benchmark"`
	Strategy  string `json:"strategy"`
	Model     string `json:"model"`
	Profile   string `json:"profile"`
	// Reader names the model that describes pictures without seeing the question, if that is not Model.
	Reader string `json:"reader"`
	// Frames is the most of one video, and Pictures the most in one request.
	Frames   int `json:"frames"`
	Pictures int `json:"pictures"`
	// Without holds "audio", "video" or both. Hears is true if the model gets the sound itself.
	Without string `json:"without"`
	Hears   bool   `json:"hears"`
	// Labels is true if the label reader helps to point.
	Labels bool `json:"labels"`
	// WholeVideo sends SWITCH's clips as they are. It is cleared for a model that takes no video.
	WholeVideo bool `json:"whole_video"`
	// OwnPrompts is a digest of the prompts that replace built-in ones.
	OwnPrompts string `json:"own_prompts"`
	// Networks is a digest of the on-board networks. It is set for the reading benchmark, which scores them.
	Networks string `json:"networks,omitempty"`
}

func (s Settings) plain() bool { return s.Strategy == Plain }

// name says whose results these are.
func (s Settings) name() string {
	parts := []string{s.Model}
	if s.Reader != "" {
		parts = append(parts, "readings by "+s.Reader)
	}
	if s.Labels {
		parts = append(parts, "the label reader")
	}
	if s.Benchmark == Reading {
		return strings.Join(append([]string{"the networks " + s.Networks}, parts[1:]...), " with ")
	}
	if s.Benchmark == Rollout {
		return "judged by " + strings.Join(append([]string{"pixels"}, core.Filter(parts, func(part string) bool { return part != "" })...), ", ")
	}
	name := strings.TrimPrefix(strings.Join(parts, " with "), " with ") + ", strategy " + s.Strategy
	if s.WholeVideo {
		name += ", whole clips"
	}
	if s.OwnPrompts != "" {
		name += ", own prompts"
	}
	if s.Without != "" {
		name += ", without " + s.Without
	}
	return name
}

// Versions implements ledger.Line.
func (s Settings) Versions() (own, known int) { return s.Version, version }
