package planner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"tci/core"
	"tci/planner/lmm"
)

// SourceOf makes a model answer questions, with one repair attempt for an
// unusable reply.
func SourceOf(model *lmm.Model) *Source {
	return &Source{Name: model.Name, Answerer: modelAnswerer{model: model, repair: true}, Timeout: 2 * model.Timeout}
}

// PlainSourceOf makes one request a question, as a benchmark's own protocol does.
func PlainSourceOf(model *lmm.Model) *Source {
	return &Source{Name: model.Name, Answerer: modelAnswerer{model: model}, Timeout: model.Timeout}
}

type modelAnswerer struct {
	model   *lmm.Model
	repair  bool
	prompts Prompts
}

func (m modelAnswerer) Answer(ctx context.Context, question Question) (Answer, error) {
	if question.Lamp && m.model.Profile.Terse {
		return m.answerTersely(ctx, question)
	}
	if question.Kind == Classify && m.model.Profile.Terse {
		return Answer{Text: core.CannotTell}, nil // So many options swamp such a model.
	}
	prompt := m.prompts.template(question.Kind)
	s := sheet{Question: question, profile: m.model.Profile}
	s.ahead = question.Brief != nil && question.Brief.Ahead && hasBlank(prompt, aheadBlank, wholePrompt)
	pictures, err := s.pictures()
	if err != nil {
		return Answer{}, err
	}
	form := forms[question.Kind]
	schema, err := json.Marshal(form.schema(s))
	if err != nil {
		return Answer{}, err
	}
	request := lmm.Request{Kind: string(question.Kind), Prompt: s.fill(prompt), Schema: schema, Pictures: pictures, MaxTokens: form.maxTokens}
	if s.bare {
		request.Prompt = s.Text
	}
	if s.ahead {
		request.MaxTokens += aheadTokens
	}
	request.Weigh, request.Receipt = question.Kind == Choose || question.Kind == Exclude, &lmm.Receipt{}
	var answer Answer
	_, fault, err := askUntil(ctx, m.model, request, m.repair, func(reply string) (fault error) {
		answer, fault = form.parse(s, reply)
		return fault
	})
	if fault != nil {
		twice := ""
		if m.repair {
			twice = " twice"
		}
		err = core.Unusable("model %s gave an %w%s to a %s question: %w. Try another model, or check model.profile",
			m.model.Name, ErrUnusableReply, twice, question.Kind, fault)
	}
	answer.zoomable = !m.model.Manual // A person can zoom for themselves.
	if err == nil && request.Weigh {
		answer.Chances = request.Receipt.Chances("answer", append(slices.Clone(question.Options), core.CannotTell))
	}
	return answer, err
}

// ErrUnusableReply is in the error of a model that answered, but to no purpose.
var ErrUnusableReply = errors.New("unusable reply")

// askUntil returns the last reply, with its fault if even a repair request did not mend it.
func askUntil(ctx context.Context, model *lmm.Model, request lmm.Request, repair bool, parse func(string) error) (reply string, fault, err error) {
	request.Receipt = cmp.Or(request.Receipt, &lmm.Receipt{})
	for ; ; repair = false {
		if reply, err = model.Ask(ctx, request); err != nil {
			return "", nil, err
		}
		if fault = parse(reply); fault == nil {
			return reply, nil, nil
		}
		if request.Receipt.CutOff {
			// The same limit would cut the repair off too.
			fault, request.MaxTokens = fmt.Errorf("it was cut off at the limit of tokens, so %w", fault), 2*request.MaxTokens
		}
		if !repair {
			return reply, fmt.Errorf("%w; the last began %s", fault, excerpt(reply)), nil
		}
		request.Prompt += repairPrompt(reply, fault)
	}
}

// form is how one kind of question is put, and its reply taken.
type form struct {
	schema    func(sheet) *schema
	parse     func(sheet, string) (Answer, error)
	maxTokens int
}

var forms = map[Kind]form{
	Restate:    {restateSchema, parseRestated, 400},
	Describe:   {textSchema, parseText, 400},
	Transcribe: {textSchema, parseText, 400},
	Choose:     {choiceSchema, parseChoice, 100},
	Exclude:    {choiceSchema, parseChoice, 100},
	Classify:   {choiceSchema, parseChoice, 100},
	Point:      {boxSchema, parseBox, 100},
	ListParts:  {partsSchema, parseParts, 2400},
	FixChecks:  {checksSchema, parseChecks, 900},
	NextStep:   {stepSchema, parseSteps, 450},
}

func excerpt(reply string) string { return fmt.Sprintf("%.120q", reply) }
