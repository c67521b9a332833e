package actuation_test

import (
	"math"
	"testing"
	"time"

	"tci/core"
	"tci/internal/testkit"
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

func TestAnActionThatTheRobotLacksIsRefused(t *testing.T) {
	r := armed(t)
	if _, err := r.Do(t.Context(), fresh(t, r.clock, core.Action{Verb: core.Flip, Direction: "up"})); ruleOf(err) != core.RuleVocabulary {
		t.Errorf("got %v", err)
	}
}

func TestAnAimMustBeInsideTheImage(t *testing.T) {
	r := armed(t)
	for pixel, want := range map[core.Point]string{{639, 479}: "", {0, 0}: "", {640, 0}: core.RuleRange, {0, 480}: core.RuleRange, {-1, 0}: core.RuleRange} {
		command := fresh(t, r.clock, press)
		command.Aim.Pixel = pixel
		if _, err := r.Do(t.Context(), command); ruleOf(err) != want {
			t.Errorf("%v: %v", pixel, err)
		}
	}
}

func TestAStaleFrameMovesNothing(t *testing.T) {
	for age, want := range map[time.Duration]string{time.Second: "", time.Second + time.Millisecond: core.RuleFrameAge, -time.Millisecond: core.RuleFrameAge} {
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
