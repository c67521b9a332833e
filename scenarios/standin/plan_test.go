package standin

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"tci/actuation/wire"
	"tci/core"
	"tci/internal/testkit"
	"tci/planner"
	"tci/scenarios"
	"tci/scenarios/sim"
)

// desk runs a planner against the bare state machine, from one view.
type desk struct {
	*rig
	view    sim.Scene
	machine *sim.Machine
	standIn *StandIn
	brief   planner.Brief
}

func (r *rig) desk() *desk {
	d := &desk{rig: r, view: r.camera.Now(), machine: sim.NewMachine(r.scenario, r.camera.Now().Values)}
	d.standIn = New(r.solver, d, r.clock, 0)
	return d
}

func (d *desk) Now() sim.Scene                     { return d.view.In(maps.Clone(d.machine.Values())) }
func (d *desk) Scene(core.Frame) (sim.Scene, bool) { return d.Now(), true }

// step asks for the next action after some notes, and says that it was carried out. It has its effect only if it works.
func (d *desk) step(works bool, notes ...string) core.Action {
	d.brief.History = append(d.brief.History, notes...)
	d.frame.Captured = d.clock.Now()
	action := d.ask(d.standIn.Source(Perfect), planner.Question{Kind: planner.NextStep, Brief: &d.brief}).Step.Action
	d.brief.History = append(d.brief.History, action.String()+": finished")
	if plan := d.standIn.planState.plan; works && len(plan) > 0 && plan[0].operator != nil {
		plan[0].fire(d.machine, plan[0].times)
	} else if action.Verb == core.Wait {
		d.clock.Advance(core.Seconds(action.Seconds))
		d.machine.Wait(core.Seconds(action.Seconds))
	}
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
		d, got := r.desk(), []string{}
		for verb := core.Wait; verb != core.Done && verb != core.GiveUp && len(got) < 10; {
			action := d.step(true)
			got, verb = append(got, action.String()), action.Verb
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q, want %s", goal, got, want)
		}
	}
}

func TestADeadControlIsGivenUpAfterItDidNothingTwice(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil, sim.Options{Dead: []string{"Power"}})
	d := r.desk()
	for i, want := range []core.Verb{core.Press, core.Done, core.Press, core.Done, core.GiveUp} {
		if got := d.step(false); got.Verb != want {
			t.Fatalf("step %d is %s", i+1, got)
		}
	}
	if way := r.solver.Way(r.camera.Now()); way.Possible {
		t.Errorf("got %+v", way)
	}
}

// With no lamp on the panel, the only evidence is the fan behind the robot.
func TestThePlannerKnowsOnlyWhatItSeesAndIsTold(t *testing.T) {
	t.Parallel()
	blades := core.Check{Cue: core.Motion, Subject: "the blades", Expect: []string{"moving"}}
	for name, c := range map[string]struct {
		works bool
		note  string
		want  core.Verb
	}{
		"a miss that nothing tells of": {false, "The checks are in doubt.", core.Done},
		"a miss that is reported":      {false, `Step 2: the check on the blades is unmet; it was last read as "still".`, core.Press},
		"in other words":               {false, `the blades is moving? No, a reader saw "stopped"`, core.Press},
		"a false report":               {true, `The blades were read as "still".`, core.Press},
		"no reading":                   {false, `The blades were read as "cannot tell".`, core.Done},
	} {
		r := newRig(t, nil, sim.Options{})
		r.remove("power lamp")
		d := r.desk()
		d.brief.Checks = []core.Check{blades}
		first, second, got := d.step(c.works), d.step(true), d.step(true, c.note)
		if first.Verb != core.Press || second.Verb != core.Done || got.Verb != c.want {
			t.Errorf("%s: got %s, %s and %s", name, first, second, got)
		}
	}
}

func TestThePlannerPutsRightWhatThePictureShows(t *testing.T) {
	t.Parallel()
	d := newRig(t, scenarios.Values{"speed": {"13"}}, sim.Options{}).desk()
	d.step(true)
	d.machine.Fire([]scenarios.Rule{{Set: map[string]string{"speed": "17"}}})
	if got := d.step(true).String(); got != "press Speed - 4 times" {
		t.Errorf("got %s", got)
	}
}

