package standin

import (
	"maps"
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"tci/actuation/wire"
	"tci/core"
	"tci/internal/testkit"
	"tci/planner"
	"tci/scenarios/sim"
)

func TestThePerfectReaderAnswersFromTheFrameAndTheCrop(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil, sim.Options{Start: map[string]string{"warm": "yes", "speed": "12"}})
	closed := func(subject, text string, options ...string) planner.Question {
		return planner.Question{Kind: planner.Choose, Subject: subject, Text: text, Options: options}
	}
	cropped := func(subject string) planner.Question {
		q := lamp(planner.Choose)
		q.Crop = core.BoxOf(r.box(subject).Rect().Inset(-8))
		return q
	}
	for name, c := range map[string]struct {
		planner.Question
		want string
	}{
		"a lamp":             {lamp(planner.Choose), "unlit"},
		"turned round":       {lamp(planner.Exclude), "lit"},
		"other words":        {closed("the warm lamp", "How is it?", "It is off", "It is on"), "It is on"},
		"yes":                {closed("the warm lamp", "Is the warm lamp on?", "no", "yes"), "yes"},
		"the last state":     {closed("warm lamp", "Is the warm lamp on the panel off?", "no", "yes"), "no"},
		"its own crop":       {cropped("power lamp"), "unlit"},
		"a neighbour's crop": {cropped("warm lamp"), "lit"},
		"a crop on a key":    {cropped("Siren"), core.CannotTell},
		"too small":          {closed("pin lamp", "", "lit", "unlit"), core.CannotTell},
		"behind the robot":   {closed("the blades", "", "moving", "still"), core.CannotTell},
		"the result":         {closed("the result", `Was "Switch the fan on" achieved?`, "yes", "no"), "no"},
		"a display":          {planner.Question{Kind: planner.Transcribe, Subject: "the display"}, "12"},
		"a screen":           {planner.Question{Kind: planner.Transcribe, Subject: "the screen"}, "12"},
	} {
		if got := r.ask(r.source(Perfect, 0), c.Question).Text; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	if plus, minus := r.box("the Speed + key"), r.box("the Speed - key"); plus[2] > minus[0] || plus == (core.Box{}) || r.box("the blades") != (core.Box{}) {
		t.Errorf("+ is at %v and - at %v", plus, minus)
	}
}

func TestAnOldFrameIsReadAsItWas(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil, sim.Options{})
	old := lamp(planner.Choose)
	old.Frame = r.frame
	r.press("Power")
	for range 100 {
		testkit.Must(r.camera.Glance(t.Context(), time.Second))
	}
	source, before := r.source(Perfect, 0), r.clock.Now()
	if then, now := r.ask(source, old).Text, r.ask(source, lamp(planner.Choose)).Text; then != "unlit" || now != "lit" {
		t.Errorf("it was %s, and is %s", then, now)
	}
	if took := r.clock.Now().Sub(before); took != 2*time.Second {
		t.Errorf("two answers took %s", took)
	}
}

// seeds are few, since the dice have a closer test of their own.
const seeds = 400

