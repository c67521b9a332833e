package groundtruth

import (
	"encoding/json"
	"io"
	"path/filepath"
	"slices"

	"tci/core"
	"tci/core/ledger"
	"tci/internal/record"
	"tci/scenarios"
	"tci/scenarios/sim"
	"tci/scenarios/standin"
)

// Episode is a simulated run. Camera must be the one that the loop uses.
type Episode struct {
	Scenario *scenarios.Scenario
	Options  sim.Options
	World    *sim.World
	Camera   *sim.Oracle
	Solver   *standin.Solver
}

// Recorder stands between the loop and its record. It only listens, and passes the record's own answers back to the loop.
// Frames and aim events must come from one goroutine. Other events may come from any.
type Recorder struct {
	run      *record.Run
	scenario *scenarios.Scenario
	world    *sim.World
	camera   *sim.Oracle
	solver   *standin.Solver

	start  sim.Scene
	scenes map[string]sim.Scene
	files  []string
	aims   []aim
	// contacts counts the world's contacts that belong to earlier aims.
	contacts int

	truth Truth
	stage *stage
}

// aim is an action on a control, with the frame that it was aimed from.
type aim struct {
	action   core.Action
	frame    string
	contacts []sim.Contact
}

// Watch must be called before anything has happened in the world.
func Watch(run *record.Run, e Episode) *Recorder {
	r := &Recorder{
		run: run, scenario: e.Scenario, world: e.World, camera: e.Camera, solver: e.Solver,
		start: e.Camera.Now(), scenes: map[string]sim.Scene{},
		truth: Truth{
			Version: version, Scenario: e.Scenario.Name, Seed: e.Options.Seed, Device: e.Scenario.Device,
			Values: map[string][]string{}, Frames: map[string]Frame{}, Acts: []Act{},
		},
	}
	if len(e.Options.Success) == 0 {
		r.truth.Goal, r.truth.Checks, r.truth.OtherChecks = e.Scenario.Goal, r.byName(e.Scenario.Checks), r.byName(e.Scenario.OtherChecks)
	}
	return r
}

func (r *Recorder) byName(checks []core.Check) []core.Check {
	checks = slices.Clone(checks)
	for i, check := range checks {
		if things := standin.Resolve(r.start.AllObjects(), check.Subject); len(things) > 0 && things[0].Name != "" {
			checks[i].Subject = nameOf(r.start, things[0])
		}
	}
	return checks
}

// Frame stores a frame in the record, and notes the scene that it shows.
func (r *Recorder) Frame(frame core.Frame, panel core.Box) (string, error) {
	file, err := r.run.Frame(frame, panel)
	_, noted := r.scenes[file]
	if scene, known := r.camera.Scene(frame); known && !noted && file != "" {
		r.scenes[file], r.files = scene, append(r.files, file)
	}
	return file, err
}

// Write stores an event in the record, and notes the contacts that an aimed action made.
func (r *Recorder) Write(event string, data any) error {
	if aimed, ok := data.(record.Aim); ok && aimed.Command.Verb.UI() {
		contacts := r.world.Truth().Contacts
		r.aims, r.contacts = append(r.aims, aim{aimed.Command.Action, aimed.Frame, contacts[r.contacts:]}), len(contacts)
	}
	return r.run.Write(event, data)
}

// Save writes the truth and its staged frames. The loop must have ended, and the world must still be open.
func (r *Recorder) Save() error {
	r.stage, r.truth.Achieved = &stage{Stage: r.world.Stage(), dir: r.run.Dir}, r.world.Truth().Achieved
	for _, file := range r.files {
		r.truth.Frames[file] = r.frameOf(r.scenes[file])
	}
	for _, a := range r.aims {
		r.truth.Acts = append(r.truth.Acts, r.actOf(a))
	}
	r.stageCameraMoves()
	if r.stage.err != nil {
		return r.stage.err
	}
	return ledger.WriteFile(filepath.Join(r.run.Dir, truthFile), func(w io.Writer) error { return json.NewEncoder(w).Encode(r.truth) })
}
