package agent_test

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"testing"

	"tci/core"
	"tci/internal/record"
	"tci/internal/testkit"
	"tci/planner"
	"tci/scenarios/sim"
	"tci/verify"
)

// plug is a toggle whose lamp, sign and display follow it late. A second press undoes the first.
const plug = `version: 1
goal: Switch it on
state: {wanted: off, relay: off}
success: {wanted: on, relay: on}
rules:
  - {when: {wanted: on, relay: off}, after: %[1]s, set: {relay: on}}
  - {when: {wanted: off, relay: on}, after: %[1]s, set: {relay: off}}
faults:
  - {kind: miss, chance: 0}
  - {kind: double, chance: 0}
room: {size: [3, 3, 2.5], pattern: stripes}
robot: {at: [1.5, 2.4, 1.2]}
devices:
  - name: plug
    wall: north
    at: [1.5, 1.2]
    size: [0.24, 0.16, 0.02]
    canvas: [480, 320]
    face:
      - {box: [0, 0, 480, 320], fill: "#e4e4e0", border: "#555555"}
      - {name: lamp, shape: led, box: [370, 60, 430, 120], lit: {relay: on}}
      - {when: {relay: off}, name: sign, text: shut, reads: shut, box: [60, 50, 300, 130], fill: "#06110d", ink: "#e8fff4"}
      - {when: {relay: on}, name: sign, text: open, reads: open, box: [60, 50, 300, 130], fill: "#06110d", ink: "#e8fff4"}
      - {name: Power, shape: button, box: [80, 170, 220, 260], text: Power, on: {press: {toggle: wanted}}}
      - {name: Spare, shape: button, box: [260, 170, 400, 260], text: Spare, on: {press: []}}
`

func plugRoom(t *testing.T, lag string, options sim.Options) *room {
	return enter(t, testkit.File(t, "plug.yaml", fmt.Sprintf(plug, lag)), options)
}

func checksOf(text string) []core.Check {
	return taskOf("{goal: g, steps: [{wait: 1s}], checks: [" + text + "]}").Checks
}

const (
	plugLamp = "{look_at: the lamp, lamp: lit, kind: state}"
	plugSign = "{look_at: the sign, ask: What does it show?, answers: [open, shut], answer: open, kind: state}"
	plugText = "{look_at: the sign, says: open}"
)

func oneOf[T any](dice *rand.Rand, choices ...T) T { return choices[dice.IntN(len(choices))] }

// repeats returns, for each command on a control after the first, the findings that came since the one before.
func (r *room) repeats() (between [][]verify.Finding) {
	var since []verify.Finding
	pressed := false
	for _, event := range r.events {
		switch data := testkit.Must(event.Decode()).(type) {
		case *record.Findings:
			since = append(since, *data...)
		case *core.Reply:
			if data.Outcome.Presses > 0 || data.Outcome.Status == core.Forgotten {
				if pressed {
					between = append(between, since)
				}
				since, pressed = nil, true
			}
		}
	}
	return between
}

