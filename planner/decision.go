package planner

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	_ "image/jpeg" // For the size of a stored picture.
	"slices"
	"strings"

	"tci/core"
	"tci/planner/lmm"
)

// Interpret parses a reply to a stored request as the loop does, given the
// profile of the model that the prompt was written for. A box is in pixels of
// the request's picture.
func Interpret(request lmm.Request, profile lmm.Profile, reply string) (Answer, error) {
	form, known := forms[Kind(request.Kind)]
	var stored struct {
		Properties struct {
			Answer struct{ Enum []string }
			Do     struct{ Enum []core.Verb }
		}
	}
	if !known || len(request.Pictures) == 0 || json.Unmarshal(request.Schema, &stored) != nil {
		return Answer{}, fmt.Errorf("a %q request is not one of the loop's", request.Kind)
	}
	picture, _, err := image.DecodeConfig(bytes.NewReader(request.Pictures[0]))
	if err != nil {
		return Answer{}, err
	}
	size := image.Pt(picture.Width, picture.Height)
	return form.parse(sheet{profile: profile, size: size, Question: Question{
		Frame: core.Frame{Image: &image.RGBA{Rect: image.Rectangle{Max: size}}}, Options: stored.Properties.Answer.Enum, Brief: &Brief{Verbs: stored.Properties.Do.Enum},
	}}, reply)
}

// WithoutRepair returns a stored prompt as it was first put.
func WithoutRepair(prompt string) string {
	first, _, _ := strings.Cut(prompt, repairOpening)
	return first
}

// Words gives an answer to a question of the kind in a line.
func (a Answer) Words(kind Kind) string {
	switch kind {
	case Point:
		if a.Box == (core.Box{}) {
			return "not found"
		}
		return fmt.Sprint(a.Box)
	case NextStep:
		return a.Step.Action.String()
	case FixChecks:
		var checks []string
		for _, check := range a.Checks {
			checks = append(checks, check.String())
		}
		return strings.Join(checks, "; ")
	}
	return orCannotTell(a.Text)
}

// Agrees reports whether two models' answers come to the same. Each has its own
// words for a target, so those agree if they share most of the shorter one's.
func (a Answer) Agrees(b Answer, kind Kind) bool {
	switch kind {
	case Point:
		return a.Box == b.Box || a.Box.Contains(b.Box.Centre())
	case NextStep:
		x, y := a.Step.Action, b.Step.Action
		alike := sharesMost(nameOrWords(x.Target), nameOrWords(y.Target))
		x.Target, x.Text, y.Target, y.Text = "", "", "", ""
		return x == y && alike
	}
	return slices.Equal(core.Words(a.Words(kind)), core.Words(b.Words(kind)))
}

func nameOrWords(target string) []string {
	if parts := strings.Split(target, `"`); len(parts) > 2 {
		target = parts[1]
	}
	return slices.DeleteFunc(core.Words(target), func(word string) bool { return slices.Contains([]string{"the", "of", "button", "key"}, word) })
}

func sharesMost(a, b []string) bool {
	shared := len(slices.DeleteFunc(slices.Clone(a), func(word string) bool { return !slices.Contains(b, word) }))
	return 3*shared >= 2*min(len(a), len(b))
}
