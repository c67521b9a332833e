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
func (b button) ask(t testing.TB, reader *planner.Source, kind planner.Kind, terse bool) planner.Answer {
	check := b.check("lit")
	return testkit.Must(reader.Answer(t.Context(), planner.Question{
		Kind: kind, Frame: b.frame, Crop: planner.CropOf(check, b.Box, b.frame),
		Subject: b.Target, Text: check.Question, Options: check.Answers, Lamp: terse,
	}))
}

// note scores an answer, or no answer if it does not count.
func (s *scores) note(row string, b button, answer string, counts bool) {
	if !counts {
		answer = ""
	}
	s.add(row, b.truth(), func() (string, string) { return answer, "" })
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

func TestTheTerseQuestionReadsMoreButtonsRight(t *testing.T) {
	reader := planner.SourceOf(realModel(t))
	var s scores
	for _, b := range litAndDark(t) {
		s.note("full prompt", b, b.ask(t, reader, planner.Choose, false).Text, true)
		s.note("terse", b, b.ask(t, reader, planner.Choose, true).Text, true)
	}
	if terse, full := s.rows["terse"], s.rows["full prompt"]; terse.right <= full.right {
		t.Errorf("the terse question no longer helps: %d against %d", terse.right, full.right)
	}
}

// BenchmarkWaysToReadAButton compares techniques, some of which the loop does not use.
func BenchmarkWaysToReadAButton(b *testing.B) {
	buttons, reader := realButtons(b), planner.SourceOf(realModel(b))
	for b.Loop() {
		scoreButtons(b, reader, buttons).log(b)
	}
}

func scoreButtons(t testing.TB, reader *planner.Source, buttons []button) *scores {
	s := &scores{}
	answers := make([]planner.Answer, len(buttons))
	for i, b := range buttons {
		for _, row := range []string{"full prompt", "terse"} {
			terse := row == "terse"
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
	return s
}

// moments are of a real lamp that is switched on and off, with its box tracked.
func moments(t testing.TB) (buttons []button) {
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
func askOfAll(t testing.TB, model *lmm.Model, prompt string, buttons ...button) string {
	const schema = `{"type":"object","properties":{"answer":{"enum":["yes","no","cannot tell"]}},"required":["answer"]}`
	request := lmm.Request{Prompt: prompt, MaxTokens: 100, Schema: []byte(schema)}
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

// eachPair takes each ordered pair of moments as before and after.
func eachPair(buttons []button, do func(before, after button)) {
	for i, after := range buttons {
		for k, before := range buttons {
			if k != i {
				do(before, after)
			}
		}
	}
}

// byPixels is the later state that a comparison of the aligned pictures gives.
func byPixels(before, after button) string {
	target := testkit.Must(perception.NewTarget(after.frame, after.Box))
	defer target.Close()
	if became := testkit.Must(target.Since(before.frame)); became != perception.Same {
		return string(became)
	}
	return before.truth()
}

func TestPixelsTellHowARealLampChanged(t *testing.T) {
	var s scores
	eachPair(moments(t), func(before, after button) { s.note("pixels", after, byPixels(before, after), true) })
	if c := s.rows["pixels"]; c.darkAsLit+c.litAsDark > 0 || c.right < c.none {
		t.Errorf("%+v", *c)
	}
}

// BenchmarkWaysToReadAChange compares techniques, some of which the loop does not use.
func BenchmarkWaysToReadAChange(b *testing.B) {
	model, buttons := realModel(b), moments(b)
	reader := planner.SourceOf(model)
	for b.Loop() {
		var s scores
		eachPair(buttons, func(before, after button) {
			s.note("pixels, aligned", after, byPixels(before, after), true)
			answer := after.ask(b, reader, planner.Choose, true)
			s.note("the later picture alone", after, answer.Text, true)
			s.note("against the baseline", after, against(answer, before.ask(b, reader, planner.Choose, true).Chances["lit"]), true)
			s.note("both pictures, aligned", after, askOfAll(b, model, "Is the power button glowing in the second picture?", before, after), true)
			if *before.Lit == *after.Lit {
				s.note("an extra frame", after, askOfAll(b, model, "Is the power button glowing?", before, after), true)
			}
		})
		s.log(b)
	}
}