// A planner presses one toggle under many names, and moves, waits and says done at random. The device is slow or
// faulty, the robot forgetful, and the reader often cannot tell.
func TestNoOrderOfFaultsAndRepliesPressesTwiceWithoutAConclusiveReading(t *testing.T) {
	t.Parallel()
	repeated := make([]int, 16)
	t.Run("seeds", func(t *testing.T) {
		for seed := range repeated {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				dice := rand.New(rand.NewPCG(uint64(seed), 16))
				options := oneOf(dice, sim.Options{}, sim.Options{Faults: []string{"miss"}},
					sim.Options{Faults: []string{"double"}}, sim.Options{Dead: []string{"Power"}})
				options.Seed = uint64(seed + 1)
				r := plugRoom(t, oneOf(dice, "100ms", "8s", "20s", "45s"), options)
				if dice.IntN(4) == 0 {
					r.body = forgetful{r.body}
				}
				actions := []core.Action{press("Power")}
				for range 4 {
					again := press(oneOf(dice, "Power", `the "Power" key`, "the Power button on the left"))
					actions = append(actions, oneOf(dice, again, again, again, core.Action{Verb: core.Done},
						core.Action{Verb: core.Strafe, Metres: 0.03}, core.Action{Verb: core.BackUp, Metres: 0.3}, core.Action{Verb: core.Wait, Seconds: 2}))
				}
				r.planWith(checksOf(oneOf(dice, plugLamp, plugSign, plugText)), actions...)
				blind := oneOf(dice, 0, 0, 0.4, 1)
				meddle(r.Planner.Reading, func(_ planner.Question, a *planner.Answer) {
					if dice.Float64() < blind {
						a.Text = core.CannotTell
					}
				})
				result, truth := testkit.Must(r.run(nil)), r.world.Truth()
				for _, findings := range r.repeats() {
					if repeated[seed]++; len(findings) == 0 || findings[len(findings)-1].Status != verify.Unmet {
						t.Errorf("it pressed again after %+v", findings)
					}
				}
				for i, contact := range truth.Contacts {
					if i > 0 && contact.Command != truth.Contacts[i-1].Command && contact.Before["wanted"] == "on" {
						t.Errorf("the press at %g s undid one that had worked", contact.T)
					}
				}
				if result.Verdict == core.Verified && !truth.Achieved {
					t.Errorf("it is falsely verified: %s", result.Reason)
				}
			})
		}
	})
	if !slices.ContainsFunc(repeated, func(n int) bool { return n > 0 }) {
		t.Error("no seed needed a second press, so the release of the interlock was never tried")
	}
}

// Each reader answers with no regard to the picture. The goal is never reached: its key is dead, or it is to be shut and is opened.
func TestAReaderThatIgnoresThePictureVerifiesNothing(t *testing.T) {
	t.Parallel()
	readers := map[string]func(*rand.Rand, planner.Question) string{
		"a coin": func(dice *rand.Rand, q planner.Question) string { return oneOf(dice, q.Options...) },
		"a die that can pass": func(dice *rand.Rand, q planner.Question) string {
			return oneOf(dice, append(slices.Clone(q.Options), core.CannotTell)...)
		},
		"the same, and firmly": func(_ *rand.Rand, q planner.Question) string { return firmly(q, 0) },
		"the other, firmly":    func(_ *rand.Rand, q planner.Question) string { return firmly(q, 1) },
		"a hash of the prompt": func(_ *rand.Rand, q planner.Question) string {
			hash := fnv.New32a()
			_, _ = fmt.Fprint(hash, q.Kind, q.Text)
			return q.Options[hash.Sum32()%2]
		},
	}
	for name, reader := range readers {
		for seed := range uint64(4) {
			t.Run(fmt.Sprint(name, " ", seed), func(t *testing.T) {
				t.Parallel()
				options, dice := sim.Options{Seed: seed + 1, Dead: []string{"Power"}}, rand.New(rand.NewPCG(seed, 30))
				if seed%2 == 1 {
					options.Dead, options.Start = nil, map[string]string{"wanted": "on", "relay": "on"}
				}
				r := plugRoom(t, "100ms", options)
				meddle(r.Planner.Reading, func(q planner.Question, a *planner.Answer) {
					if len(q.Options) == 2 {
						a.Text = reader(dice, q)
					}
				})
				r.planWith(checksOf(plugSign), press("Power"))
				if result := testkit.Must(r.run(nil)); result.Verdict == core.Verified {
					t.Errorf("%s, on %+v", result.Reason, result.Checks[0].Basis)
				}
			})
		}
	}
}

// firmly gives one answer, and the other when the question is turned round.
func firmly(q planner.Question, answer int) string {
	if q.Kind == planner.Exclude {
		return q.Options[1-answer]
	}
	return q.Options[answer]
}
