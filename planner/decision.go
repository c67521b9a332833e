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
	format, known := replyFormats[Kind(request.Kind)]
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
	frame := core.Frame{Image: &image.RGBA{Rect: image.Rectangle{Max: size}}}
	question := Question{Frame: frame, Options: stored.Properties.Answer.Enum, Brief: &Brief{Verbs: stored.Properties.Do.Enum}}
	return format.parse(query{Question: question, profile: profile, size: size}, reply)
}

// WithoutRepair returns a stored prompt without the repair request that may have been added to it.
func WithoutRepair(prompt string) string {
	first, _, _ := strings.Cut(prompt, repairOpening)
	return first
}

// Words describes the answer to a question of the given kind, in one line.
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
		return strings.Join(core.Map(a.Checks, core.Check.String), "; ")
	}
	return orCannotTell(a.Text)
}

// Agrees reports whether two models' answers are equivalent. Models word a target differently, so two
// targets agree if they share two thirds of the shorter one's words.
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
	return without(core.Words(target), []string{"the", "of", "button", "key"})
}

func sharesMost(a, b []string) bool {
	shared := len(a) - len(without(a, b))
	return 3*shared >= 2*min(len(a), len(b))
}
