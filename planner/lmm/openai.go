package lmm

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"os"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/shared"

	"tci/internal/secret"
)

type openAI struct {
	client openai.Client
	name   string
	// behind, under local_only, is the same server taken for an Ollama, which may pass a model on to its cloud.
	behind *ollama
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
		option.WithBaseURL(base.String()), option.WithAPIKey(options.APIKey), option.WithHTTPClient(newHTTPClient(*options)), option.WithMaxRetries(0),
	)}
	if options.LocalOnly {
		same := *options
		same.URL = base.String()
		o.behind, err = newOllama(name, &same)
	}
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
	if err == nil && o.behind != nil {
		err = o.behind.ruleOutCloud(ctx)
	}
	return err
}

func (o *openAI) ask(ctx context.Context, request Request) (string, error) {
	if o.behind != nil {
		if err := o.behind.ruleOutCloud(ctx); err != nil {
			return "", err
		}
	}
	params := o.params(request)
	completion, err := o.client.Chat.Completions.New(ctx, params)
	switch {
	case params.Logprobs.Valid() && o.drop(err, "logprobs", "log probabilit"), params.MaxTokens.Valid() && o.drop(err, "temperature", "max_completion_tokens", "max_tokens unsupported"):
		return o.ask(ctx, request)
	case request.Sound != nil && params.ResponseFormat.OfJSONSchema != nil && o.drop(err, "response_format"):
		return o.ask(ctx, request) // OpenAI's models that hear take no schema.
	case err != nil:
		return "", err
	case completion == nil || len(completion.Choices) == 0:
		return "", errors.New("the server's answer holds no reply; check that --model-url is an OpenAI-compatible server")
	}
	u := completion.Usage
	request.Receipt.Tokens.Add(Tokens{int(u.PromptTokens), int(u.PromptTokensDetails.CachedTokens), int(u.CompletionTokens)})
	return openAIReply(completion.Choices[0], request.Receipt)
}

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
	if request.Schema != nil && (request.Sound == nil || o.takes("response_format")) {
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
	switch {
	case choice.Message.Refusal != "" || choice.FinishReason == "content_filter":
		return "", declined("it declined: %s", cmp.Or(choice.Message.Refusal, "the server's content filter stopped it"))
	case choice.FinishReason == "length":
		return receipt.cutOff(choice.Message.Content)
	}
	return choice.Message.Content, nil
}
