package sim

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tci/core"
	"tci/planner"
)

// StandIn returns a source that points and reads from the true state of this
// camera's frames, and looks at no pixels. It measures the loop, never a model.
func (c *Camera) StandIn() *planner.Source { return &planner.Source{Name: "sim", Answerer: standIn{c}} }

type standIn struct{ camera *Camera }

func (s standIn) Answer(_ context.Context, q planner.Question) (planner.Answer, error) {
	sights := slices.DeleteFunc(slices.Clone(s.camera.sights[q.Frame.Seq]), func(seen sight) bool {
		return q.Crop != core.Box{} && !q.Crop.Contains(core.BoxOf(seen.box).Centre())
	})
	subject := named(sights, q.Subject)
	switch q.Kind {
	case planner.Point:
		return planner.Answer{Box: core.BoxOf(subject.box)}, nil
	case planner.Describe, planner.Transcribe:
		var texts []string
		for _, seen := range sights {
			if text := cmp.Or(seen.text, seen.reads); text != "" {
				texts = append(texts, text)
			}
		}
		return planner.Answer{Text: strings.Join(texts, " | ")}, nil
	case planner.Choose, planner.Exclude:
		right := slices.Index(q.Options, cmp.Or(subject.reads, subject.text))
		if right < 0 {
			return planner.Answer{Text: core.CannotTell}, nil
		}
		if q.Kind == planner.Exclude {
			right = (right + 1) % len(q.Options)
		}
		return planner.Answer{Text: q.Options[right]}, nil
	default:
		return planner.Answer{}, fmt.Errorf("the stand-in cannot answer a %s question", q.Kind)
	}
}

// named returns the sight with the longest name that the words hold.
func named(sights []sight, words string) sight {
	var best sight
	for _, seen := range sights {
		if len(seen.name) > len(best.name) && core.Mentions(words, seen.name) {
			best = seen
		}
	}
	return best
}
