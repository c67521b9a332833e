package show

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tci/actuation"
	"tci/actuation/robot"
	"tci/actuation/wire"
	"tci/core"
	"tci/internal/agent/nav"
	"tci/internal/handeye"
	"tci/internal/memory"
	"tci/internal/record"
	"tci/internal/testkit"
	"tci/perception"
	"tci/perception/labels"
	"tci/planner"
	"tci/planner/panel"
	"tci/scenarios"
	"tci/scenarios/sim"
)

// turn is one move of the person's. Its %s is the box of the control or the thing that it names.
type turn struct{ move, names, problem string }

// demonstrate leads the simulated robot at the stored microwave, and then leaves.
func demonstrate(t *testing.T, turns ...turn) (*panel.Panel, sim.Truth, error) {
	dir, clock := t.TempDir(), sim.NewClock()
	if err := os.CopyFS(filepath.Join(dir, "microwave"), os.DirFS("../../../scenarios/panels/microwave")); err != nil {
		t.Fatal(err)
	}
	world := testkit.Must(sim.New(testkit.Must(scenarios.Load("microwave", "")), clock, sim.Options{Seed: 1, NoFaults: true}))
	defer world.Close()
	ours, robots := wire.Pipe(clock)
	defer robot.Serve(robots, world.Body(), clock, time.Second).Close()
	gate := testkit.Must(actuation.Connect(t.Context(), ours, actuation.Options{
		Limits: actuation.Limits{
			MaxFrameAge: time.Second, Force: 8, MaxTravel: 1.5, MaxPresses: 10, MaxPerMinute: 30,
			Allow: []core.Hazard{"+10 sec"},
		},
		ConnectTimeout: time.Second, MotionTimeout: time.Minute, Clock: clock, Journal: record.Discard{},
	}))
	defer gate.Close()
	if err := gate.Arm(t.Context()); err != nil {
		t.Fatal(err)
	}
	d := &Demonstration{
		Goal: "set twenty seconds", Planner: &planner.Planner{Detector: labels.Embedded()}, Labels: labels.Embedded(),
		Memory: testkit.Must(memory.Open(dir)), Log: record.Log{Store: record.Discard{}, Say: func(topic, text string) { t.Log(topic, text) }},
	}
	var last turn
	d.Prompt = func(_ context.Context, _ string, picture *image.RGBA, given any) (json.RawMessage, error) {
		state := given.(State)
		if state.Chosen == nil { // Otherwise the robot has only come close, and the move is sent again.
			if !strings.Contains(state.Problem, last.problem) || (last.problem == "" && state.Problem != "") {
				t.Fatalf("%s: got the problem %q, want %q", last.move, state.Problem, last.problem)
			}
			if len(turns) == 0 {
				return nil, errors.New("the person has left")
			}
			last, turns = turns[0], turns[1:]
		}
		if last.names == "" {
			return []byte(last.move), nil
		}
		visit := d.Memory.Visit("")
		visit.Panel = d.panelNamed("microwave")
		box, _, _ := visit.Control(picture, last.names)
		return fmt.Appendf(nil, last.move, testkit.Must(json.Marshal(box))), nil
	}
	rig := nav.Rig{
		Robot: gate, Camera: world.Oracle(), Lens: perception.Lens{Name: "head", FOV: sim.FOV}, CameraTimeout: time.Second,
		Clock: clock, Armed: true,
	}
	_, _, err := d.Run(t.Context(), rig, handeye.Record{})
	return testkit.Must(panel.Load(filepath.Join(dir, "microwave"))), world.Truth(), err
}

const markDisplay = `{"mark": {"name": "the display", "evidence": "text", "now": "0:20", "within": 3, "change": true}, "box": %s}`

func TestADisplaysGoalIsShownThroughTheGate(t *testing.T) {
	stored, truth, err := demonstrate(t,
		turn{`{"action": {"do": "press", "target": "x", "count": 1}, "box": [0, 0, 9000, 9000]}`, "", "tap it"},
		turn{`{"action": {"do": "go_to", "place": "roof"}}`, "", "cannot be steered"},
		turn{`{"store": {"panel": "microwave"}}`, "", "this stage"},
		turn{`{"acton": {}}`, "", "acton"},
		turn{markDisplay, "the display", "operate the controls first"},
		turn{`{"action": {"do": "press", "target": "+10 sec", "count": 2}, "box": %s}`, "+10 sec", ""},
		turn{`{"action": {"do": "press", "target": "a harmless key", "count": 1}, "box": %s}`, "Start", "heat"},
		turn{`{"action": {"do": "back_up", "metres": 0.3}}`, "", ""},
		turn{markDisplay, "the display", ""},
		turn{`{"next": "put_back"}`, "", "not put back"},
		turn{`{"next": "skip"}`, "", ""},
		turn{`{"store": {"panel": "../elsewhere"}}`, "", "cannot name a panel"},
		turn{`{"store": {"panel": "Microwave"}}`, "", ""},
	)
	goal, _ := stored.Find("Set twenty seconds")
	if err != nil || len(goal.Routes) != 1 || goal.Routes[0].Steps[0].Action.Count != 2 || goal.Checks[0].View.BackUp != 0.3 {
		t.Errorf("got %+v, %v", goal, err)
	}
	if looks := stored.ThingNamed("the display").Looks; slices.ContainsFunc(looks, panel.Look.Learned) {
		t.Errorf("a person's word passes for a model's: %+v", looks)
	}
	if slices.ContainsFunc(truth.Contacts, func(c sim.Contact) bool { return c.Control != "+10 sec" }) {
		t.Errorf("the truth is %+v", truth)
	}
}
