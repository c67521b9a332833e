package planted

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"tci/core"
	"tci/internal/rollout"
	"tci/planner"
)

// StandInName is whom the stand-in's readings are credited to.
const StandInName = "sim"

// factsFile lies beside a washing machine's video. Only the stand-in reads it.
const factsFile = "stand-in.json"

type drumFacts struct {
	Drum core.Box `json:"drum"`
	Door string   `json:"door"`
}

// StandIn answers the judge's questions about a video's drum and door from the true state. It
// looks at no pixels and is never wrong, so it measures the rest of the judge, and no model.
func StandIn(video string) *planner.Source {
	var facts drumFacts
	if data, err := os.ReadFile(filepath.Join(filepath.Dir(video), factsFile)); err == nil {
		_ = json.Unmarshal(data, &facts) // With none, there is no drum.
	}
	return &planner.Source{Name: StandInName, Answerer: facts}
}

func (f drumFacts) Answer(_ context.Context, q planner.Question) (planner.Answer, error) {
	right := slices.Index(q.Options, f.Door)
	if i := slices.Index(q.Options, rollout.Drum); i >= 0 {
		right = map[bool]int{true: i, false: 1 - i}[f.Drum.Contains(q.Crop.Centre())]
	}
	if right < 0 || len(q.Options) != 2 {
		return planner.Answer{Text: core.CannotTell}, nil
	}
	if q.Kind == planner.Exclude {
		right = 1 - right
	}
	return planner.Answer{Text: q.Options[right]}, nil
}
