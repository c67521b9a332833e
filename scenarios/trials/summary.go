package trials

import (
	"cmp"
	"slices"

	"tci/core"
	"tci/core/ledger"
	"tci/scenarios/standin"
	"tci/verify"
)

// Tally counts episodes.
type Tally struct {
	Episodes            int `json:"episodes"`
	Possible            int `json:"possible"`
	Achieved            int `json:"achieved"`
	Verified            int `json:"verified"`
	AchievedAndVerified int `json:"achieved_and_verified"`
	FalseVerified       int `json:"false_verified"`
	Failed              int `json:"failed"`
	// FalseFailed were achieved, and yet ended failed or impossible.
	FalseFailed int `json:"false_failed"`
	Unknown     int `json:"unknown"`
	// Errors are among the unknown.
	Errors int `json:"errors"`
	// Impossible counts goals. Of those, some were called impossible, and some failed.
	Impossible       int `json:"impossible"`
	CalledImpossible int `json:"called_impossible"`
	CalledFailed     int `json:"called_failed"`
	// FalseImpossible were possible, and called impossible.
	FalseImpossible int `json:"false_impossible"`

	Presses         int            `json:"presses"`
	WrongPresses    *int           `json:"wrong_presses"`
	NeedlessPresses *int           `json:"needless_presses"`
	Steps           int            `json:"steps"`
	ModelCalls      int            `json:"model_calls"`
	BaseMoves       int            `json:"base_moves"`
	Metres          float64        `json:"metres"`
	RobotSeconds    float64        `json:"robot_seconds"`
	Answers         map[string]int `json:"answers"`
	Stages          map[Stage]int  `json:"stages"`
	// Intervals are 95% Wilson intervals in percent, under the keys of their counts.
	Intervals         map[string][2]float64 `json:"intervals"`
	SecondsPerEpisode float64               `json:"seconds_per_episode"`
}

// Summary is what --json prints, and summary.json.
type Summary struct {
	Tally
	Scenarios map[string]Tally `json:"scenarios"`
	// Reader scores the model's last readings against the truth. ReaderErrors are the rates that follow, for its config.
	Reader       verify.ReaderScore `json:"reader,omitzero"`
	ReaderErrors core.ErrorRate     `json:"reader_errors,omitzero"`
	// Visits has the first visits, the second and so on, where there are several.
	Visits []Visit `json:"visits,omitempty"`
	// Settings is nil for field trials.
	Settings *Settings `json:"settings,omitempty"`
	// StandIn is true if a stand-in gave any answer.
	StandIn bool `json:"stand_in"`
	// Failures are the episodes that have a stage.
	Failures []Failure `json:"failures"`
	// Skipped are scenarios that could not be run here, with the reason.
	Skipped []string `json:"skipped,omitempty"`
	// Unlabelled runs and UnknownLabels are left out of a field trial's counts.
	Unlabelled    []string `json:"unlabelled,omitempty"`
	UnknownLabels []string `json:"unknown_labels,omitempty"`
	// Uncounted are the dry runs and the demonstrations among a field trial's runs.
	Uncounted []string `json:"uncounted,omitempty"`
}

// Failure says what went wrong in an episode.
type Failure struct {
	ID       string       `json:"id"`
	Possible bool         `json:"possible"`
	Achieved bool         `json:"achieved"`
	Verdict  core.Verdict `json:"verdict"`
	Stage    Stage        `json:"stage"`
	Cause    string       `json:"cause,omitempty"`
	Reason   string       `json:"reason"`
}

func summarise(outcomes []Outcome, settings *Settings) *Summary {
	slices.SortFunc(outcomes, func(a, b Outcome) int {
		return cmp.Or(cmp.Compare(a.Scenario, b.Scenario), cmp.Compare(a.Seed, b.Seed), cmp.Compare(a.ID, b.ID))
	})
	s := &Summary{Tally: tally(outcomes), Scenarios: map[string]Tally{}, Settings: settings, Failures: []Failure{}}
	groups := map[string][]Outcome{}
	for _, o := range outcomes {
		groups[o.Scenario] = append(groups[o.Scenario], o)
		s.Reader.Merge(o.Reader)
		if o.failure() {
			s.Failures = append(s.Failures, Failure{o.ID, o.Possible, o.Achieved, o.Verdict, o.Stage, o.Cause, o.Reason})
		}
	}
	for name, group := range groups {
		s.Scenarios[name] = tally(group)
	}
	if s.Reader.States > 0 {
		s.ReaderErrors = s.Reader.Rate()
	}
	s.Visits = visitsOf(outcomes)
	s.StandIn = s.Answers[standin.Source] > 0
	return s
}

func tally(outcomes []Outcome) Tally {
	t := Tally{Answers: map[string]int{}, Stages: map[Stage]int{}, Intervals: map[string][2]float64{}}
	var seconds float64
	for _, o := range outcomes {
		t.add(o)
		seconds += o.Seconds
	}
	t.Metres, t.RobotSeconds = ledger.Rounded(t.Metres), ledger.Rounded(t.RobotSeconds)
	t.SecondsPerEpisode = ledger.Rounded(seconds / float64(max(t.Episodes, 1)))
	for key, share := range map[string][2]int{
		"achieved": {t.Achieved, t.Possible}, "achieved_and_verified": {t.AchievedAndVerified, t.Possible},
		"false_verified": {t.FalseVerified, t.Episodes}, "false_failed": {t.FalseFailed, t.Episodes},
		"unknown": {t.Unknown, t.Episodes}, "called_impossible": {t.CalledImpossible, t.Impossible},
	} {
		if share[1] > 0 {
			t.Intervals[key] = ledger.Wilson(share[0], share[1])
		}
	}
	return t
}

func (t *Tally) add(o Outcome) {
	verified, calledImpossible := o.Verdict == core.Verified, o.Verdict == core.Impossible
	for count, is := range map[*int]bool{
		&t.Episodes: true, &t.Possible: o.Possible, &t.Achieved: o.Achieved, &t.Verified: verified,
		&t.AchievedAndVerified: o.Achieved && verified, &t.FalseVerified: !o.Achieved && verified,
		&t.Failed: o.Verdict == core.Failed, &t.FalseFailed: o.Achieved && o.denied(),
		&t.Unknown: o.Verdict == core.Unknown, &t.Errors: o.Error != "",
		&t.Impossible: !o.Possible, &t.CalledImpossible: !o.Possible && calledImpossible,
		&t.CalledFailed: !o.Possible && o.Verdict == core.Failed, &t.FalseImpossible: o.Possible && calledImpossible,
	} {
		if is {
			*count++
		}
	}
	t.Presses, t.Steps, t.ModelCalls = t.Presses+o.Presses, t.Steps+o.Steps, t.ModelCalls+o.ModelCalls
	t.BaseMoves, t.Metres, t.RobotSeconds = t.BaseMoves+o.BaseMoves, t.Metres+o.Metres, t.RobotSeconds+o.LoopSeconds
	t.WrongPresses, t.NeedlessPresses = plus(t.WrongPresses, o.WrongPresses), plus(t.NeedlessPresses, o.NeedlessPresses)
	for source, count := range o.Answers {
		t.Answers[source] += count
	}
	if o.failure() {
		t.Stages[o.Stage]++
	}
}

// plus adds counts that may not have been taken.
func plus(a, b *int) *int {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return new(*a + *b)
}
