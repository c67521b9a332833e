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
		return Answer{Text: core.CannotTell}, nil // So many options are too much for a small model.
	}
	prompt := m.prompts.template(question.Kind)
	q := query{Question: question, profile: m.model.Profile}
	q.ahead = question.Brief != nil && question.Brief.Ahead && hasPlaceholder(prompt, aheadPlaceholder, wholePrompt)
	pictures, err := q.pictures()
	if err != nil {
		return Answer{}, err
	}
	format := replyFormats[question.Kind]
	schema, err := json.Marshal(format.schema(q))
	if err != nil {
		return Answer{}, err
	}
	request := lmm.Request{
		Kind: string(question.Kind), Prompt: q.fill(prompt), Schema: schema, Pictures: pictures, MaxTokens: format.maxTokens,
		Weigh: question.Kind == Choose || question.Kind == Exclude, Receipt: &lmm.Receipt{},
	}
	if q.rawPrompt {
		request.Prompt = q.Text
	}
	if q.ahead {
		request.MaxTokens += aheadTokens
	}
	var answer Answer
	_, fault, err := askAndParse(ctx, m.model, request, m.repair, func(reply string) (fault error) {
		answer, fault = format.parse(q, reply)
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

// ErrUnusableReply is wrapped in the error of a model whose reply could not be parsed.
var ErrUnusableReply = errors.New("unusable reply")

// askAndParse asks a model, and with repair asks once more if parse refuses the reply. It returns the
// last reply. fault is why parse refused that reply, and err is a failure to get one.
func askAndParse(
	ctx context.Context, model *lmm.Model, request lmm.Request, repair bool, parse func(string) error,
) (reply string, fault, err error) {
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

// replyFormat is the schema, the parser and the token limit of the reply to one kind of question.
type replyFormat struct {
	schema    func(query) *schema
	parse     func(query, string) (Answer, error)
	maxTokens int
}

var replyFormats = map[Kind]replyFormat{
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

// AskForFields sends a caller's own prompt, and binds the reply to an object of the fields. With repair, a reply that
// parse refuses is asked for once more. The last reply is returned as it came, even if parse refused it.
func AskForFields(
	ctx context.Context, model *lmm.Model, request lmm.Request, fields []Field, repair bool, parse func(reply string) error,
) (reply string, err error) {
	if request.Schema, err = json.Marshal(object(fields...)); err != nil {
		return "", err
	}
	reply, _, err = askAndParse(ctx, model, request, repair, parse)
	return reply, err
}
