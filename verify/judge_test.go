package verify

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tci/core"
)

var (
	acted = time.Unix(1000, 0)
	lamp  = core.Check{Cue: core.Lamp, Answers: []string{"lit", "unlit"}, Expect: []string{"unlit"}, Within: 5}
	words = core.Check{Cue: core.Text, Expect: []string{"End"}, Change: true, Within: 5}
)

type seen = []core.Evidence

// read is a model's answer, this many seconds after the action.
func read(answer string, viewpoint int, seconds float64) core.Evidence {
	return core.Evidence{Source: "model", Answer: answer, Viewpoint: viewpoint, Captured: acted.Add(core.Seconds(seconds))}
}

func turned(e core.Evidence, wrong string) core.Evidence {
	e.Turned = wrong
	return e
}

func glow(answer string, viewpoint int, seconds float64) core.Evidence {
	e := read(answer, viewpoint, seconds)
	e.Source, e.Glow = "pixels", true
	return e
}

func measured(answer string, viewpoint int, seconds float64) core.Evidence {
	e := read(answer, viewpoint, seconds)
	e.Source, e.Measured = "labels", true
	return e
}

func TestJudge(t *testing.T) {
	lit, unlit, clock := seen{read("lit", 0, -9)}, seen{read("unlit", 0, -9)}, seen{measured("12:00", 0, -9)}
	for name, c := range map[string]struct {
		check              core.Check
		baseline, evidence seen
		status             Status
		need               Need
	}{
		"two viewpoints that differ from the baseline": {lamp, lit, seen{read("unlit", 1, 1), read("unlit", 2, 2)}, Met, Nothing},
		"one viewpoint, however often":                 {lamp, lit, seen{read("unlit", 1, 1), read("unlit", 1, 2)}, Open, Elsewhere},
		"the same as the baseline":                     {lamp, unlit, seen{read("unlit", 1, 1), read("unlit", 2, 2)}, Open, TurnRound},
		"no baseline":                                  {lamp, nil, seen{read("unlit", 1, 1)}, Open, TurnRound},
		"flips when turned round":                      {lamp, unlit, seen{turned(read("unlit", 1, 1), "lit"), turned(read("unlit", 2, 2), "lit")}, Met, Nothing},
		"leans":                                        {lamp, unlit, seen{turned(read("unlit", 1, 1), "unlit"), turned(read("unlit", 2, 2), "unlit")}, Open, Elsewhere},
		"viewpoints that disagree":                     {lamp, lit, seen{read("unlit", 1, 6), read("lit", 2, 7), read("unlit", 3, 8)}, Open, Elsewhere},
		"captured before the motion ended":             {lamp, lit, seen{read("unlit", 1, -1), read("unlit", 2, 0)}, Open, Time},
		"contrary, but before the deadline":            {lamp, lit, seen{turned(read("lit", 1, 1), "unlit"), turned(read("lit", 2, 4.9), "unlit")}, Open, Time},
		"contrary after the deadline":                  {lamp, lit, seen{turned(read("lit", 1, 5), "unlit"), turned(read("lit", 2, 6), "unlit")}, Unmet, Nothing},
		"out of sight after the deadline":              {lamp, lit, seen{read(core.CannotTell, 1, 9)}, Open, Elsewhere},
		"a lamp's pixels, from one viewpoint":          {lamp, nil, seen{glow("unlit", 1, 1)}, Open, Elsewhere},
		"a lamp's pixels, from two":                    {lamp, nil, seen{glow("unlit", 1, 1), glow("unlit", 2, 2)}, Met, Nothing},
		"a reader that pixels have contradicted":       {lamp, lit, seen{glow(core.CannotTell, 3, 1), read("unlit", 1, 2), read("unlit", 2, 3)}, Open, Elsewhere},
		"a measurement":                                {words, clock, seen{measured("0:01", 0, 1), measured("End", 0, 2)}, Met, Nothing},
		"a measurement that the model misreads":        {words, clock, seen{measured("End", 0, 2), read("Fnd", 0, 2)}, Met, Nothing},
		"a measurement against two readings":           {words, clock, seen{read("End", 1, 6), measured("0:20", 2, 7), read("End", 2, 7)}, Open, Elsewhere},
		"a measurement against, before the deadline":   {words, clock, seen{measured("0:20", 0, 4)}, Open, Time},
		"a measurement against, after the deadline":    {words, clock, seen{measured("0:20", 0, 5)}, Unmet, Nothing},
		"a change with no baseline":                    {words, nil, seen{measured("End", 0, 1)}, Open, Nothing},
		"words that were there before":                 {words, seen{measured("End", 0, -1)}, seen{measured("End", 0, 1)}, Open, Nothing},
		"words that had only left the view":            {words, seen{measured("End", 0, -9), measured("Start", 1, -1)}, seen{measured("End", 2, 1)}, Open, Nothing},
		"words that went and came again":               {words, seen{measured("End", 0, -9), measured("0:20", 0, -1)}, seen{measured("End", 0, 1)}, Met, Nothing},
	} {
		finding := Case{Check: c.check, Baseline: c.baseline, Evidence: c.evidence, Acted: acted}.Judge()
		if finding.Status != c.status || finding.Need != c.need {
			t.Errorf("%s: %s, need %d (%s)", name, finding.Status, finding.Need, finding.Reason)
		}
	}
}

