package verify

import (
	"math"
	"slices"
	"testing"
	"time"

	"tci/core"
)

var (
	acted = time.Unix(1000, 0)
	lamp  = core.Check{Cue: core.Lamp, Answers: []string{"lit", "unlit"}, Expect: []string{"unlit"}, Within: 5}
	door  = core.Check{Cue: core.Appearance, Answers: []string{"open", "shut"}, Expect: []string{"shut"}, Within: 5}
	words = core.Check{Cue: core.Text, Expect: []string{"End"}, Change: true, Within: 5}
	box   = core.Box{0, 0, 9, 9}
)

type seen = []core.Evidence

func at(seconds float64) time.Time { return acted.Add(core.Seconds(seconds)) }

// read is a model's answer, this many seconds after the action.
func read(answer string, viewpoint int, seconds float64) core.Evidence {
	return core.Evidence{Source: "model", Answer: answer, Viewpoint: viewpoint, Captured: at(seconds), Crop: box, Place: core.Confirmed}
}

// readFrom is the same answer from several viewpoints, a tenth of a second apart. With a wrong answer, each was turned round.
func readFrom(viewpoints int, answer, wrong string, seconds float64) (all seen) {
	for i := range viewpoints {
		all = append(all, turned(read(answer, i+1, seconds+float64(i)/10), wrong))
	}
	return all
}

func turned(e core.Evidence, wrong string) core.Evidence {
	e.Turned = wrong
	return e
}

func glow(answer string, viewpoint int, seconds float64) core.Evidence {
	e := read(answer, viewpoint, seconds)
	e.Source, e.Glow = core.SourcePixels, true
	return e
}

func measured(answer string, viewpoint int, seconds float64) core.Evidence {
	e := read(answer, viewpoint, seconds)
	e.Source, e.Measured = core.SourceLabels, true
	return e
}

func unplaced(e core.Evidence) core.Evidence {
	e.Crop, e.Place = core.Box{}, ""
	return e
}

func learned(answer string, seconds float64) core.Evidence {
	e := read(answer, 0, seconds)
	e.Source, e.Learned = core.SourceMemory, true
	return e
}

func watched(answer string, viewpoint int, seconds float64) core.Evidence {
	e := measured(answer, viewpoint, seconds)
	e.Source, e.Watched = core.SourcePixels, 5
	return e
}

// compared is what pixels made of the subject, between two times.
func compared(check core.Check, what string, since, seconds float64) core.Evidence {
	e := measured(LampAnswer(check, what), 0, seconds)
	e.Source, e.Compared, e.Since = core.SourcePixels, what, at(since)
	return e
}

func placed(e core.Evidence, place core.Place) core.Evidence {
	e.Place, e.Track = place, 1
	return e
}

func blanks(answers ...string) (all seen) {
	for _, answer := range answers {
		all = append(all, core.Evidence{Source: "model", Answer: answer, Blank: true})
	}
	return all
}

var declined = blanks(core.CannotTell, core.CannotTell)

// sessionOf has one action, and evidence from before and after it.
func sessionOf(check core.Check, evidence ...seen) *Session {
	s := NewSession([]core.Check{check}, Full)
	s.Append(Entry{Mark: Operated, At: acted})
	s.add(evidence...)
	return s
}

func (s *Session) add(evidence ...seen) {
	for _, e := range slices.Concat(evidence...) {
		s.Append(Entry{Evidence: &e})
	}
}

func (s *Session) resume(seconds float64) { s.Append(Entry{Mark: Resumed, At: at(seconds)}) }

func (s *Session) expect(t *testing.T, name string, status Status, need Need) {
	t.Helper()
	if f, request := s.Findings()[0], s.Next(acted, true); f.Status != status || request.Need != need {
		t.Errorf("%s: %s, with need %d (%s)", name, f.Status, request.Need, f.Reason)
	}
}

