package agent_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"tci/actuation/robot"
	"tci/core"
	"tci/perception"
	"tci/planner"
	"tci/scenarios/sim"
	"tci/scenarios/standin"
)

var heating = []string{"+10 sec", "+10 sec", "Start"}

func TestItTurnsRoundToSeeTheLamp(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{})
	result := r.expect(r.task(), core.Verified, "light switch")
	finding := result.Checks[0]
	if count(r.world.Truth().Commands, core.Turn) == 0 || len(finding.Evidence) < 2 || finding.Evidence[0].Frame == "" {
		t.Errorf("the evidence is %+v", finding)
	}
}

func TestItBacksUpAndWaitsForTheMicrowave(t *testing.T) {
	t.Parallel()
	r := enter(t, "microwave", sim.Options{Seed: 2})
	r.expect(r.task(), core.Verified, heating...)
}

func TestAGoalThatAlreadyHoldsNeedsNoPress(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{Start: map[string]string{"lamp": "off"}})
	r.expect(r.task(), core.Verified)
}

func TestADeadControlFailsAndIsPressedOnce(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{Dead: []string{"light switch"}})
	r.expect(r.task(), core.Failed, "light switch")
	r = enter(t, "microwave", sim.Options{Dead: []string{"Start"}})
	r.expect(r.task(), core.Failed, heating...)
}

func TestABadAimMissesAndTheTaskGoesNoFurther(t *testing.T) {
	t.Parallel()
	r := enter(t, "microwave", sim.Options{})
	meddle(r.Planner.Pointing, func(q planner.Question, a *planner.Answer) {
		if width := a.Box[2] - a.Box[0]; q.Subject == "+10 sec" {
			a.Box[0], a.Box[2] = a.Box[0]+width, a.Box[2]+width
		}
	})
	r.Planner.Errors = map[string]core.ErrorRate{standin.Source: {Fresh: 0.2, Persistent: 0.04}}
	r.expect(r.task(), core.Failed, "+1 min", "+1 min")
}

func TestAReaderThatAlwaysSaysTheHopedForWordVerifiesNothing(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{Dead: []string{"light switch"}})
	meddle(r.Planner.Reading, func(_ planner.Question, a *planner.Answer) { a.Text = "unlit" })
	// The lamp reader sees that the lamp is still lit.
	r.expect(r.task(), core.Failed, "light switch")
}

func TestASlowModelIsNoHangAndNoStaleAim(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{})
	for _, source := range []*planner.Source{r.Planner.Pointing, r.Planner.Reading} {
		source.Timeout = 2 * time.Minute
		meddle(source, func(planner.Question, *planner.Answer) { r.clock.Advance(90 * time.Second) })
	}
	r.expect(r.task(), core.Verified, "light switch")
}

// A reading that comes back late is still about a frame from before the deadline.
func TestDeadlinesGoByCaptureTime(t *testing.T) {
	t.Parallel()
	r := enter(t, "microwave", sim.Options{})
	r.Planner.Reading.Timeout = time.Minute
	meddle(r.Planner.Reading, func(planner.Question, *planner.Answer) { r.clock.Advance(40 * time.Second) })
	r.expect(r.task(), core.Verified, heating...)
}

func TestWithoutArmNothingMoves(t *testing.T) {
	t.Parallel()
	r := enter(t, "microwave", sim.Options{})
	var shown string
	r.Armed, r.Log.Say = false, func(topic, text string) { shown += topic + " " + text + "\n" }
	r.expect(r.task(), core.Unknown)
	if commands := r.world.Truth().Commands; len(commands) > 0 || !strings.Contains(shown, "would send press +10 sec 2 times, at pixel") {
		t.Errorf("it sent %v, and showed:\n%s", commands, shown)
	}
}

// forgetful presses, and then cannot say whether it did.
type forgetful struct{ robot.Body }

func (f forgetful) Poll() (core.Outcome, bool) {
	outcome, ended := f.Body.Poll()
	if outcome.Presses > 0 {
		outcome = core.Outcome{Status: core.Forgotten}
	}
	return outcome, ended
}

func TestAnUnknownOutcomeIsLookedAtAndNotRepeated(t *testing.T) {
	t.Parallel()
	r := enter(t, "light-switch", sim.Options{})
	r.body = forgetful{r.body}
	r.expect(r.task(), core.Verified, "light switch")
}

// filtered changes the frames of a camera.
type filtered struct {
	perception.Source
	change func(*core.Frame)
}

func (f filtered) Next(ctx context.Context, after time.Time) (core.Frame, error) {
	frame, err := f.Source.Next(ctx, after)
	f.change(&frame)
	return frame, err
}

func TestVideoThatRunsLateMovesNothing(t *testing.T) {
	t.Parallel()
	r := enter(t, "microwave", sim.Options{})
	r.Camera = filtered{r.Camera, func(*core.Frame) { r.clock.Advance(1100 * time.Millisecond) }}
	_, err := r.run(r.task())
	if _, ok := errors.AsType[core.UnusableError](err); !ok || len(r.world.Truth().Commands) > 0 {
		t.Errorf("%v, after %v", err, r.world.Truth().Commands)
	}
}

func TestATargetThatIsGoneAtTheMomentOfSendingIsNotPressed(t *testing.T) {
	t.Parallel()
	r := enter(t, "microwave", sim.Options{})
	elsewhere, pointed, said := enter(t, "light-switch", sim.Options{}).world.Picture(), time.Time{}, ""
	meddle(r.Planner.Pointing, func(q planner.Question, _ *planner.Answer) {
		if q.Subject == "+10 sec" {
			pointed = r.clock.Now()
		}
	})
	r.Log.Say = func(topic, text string) {
		if topic == "not done" {
			said = text
		}
	}
	r.Camera = filtered{r.Camera, func(frame *core.Frame) {
		// The second that the aim waits for its target shows another room.
		if !pointed.IsZero() && frame.Captured.Sub(pointed) < 1100*time.Millisecond {
			frame.Image = elsewhere
		}
	}}
	if r.expect(r.task(), core.Unknown); !strings.Contains(said, "lost") {
		t.Errorf("it said %q", said)
	}
}
