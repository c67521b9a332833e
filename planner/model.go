package planner

import (
	"context"
	"encoding/json"
	"fmt"
	"image"

	"tci/core"
	"tci/internal/pix"
	"tci/planner/lmm"
)

// A small crop is enlarged towards this side, but by no more than this factor.
const enlargedSide, maxEnlargement = 768, 4

// SourceOf makes a model answer questions, with one repair attempt for an
// unusable reply.
func SourceOf(model *lmm.Model) *Source {
	return &Source{Name: model.Name, Answerer: modelAnswerer{model}, Patience: 2 * model.Timeout}
}

type modelAnswerer struct{ model *lmm.Model }

// sheet is a question as one model gets it.
type sheet struct {
	Question
	profile lmm.Profile
	size    image.Point // Of the picture that is sent.
}

func (m modelAnswerer) Answer(ctx context.Context, question Question) (Answer, error) {
	picture := pix.Crop(question.Frame.Image, question.Crop.Rect())
	size := picture.Rect.Size()
	if picture != question.Frame.Image {
		size = pix.Scaled(size, max(1, min(maxEnlargement, enlargedSide/float64(max(size.X, size.Y)))))
	}
	s := sheet{Question: question, profile: m.model.Profile, size: m.model.Profile.Fit(size)}
	jpeg, err := pix.JPEG(pix.Resize(picture, s.size))
	if err != nil {
		return Answer{}, err
	}
	form := forms[question.Kind]
	schema, err := json.Marshal(form.schema(s))
	if err != nil {
		return Answer{}, err
	}
	request := lmm.Request{Kind: string(question.Kind), Prompt: form.prompt(s), Schema: schema, Pictures: [][]byte{jpeg}, MaxTokens: form.maxTokens}
	for repaired := false; ; repaired = true {
		reply, err := m.model.Ask(ctx, request)
		if err != nil {
			return Answer{}, err
		}
		answer, fault := form.parse(s, reply)
		if fault == nil {
			return answer, nil
		}
		if repaired {
			return Answer{}, core.Unusable("model %s gave an unusable reply twice to a %s question: %w; the last began %s. Try another model, or check model.profile",
				m.model.Name, question.Kind, fault, excerpt(reply))
		}
		request.Prompt += repairPrompt(reply, fault)
	}
}

// form is how one kind of question is put, and its reply taken.
type form struct {
	prompt    func(sheet) string
	schema    func(sheet) *schema
	parse     func(sheet, string) (Answer, error)
	maxTokens int
}

var forms = map[Kind]form{
	Describe:   {describePrompt, textSchema, parseText, 400},
	Transcribe: {transcribePrompt, textSchema, parseText, 400},
	Choose:     {choosePrompt, choiceSchema, parseChoice, 100},
	Exclude:    {excludePrompt, choiceSchema, parseChoice, 100},
	Point:      {pointPrompt, boxSchema, parseBox, 100},
	FixChecks:  {checksPrompt, checksSchema, parseChecks, 900},
	NextStep:   {stepPrompt, stepSchema, parseStep, 400},
}

func excerpt(reply string) string { return fmt.Sprintf("%.120q", reply) }
