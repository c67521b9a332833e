package actuation_test

import (
	"context"
	"math"
	"slices"
	"testing"
	"time"

	"tci/actuation"
	"tci/actuation/robot"
	"tci/actuation/wire"
	"tci/core"
	"tci/internal/testkit"
	"tci/scenarios/sim"
)

func TestTheGateStartsDisarmed(t *testing.T) {
	r := disarmed(t)
	if _, err := r.Do(t.Context(), fresh(t, r.clock, press)); ruleOf(err) != core.RuleArmed {
		t.Errorf("got %v", err)
	}
	r.clock.Advance(time.Second)
	if started, _ := r.finger.seen(); len(started) > 0 {
		t.Errorf("the robot got %+v", started)
	}
}

func TestEachLimitJustInsideAndJustOutside(t *testing.T) {
	for _, c := range []struct{ inside, outside core.Action }{
		{core.Action{Verb: core.Press, Count: 3}, core.Action{Verb: core.Press, Count: 4}},
		{core.Action{Verb: core.Press, Count: 1}, core.Action{Verb: core.Press}},
		{core.Action{Verb: core.Hold, Seconds: 2}, core.Action{Verb: core.Hold, Seconds: 2.01}},
		{core.Action{Verb: core.Rotate, Degrees: -720}, core.Action{Verb: core.Rotate, Degrees: -721}},
		{core.Action{Verb: core.Rotate, Detents: -60}, core.Action{Verb: core.Rotate, Detents: -61}},
		{core.Action{Verb: core.Swipe, Metres: 0.3}, core.Action{Verb: core.Swipe, Metres: 0.31}},
		// The robot's limit of 1 m is below the user's.
		{core.Action{Verb: core.BackUp, Metres: 1}, core.Action{Verb: core.BackUp, Metres: 1.01}},
		{core.Action{Verb: core.BackUp, Metres: 0.01}, core.Action{Verb: core.BackUp, Metres: -0.01}},
		{core.Action{Verb: core.Strafe, Metres: -1}, core.Action{Verb: core.Strafe, Metres: -1.01}},
		{core.Action{Verb: core.Turn, Degrees: -180}, core.Action{Verb: core.Turn, Degrees: -181}},
		{core.Action{Verb: core.Turn, Degrees: 1}, core.Action{Verb: core.Turn, Degrees: math.NaN()}},
		{core.Action{Verb: core.Look, Pan: 180}, core.Action{Verb: core.Look, Pan: 181}},
		{core.Action{Verb: core.Look, Tilt: -90}, core.Action{Verb: core.Look, Tilt: -91}},
	} {
		r := armed(t)
		if _, err := r.Do(t.Context(), fresh(t, r.clock, c.outside)); ruleOf(err) != core.RuleRange {
			t.Errorf("%s: %v", c.outside, err)
		}
		if outcome, err := r.Do(t.Context(), fresh(t, r.clock, c.inside)); outcome.Status != core.Finished {
			t.Errorf("%s: %+v, %v", c.inside, outcome, err)
		}
		if started, _ := r.finger.seen(); len(started) != 1 {
			t.Errorf("%s: the robot started %d commands", c.inside, len(started))
		}
	}
}

func TestTheUsersLimitHoldsWhereTheRobotStatesNone(t *testing.T) {
	clock := sim.NewClock()
	ours, robots := wire.Pipe(clock)
	if _, err := actuation.Connect(t.Context(), ours, options(clock)); !says(err, "no hello") {
		t.Fatalf("with no robot: %v", err)
	}
	ours.Close()
	robot.Serve(robots, modest{&finger{clock: clock}}, clock, time.Second)
	gate := testkit.Must(actuation.Connect(t.Context(), ours, options(clock)))
	for metres, want := range map[float64]string{1.5: core.RuleArmed, 1.51: core.RuleRange} {
		if got := gate.Check(fresh(t, clock, core.Action{Verb: core.BackUp, Metres: metres})); got.Rule != want {
			t.Errorf("%g m: %v", metres, got)
		}
	}
}

// modest states no limits.
type modest struct{ *finger }

func (m modest) Abilities() core.Abilities { return core.Abilities{Verbs: m.finger.Abilities().Verbs} }

