package planner

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"tci/core"
	"tci/internal/testkit"
)

func settingTo(shows string, each float64) Setting {
	return Setting{core.Check{Expect: []string{shows}}, each}
}

func TestASettingIsCountedFromItsReading(t *testing.T) {
	for _, c := range []struct {
		reading, shows string
		each           float64
		want           int
	}{{"25°C", "22", -1, 3}, {"0:20", "1:30", 10, 7}, {"Set 21,5", "20.0", 0.5, -3}, {"−18", "-20 °C", -1, 2}, {"200", "200", 10, 0}} {
		if got, err := settingTo(c.shows, c.each).Count(c.reading); got != c.want || err != nil {
			t.Errorf("%+v: %d, %v", c, got, err)
		}
	}
	for _, reading := range []string{core.CannotTell, "24°C Fan 2", "185", "99999990"} {
		if got, err := settingTo("200", 10).Count(reading); err == nil {
			t.Errorf("%q gave %d", reading, got)
		}
	}
}

func TestTheCountLeadsFromTheReadingToTheNumber(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from, each := rapid.IntRange(-500, 500).Draw(t, "from"), rapid.SampledFrom([]int{-10, -1, 1, 5}).Draw(t, "each")
		count := rapid.IntRange(-60, 60).Draw(t, "count")
		if got, err := settingTo(fmt.Sprint(from+count*each), float64(each)).Count(fmt.Sprint(from, " cm")); got != count {
			t.Fatalf("%d, %v", got, err)
		}
	})
}

func TestAModelsStepIsCountedOrElseReadBack(t *testing.T) {
	s := query{Question: Question{Brief: &Brief{Verbs: []core.Verb{core.Press}}}}
	for extra, want := range map[string][2]bool{
		``: {false, false}, `, "display": "the timer", "shows": "0:30", "each": 10`: {true, false},
		`, "shows": "0:30", "each": 0`: {false, true}, `, "shows": "Ready", "each": 1`: {false, true},
	} {
		step := testkit.Must(parseStep(s, `{"do": "press", "target": "+", "amount": 3`+extra+`}`)).Step
		if [2]bool{step.Setting != nil, step.Checks != nil} != want || step.Action.Count != 3 {
			t.Errorf("%s: %+v", extra, step)
		}
	}
}
