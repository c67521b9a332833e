package export

import (
	"path/filepath"
	"strings"

	"tci/core"
)

// annotation is an episode in SWITCH's scheme.
type annotation struct {
	Version int    `json:"version"`
	Episode string `json:"episode"`
	// Run is the name of the record's folder, and Scene a simulated one's scenario and seed.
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
		// Frame is set if it was read in another than its state's.
		Frame string   `json:"frame,omitempty"`
		Box   core.Box `json:"box,omitzero"`
		Clear bool     `json:"clear"`
	} `json:"evidence"`
}

func (e *episode) annotation(keep func(*shot) string) annotation {
	a := annotation{
		Version: version, Episode: e.id, Run: filepath.Base(realPath(e.dir)), Split: e.split(), Device: e.deviceType, Goal: e.goal, Verdict: e.verdict,
		Steps: []annotatedStep{},
	}
	if e.scene != e.id {
		a.Scene = e.scene
	}
	a.Outcome.Value, a.Outcome.Truth, a.Outcome.Note, a.Outcome.Disputed = e.outcome, e.outcomeBy, e.note, e.disputed
	periods := e.periods()
	for i, s := range e.steps {
		made := annotatedStep{Number: i + 1, T: s.t, Before: stateOf(s.before, periods[s.before], keep), After: stateOf(s.after, periods[s.after], keep)}
		var words []string
		for _, action := range s.actions {
			words = append(words, actionWords(action, true))
		}
		action := &made.Action
		action.Kind, action.Words, action.Commands, action.Status, action.Point, action.marks = s.kind, strings.Join(words, ", then "), s.actions, s.status, s.aim, s.marks
		a.Steps = append(a.Steps, made)
	}
	return a
}

// periods gives each of a field run's shots all those between the same two actions on controls, or requests
// for help. Its readings are of few frames, and seldom of those just before and after an action.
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

// stateOf takes what a shot lacks from the nearest other of its period: an earlier one if it can.
func stateOf(s *shot, period []*shot, keep func(*shot) string) *state {
	if s == nil {
		return nil
	}
	made := &state{Frame: keep(s), UI: []fact{}, Environment: []fact{}, Description: s.described, DescribedBy: s.describedBy}
	nearest := []*shot{s}
	for i, other := range period {
		if other == s {
			for j := i - 1; j >= 0; j-- {
				nearest = append(nearest, period[j])
			}
			nearest = append(nearest, period[i+1:]...)
		}
	}
	told := map[string]bool{}
	for _, from := range nearest {
		for _, t := range where(from.things, func(t thing) bool { return t.Value != "" && !told[t.Name] }) {
			f := fact{Name: t.Name, Value: t.Value, Truth: s.episode.source()}
			f.Evidence.Source, f.Evidence.Cue, f.Evidence.Box, f.Evidence.Clear = t.source, t.cue, t.Box, t.Clear
			if told[t.Name] = true; from != s {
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
