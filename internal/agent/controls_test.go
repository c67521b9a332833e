package agent_test

import (
	"slices"
	"strings"
	"testing"

	"tci/actuation/robot"
	"tci/actuation/wire"
	"tci/core"
	"tci/internal/handeye"
	"tci/internal/memory"
	"tci/internal/testkit"
	"tci/perception/labels"
	"tci/scenarios/sim"
)

// altered is the simulator's robot with other actions, or with commands that are changed on their way in.
type altered struct {
	robot.Body
	without, with []core.Verb
	change        func(*wire.Message)
	heard         []wire.Message
}

func (r *room) alter(a *altered) *altered {
	a.Body, r.body = r.body, a
	return a
}

func (a *altered) Abilities() core.Abilities {
	abilities := a.Body.Abilities()
	abilities.Verbs = append(slices.DeleteFunc(abilities.Verbs, func(v core.Verb) bool { return slices.Contains(a.without, v) }), a.with...)
	return abilities
}

func (a *altered) Start(m wire.Message) {
	if a.heard = append(a.heard, m); a.change != nil {
		a.change(&m)
	}
	a.Body.Start(m)
}

func (a *altered) sent(verb core.Verb) []wire.Message {
	return slices.DeleteFunc(slices.Clone(a.heard), func(m wire.Message) bool { return m.Do != verb })
}

func TestARockerIsPressedOnItsRaisedHalfAndTheRobotIsToldWhatItIs(t *testing.T) {
	t.Parallel()
	for stands, below := range map[string]bool{"up": true, "down": false} {
		r := enter(t, "light-switch", sim.Options{Start: map[string]string{"rocker": stands}})
		body := r.alter(&altered{})
		result := r.expect(r.task(), core.Verified, "light switch")
		sent := body.sent(core.Press)[0]
		if sent.Kind != "rocker" || sent.Direction != "" || !sent.Box.Contains(*sent.Pixel) || (sent.Pixel[1] > sent.Box.Centre()[1]) != below {
			t.Errorf("standing %s: %+v at %v", stands, sent, *sent.Pixel)
		}
		moves := slices.DeleteFunc(r.world.Truth().Commands, func(v core.Verb) bool { return !v.MovesBase() })
		if result.BaseMoves != len(moves) || result.Metres < 0.3 || result.RobotSeconds < 5 {
			t.Errorf("%d moves, %g m and %g s, after %v", result.BaseMoves, result.Metres, result.RobotSeconds, moves)
		}
	}
}

func TestWithNoDepthTheOtherHalfIsTriedAndRemembered(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, contacts := range [][]string{{"light switch", "light switch"}, {"light switch"}} {
		r := enter(t, "light-switch", sim.Options{Start: map[string]string{"rocker": "down"}})
		r.alter(&altered{without: []core.Verb{core.Locate}})
		r.Memory = testkit.Must(memory.Open(dir)).Visit("")
		r.expect(r.task(), core.Verified, contacts...)
	}
}

func TestAHalfThatWasAskedForIsNeverSwapped(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{})
	task := r.task()
	task.Steps[0].Action.Direction = "up"
	r.expect(task, core.Failed, "light switch")
}

func TestALeverIsFlippedAwayFromWhereItStands(t *testing.T) {
	t.Parallel()
	for verb, stands := range map[string]string{"press": "on", "flip": "off"} {
		r := enter(t, "light-dimmer", sim.Options{Start: map[string]string{"power": stands}})
		testkit.Must(r.run(taskOf(`{goal: Switch, steps: [{` + verb + `: the light lever}], checks: [{sound: beep, within: 1s}]}`)))
		if truth := r.world.Truth(); truth.State["power"] == stands || len(truth.Contacts) != 1 {
			t.Errorf("%s from %s: %+v", verb, stands, truth)
		}
	}
}

// bent moves each touch to the right, by a share of its range.
func bent(share float64) *altered {
	return &altered{change: func(m *wire.Message) {
		if m.Do.UI() {
			m.Ray = &[3]float64{m.Ray[0] + share, m.Ray[1], m.Ray[2]}
		}
	}}
}

func TestAMissIsCorrectedFromTheFingertipAndTheOffsetIsKept(t *testing.T) {
	t.Parallel()
	kept := &handeye.Record{}
	for _, contacts := range [][]string{{"", "light switch"}, {"light switch"}} {
		r := enter(t, "light-switch", sim.Options{})
		r.alter(bent(0.08))
		r.Planner.Detector, r.HandEye = labels.Embedded(), kept
		r.expect(r.task(), core.Verified, contacts...)
		if kept.Metres < 0.018 || kept.Metres > 0.032 || kept.Offset[0] >= 0 {
			t.Errorf("an error of 24 mm to the right was kept as %+v", kept)
		}
	}
}

func TestAnOffsetThatDidNotWorkIsNotKept(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{Dead: []string{sim.DeadAll}})
	r.alter(bent(0.08))
	r.Planner.Detector, r.HandEye = labels.Embedded(), &handeye.Record{}
	result := testkit.Must(r.run(r.task()))
	if result.Verdict != core.Failed || *r.HandEye != (handeye.Record{}) || !strings.Contains(result.Reason, "lamp") {
		t.Errorf("%s (%s), with %+v", result.Verdict, result.Reason, r.HandEye)
	}
}

func TestACorrectionStaysClearOfOtherKeys(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-multi-gang", sim.Options{})
	r.alter(bent(-0.11))
	r.Planner.Detector = labels.Embedded()
	var said []string
	r.Log.Say = func(_, text string) { said = append(said, text) }
	task := taskOf(`{goal: Switch, steps: [{press: the left rocker}],
		checks: [{look_at: the floor lamp, lamp: unlit, view: {turn: 180}, within: 1s}]}`)
	result := testkit.Must(r.run(task))
	leftOut := slices.Contains(said, "a correction is left out, since it could land on another control")
	if contacts := r.world.Truth().Contacts; len(contacts) != 1 || contacts[0].Control != "" || !leftOut {
		t.Errorf("%s (%s), after %+v and %q", result.Verdict, result.Reason, contacts, said)
	}
}
