package verify

import (
	"testing"

	"pgregory.net/rapid"

	"tci/core"
)

var good = core.ErrorRate{Fresh: 0.02, Persistent: 0.02}

func by(rate core.ErrorRate, evidence seen) seen {
	return core.Map(evidence, func(e core.Evidence) core.Evidence {
		e.Errors = rate
		return e
	})
}

func TestAMeasuredReaderNeedsAsManyLooksAsItsErrorsAsk(t *testing.T) {
	sessionOf(door, declined, readFrom(1, "shut", "open", 1)).expect(t, "unmeasured", Open, Move)
	sessionOf(door, declined, by(good, readFrom(1, "shut", "open", 1))).expect(t, "good", Met, Nothing)
	sessionOf(door, by(good, readFrom(1, "shut", "open", 1))).expect(t, "good, and untested", Open, ReadBlank)
	poor := core.ErrorRate{Fresh: 0.2, Persistent: 0.1}
	sessionOf(door, declined, by(poor, readFrom(7, "shut", "open", 6))).expect(t, "poor", Open, Nothing)
}

func TestAnUnmeasuredModelsWordAloneFailsNoGoal(t *testing.T) {
	contrary := readFrom(3, "open", "shut", 6)
	unchanged := seen{read("open", 0, -9), compared(door, core.Same, -9, 6)}
	for want, cases := range map[core.Verdict][]seen{
		core.Unknown: {contrary},
		core.Failed:  {by(good, contrary), append(unchanged, contrary...)},
	} {
		for _, evidence := range cases {
			findings := sessionOf(door, declined, evidence).Findings()
			if verdict, reason := Decide(findings); verdict != want || !Refuted(findings) {
				t.Errorf("%s (%s), and not %s", verdict, reason, want)
			}
		}
	}
}

func TestAGoalThatThePlannerDoubtedDoesNotHoldOnTheReadersWordAlone(t *testing.T) {
	for want, rate := range map[core.Verdict]core.ErrorRate{core.Unknown: {}, core.Verified: good} {
		s := NewSession([]core.Check{door}, Full)
		s.Append(Entry{Mark: Doubted})
		s.add(declined, by(rate, readFrom(3, "shut", "open", 1)))
		if verdict, reason := Decide(s.Findings()); verdict != want {
			t.Errorf("%s (%s), and not %s", verdict, reason, want)
		}
	}
}

func TestADistantComparisonCannotHideChangedWords(t *testing.T) {
	same := compared(words, core.Same, -9, 6)
	same.Coarse = true
	before := read("Fan Auto", 0, -9)
	sessionOf(words, seen{before, same, read("End", 0, 6)}, readFrom(2, "End", "", 7)).expect(t, "other words", Met, Nothing)
	sessionOf(words, seen{before, same, read("Fan Auto", 0, 6)}, readFrom(1, "Fan Auto", "", 7)).expect(t, "the same", Unmet, Nothing)
}

func TestTheRobotSetsOffOnlyWhereNoReadingCouldSpareTheMove(t *testing.T) {
	changed := seen{read("open", 0, -9), compared(door, "changed", -9, 6)}
	if _, needed := sessionOf(door, changed).MoveAhead(at(6), core.ErrorRate{}); !needed {
		t.Error("one reading was taken to be enough")
	}
	if _, needed := sessionOf(door, changed).MoveAhead(at(6), good); needed {
		t.Error("a good reader's word was not awaited")
	}
	if _, needed := sessionOf(door, seen{read("open", 0, -9), compared(door, core.Same, -9, 6)}).MoveAhead(at(6), core.ErrorRate{}); needed {
		t.Error("it set off from a subject that has not changed")
	}
}

func TestARunsReadingsAreHeldAgainstItsOutcome(t *testing.T) {
	var score ReaderScore
	score.AddRun(sessionOf(door, readFrom(2, "shut", "open", 6), seen{read("open", 7, 8)}).Findings(), true)
	score.AddRun(sessionOf(door, readFrom(2, "shut", "open", 6)).Findings(), false)
	if want := (ReaderScore{States: 2, Persistent: 1, Readings: 3, Fresh: 1}); score != want {
		t.Errorf("got %+v", score)
	}
}

func TestAnEstimateIsNeverBelowWhatWasCounted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var score ReaderScore
		for _, wrong := range rapid.SliceOf(rapid.SampledFrom([]int{0, 0, 0, 0, 1, 3})).Draw(t, "wrong") {
			score.Add(3, wrong)
		}
		counted := func(part, whole int) float64 { return min(MostErrorRate, float64(part)/float64(max(whole, 1))) }
		rate := score.Rate()
		if rate.Fresh < max(LeastErrorRate, counted(score.Fresh, score.Readings)) || rate.Persistent < counted(score.Persistent, score.States) {
			t.Fatalf("%+v gave %+v", score, rate)
		}
	})
}

func TestAReaderThatContradictedThePlannerCannotVerifyAlone(t *testing.T) {
	changed := seen{read("open", 0, -9), compared(door, "changed", -9, 1)}
	for want, more := range map[core.Verdict]seen{core.Unknown: nil, core.Verified: {measured("shut", 1, 1)}} {
		s := sessionOf(door, declined, changed, readFrom(2, "shut", "open", 1), more)
		s.Append(Entry{Mark: Disputed})
		if verdict, reason := Decide(s.Findings()); verdict != want {
			t.Errorf("%s (%s), and not %s", verdict, reason, want)
		}
	}
}