func TestJudge(t *testing.T) {
	open, shut, lit, clock := seen{read("open", 0, -9)}, seen{read("shut", 0, -9)}, seen{read("lit", 0, -9)}, seen{measured("12:00", 0, -9)}
	steady := seen{watched(core.Steady, 2, 9)}
	for name, c := range map[string]struct {
		check    core.Check
		evidence []seen
		status   Status
		need     Need
	}{
		"three viewpoints that differ from the baseline": {door, []seen{open, readFrom(3, "shut", "", 1), declined}, Met, Nothing},
		"two viewpoints": {door, []seen{open, readFrom(2, "shut", "", 1), declined}, Open, Move},
		"two viewpoints and a change": {
			door, []seen{open, {compared(door, "changed", -9, 1)}, readFrom(2, "shut", "", 1), declined}, Met, Nothing,
		},
		"one viewpoint, however often": {
			door, []seen{open, {read("shut", 1, 1), read("shut", 1, 2), read("shut", 1, 3)}, declined}, Open, Move,
		},
		"the same as the baseline": {door, []seen{shut, readFrom(3, "shut", "", 1)}, Open, ReadNegated},
		"no baseline":              {door, []seen{readFrom(1, "shut", "", 1)}, Open, ReadNegated},
		"flips when turned round":  {door, []seen{shut, readFrom(3, "shut", "open", 1), declined}, Met, Nothing},
		"leans":                    {door, []seen{shut, readFrom(3, "shut", "shut", 6), declined}, Open, Nothing},
		"viewpoints that disagree": {
			door, []seen{open, readFrom(3, "shut", "", 6), {turned(read("open", 4, 7), "shut")}, declined}, Open, Move,
		},
		"captured before the motion ended": {door, []seen{open, readFrom(3, "shut", "", -1), declined}, Open, Measure},
		"contrary before the deadline":     {door, []seen{open, readFrom(3, "open", "shut", 4)}, Open, Wait},
		"contrary after the deadline":      {door, []seen{open, readFrom(3, "open", "shut", 5)}, Unmet, Nothing},
		"contrary only partly after it":    {door, []seen{open, readFrom(3, "open", "shut", 4.85)}, Open, Move},
		"out of sight after the deadline":  {door, []seen{open, {read(core.CannotTell, 1, 9)}}, Open, Move},
		"what keeps moving shows no change": {
			door, []seen{open, {compared(door, core.Moving, -9, 6)}, readFrom(3, "open", "shut", 6)}, Unmet, Nothing,
		},
		"a change that the reader missed": {
			door, []seen{open, {compared(door, "changed", -9, 6)}, readFrom(3, "open", "shut", 6)}, Open, Nothing,
		},

		"a reader that was never tested":     {door, []seen{open, readFrom(3, "shut", "", 1)}, Open, ReadBlank},
		"a reader that varies on a blank":    {door, []seen{open, readFrom(3, "shut", "open", 6), blanks("open", "shut")}, Open, Nothing},
		"a reader with one answer to it all": {door, []seen{readFrom(3, "shut", "open", 6), slices.Repeat(blanks("shut"), 6)}, Open, Nothing},
		"a reader that guesses only a blank": {door, []seen{open, readFrom(3, "shut", "", 1), slices.Repeat(blanks("shut"), 6)}, Met, Nothing},

		"a lamp's glow from one viewpoint": {lamp, []seen{{glow("unlit", 1, 1)}}, Open, Read},
		"a lamp that was only glimpsed":    {lamp, []seen{{glow("unlit", 1, 1), glow("unlit", 2, 2)}}, Open, Watch},
		"a lamp that was watched":          {lamp, []seen{{glow("unlit", 1, 1), glow("unlit", 2, 2)}, steady}, Met, Read},
		"a lamp that blinks": {
			lamp, []seen{{glow("unlit", 1, 1), glow("unlit", 2, 2), watched(core.Blinking, 2, 9)}}, Unmet, Nothing,
		},
		"a reader that the glow contradicts":     {lamp, []seen{lit, {glow("lit", 1, 6)}, readFrom(3, "unlit", "", 6), declined}, Open, Move},
		"a lamp that went out":                   {lamp, []seen{lit, {compared(lamp, "unlit", -9, 1)}, steady}, Met, Nothing},
		"a lamp that went out in a doubtful box": {lamp, []seen{lit, {placed(compared(lamp, "unlit", -9, 6), "")}, steady}, Open, Read},
		"two sources through one doubtful box": {
			lamp, []seen{lit, {placed(glow("unlit", 1, 1), ""), placed(read("unlit", 1, 1), "")}, declined}, Open, Move,
		},
		"readings that changed, and no pixel": {
			door, []seen{open, {compared(door, core.Same, -9, 6)}, readFrom(3, "shut", "open", 6), declined}, Open, Move,
		},

		"a measurement":                        {words, []seen{clock, {measured("0:01", 0, 1), measured("End", 0, 2)}}, Met, Read},
		"a measurement that the model garbles": {words, []seen{clock, {measured("End", 0, 2), read("Fnd", 0, 2)}}, Met, Nothing},
		"a sign that only the model sees":      {fifty, []seen{{measured("50", 0, 2), read("-50", 0, 2)}}, Open, Move},
		"a measurement against two readings": {
			words, []seen{clock, {read("End", 1, 6), measured("0:20", 2, 7), read("End", 2, 7)}}, Open, Move,
		},
		"a measurement against, too early":    {words, []seen{clock, {measured("0:20", 0, 4)}}, Open, Wait},
		"a measurement against, when overdue": {words, []seen{clock, {measured("0:20", 0, 5)}}, Unmet, Read},
		"a change with no baseline":           {words, []seen{{measured("End", 0, 6)}}, Open, Nothing},
		"words that were there before":        {words, []seen{{measured("End", 0, -1), measured("End", 0, 6)}}, Open, Nothing},
		"words that had only been out of view": {
			words, []seen{{unplaced(measured("Start", 1, -1)), unplaced(measured("End", 2, 6))}}, Open, Nothing,
		},
		"words that went and came again": {
			words, []seen{{measured("End", 0, -9), measured("0:20", 0, -1), measured("End", 0, 1)}}, Met, Read,
		},
		"words that changed, and no pixel": {
			words, []seen{{read("12:00", 0, -9), compared(words, core.Same, -9, 6)}, readFrom(5, "End", "", 6)}, Open, Nothing,
		},
		"words on a display that was blank": {
			words, []seen{{compared(words, "changed", -9, 1)}, readFrom(2, "End", "", 1), declined}, Met, Nothing,
		},
		"a reading of a neighbour": {
			words, []seen{clock, readFrom(2, "End", "", 6), {placed(read("End", 3, 7), core.Outlier)}, declined}, Open, Move,
		},
		"misreadings that scatter": {
			words, []seen{clock, readFrom(4, "End", "", 6), {read("Fnd", 5, 7), read("Enc", 6, 7)}}, Met, Nothing,
		},
		"contrary readings that agree": {
			words, []seen{clock, readFrom(4, "End", "", 6), {read("0:20", 5, 7), read("0:20", 6, 7)}}, Open, Move,
		},
		"a countdown past its deadline": {
			words, []seen{clock, {read("0:09", 1, 6), read("0:07", 2, 8), read("0:05", 3, 10)}}, Unmet, Nothing,
		},
		"a learned look":                       {words, []seen{clock, {learned("End", 6)}}, Met, Read},
		"a learned look against a measurement": {words, []seen{clock, {learned("End", 6), measured("Error", 0, 6)}}, Open, Read},
		"a learned look against a new reading": {words, []seen{clock, {learned("End", 6), read("Error", 0, 6)}}, Open, Move},
	} {
		sessionOf(c.check, c.evidence...).expect(t, name, c.status, c.need)
	}
}