func TestThePlannerFindsItsControlAndHearsOfASetback(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil, sim.Options{})
	r.do(wire.Message{Do: core.Turn, Degrees: 120}, "")
	d := r.desk()
	turn := d.step(true)
	r.do(wire.Message{Do: turn.Verb, Degrees: turn.Degrees}, "")
	d.view = r.camera.Now()
	if got := d.step(false); turn.Verb != core.Turn || got.Verb != core.Press {
		t.Fatalf("got %s, and then %s", turn, got)
	}
	for i, c := range []struct {
		line string
		want core.Verb
	}{
		{"Step 2, press Power: NOT done, because the target is too small in the picture.", core.Press},
		{"The gate refused press Power", core.Done},
		{"The lamp is still dark.", core.Press},
		{"press Power was withheld", core.Approach},
		{"approach Power: finished", core.Press},
		{"press Power: one contact. The lamp did not change.", core.Done},
	} {
		d.brief.History[len(d.brief.History)-1] = c.line
		if got := d.step(false); got.Verb != c.want {
			t.Fatalf("after line %d, got %s", i+1, got)
		}
	}
}

func TestAWrongCheckIsGivenAgain(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil, sim.Options{})
	right, wrong := r.ask(r.source(Perfect, 0), planner.Question{Kind: planner.FixChecks}).Checks, 0
	for seed := range 40 {
		source := r.source(Noisy, seed)
		draft := r.ask(source, planner.Question{Kind: planner.FixChecks}).Checks
		wrong += oneIf(!reflect.DeepEqual(draft, right))
		again := r.ask(source, planner.Question{Kind: planner.FixChecks}).Checks
		if !reflect.DeepEqual(again, draft) {
			t.Errorf("seed %d: got %v, and then %v", seed, draft, again)
		}
	}
	if wrong == 0 {
		t.Error("no check was wrong")
	}
}

func TestChecksAreDerivedForEachPartOfTheGoal(t *testing.T) {
	t.Parallel()
	derived := func(success scenarios.Values, without string) []core.Check {
		r := newRig(t, success, sim.Options{})
		r.remove(without)
		return r.ask(r.source(Perfect, 0), planner.Question{Kind: planner.FixChecks}).Checks
	}
	if got := derived(nil, "pin lamp"); len(got) != 1 || got[0].Subject != "power lamp" || got[0].Expect[0] != "lit" {
		t.Errorf("got %+v", got)
	}
	got := derived(nil, "power lamp")
	if len(got) != 1 || got[0].Subject != "blades" || got[0].Expect[0] != "moving" || math.Abs(got[0].View.Turn) < 160 {
		t.Errorf("got %+v", got)
	}
	if got := derived(scenarios.Values{"warm": {"yes"}, "speed": {"2"}}, "pin lamp"); len(got) != 2 || got[0].Within < 180 {
		t.Errorf("got %+v", got)
	}
}

func TestChecksAllowForWhatOnePictureHides(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"wifi-router": `[Is link lamp lit or unlit? → "blinking"]`,
		"wine-cooler": `[display says "8" for 10s]`,
		"yard-light":  `[Is floodlight lit or unlit? → "unlit" for 20s]`,
	} {
		r := &rig{t: t, scenario: testkit.Must(scenarios.Load(name, "")), clock: sim.NewClock()}
		r.scenario.Checks = nil
		r.remove("sensor lamp") // Nothing then shows that the yard light's sensor is off.
		if got := fmt.Sprint(r.ask(r.source(Perfect, 0), planner.Question{Kind: planner.FixChecks}).Checks); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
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
			if r := s.ideal(values); r.found && !s.success.Holds(s.after(values, r.actions()...)) {
				t.Errorf("%s: the route from %v leads to %v", name, values, s.after(values, r.actions()...))
			}
			if len(s.operators) == 0 {
				break
			}
			l := &s.operators[random.IntN(len(s.operators))]
			if !l.control.Holds(values) {
				continue
			}
			before := values
			values = s.after(values, plannedAction{move{operator: l}, 1}, plannedAction{move: move{wait: time.Minute}})
			there := *scenario
			there.Success = scenarios.Values{}
			for _, variable := range s.variables {
				there.Success[variable] = []string{values[variable]}
			}
			if !NewSolver(&there, nil).mayBeReachable(before, []*operator{l}) {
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
	question := planner.Question{Kind: planner.Choose, Subject: checks[0].Subject, Text: checks[0].Question, Options: checks[0].Answers}
	if got := r.ask(source, question); got.Text != core.CannotTell {
		t.Errorf("%s was read as %q", checks[0], got.Text)
	}
}
