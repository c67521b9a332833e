package lmm

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync/atomic"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/shared"

	"tci/core/secret"
)

type openAI struct {
	client openai.Client
	name   string
	// asOllama talks to the same server through Ollama's own API, which says more about a model, if the server has it.
	asOllama *ollama
	// thought is true once thinking has taken a whole reply.
	thought atomic.Bool
	extras
}

// newOpenAI fills in the options' URL where the environment gives one.
func newOpenAI(name string, options *Options) (*openAI, error) {
	options.URL = cmp.Or(options.URL, os.Getenv("OPENAI_BASE_URL"))
	base, err := secret.ParseURL(cmp.Or(options.URL, "https://api.openai.com"), "", "")
	if err != nil {
		return nil, err
	}
	if strings.Trim(base.Path, "/") == "" {
		base.Path = "/v1"
	}
	o := &openAI{name: name, client: openai.NewClient(
		option.WithBaseURL(base.String()), option.WithAPIKey(options.APIKey),
		option.WithHTTPClient(newHTTPClient(*options)), option.WithMaxRetries(0),
	)}
	same := *options
	same.URL = base.String()
	o.asOllama, err = newOllama(name, &same)
	return o, err
}

// probe cannot learn about vision here; a run's first question finds that out,
// before any motion.
func (o *openAI) probe(ctx context.Context) error {
	var ignored []byte
	err := o.client.Get(ctx, "models", nil, &ignored)
	if status := statusOf(err); status != 0 && status != http.StatusUnauthorized {
		err = nil // It is there, and need not list its models.
	}
	if err == nil && o.asOllama.localOnly {
		err = o.asOllama.ruleOutCloud(ctx)
	}
	return err
}

func (o *openAI) ask(ctx context.Context, request Request) (string, error) {
	if o.asOllama.localOnly {
		if err := o.asOllama.ruleOutCloud(ctx); err != nil {
			return "", err
		}
	}
	if request.Sound != nil && o.asOllama.knownDeaf(ctx) {
		return "", ErrDeaf
	}
	params := o.params(request)
	var noThinking []option.RequestOption
	// vLLM and llama-server take this switch. OpenAI's API lacks it, so it is sent only once thinking has used up a reply.
	if o.thought.Load() && o.takes("chat_template_kwargs") {
		noThinking = append(noThinking, option.WithJSONSet("chat_template_kwargs.enable_thinking", false))
	}
	hasSchema := params.ResponseFormat.OfJSONSchema != nil
	completion, err := o.client.Chat.Completions.New(ctx, params, noThinking...)
	switch {
	case noThinking != nil && o.drop(err, "chat_template_kwargs", "enable_thinking"),
		params.Logprobs.Valid() && o.drop(err, "logprobs", "log probabilit"),
		params.MaxTokens.Valid() && o.drop(err, "temperature", "max_completion_tokens", "max_tokens unsupported"),
		hasSchema && o.drop(err, schemaExtra(request), "response_format", "schema", "structured output", "grammar"),
		params.ReasoningEffort != "" && o.drop(err, "reasoning_effort", "reasoning.effort", "reasoning effort"):
		return o.ask(ctx, request)
	case err != nil:
		return "", err
	case completion == nil || len(completion.Choices) == 0:
		return "", errors.New("the server's answer holds no reply; check that --model-url is an OpenAI-compatible server")
	}
	u := completion.Usage
	request.Receipt.Tokens.Add(Tokens{int(u.PromptTokens), int(u.PromptTokensDetails.CachedTokens), int(u.CompletionTokens)})
	reply, err := openAIReply(completion.Choices[0], request.Receipt)
	if errors.Is(err, errThinking) {
		o.thought.Store(true)
	}
	return reply, err
}

// schemaExtra names the schema apart for requests with a sound. OpenAI's audio models refuse a schema only in those.
func schemaExtra(request Request) string {
	if request.Sound != nil {
		return "schema with sound"
	}
	return "schema"
}

// reasoners are OpenAI's models that think at length unless they are told otherwise.
var reasoners = regexp.MustCompile(`(^|/)(o\d|gpt-[5-9])`)

func (o *openAI) params(request Request) openai.ChatCompletionNewParams {
	var parts []openai.ChatCompletionContentPartUnionParam
	for _, picture := range request.Pictures {
		parts = append(parts, openai.ImageContentPart(openai.ChatCompletionContentPartImageImageURLParam{
			URL: "data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(picture),
		}))
	}
	if request.Sound != nil {
		parts = append(parts, openai.InputAudioContentPart(openai.ChatCompletionContentPartInputAudioInputAudioParam{
			Data: base64.StdEncoding.EncodeToString(request.Sound), Format: "wav",
		}))
	}
	params := openai.ChatCompletionNewParams{
		Model:    o.name,
		Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage(append(parts, openai.TextContentPart(request.Prompt)))},
	}
	if request.Schema != nil && o.takes(schemaExtra(request)) {
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{
			Name: request.Kind, Schema: request.Schema, Strict: openai.Bool(true),
		}}
	}
	// Reasoning models refuse these two, which most local servers need.
	if o.takes("temperature") {
		params.Temperature, params.MaxTokens = openai.Float(0), openai.Int(int64(request.MaxTokens))
	} else {
		params.MaxCompletionTokens = openai.Int(int64(request.MaxTokens + thinkingTokens))
	}
	if reasoners.MatchString(o.name) && o.takes("reasoning_effort") {
		params.ReasoningEffort = shared.ReasoningEffortLow
	}
	if request.Weigh && o.takes("logprobs") {
		params.Logprobs, params.TopLogprobs = openai.Bool(true), openai.Int(maxRivals)
	}
	return params
}

func openAIReply(choice openai.ChatCompletionChoice, receipt *Receipt) (string, error) {
	receipt.CutOff, receipt.pieces = false, nil
	for _, logprob := range choice.Logprobs.Content {
		p := piece{token: token{logprob.Token, logprob.Logprob}}
		for _, rival := range logprob.TopLogprobs {
			p.rivals = append(p.rivals, token{rival.Token, rival.Logprob})
		}
		receipt.pieces = append(receipt.pieces, p)
	}
	answer, thinking := answerIn(choice.Message.RawJSON())
	switch {
	case choice.Message.Refusal != "" || choice.FinishReason == "content_filter":
		return "", declined("it declined: %s", cmp.Or(choice.Message.Refusal, "the server's content filter stopped it"))
	case choice.FinishReason == "length":
		return receipt.cutOff(answer)
	}
	return answerOrThinking(answer, thinking)
}
