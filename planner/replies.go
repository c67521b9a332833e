package planner

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"math"
	"regexp"
	"strings"

	"tci/core"
)

// decode reads the reply's JSON object. Servers that do not bind a schema let
// thinking, prose and code fences through round it.
func decode(reply string, into any) error {
	if _, after, thought := strings.Cut(reply, "</think>"); thought && !json.Valid([]byte(reply)) {
		reply = after
	}
	start := strings.IndexByte(reply, '{')
	if start < 0 {
		return errors.New("it holds no JSON object")
	}
	err := json.NewDecoder(strings.NewReader(reply[start:])).Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s must not be a %s", wrong.Field, wrong.Value)
	}
	if err != nil {
		return fmt.Errorf("its JSON is broken or cut short (%w)", err)
	}
	return nil
}

var lineBreaks = regexp.MustCompile(`[\r\n]\s*`)

func parseText(s sheet, reply string) (Answer, error) {
	var r struct{ Text *string }
	if err := decode(reply, &r); err != nil {
		return Answer{}, err
	}
	if r.Text == nil {
		return Answer{}, errors.New(`it has no "text"`)
	}
	if s.Kind == Transcribe {
		// Lines stay apart, or "No errors" would negate the "Ready" below it.
		return Answer{Text: oneLine(lineBreaks.ReplaceAllString(strings.TrimSpace(*r.Text), " | "))}, nil
	}
	return Answer{Text: oneLine(*r.Text)}, nil
}

func parseChoice(s sheet, reply string) (Answer, error) {
	var r struct{ Answer string }
	if err := decode(reply, &r); err != nil {
		return Answer{}, err
	}
	if sameAnswer(r.Answer, core.CannotTell) {
		return Answer{Text: core.CannotTell}, nil
	}
	for _, option := range s.Options {
		if sameAnswer(r.Answer, option) {
			return Answer{Text: option}, nil
		}
	}
	return Answer{}, fmt.Errorf("the answer must be one of %s or %q", quoteAll(s.Options), core.CannotTell)
}

func sameAnswer(a, b string) bool {
	return strings.EqualFold(strings.TrimSuffix(oneLine(a), "."), strings.TrimSuffix(oneLine(b), "."))
}

// extent is the picture's size in the model's coordinates.
func (s sheet) extent() image.Point {
	if s.profile.Pixels {
		return s.size
	}
	return image.Pt(1000, 1000)
}

func parseBox(s sheet, reply string) (Answer, error) {
	var r struct {
		Found *bool
		Box   []float64
	}
	switch err := decode(reply, &r); {
	case err != nil:
		return Answer{}, err
	case r.Found != nil && !*r.Found:
		return Answer{}, nil
	case len(r.Box) != 4:
		return Answer{}, errors.New(`it has no "box" of four numbers`)
	}
	corners := [4]float64(r.Box)
	if s.profile.YFirst {
		corners = [4]float64{r.Box[1], r.Box[0], r.Box[3], r.Box[2]}
	}
	extent, shown := s.extent(), cmp.Or(s.Crop.Rect().Intersect(s.Frame.Image.Rect), s.Frame.Image.Rect)
	frame := shown.Size()
	var box core.Box
	for i, value := range corners {
		from, to := float64(extent.X), float64(frame.X)
		if i%2 == 1 {
			from, to = float64(extent.Y), float64(frame.Y)
		}
		// A box is never clamped: the model may be using another convention.
		if value < 0 || value > from {
			return Answer{}, fmt.Errorf("the box %v is outside the image, which runs from 0 to %d in x and %d in y", r.Box, extent.X, extent.Y)
		}
		box[i] = int(math.Round(value * to / from))
	}
	if box[2]-box[0] < 2 || box[3]-box[1] < 2 {
		return Answer{}, fmt.Errorf("the box %v has no area, or its corners are out of order", r.Box)
	}
	return Answer{Box: core.BoxOf(box.Rect().Add(shown.Min)), fromPicture: true}, nil
}

// checkReply is a check as a model writes it.
type checkReply struct {
	Subject  string   `json:"subject"`
	Where    string   `json:"where"`
	Evidence core.Cue `json:"evidence"`
	Question string   `json:"question"`
	Answers  []string `json:"answers"`
	Expect   string   `json:"expect"`
	Kind     string   `json:"kind"`
	BackUp   float64  `json:"back_up"`
	Turn     float64  `json:"turn"`
	Tilt     float64  `json:"tilt"`
	Within   float64  `json:"within"`
	For      float64  `json:"for"`
}

// asReply shows checks to a model in the form in which it gave them.
func asReply(checks []core.Check) string {
	var written []checkReply
	for _, c := range checks {
		reply := checkReply{
			Subject: c.Subject, Where: map[bool]string{true: "surroundings", false: "panel"}[c.Surroundings], Evidence: c.Cue,
			Answers: []string{}, Expect: strings.Join(c.Expect, " "), Kind: map[bool]string{true: "change", false: "state"}[c.Change],
			BackUp: c.View.BackUp, Turn: c.View.Turn, Tilt: c.View.Tilt, Within: c.Within, For: c.For,
		}
		if c.Everywhere {
			reply.Where = "everywhere"
		}
		if c.Cue == core.Lamp || c.Cue == core.Appearance {
			reply.Question, reply.Answers = c.Question, c.Answers
		}
		written = append(written, reply)
	}
	text, _ := json.Marshal(map[string]any{"checks": written}) // Its numbers came from JSON.
	return string(text)
}

func parseChecks(_ sheet, reply string) (Answer, error) {
	var r struct{ Checks []checkReply }
	if err := decode(reply, &r); err != nil {
		return Answer{}, err
	}
	if len(r.Checks) == 0 || len(r.Checks) > maxChecks {
		return Answer{}, fmt.Errorf("it must have 1 to %d checks", maxChecks)
	}
	var checks []core.Check
	for i, c := range r.Checks {
		check, err := tidyCheck(core.Check{
			Cue: c.Evidence, Subject: oneLine(c.Subject), Surroundings: c.Where == "surroundings" || c.Where == "everywhere", Everywhere: c.Where == "everywhere",
			Question: oneLine(c.Question), Answers: c.Answers, Expect: []string{c.Expect},
			Change: c.Kind != "state", View: core.View{BackUp: c.BackUp, Turn: c.Turn, Tilt: c.Tilt}, Within: max(c.Within, 1),
			For: c.For,
		})
		if err != nil {
			return Answer{}, fmt.Errorf("check %d %w", i+1, err)
		}
		checks = append(checks, check)
	}
	return Answer{Checks: checks}, nil
}
