package doctor

import (
	"context"
	"fmt"
	"math/rand/v2"

	"tci/core"
	"tci/core/pix"
	"tci/planner"
	"tci/verify"
)

// Drawn pictures are easier than a room, so no estimate from them is below this. One look then never decides a check by itself.
const leastFresh = 0.1

// rates estimates the model's errors as a reader. Each state is shown at three sizes, which stand for viewpoints.
func (m modelCheck) rates(ctx context.Context, states int) error {
	var score verify.ReaderScore
	random := rand.New(rand.NewPCG(1, 2))
	for i := range states {
		number, lit := fmt.Sprint(1000+random.IntN(9000)), random.IntN(2) == 0
		question, truth := planner.Question{Kind: planner.Transcribe, Crop: displayBox, Subject: "the display"}, number
		drawn := drawPanel(number, lit)
		if i%2 == 1 {
			question, truth = lampQuestion(drawn), "unlit"
			if lit {
				truth = "lit"
			}
		}
		scales, wrong := []float64{1, 0.3, 0.15}, 0
		for _, scale := range scales {
			question.Frame = core.Frame{Image: pix.Resize(pix.Resize(drawn.Image, pix.Scaled(pictureSize, scale)), pictureSize)}
			answer, _, err := ask(ctx, m.source, question)
			if err != nil {
				return err
			}
			wrong += oneIf(!core.Is(answer.Text, truth))
		}
		score.Add(len(scales), wrong)
	}
	rate := score.Rate()
	rate.Fresh = max(rate.Fresh, leastFresh)
	m.add(Finding{
		Check: "errors", Status: Pass, Facts: facts{"reader": score, "errors": rate},
		Detail: fmt.Sprintf("from %d drawn states, %s.errors is at most {fresh: %g, persistent: %g}", states, m.Key, rate.Fresh, rate.Persistent),
	})
	return nil
}

func lampQuestion(frame core.Frame) planner.Question {
	return planner.Question{
		Kind: planner.Choose, Frame: frame, Crop: planner.CropOf(core.Check{Cue: core.Lamp}, lampBox, frame),
		Subject: "the lamp", Text: "Is the lamp lit or unlit?", Options: []string{"lit", "unlit"},
	}
}