func TestTextIsMatchedWhole(t *testing.T) {
	for _, c := range []struct {
		expect, shown string
		whole, meets  bool
	}{
		{"22", "22°C", false, true},
		{"22", "-22", false, false},
		{"ready", "Not yet ready", false, false},
		{"Eco", "Eco plus", false, true},
		{"Eco", "Eco plus", true, false},
		{"Eco", "ECO", true, true},
	} {
		if Supports(core.Check{Cue: core.Text, Expect: []string{c.expect}, Whole: c.whole}, measured(c.shown, 0, 1)) != c.meets {
			t.Errorf("%+v", c)
		}
	}
}

func TestABlinkingLampCanBeAskedFor(t *testing.T) {
	check := lamp
	check.Expect = []string{core.Blinking}
	sessionOf(check, seen{glow("lit", 0, 1)}).expect(t, "one frame", Open, Watch)
	sessionOf(check, seen{glow("lit", 0, 1), watched(core.Blinking, 0, 4)}).expect(t, "blinking", Met, Nothing)
	sessionOf(check, seen{glow("lit", 0, 1), watched(core.Steady, 0, 6)}).expect(t, "steady", Unmet, Nothing)
}

var fifty = core.Check{Cue: core.Text, Expect: []string{"50"}, Within: 5}

