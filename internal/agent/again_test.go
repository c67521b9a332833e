package agent_test

import (
	"context"
	"image"
	"slices"
	"testing"
	"time"

	"tci/core"
	"tci/planner"
	"tci/scenarios/sim"
)

// asked returns the questions that a room's sources get, in order.
func (r *room) asked(sources ...*planner.Source) *[]planner.Question {
	var questions []planner.Question
	for _, source := range sources {
		meddle(source, func(q planner.Question, _ *planner.Answer) { questions = append(questions, q) })
	}
	return &questions
}

func ofKind(questions []planner.Question, kind planner.Kind) []planner.Question {
	return slices.DeleteFunc(slices.Clone(questions), func(q planner.Question) bool { return q.Kind != kind })
}

func TestAViewIsDescribedAgainOnlyOnceItHasChanged(t *testing.T) {
	t.Parallel()
	wait, refused := core.Action{Verb: core.Wait, Seconds: 2}, core.Action{Verb: core.BackUp, Metres: 9}
	for name, c := range map[string]struct {
		start map[string]string
		want  int
	}{"idle": {nil, 1}, "counting down": {map[string]string{"mode": "cooking", "seconds": "600"}, 3}} {
		r := enter(t, "microwave", sim.Options{Start: c.start})
		// Each refusal is a setback, after which the planner gets a description.
		beep := core.Check{Cue: core.Sound, Subject: "the microwave", Expect: []string{core.Heard}, Change: true, Within: 1}
		r.planWith([]core.Check{beep}, refused, wait, refused, wait, refused, core.Action{Verb: core.GiveUp, Text: "enough"})
		questions := r.asked(r.Planner.Reading, r.Planner.Planning)
		r.expect(nil, core.Impossible)
		steps := ofKind(*questions, planner.NextStep)
		pictures := slices.CompactFunc(steps, func(a, b planner.Question) bool { return a.Frame.Image == b.Frame.Image })
		if described := len(ofKind(*questions, planner.Describe)); described != c.want || len(pictures) != c.want {
			t.Errorf("%s: %d descriptions, and the planner saw %d pictures", name, described, len(pictures))
		}
	}
}

func TestTheQuestionsAboutOnePictureComeTogetherAndOnce(t *testing.T) {
	t.Parallel()
	r := enter(t, "microwave", sim.Options{})
	questions := r.asked(r.Planner.Reading, r.Planner.Pointing)
	r.Armed = false
	r.expect(taskOf(`{goal: Cook, steps: [{press: Start}], checks: [
		{look_at: the display, says: End, kind: state}, {look_at: the window, lamp: lit, kind: state},
		{look_at: the display, says: Done, kind: state}]}`), core.Unknown)
	var kinds []planner.Kind
	for _, q := range (*questions)[1:5] {
		kinds = append(kinds, q.Kind)
	}
	if want := []planner.Kind{planner.Point, planner.Point, planner.Transcribe, planner.Choose}; !slices.Equal(kinds, want) {
		t.Errorf("got %v", kinds)
	}
}

// beeping is a camera whose microphone hears another device every few seconds.
type beeping struct {
	*sim.Oracle
	clock core.Clock
	last  *time.Time
}

func (b beeping) Listen(hear func([]float32, time.Time)) {
	const rate = 16000
	if now := b.clock.Now(); now.Sub(*b.last) > 4*time.Second {
		*b.last = now
		samples := make([]float32, rate)
		for i := rate / 2; i < 3*rate/4; i++ {
			samples[i] = []float32{0, 0.3, 0, -0.3}[i%4]
		}
		hear(samples, now.Add(-time.Second))
	}
}

func TestABeepFromElsewhereAsksNothingOfAnUnchangedSubject(t *testing.T) {
	t.Parallel()
	r := enter(t, "microwave", sim.Options{Dead: []string{"Start"}})
	r.Camera = beeping{r.Camera.(*sim.Oracle), r.clock, &time.Time{}}
	waits := 0
	r.Log.Say = func(topic, _ string) { waits += map[string]int{"wait": 1}[topic] }
	times := readings(r)
	result := r.expect(r.task(), core.Failed, heating...)
	if len(*times) != 2 || waits < 3 {
		t.Errorf("in %d waits, it read at %v", waits, *times)
	}
	for _, e := range result.Checks[len(result.Checks)-1].Evidence {
		if !e.Measured && !slices.ContainsFunc(*times, e.Captured.Equal) {
			t.Errorf("the reader was never asked about the frame of %+v", e)
		}
	}
}

type startKey struct{}

func (startKey) Read(context.Context, *image.RGBA) ([]core.Label, error) {
	return []core.Label{{Text: "Start", Box: core.Box{10, 10, 60, 30}, Confidence: 1}}, nil
}

func TestThePlannerIsToldTheLabelsButNotUnderPlain(t *testing.T) {
	t.Parallel()
	for _, plain := range []bool{false, true} {
		var want []string
		if !plain {
			want = []string{"Start"}
		}
		r := enter(t, "light-switch", sim.Options{})
		r.plan(core.Action{Verb: core.GiveUp, Text: "enough"})
		r.Plain, r.Planner.Labels = plain, startKey{}
		questions := r.asked(r.Planner.Planning)
		r.expect(nil, core.Impossible)
		if got := ofKind(*questions, planner.NextStep)[0].Brief.Labels; !slices.Equal(got, want) {
			t.Errorf("plain is %t, and it was told %q", plain, got)
		}
	}
}