func TestTheNoisyErrorsAreAsFrequentAsStated(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil, sim.Options{})
	// Deriving a check for each seed would take most of the time.
	r.scenario.Checks = r.ask(r.source(Perfect, 0), planner.Question{Kind: planner.FixChecks}).Checks
	r.scenario.WrongChecks = []core.Check{{Cue: core.Text, Subject: "the display", Expect: []string{"0"}}}
	far := r.frame
	r.press("Power")
	result := planner.Question{Kind: planner.Choose, Subject: "the result", Text: `Was "Switch the fan on" achieved?`, Options: []string{"yes", "no"}}
	revealing := lamp(planner.Choose)
	revealing.Text = "The goal was: Switch the fan on. " + revealing.Text
	at := func(frame core.Frame, q planner.Question) planner.Question {
		q.Frame = frame
		return q
	}
	for name, c := range map[string]struct {
		planner.Question
		share float64
	}{
		"choose":            {lamp(planner.Choose), 0.3},
		"exclude":           {lamp(planner.Exclude), 0.3},
		"transcribe":        {planner.Question{Kind: planner.Transcribe, Subject: "the display"}, 0.3},
		"describe":          {planner.Question{Kind: planner.Describe, Crop: r.box("power lamp")}, 0.3},
		"point":             {planner.Question{Kind: planner.Point, Subject: "Lock"}, 0.15},
		"step":              {at(far, planner.Question{Kind: planner.NextStep}), 0.1},
		"checks":            {planner.Question{Kind: planner.FixChecks}, 0.1},
		"not achieved":      {at(far, result), 0.45},
		"achieved":          {result, 0.15},
		"a revealed change": {at(far, revealing), 0.45},
	} {
		right, wrong := r.ask(r.source(Perfect, 0), c.Question), 0
		for seed := range seeds {
			wrong += count(!reflect.DeepEqual(r.ask(r.source(Noisy, seed), c.Question), right))
		}
		if got, spread := float64(wrong)/seeds, math.Sqrt(c.share*(1-c.share)/seeds); math.Abs(got-c.share) > 3.5*spread {
			t.Errorf("%s: %.3f are wrong, and not %g", name, got, c.share)
		}
	}
}

func TestAMisreadingIsABeliefThatAThirdOfTheTimeLasts(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil, sim.Options{})
	frames := []core.Frame{r.frame}
	r.do(wire.Message{Do: core.Strafe, Metres: 0.01}, "")
	beside := r.frame
	r.do(wire.Message{Do: core.Approach}, "power lamp")
	frames = append(frames, r.frame)
	for _, metres := range []float64{0.3, 0.6, 0.3} {
		r.do(wire.Message{Do: core.BackUp, Metres: metres}, "")
		frames = append(frames, r.frame)
	}
	var misread, lasting float64
	for seed := range seeds {
		source := r.source(Noisy, seed)
		read := func(kind planner.Kind, frame core.Frame) string {
			q := lamp(kind)
			q.Frame = frame
			return r.ask(source, q).Text
		}
		first := read(planner.Choose, frames[0])
		if read(planner.Choose, beside) != first || read(planner.Exclude, frames[0]) == first {
			t.Fatalf("with seed %d, %q did not hold", seed, first)
		}
		misread += float64(count(first == "lit"))
		lasting += float64(count(!slices.ContainsFunc(frames, func(frame core.Frame) bool { return read(planner.Choose, frame) != "lit" })))
	}
	if share := lasting / misread; math.Abs(share-1.0/3) > 0.1 {
		t.Errorf("%.2f of the misreadings last", share)
	}
}

func TestAWrongBoxIsOnTheNearestControl(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil, sim.Options{})
	boxes := map[core.Box]bool{}
	for seed := range 50 {
		boxes[r.ask(r.source(Noisy, seed), planner.Question{Kind: planner.Point, Subject: "one"}).Box] = true
	}
	if want := (map[core.Box]bool{r.box("one"): true, r.box("two"): true}); !maps.Equal(boxes, want) {
		t.Errorf("got %v, want %v", boxes, want)
	}
}

func TestTheDiceGiveTheirSharesClosely(t *testing.T) {
	t.Parallel()
	const throws = 10_000
	for share, throw := range map[float64]func(dice) bool{
		0.3:  func(d dice) bool { return d.misreads(misreadShare, "lamp", "lit", sim.Sight{}) != "" },
		0.15: func(d dice) bool { return d.strikes(mispointShare) },
		0.1:  func(d dice) bool { return d.strikes(slipShare) },
	} {
		wrong := 0
		for seed := range uint64(throws) {
			wrong += count(throw(dice{seed, true}))
		}
		if got := float64(wrong) / throws; math.Abs(got-share) > 0.015 {
			t.Errorf("%.3f are wrong, and not %g", got, share)
		}
	}
}