func TestAStateMustLastForItsTime(t *testing.T) {
	check := fifty
	check.For = 30
	for later, status := range map[string]Status{"50": Met, "60": Unmet} {
		s := sessionOf(check, seen{measured("60", 0, -1), measured("50", 0, 1)})
		if request := s.Next(acted, false); request.Need != Wait || !request.Until.Equal(at(31)) {
			t.Fatalf("got %+v", request)
		}
		s.resume(31)
		if s.add(seen{measured(later, 0, 31)}); s.Findings()[0].Status != status {
			t.Errorf("then %s: %+v", later, s.Findings()[0])
		}
	}
}

func TestChecksThatHeldBeforeTheLastPressMustKeepHolding(t *testing.T) {
	for name, c := range map[string]struct {
		between seen
		need    Need
	}{
		"not read in between": {nil, Recall},
		"held in between":     {seen{measured("50", 0, -1)}, Wait},
		"could not be read":   {seen{measured(core.CannotTell, 0, -1)}, Wait},
		"did not hold":        {seen{measured("55", 0, -1)}, Nothing},
	} {
		s := NewSession([]core.Check{fifty}, Full)
		s.Append(Entry{Mark: Operated, At: at(-5)})
		s.Append(Entry{Mark: Operated, At: acted})
		if s.add(seen{measured("60", 0, -9)}, c.between, seen{measured("50", 0, 1)}); s.Next(acted, false).Need != c.need {
			t.Errorf("%s: %+v", name, s.Next(acted, false))
		}
	}
}

func TestPixelsSayNothingFromWhereTheSubjectCannotBeSeen(t *testing.T) {
	s := sessionOf(words, seen{read("0:20", 5, -9), read(core.CannotTell, 0, -1)},
		seen{compared(words, core.Same, -1, 1), read(core.CannotTell, 0, 1)})
	s.add(seen{read("End", 1, 2), read("End", 2, 3), read("End", 3, 4)})
	s.expect(t, "it changed", Met, Nothing)
}

func TestTheLampReaderAloneDoesNotOverruleAModel(t *testing.T) {
	s := sessionOf(lamp, seen{glow("lit", 0, -1), read("unlit", 0, -1)},
		seen{compared(lamp, core.Same, -1, 6), glow("lit", 0, 6), read("unlit", 0, 6)})
	s.expect(t, "the model is asked the other way round", Open, ReadNegated)
}

func TestAChangeThatTheFirstOfTwoPressesMadeIsSeen(t *testing.T) {
	s := NewSession([]core.Check{fifty}, Full)
	s.Append(Entry{Mark: Operated, At: at(-5)})
	s.Append(Entry{Mark: Operated, At: acted})
	s.add(seen{measured("60", 1, -9), measured("50", 0, -1), measured("50", 0, 1), measured("50", 0, 32)})
	if verdict, reason := Decide(s.Findings()); verdict != core.Verified {
		t.Error(reason)
	}
}

func TestReadingsCannotShowAChangeThatPixelsDidNotSeeAcrossTheLastAction(t *testing.T) {
	s := NewSession([]core.Check{words}, Full)
	s.Append(Entry{Mark: Operated, At: at(-5)})
	s.Append(Entry{Mark: Operated, At: acted})
	s.add(seen{read("12:00", 0, -9), read("0:20", 0, -1), compared(words, "changed", -9, 6), compared(words, core.Same, -1, 6)},
		readFrom(6, "End", "", 6))
	s.expect(t, "imagined", Open, Nothing)
}

func TestBlinkingInABoxThatIsNotConfirmedStillBlocksSuccess(t *testing.T) {
	s := sessionOf(lamp, seen{placed(glow("unlit", 1, 1), ""), placed(glow("unlit", 2, 2), ""), placed(watched(core.Blinking, 2, 9), "")})
	if f := s.Findings()[0]; f.Status == Met {
		t.Errorf("got %+v", f)
	}
}

