package export

import (
	"path/filepath"
	"slices"
	"strings"

	"tci/core"
)

// annotation is an episode in SWITCH's scheme.
type annotation struct {
	Version int    `json:"version"`
	Episode string `json:"episode"`
	// Run is the name of the record's folder. Scene is the scenario and seed of a simulated run.
	Run     string       `json:"run"`
	Scene   string       `json:"scene,omitempty"`
	Split   string       `json:"split"`
	Device  string       `json:"device"`
	Goal    string       `json:"goal"`
	Verdict core.Verdict `json:"verdict,omitempty"`
	Outcome struct {
		Value    string `json:"value"`
		Truth    string `json:"truth"`
		Note     string `json:"note,omitempty"`
		Disputed bool   `json:"disputed,omitempty"`
	} `json:"outcome"`
	Steps []annotatedStep `json:"steps"`
}

type annotatedStep struct {
	Number int     `json:"number"`
	T      float64 `json:"t"`
	Before *state  `json:"state_before"`
	Action struct {
		Kind     string        `json:"kind"`
		Words    string        `json:"words"`
		Commands []core.Action `json:"commands"`
		Status   core.Status   `json:"status,omitempty"`
		Point    *core.Point   `json:"point,omitempty"`
		marks
	} `json:"action"`
	After *state `json:"state_after"`
}

type state struct {
	Frame       string `json:"frame"`
	UI          []fact `json:"ui"`
	Environment []fact `json:"environment"`
	// Description is a reader's own words, which nothing has checked.
	Description string `json:"description,omitempty"`
	DescribedBy string `json:"described_by,omitempty"`
}

type fact struct {
	Name     string `json:"name"`
	Value    string `json:"value"`
	Truth    string `json:"truth"`
	Evidence struct {
		Source string   `json:"source"`
		Cue    core.Cue `json:"cue"`
		// Frame is set if the fact was read in a frame other than its state's.
		Frame string   `json:"frame,omitempty"`
		Box   core.Box `json:"box,omitzero"`
		Clear bool     `json:"clear"`
	} `json:"evidence"`
}

func (e *episode) annotation(keep func(*shot) string) annotation {
	a := annotation{
		Version: version, Episode: e.id, Run: filepath.Base(realPath(e.dir)), Split: e.split(),
		Device: e.deviceType, Goal: e.goal, Verdict: e.verdict, Steps: []annotatedStep{},
	}
	if e.scene != e.id {
		a.Scene = e.scene
	}
	a.Outcome.Value, a.Outcome.Truth, a.Outcome.Note, a.Outcome.Disputed = e.outcome, e.outcomeBy, e.note, e.disputed
	periods := e.periods()
	for i, s := range e.steps {
		made := annotatedStep{Number: i + 1, T: s.t}
		made.Before, made.After = stateOf(s.before, periods[s.before], keep), stateOf(s.after, periods[s.after], keep)
		action := &made.Action
		action.Words = strings.Join(core.Map(s.actions, func(a core.Action) string { return actionWords(a, true) }), ", then ")
		action.Kind, action.Commands, action.Status, action.Point, action.marks = s.kind, s.actions, s.status, s.aim, s.marks
		a.Steps = append(a.Steps, made)
	}
	return a
}

// periods maps each shot of a field run to all the shots between the same two actions on controls, or requests for help.
// The state holds within such a period. That matters since a run reads few frames, and seldom those next to an action.
func (e *episode) periods() map[*shot][]*shot {
	periods, ends := map[*shot][]*shot{}, map[*shot]bool{}
	for _, s := range e.steps {
		ends[s.before] = ends[s.before] || s.kind == kindUI || s.action().Verb == core.Ask
	}
	start := 0
	for i, s := range e.shots {
		if e.truth == nil && (ends[s] || i == len(e.shots)-1) {
			for _, within := range e.shots[start : i+1] {
				periods[within] = e.shots[start : i+1]
			}
			start = i + 1
		}
	}
	return periods
}

// stateOf lists a shot's facts. Any that the shot lacks come from the nearest other shot of its period, an earlier one first.
func stateOf(s *shot, period []*shot, keep func(*shot) string) *state {
	if s == nil {
		return nil
	}
	made := &state{Frame: keep(s), UI: []fact{}, Environment: []fact{}, Description: s.described, DescribedBy: s.describedBy}
	nearest := []*shot{s}
	if i := slices.Index(period, s); i >= 0 {
		earlier := slices.Clone(period[:i])
		slices.Reverse(earlier)
		nearest = slices.Concat(nearest, earlier, period[i+1:])
	}
	told := map[string]bool{}
	for _, from := range nearest {
		for _, t := range core.Filter(from.objects, func(t object) bool { return t.Value != "" && !told[t.Name] }) {
			f := fact{Name: t.Name, Value: t.Value, Truth: s.episode.source()}
			f.Evidence.Source, f.Evidence.Cue, f.Evidence.Box, f.Evidence.Clear = t.source, t.cue, t.Box, t.Clear
			told[t.Name] = true
			if from != s {
				f.Evidence.Frame = keep(from)
			}
			if t.Environment {
				made.Environment = append(made.Environment, f)
			} else {
				made.UI = append(made.UI, f)
			}
		}
	}
	return made
}
