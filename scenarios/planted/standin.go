package planted

import (
	"context"
	"fmt"
	"image"
	"path/filepath"
	"strconv"
	"strings"

	"tci/core"
	"tci/core/pix"
	"tci/planner"
	"tci/scenarios"
	"tci/scenarios/sim"
	"tci/scenarios/standin"
)

// StandIn returns sim:perfect as the reader of a video that Write made, which it knows by its folders.
// It sees the scene that the video starts in: enough for the judge's questions about a drum and its door.
func StandIn(video string) (*planner.Source, error) {
	home := filepath.Dir(video)
	number, plant, _ := strings.Cut(filepath.Base(home), "-")
	seed, err := strconv.ParseUint(number, 10, 64)
	for _, stage := range append(Development(), HeldOut()...) {
		if err == nil && stage.Scenario == filepath.Base(filepath.Dir(home)) {
			return stage.standIn(seed, plant)
		}
	}
	return nil, fmt.Errorf("%s is not among the planted videos, so the stand-in does not know what it shows", video)
}

func (stage Stage) standIn(seed uint64, plant string) (*planner.Source, error) {
	s, err := newSetup(stage, seed)
	if err != nil {
		return nil, err
	}
	// The scenario draws the washing machine's door and gives it no name.
	for i, d := range s.scenario.Devices {
		if d.Name == s.things["drum"].Device && stage.Scenario == washer {
			door := scenarios.Element{Name: "door", Reads: "{door}", Box: s.things["drum"].Box}
			s.scenario.Devices[i].Face = append([]scenarios.Element{door}, d.Face...)
		}
	}
	world, err := s.inPosition(s.startOf(plant))
	if err != nil {
		return nil, err
	}
	defer world.Close()
	camera := fixedScene{world.Oracle().Now()}
	reader := standin.New(standin.NewSolver(s.scenario, nil), camera, sim.NewClock(), seed).Source(standin.Perfect)
	reader.Answerer = uncropped{reader.Answerer}
	return reader, nil
}

// fixedScene is the same in every frame.
type fixedScene struct{ scene sim.Scene }

func (f fixedScene) Now() sim.Scene                     { return f.scene }
func (f fixedScene) Scene(core.Frame) (sim.Scene, bool) { return f.scene, true }

// uncropped takes a question's crop from the video's pixels back to the simulator's.
type uncropped struct{ planner.Answerer }

func (u uncropped) Answer(ctx context.Context, q planner.Question) (planner.Answer, error) {
	crop, scale := q.Crop.Rect(), float64(viewport.Dx())/width
	q.Crop = core.BoxOf(image.Rectangle{Min: pix.Scaled(crop.Min, scale), Max: pix.Scaled(crop.Max, scale)}.Add(viewport.Min))
	return u.Answerer.Answer(ctx, q)
}
