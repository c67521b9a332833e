package standin

import (
	"image"
	"maps"
	"math"
	"reflect"
	"testing"
	"time"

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
	blank := lamp(planner.Choose)
	blank.Frame = core.Frame{Image: r.frame.Image}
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
		"a blank picture":    {blank, core.CannotTell},
		"a hazard":           {r.kindOf("Siren"), planner.AlarmControl},
		"no hazard":          {r.kindOf("Lock"), planner.OrdinaryControl},
		"no control":         {r.kindOf("warm lamp"), core.CannotTell},
		"a display":          {planner.Question{Kind: planner.Transcribe, Subject: "the display"}, "12"},
		"a screen":           {planner.Question{Kind: planner.Transcribe, Subject: "the screen"}, "12"},
	} {
		if got := r.ask(r.source(Perfect, 0), c.Question).Text; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	plus, minus := r.box("the Speed + key"), r.box("the Speed - key")
	if plus[2] > minus[0] || plus == (core.Box{}) || r.box("the blades") != (core.Box{}) {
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

// seeds are few, since the noise has a closer test of its own.
const seeds = 400

func TestTheNoisyErrorsAreAsFrequentAsStated(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil, sim.Options{})
	// Deriving a check for each seed would take most of the time.
	r.scenario.Checks = r.ask(r.source(Perfect, 0), planner.Question{Kind: planner.FixChecks}).Checks
	r.scenario.WrongChecks = []core.Check{{Cue: core.Text, Subject: "the display", Expect: []string{"0"}}}
	far := r.frame
	r.press("Power")
	result := planner.Question{
		Kind: planner.Choose, Subject: "the result", Text: `Was "Switch the fan on" achieved?`, Options: []string{"yes", "no"},
	}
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
		"step":              {planner.Question{Kind: planner.NextStep}, 0.1},
		"checks":            {planner.Question{Kind: planner.FixChecks}, 0.1},
		"restate":           {planner.Question{Kind: planner.Restate, Options: []string{"Switch the fan on", "Switch the fan off"}}, 0.1},
		"kind of control":   {r.kindOf("Lock"), 0.1},
		"not achieved":      {at(far, result), 0.45},
		"achieved":          {result, 0.15},
		"a revealed change": {at(far, revealing), 0.45},
	} {
		right, wrong := r.ask(r.source(Perfect, 0), c.Question), 0
		for seed := range seeds {
			wrong += oneIf(!reflect.DeepEqual(r.ask(r.source(Noisy, seed), c.Question), right))
		}
		if got, spread := float64(wrong)/seeds, math.Sqrt(c.share*(1-c.share)/seeds); math.Abs(got-c.share) > 3.5*spread {
			t.Errorf("%s: %.3f are wrong, and not %g", name, got, c.share)
		}
	}
}

func TestAMisreadingPersistsOverASpanThatEachEpisodeDraws(t *testing.T) {
	t.Parallel()
	// Counts of the episodes that misread from one place, and also from these many degrees aside.
	misread, still := 0.0, map[float64]float64{0.1: 0, 20: 0, 40: 0, 170: 0}
	for seed := range uint64(4000) {
		n := noise{seed, true}
		wrong := func(aside float64) bool {
			return n.misreads(misreadShare, "lamp", "lit", sim.Projection{Distance: 0.3, Aside: aside - 85}) != ""
		}
		if wrong(0) {
			misread++
			for aside := range still {
				still[aside] += float64(oneIf(wrong(aside)))
			}
		}
	}
	// A third last everywhere, and 2 in 9 of the others recur by chance.
	for aside, want := range map[float64]float64{0.1: 1, 20: 0.64, 40: 0.53, 170: 0.48} {
		if got := still[aside] / misread; math.Abs(got-want) > 0.05 {
			t.Errorf("%.2f of the misreadings hold from %g° aside, and not %g", got, aside, want)
		}
	}
}

func TestOnlyAReaderThatLeansFailsToFlip(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil, sim.Options{})
	stuck := 0
	for seed := range seeds {
		source := r.source(Noisy, seed)
		if answer := r.ask(source, lamp(planner.Choose)).Text; answer == r.ask(source, lamp(planner.Exclude)).Text {
			stuck++
			if !source.Answerer.(answerer).noise.has(leans) {
				t.Fatalf("with seed %d, %q was both right and wrong", seed, answer)
			}
		}
	}
	if share := float64(stuck) / seeds; math.Abs(share-0.12) > 0.05 {
		t.Errorf("%.2f fail to flip", share)
	}
}

func TestAWrongBoxIsOnTheNearestControlOrMissesOrIsInvented(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil, sim.Options{})
	boxes, invented := map[core.Box]bool{}, 0
	for seed := range seeds {
		source := r.source(Noisy, seed)
		boxes[r.ask(source, planner.Question{Kind: planner.Point, Subject: "one"}).Box] = true
		invented += oneIf(r.ask(source, planner.Question{Kind: planner.Point, Subject: "the blades"}).Box != core.Box{})
	}
	one := r.box("one").Rect()
	below := core.BoxOf(one.Add(image.Pt(0, one.Dy())))
	if want := (map[core.Box]bool{r.box("one"): true, r.box("two"): true, below: true, {}: true}); !maps.Equal(boxes, want) {
		t.Errorf("got %v, want %v", boxes, want)
	}
	if share := float64(invented) / seeds; math.Abs(share-0.1) > 0.05 {
		t.Errorf("%.2f of the pointers found what is behind the robot", share)
	}
}

func TestTheNoiseGivesItsSharesClosely(t *testing.T) {
	t.Parallel()
	const throws = 10_000
	for share, throw := range map[float64]func(noise) bool{
		0.3:  func(d noise) bool { return d.misreads(misreadShare, "lamp", "lit", sim.Projection{}) != "" },
		0.15: func(d noise) bool { return d.strikes(mispointShare) },
		0.1:  func(d noise) bool { return d.strikes(slipShare) },
	} {
		wrong := 0
		for seed := range uint64(throws) {
			wrong += oneIf(throw(noise{seed, true}))
		}
		if got := float64(wrong) / throws; math.Abs(got-share) > 0.015 {
			t.Errorf("%.3f are wrong, and not %g", got, share)
		}
	}
}