func TestAnEarlySuccessIsNotPutBackOverLaterReadings(t *testing.T) {
	check := words
	check.Within = 120
	s := sessionOf(check, seen{read("2:00", 0, -9)}, readFrom(3, "End", "", 1))
	s.expect(t, "at once", Open, Wait)
	s.resume(120)
	s.add(readFrom(3, "0:30", "", 120))
	s.expect(t, "read otherwise later", Open, Nothing)
}

func TestOldEvidenceCountsOnlyWhilePixelsSeeNoChange(t *testing.T) {
	for became, status := range map[string]Status{core.Same: Met, "changed": Open, "": Open} {
		s := sessionOf(fifty, seen{read("60", 0, -9)}, readFrom(3, "50", "", 6))
		s.expect(t, "at first", Met, Nothing)
		s.resume(20)
		s.expect(t, "in a new verification", Open, Measure)
		if s.add(seen{compared(fifty, became, 6, 20)}); s.Findings()[0].Status != status {
			t.Errorf("%q: %+v", became, s.Findings()[0])
		}
	}
}

func TestEveryHeadingMustBeSeen(t *testing.T) {
	check := fifty
	check.Everywhere = true
	for unreached, want := range map[int]core.Verdict{-1: core.Verified, 3: core.Unknown} {
		s := NewSession([]core.Check{check}, Full)
		s.Append(Entry{Mark: Operated, At: acted})
		s.add(seen{measured("60", 0, -9), measured("50", 0, 6)})
		for i := 1; i < s.Len(); i++ {
			for _, seconds := range []float64{-9, 6} {
				if absent := (core.Evidence{Absent: true, Answer: core.CannotTell, Captured: at(seconds)}); i != unreached {
					s.Append(Entry{Index: i, Evidence: &absent})
				}
			}
		}
		if got, why := Decide(s.Findings()); got != want {
			t.Errorf("with heading %d unreached: %s (%s)", unreached, got, why)
		}
	}
}

func TestAFindingGivesItsOddsAndWhatTheyRestOn(t *testing.T) {
	f := sessionOf(words, seen{read("12:00", 0, -9), compared(words, "changed", -9, 1)}, readFrom(2, "End", "", 1)).Findings()[0]
	if math.Abs(f.Odds-28.9) > 0.1 || f.Reason != "29 to 1 for, from model 2-0, before and after 1-0" || len(f.Basis) != 2 {
		t.Errorf("got %+v", f)
	}
	if many := oddsOf(rates[Model], 50); many > 24.01 {
		t.Errorf("one source reaches %g", many)
	}
}

func TestABeepAloneIsNeverEnough(t *testing.T) {
	heard := core.Evidence{Source: core.SourceSound, Measured: true, Answer: core.Heard, Captured: at(1)}
	beep := sessionOf(core.Check{Cue: core.Sound, Expect: []string{core.Heard}, Change: true}, seen{heard}).Findings()[0]
	alone, _ := Decide([]Finding{beep})
	beside, _ := Decide([]Finding{beep, {Status: Met, Case: Case{Check: lamp}}})
	if beep.Status != Met || alone != core.Unknown || beside != core.Verified {
		t.Errorf("it is %s; alone %s, and beside a lamp %s", beep.Status, alone, beside)
	}
}

func TestChangesAreReadSoonestFirstAndStatesLast(t *testing.T) {
	want := []core.Check{{Change: true, Within: 2}, {Change: true, Within: 60}, {Within: 300}, {Within: 5}}
	got := slices.SortedFunc(slices.Values([]core.Check{want[3], want[1], want[2], want[0]}), readingOrder)
	if !slices.EqualFunc(got, want, func(a, b core.Check) bool { return a.Change == b.Change && a.Within == b.Within }) {
		t.Errorf("got %+v", got)
	}
}

func TestDecide(t *testing.T) {
	for want, statuses := range map[core.Verdict][]Status{
		core.Verified: {Met, Met}, core.Unknown: {Met, Open},
		core.Failed: {Open, Unmet, Met},
	} {
		var findings []Finding
		for _, status := range statuses {
			findings = append(findings, Finding{Status: status, Case: Case{Check: lamp}})
		}
		if got, _ := Decide(findings); got != want {
			t.Errorf("%v gives %s", statuses, got)
		}
	}
	if got, _ := Decide(nil); got != core.Unknown {
		t.Errorf("no checks give %s", got)
	}
}
