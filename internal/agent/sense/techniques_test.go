package sense

import (
	"encoding/json"
	"image"
	"path/filepath"
	"slices"
	"testing"

	"tci/core"
	"tci/core/av"
	"tci/core/pix"
	"tci/internal/agent/aim"
	"tci/internal/agent/nav"
	"tci/internal/testkit"
	"tci/perception"
	"tci/perception/lamps"
	"tci/planner"
	"tci/planner/lmm"
	"tci/verify"
)

// An answer is sure from this probability, and two pictures differ by this much of it.
const sure, apart = 0.75, 0.25

// ask puts a check's question about the button's crop.
func (b button) ask(t *testing.T, reader *planner.Source, kind planner.Kind, terse bool) planner.Answer {
	check := b.check("lit")
	return testkit.Must(reader.Answer(t.Context(), planner.Question{
		Kind: kind, Frame: b.frame, Crop: planner.CropOf(check, b.Box, b.frame), Subject: b.Target, Text: check.Question, Options: check.Answers, Lamp: terse,
	}))
}

func (s *scores) note(row string, b button, answer string, counts bool) {
	s.add(row, b.truth(), func() (string, string) { return map[bool]string{true: answer}[counts], "" })
}

// against lets a probability far from another picture's decide.
func against(answer planner.Answer, other float64) string {
	switch rise := answer.Chances["lit"] - other; {
	case rise >= apart:
		return "lit"
	case rise <= -apart:
		return "unlit"
	}
	return answer.Text
}

// TestWaysToReadAButton compares techniques, some of which the loop does not use.
func TestWaysToReadAButton(t *testing.T) {
	buttons, reader := realButtons(t), planner.SourceOf(realModel(t))
	if !*everyButton {
		buttons = buttons[1:3]
	}
	var s scores
	defer s.log(t)
	answers := make([]planner.Answer, len(buttons))
	for i, b := range buttons {
		for _, terse := range []bool{false, true} {
			row := map[bool]string{false: "full prompt", true: "terse"}[terse]
			answers[i] = b.ask(t, reader, planner.Choose, terse)
			e := core.Evidence{Answer: answers[i].Text, Turned: b.ask(t, reader, planner.Exclude, terse).Text}
			s.note(row, b, e.Answer, true)
			s.note(row+", both ways round", b, e.Answer, verify.Flips(e))
			s.note(row+", if sure", b, e.Answer, answers[i].Chances[e.Answer] >= sure)
		}
		s.note("pixels", b, lamps.State(b.frame.Image, b.Box), true)
	}
	for i, b := range buttons {
		var others []float64
		for k, other := range buttons {
			if k != i && other.Image == b.Image {
				others = append(others, answers[k].Chances["lit"])
			}
		}
		if slices.Sort(others); others == nil {
			others = []float64{answers[i].Chances["lit"]}
		}
		s.note("terse, against the neighbours", b, against(answers[i], others[(len(others)-1)/2]), true)
	}
	if terse, full := s.rows["terse"], s.rows["full prompt"]; terse.right <= full.right {
		t.Errorf("the terse question no longer helps: %d against %d", terse.right, full.right)
	}
}

// moments are of a real lamp that is switched on and off, with its box tracked.
func moments(t *testing.T) (buttons []button) {
	file := testkit.Must(av.OpenFile(filepath.Join(testkit.Need(t, "TCI_TESTDATA"), "power-led-video/noise_machine_power_led.mp4"), false))
	defer file.Close()
	for _, at := range []float64{2, 5, 9, 11} {
		b := button{Target: "the power button", Box: core.Box{357, 218, 393, 250}, Lit: new(at > 3.9 && at < 10.2)}
		for b.frame.Image == nil {
			piece := testkit.Must(file.Next())
			if piece.At.Seconds() >= at {
				b.frame.Image = testkit.Must(piece.Picture.Image())
			}
			piece.Picture.Close()
		}
		if len(buttons) > 0 {
			there := testkit.Must(aim.Sighting{Shot: nav.Shot{Frame: buttons[0].frame}, Box: b.Box}.Follow(b.frame))
			if b.Box = there.Box; !there.Found {
				t.Fatalf("the lamp is lost at %g s", at)
			}
		}
		buttons = append(buttons, b)
	}
	return buttons
}

// askOfAll shows a model several moments' crops at once.
func askOfAll(t *testing.T, model *lmm.Model, prompt string, buttons ...button) string {
	request := lmm.Request{Prompt: prompt, MaxTokens: 100, Schema: []byte(`{"type":"object","properties":{"answer":{"enum":["yes","no","cannot tell"]}},"required":["answer"]}`)}
	for _, b := range buttons {
		crop := pix.Crop(b.frame.Image, planner.CropOf(b.check("lit"), b.Box, b.frame).Rect())
		request.Pictures = append(request.Pictures, testkit.Must(pix.JPEG(pix.Resize(crop, image.Pt(4*crop.Rect.Dx(), 4*crop.Rect.Dy())))))
	}
	var reply struct{ Answer string }
	if err := json.Unmarshal([]byte(testkit.Must(model.Ask(t.Context(), request))), &reply); err != nil {
		t.Fatal(err)
	}
	return map[string]string{"yes": "lit", "no": "unlit"}[reply.Answer]
}

// TestWaysToReadAChange takes each ordered pair of moments as before and after.
func TestWaysToReadAChange(t *testing.T) {
	model, buttons := realModel(t), moments(t)
	var s scores
	defer s.log(t)
	for i, after := range buttons {
		target := testkit.Must(perception.NewTarget(after.frame, after.Box))
		defer target.Close()
		for k, before := range buttons {
			if k == i {
				continue
			}
			became := testkit.Must(target.Since(before.frame))
			s.note("pixels, aligned", after, map[bool]string{true: before.truth(), false: string(became)}[became == perception.Same], true)
			if !*everyButton {
				continue
			}
			answer := after.ask(t, planner.SourceOf(model), planner.Choose, true)
			s.note("the later picture alone", after, answer.Text, true)
			s.note("against the baseline", after, against(answer, before.ask(t, planner.SourceOf(model), planner.Choose, true).Chances["lit"]), true)
			s.note("both pictures, aligned", after, askOfAll(t, model, "Is the power button glowing in the second picture?", before, after), true)
			if *before.Lit == *after.Lit {
				s.note("an extra frame", after, askOfAll(t, model, "Is the power button glowing?", before, after), true)
			}
		}
	}
	if c := s.rows["pixels, aligned"]; c.darkAsLit+c.litAsDark > 0 || c.right < c.none {
		t.Errorf("pixels: %+v", *c)
	}
}