func TestAnActionThatTheRobotLacksIsRefused(t *testing.T) {
	r := armed(t)
	if r.Abilities().Can(core.Flip) || !r.Abilities().Can(core.Press) {
		t.Errorf("it declared %+v", r.Abilities())
	}
	if _, err := r.Do(t.Context(), fresh(t, r.clock, core.Action{Verb: core.Flip, Direction: "up"})); ruleOf(err) != core.RuleVocabulary {
		t.Errorf("got %v", err)
	}
}

func TestAnAimMustBeInsideTheImage(t *testing.T) {
	r := armed(t)
	rules := map[core.Point]string{{639, 479}: "", {0, 0}: "", {640, 0}: core.RuleRange, {0, 480}: core.RuleRange, {-1, 0}: core.RuleRange}
	for pixel, want := range rules {
		command := fresh(t, r.clock, press)
		command.Aim.Pixel = pixel
		if _, err := r.Do(t.Context(), command); ruleOf(err) != want {
			t.Errorf("%v: %v", pixel, err)
		}
	}
}

func TestAStaleFrameMovesNothing(t *testing.T) {
	for age, want := range map[time.Duration]string{
		time.Second: "", time.Second + time.Millisecond: core.RuleFrameAge, -time.Millisecond: core.RuleFrameAge,
	} {
		r := armed(t)
		command := fresh(t, r.clock, press)
		command.Seen = command.Seen.Add(-age)
		if _, err := r.Do(t.Context(), command); ruleOf(err) != want {
			t.Errorf("a frame %s old: %v", age, err)
		}
	}
}

func TestAFrameFromBeforeTheLastMotionIsStale(t *testing.T) {
	r := armed(t)
	command := fresh(t, r.clock, press)
	testkit.Must(r.Do(t.Context(), command))
	if !r.Moved().Equal(r.clock.Now()) {
		t.Errorf("the motion ended at %s, and not %s", r.clock.Now(), r.Moved())
	}
	if _, err := r.Do(t.Context(), command); ruleOf(err) != core.RuleFrameAge {
		t.Errorf("the same frame again: %v", err)
	}
	if _, err := r.Do(t.Context(), core.Command{Action: core.Action{Verb: core.Retract}}); err != nil {
		t.Errorf("retracting needs no frame: %v", err)
	}
}

func TestTheRateLimitLastsAMinute(t *testing.T) {
	r := armed(t)
	for range 20 {
		testkit.Must(r.Do(t.Context(), fresh(t, r.clock, press)))
	}
	if _, err := r.Do(t.Context(), fresh(t, r.clock, press)); ruleOf(err) != core.RuleRate {
		t.Errorf("the 21st press: %v", err)
	}
	r.clock.Advance(time.Minute)
	testkit.Must(r.Do(t.Context(), fresh(t, r.clock, press)))
}

func TestNothingIsSentUntilItsIntentIsOnDisk(t *testing.T) {
	r := armed(t)
	r.journal.failing = "command"
	_, err := r.Do(t.Context(), fresh(t, r.clock, press))
	r.clock.Advance(time.Second)
	if started, _ := r.finger.seen(); err == nil || len(started) > 0 {
		t.Errorf("%v, and the robot got %+v", err, started)
	}
}

// do returns the rule that refused the action, or "" if the robot started it.
func (r *rig) do(t *testing.T, action core.Action, changes ...func(*core.Command)) string {
	t.Helper()
	command := fresh(t, r.clock, action)
	for _, change := range changes {
		change(&command)
	}
	before, _ := r.finger.seen()
	refusals := r.journal.refusals.Load()
	_, err := r.Do(t.Context(), command)
	after, _ := r.finger.seen()
	if sent, recorded := len(after) > len(before), r.journal.refusals.Load() > refusals; sent != (err == nil) || recorded == sent {
		t.Fatalf("%s: %v, sent %t, refusal recorded %t", action, err, sent, recorded)
	}
	return ruleOf(err)
}

