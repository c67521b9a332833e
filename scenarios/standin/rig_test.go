package standin

import (
	"slices"
	"testing"
	"time"

	"tci/actuation/wire"
	"tci/core"
	"tci/internal/testkit"
	"tci/planner"
	"tci/scenarios"
	"tci/scenarios/sim"
)

// rig is a world whose robot stands still, and one frame of it.
type rig struct {
	t        *testing.T
	scenario *scenarios.Scenario
	solver   *Solver
	clock    *sim.Clock
	world    *sim.World
	camera   *sim.Oracle
	frame    core.Frame
}

func newRig(t *testing.T, success scenarios.Values, options sim.Options) *rig {
	r := &rig{t: t, scenario: testkit.Must(scenarios.Load("testdata/panel.yaml", "")), clock: sim.NewClock()}
	if success != nil {
		r.scenario.Success = success
	}
	r.restart(options)
	return r
}

func (r *rig) restart(options sim.Options) {
	r.solver, r.world = NewSolver(r.scenario, nil), testkit.Must(sim.New(r.scenario, r.clock, options))
	r.t.Cleanup(r.world.Close)
	r.camera = r.world.Oracle()
	r.look()
}

// remove takes an element out of the scenario, and starts anew.
func (r *rig) remove(name string) {
	for i, device := range r.scenario.Devices {
		r.scenario.Devices[i].Face = slices.DeleteFunc(device.Face, func(e scenarios.Element) bool { return e.Name == name })
	}
	r.restart(sim.Options{})
}

func (r *rig) look() core.Frame {
	r.frame = testkit.Must(r.camera.Next(r.t.Context(), r.clock.Now()))
	return r.frame
}

func (r *rig) source(name string, seed int) *planner.Source {
	return New(r.solver, r.camera, r.clock, uint64(seed)).Source(name)
}

func (r *rig) ask(source *planner.Source, q planner.Question) planner.Answer {
	if q.Frame.Image == nil {
		q.Frame = r.frame
	}
	return testkit.Must(source.Answer(r.t.Context(), q))
}

func (r *rig) box(subject string) core.Box {
	return r.ask(r.source(Perfect, 0), planner.Question{Kind: planner.Point, Subject: subject}).Box
}

// do has the robot carry out one command, and looks again.
func (r *rig) do(command wire.Message, target string) {
	if target != "" {
		command.Pixel, command.Size = new(r.box(target).Centre()), &core.Point{sim.Width, sim.Height}
	}
	body := r.world.Body()
	body.Start(command)
	r.clock.Advance(10 * time.Second)
	if outcome, _ := body.Poll(); outcome.Status != core.Finished {
		r.t.Fatalf("%s ended %q", command.Do, outcome.Status)
	}
	r.look()
}

func (r *rig) press(target string) {
	r.do(wire.Message{Do: core.Approach}, target)
	r.do(wire.Message{Do: core.Press}, target)
	r.do(wire.Message{Do: core.BackUp, Metres: 0.4}, "")
}

func (r *rig) kindOf(control string) planner.Question {
	kinds := []string{planner.OrdinaryControl, planner.LightSwitch, planner.HeatControl, planner.AlarmControl, planner.EmergencyControl}
	return planner.Question{Kind: planner.Classify, Crop: r.box(control), Options: kinds}
}

func lamp(kind planner.Kind) planner.Question {
	return planner.Question{Kind: kind, Subject: "the power lamp", Text: "Is the power lamp lit or unlit?", Options: []string{"lit", "unlit"}}
}
