package standin

import (
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"tci/actuation/wire"
	"tci/core"
	"tci/planner"
	"tci/scenarios"
	"tci/scenarios/sim"
)

// step asks for the next action, and tells the planner that it was carried out.
func (r *rig) step(source *planner.Source, brief *planner.Brief) core.Action {
	action := r.ask(source, planner.Question{Kind: planner.NextStep, Brief: brief}).Step.Action
	brief.History = append(brief.History, action.String()+": finished")
	return action
}

func TestThePlanIsTheShortestSafeWay(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil, sim.Options{})
	for goal, want := range map[string]string{
		"power off":  "done",
		"speed 13":   "press Speed + 10 times, press Speed + 3 times, done",
		"dial -4":    "rotate dial -4 detents, done",
		"lock off":   "hold Lock 3.25 s, done",
		"slide 3":    "swipe slider right 0.065 m, done",
		"warm yes":   "press Heat, wait 180 s, done",
		"poured yes": `ask "Please bring a cup", press Pour, wait 4 s, done`,
		"safe open":  "press two, press one 2 times, press two, press one, press two, done",
		"siren on":   `impossible "\"Siren\" is marked alarm, which is not allowed, and there is no other way"`,
		"high on":    `impossible "\"High\" is out of reach, and there is no other way"`,
		"speed 31":   `impossible "no control, wait or help leads to the goal from here"`,
	} {
		name, value, _ := strings.Cut(goal, " ")
		r.scenario.Success = scenarios.Values{name: {value}}
		r.solver = NewSolver(r.scenario, nil)
		source, brief, got := r.source(Perfect, 0), &planner.Brief{}, []string{}
		// Nothing is carried out, so a planner that peeked would never get past its first action.
		for verb := core.Wait; verb != core.Done && verb != core.GiveUp && len(got) < 10; {
			action := r.step(source, brief)
			got, verb = append(got, action.String()), action.Verb
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q, want %s", goal, got, want)
		}
	}
}

func TestADeadControlIsFoundOutOnlyByTwoFailedVerifications(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil, sim.Options{Dead: []string{"Power"}})
	source, brief := r.source(Perfect, 0), &planner.Brief{}
	for i, want := range []core.Verb{core.Press, core.Done, core.Press, core.Done, core.GiveUp} {
		if got := r.step(source, brief); got.Verb != want {
			t.Fatalf("step %d is %s", i+1, got)
		}
		brief.Verifications += count(want == core.Done)
	}
	if way := r.solver.Way(r.camera.Now()); way.Possible {
		t.Errorf("got %+v", way)
	}
}

func TestThePlannerFindsItsControlAndHearsOfASetback(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil, sim.Options{})
	source, brief := r.source(Perfect, 0), &planner.Brief{}
	r.do(wire.Message{Do: core.Turn, Degrees: 120}, "")
	turn := r.step(source, brief)
	r.do(wire.Message{Do: turn.Verb, Degrees: turn.Degrees}, "")
	if got := r.step(source, brief); turn.Verb != core.Turn || got.Verb != core.Press {
		t.Fatalf("got %s, and then %s", turn, got)
	}
	brief.History[1] = "Step 2, press Power: NOT done, because the target is too small in the picture."
	if first, second := r.step(source, brief), r.step(source, brief); first.Verb != core.Approach || second.Verb != core.Press {
		t.Errorf("got %s, and then %s", first, second)
	}
}

func TestChecksAreDerivedAndThenOtherOnes(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil, sim.Options{})
	source := r.source(Perfect, 0)
	first := r.ask(source, planner.Question{Kind: planner.FixChecks}).Checks
	if len(first) != 1 || first[0].Subject != "power lamp" || first[0].Expect[0] != "lit" {
		t.Fatalf("got %+v", first)
	}
	other := r.ask(source, planner.Question{Kind: planner.FixChecks, Brief: &planner.Brief{Checks: first}}).Checks
	if len(other) != 1 || other[0].Subject != "blades" || other[0].Expect[0] != "moving" || math.Abs(other[0].View.Turn) < 160 {
		t.Errorf("got %+v", other)
	}

	r = newRig(t, scenarios.Values{"warm": {"yes"}, "speed": {"2"}}, sim.Options{})
	source = r.source(Perfect, 0)
	first = r.ask(source, planner.Question{Kind: planner.FixChecks}).Checks
	again := r.ask(source, planner.Question{Kind: planner.FixChecks, Brief: &planner.Brief{Checks: first}}).Checks
	if len(first) != 2 || first[0].Within < 180 || !reflect.DeepEqual(first, again) {
		t.Errorf("got %+v, and then %+v", first, again)
	}
}

// From wherever some gestures lead, a route ends in success, and the quick test does not deny one that exists.
func TestRoutesHoldInTheWholeMachine(t *testing.T) {
	t.Parallel()
	for _, name := range scenarios.Bundled() {
		scenario, err := scenarios.Load(name, "")
		if err != nil {
			continue // It needs its photos.
		}
		s, random := NewSolver(scenario, nil), rand.New(rand.NewPCG(1, 1))
		values := s.after(scenario.State)
		for range 3 {
			if r := s.ideal(values); r.found && !s.success.Holds(s.after(values, r.strokes()...)) {
				t.Errorf("%s: the route from %v leads to %v", name, values, s.after(values, r.strokes()...))
			}
			if len(s.levers) == 0 {
				break
			}
			l := &s.levers[random.IntN(len(s.levers))]
			if !l.control.Holds(values) {
				continue
			}
			before := values
			values = s.after(values, stroke{move{lever: l}, 1}, stroke{move: move{wait: time.Minute}})
			there := *scenario
			there.Success = scenarios.Values{}
			for _, variable := range s.variables {
				there.Success[variable] = []string{values[variable]}
			}
			if !NewSolver(&there, nil).conceivable(before, []*lever{l}) {
				t.Errorf("%s: %v is denied, and follows from %v", name, values, before)
			}
		}
	}
}

func TestAnOutcomeThatNothingShowsCannotBeRead(t *testing.T) {
	t.Parallel()
	r := newRig(t, scenarios.Values{"lock": {"off"}}, sim.Options{})
	source := r.source(Perfect, 0)
	checks := r.ask(source, planner.Question{Kind: planner.FixChecks}).Checks
	if got := r.ask(source, planner.Question{Kind: planner.Choose, Subject: checks[0].Subject, Text: checks[0].Question, Options: checks[0].Answers}); got.Text != core.CannotTell {
		t.Errorf("%s was read as %q", checks[0], got.Text)
	}
}