func TestEachCommandCarriesItsForceAndSpeeds(t *testing.T) {
	for verb, want := range map[core.Verb][4]float64{
		core.Hold: {4, 0, 0, 0}, core.BackUp: {0, 0.2, 0, 0}, core.Strafe: {0, 0.2, 0, 0}, core.Turn: {0, 0, 30, 0}, core.Look: {0, 0, 30, 0},
		core.Approach: {0, 0.2, 30, 2}, core.ReturnTo: {0, 0.2, 30, 0}, core.Retract: {},
	} {
		r := armed(t, func(o *actuation.Options) {
			o.Limits.Force, o.Limits.Speed, o.Limits.Spin, o.Limits.MaxApproach = 4, 0.2, 30, 2
		})
		r.do(t, core.Action{Verb: verb})
		if m := r.finger.started[0]; [4]float64{m.Force, m.Speed, m.Spin, m.Metres} != want {
			t.Errorf("the robot got %+v", m)
		}
	}
}

func TestWhatWasLocatedOutOfReachIsNotPressed(t *testing.T) {
	for located, want := range map[core.Outcome]string{
		{Range: 0.5}: "", {Range: 0.501}: core.RuleReach, {Range: 0.2, Reach: "unreachable"}: core.RuleReach, {Reach: "unknown"}: "",
	} {
		r := armed(t)
		r.finger.ends, r.finger.ends.Status = located, core.Finished
		r.do(t, core.Action{Verb: core.Locate})
		if got := r.do(t, press); got != want {
			t.Errorf("%+v: %q", located, got)
		}
		other := r.do(t, core.Action{Verb: core.Press, Count: 1, Target: "another key"})
		if got := other + r.do(t, core.Action{Verb: core.Approach}) + r.do(t, press); got != "" {
			t.Errorf("%+v held for another target, or after an approach: %q", located, got)
		}
	}
}

func TestTheStepBudgetCountsWhatWasTouched(t *testing.T) {
	r := armed(t, func(o *actuation.Options) { o.Limits.MaxSteps = 2 })
	r.finger.ends.Status = core.NoContact
	missed := r.do(t, press)
	r.finger.ends.Status = ""
	got := []string{missed, r.do(t, press), r.do(t, press), r.do(t, press), r.do(t, core.Action{Verb: core.BackUp})}
	if !slices.Equal(got, []string{"", "", "", core.RuleBudget, ""}) {
		t.Errorf("got %q", got)
	}
}

func TestAfterTheTimeBudgetTheArmCanOnlyRetract(t *testing.T) {
	for over, want := range map[time.Duration]string{0: "", time.Millisecond: core.RuleBudget} {
		var began time.Time
		r := armed(t, func(o *actuation.Options) { o.Limits.MaxTime, began = time.Minute, o.Clock.Now() })
		r.clock.Advance(began.Add(time.Minute + over - time.Millisecond).Sub(r.clock.Now()))
		if got := r.do(t, core.Action{Verb: core.Turn}); got != want || r.do(t, core.Action{Verb: core.Retract}) != "" {
			t.Errorf("%s over: %q", over, got)
		}
	}
}

func TestWithConfirmAControlNeedsAYes(t *testing.T) {
	r := armed(t, func(o *actuation.Options) { o.Confirm = true })
	got := []string{r.do(t, press), r.do(t, press, func(c *core.Command) { c.Confirmed = true }), r.do(t, core.Action{Verb: core.Turn})}
	if !slices.Equal(got, []string{core.RuleConfirm, "", ""}) {
		t.Errorf("got %q", got)
	}
}

func TestARefusalThatCannotBeRecordedIsAnError(t *testing.T) {
	r := disarmed(t)
	r.journal.failing = "refused"
	if _, err := r.Do(t.Context(), fresh(t, r.clock, press)); err == nil || ruleOf(err) != "" {
		t.Errorf("got %v", err)
	}
}

func TestAnInterruptedOrDisarmedGateSendsNothing(t *testing.T) {
	r := armed(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := r.Do(ctx, fresh(t, r.clock, press)); err == nil {
		t.Error("a command was taken")
	}
	// The robot may be another runtime's, so not even a stop goes out: this one could not be confirmed.
	r = disarmed(t)
	r.robots.Close()
	if err := r.Stop(); err != nil {
		t.Error(err)
	}
}