// compared is what pixels made of a place that two viewpoints agree on.
func compared(check core.Check, what string, seconds float64) core.Evidence {
	e := measured(LampAnswer(check, what), 0, seconds)
	e.Compared, e.Place, e.Crop = what, core.Agreed, core.Box{0, 0, 9, 9}
	return e
}

func placed(e core.Evidence, place core.Place) core.Evidence {
	e.Place = place
	return e
}

func TestJudgeWithPixelsAndPlaces(t *testing.T) {
	lit, clock := seen{read("lit", 0, -9)}, seen{read("12:00", 0, -9)}
	sure := func(answer, wrong string, viewpoint int) core.Evidence {
		return turned(read(answer, viewpoint, 6), wrong)
	}
	for name, c := range map[string]struct {
		check              core.Check
		baseline, evidence seen
		status             Status
	}{
		"a lamp that went out, whatever the reader says": {lamp, lit, seen{compared(lamp, "unlit", 1), sure("lit", "unlit", 1)}, Met},
		"a lamp that went out in an unconfirmed box":     {lamp, lit, seen{placed(compared(lamp, "unlit", 1), "")}, Open},
		"a lamp that came on, against two readings":      {lamp, lit, seen{compared(lamp, "lit", 6), sure("unlit", "lit", 1), sure("unlit", "lit", 2)}, Unmet},
		"readings that changed where pixels did not":     {lamp, lit, seen{compared(lamp, core.Same, 6), read("unlit", 1, 6), read("unlit", 2, 6)}, Open},
		"words that changed where pixels did not":        {words, clock, seen{compared(words, core.Same, 6), read("End", 1, 6), read("End", 2, 6), read("End", 3, 6)}, Open},
		"a disputed box that did not change":             {words, clock, seen{placed(compared(words, core.Same, 6), core.Astray), read("End", 1, 6), read("End", 2, 6)}, Open},
		"words on a display that was blank":              {words, nil, seen{compared(words, "changed", 1), read("End", 1, 1), read("End", 2, 1)}, Met},
		"a change that the reader missed":                {lamp, lit, seen{compared(lamp, "changed", 6), sure("lit", "unlit", 1), sure("lit", "unlit", 2)}, Open},
		"a reading of a neighbour":                       {words, clock, seen{read("End", 1, 1), placed(read("End", 2, 1), core.Astray)}, Open},
		"misreadings that scatter":                       {words, clock, seen{read("End", 1, 6), read("Fnd", 2, 6), read("Enc", 3, 6), read("End", 4, 6), read("End", 5, 6)}, Met},
		"contrary readings that agree":                   {words, clock, seen{read("End", 1, 6), read("0:20", 2, 6), read("0:20", 3, 6), read("End", 4, 6), read("End", 5, 6)}, Open},
		"a countdown past its deadline":                  {words, clock, seen{read("0:09", 1, 6), read("0:07", 2, 8)}, Unmet},
	} {
		if finding := (Case{Check: c.check, Baseline: c.baseline, Evidence: c.evidence, Acted: acted}).Judge(); finding.Status != c.status {
			t.Errorf("%s: %s (%s)", name, finding.Status, finding.Reason)
		}
	}
}

func TestWhatLooksTheSameIsNeverAChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := Case{Check: words, Acted: acted, Actions: 1, Evidence: seen{compared(words, core.Same, 1)}}
		c.Check.Change = rapid.Bool().Draw(t, "change")
		for i := range rapid.IntRange(0, 12).Draw(t, "readings") {
			e := read(rapid.SampledFrom([]string{"End", "End", "0:20"}).Draw(t, "answer"), rapid.IntRange(0, 5).Draw(t, "viewpoint"), float64(2*i-3))
			if e.Captured.After(acted) {
				c.Evidence = append(c.Evidence, e)
			} else {
				c.Baseline = append(c.Baseline, e)
			}
		}
		if verdict, _ := Decide([]Finding{c.Judge()}); verdict == core.Verified {
			t.Fatalf("verified on %+v", c)
		}
	})
}

func TestABeepAloneIsNeverEnough(t *testing.T) {
	beep := Case{Check: core.Check{Cue: core.Sound, Expect: []string{core.Heard}, Change: true}, Acted: acted, Evidence: seen{measured(core.Heard, 0, 1)}}.Judge()
	alone, _ := Decide([]Finding{beep})
	beside, _ := Decide([]Finding{beep, {Status: Met, Case: Case{Check: lamp}}})
	if beep.Status != Met || alone != core.Unknown || beside != core.Verified {
		t.Errorf("it is %s; alone %s, and beside a lamp %s", beep.Status, alone, beside)
	}
}

func TestEachWayRoundEndsApartAndFacingTheSubject(t *testing.T) {
	robot := core.Abilities{Verbs: []core.Verb{core.BackUp, core.Strafe, core.Turn}}
	rapid.Check(t, func(t *rapid.T) {
		distance, bearing := rapid.Float64Range(0.3, 2).Draw(t, "range"), rapid.Float64Range(-25, 25).Draw(t, "bearing")
		for _, way := range Around(distance, bearing, robot) {
			left, ahead := math.Sincos(bearing * math.Pi / 180)
			left, ahead, turned := left*distance, ahead*distance, 0.0
			for _, move := range way {
				if turned += move.Degrees; move.Verb == core.Strafe {
					left -= move.Metres
				} else {
					ahead += move.Metres
				}
			}
			now := math.Atan2(left, ahead) * 180 / math.Pi
			apart := math.Abs(now-bearing) >= 10 || math.Hypot(left, ahead)-distance >= 0.3
			if !apart || math.Abs(now-turned) > max(1, math.Abs(bearing)) {
				t.Fatalf("%v ends with the subject at %.0f°, facing %.0f°", way, now, turned)
			}
		}
	})
}

func TestWaysTowardsASubjectKeepClearOfIt(t *testing.T) {
	robot := core.Abilities{Verbs: []core.Verb{core.Strafe, core.Turn}}
	if got := fmt.Sprint(Towards(1.6, -10, robot)); got != "[[turn 80° strafe -0.35 m turn -90°] [turn 80° strafe -0.7 m turn -90°]]" || Towards(1, 0, robot) != nil {
		t.Errorf("got %s", got)
	}
}

func TestChangesAreReadSoonestFirstAndStatesLast(t *testing.T) {
	want := []core.Check{{Change: true, Within: 2}, {Change: true, Within: 60}, {Within: 300}, {Within: 5}}
	got := slices.SortedFunc(slices.Values([]core.Check{want[3], want[1], want[2], want[0]}), InOrder)
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAReaderWithOneAnswerDecidesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		answer := rapid.SampledFrom(lamp.Answers).Draw(t, "answer")
		c := Case{Check: lamp, Acted: acted}
		for i := range rapid.IntRange(0, 10).Draw(t, "readings") {
			e := read(answer, rapid.IntRange(0, 3).Draw(t, "viewpoint"), float64(2*i-4))
			e.Turned = rapid.SampledFrom([]string{"", answer, core.CannotTell}).Draw(t, "turned")
			if e.Captured.After(acted) {
				c.Evidence = append(c.Evidence, e)
			} else {
				c.Baseline = append(c.Baseline, e)
			}
		}
		if finding := c.Judge(); finding.Status != Open {
			t.Fatalf("%s: %s", finding.Status, finding.Reason)
		}
	})
}

func TestAVerdictAlwaysHasItsEvidence(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := Case{Check: words, Acted: acted, Baseline: seen{measured("12:00", 0, -9)}}
		for i := range rapid.IntRange(0, 8).Draw(t, "answers") {
			e := read(rapid.SampledFrom([]string{"End", "0:20", core.CannotTell}).Draw(t, "answer"), rapid.IntRange(0, 2).Draw(t, "viewpoint"), float64(i))
			e.Measured = rapid.Bool().Draw(t, "measured")
			c.Evidence = append(c.Evidence, e)
		}
		sound := func(answer string, from time.Time) bool {
			viewpoints := map[int]bool{}
			return slices.ContainsFunc(c.Evidence, func(e core.Evidence) bool {
				if e.Answer != answer || e.Captured.Before(from) {
					return false
				}
				viewpoints[e.Viewpoint] = true
				return e.Measured || len(viewpoints) > 1
			})
		}
		if status := c.Judge().Status; (status == Met && !sound("End", acted.Add(1))) || (status == Unmet && !sound("0:20", c.Deadline())) {
			t.Fatalf("%s on %+v", status, c.Evidence)
		}
	})
}

func TestDecide(t *testing.T) {
	for want, statuses := range map[core.Verdict][]Status{core.Verified: {Met, Met}, core.Unknown: {Met, Open}, core.Failed: {Open, Unmet, Met}} {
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

func TestBrightnessIsComparedFromOnePose(t *testing.T) {
	baseline := seen{{Level: 100, Viewpoint: 1}}
	for e, want := range map[core.Evidence]string{
		{Level: 50, Viewpoint: 1}:  core.Darker,
		{Level: 150, Viewpoint: 1}: core.Brighter,
		{Level: 92, Viewpoint: 1}:  core.CannotTell,
		{Level: 50, Viewpoint: 2}:  core.CannotTell,
	} {
		if got := Compare(e, baseline); got != want {
			t.Errorf("%+v: %s", e, got)
		}
	}
}

func TestMovesKeepToWhatTheRobotOffers(t *testing.T) {
	view := core.View{BackUp: 0.5, Turn: 90, Tilt: 20}
	for want, verbs := range map[string][]core.Verb{
		"back_up 0.5 m; turn 90°; look pan 0°, tilt 20°; ": {core.BackUp, core.Turn, core.Look},
		"look pan 90°, tilt 20°; ":                         {core.Look},
		"":                                                 {core.Press},
	} {
		got := ""
		for _, move := range Moves(view, core.Abilities{Verbs: verbs}) {
			got += move.String() + "; "
		}
		if got != want {
			t.Errorf("%v: %s", verbs, got)
		}
	}
}
