package lmm

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/shared"

	"tci/internal/secret"
)

// Reasoning models count their thinking as part of the reply.
const thinkingTokens = 4096

type openAI struct {
	client openai.Client
	name   string
}

func newOpenAI(name, address, key string) (*openAI, error) {
	options := []option.RequestOption{option.WithAPIKey(key), option.WithMaxRetries(1)}
	if address != "" {
		base, err := secret.ParseURL(address, "", "")
		if err != nil {
			return nil, err
		}
		if strings.Trim(base.Path, "/") == "" {
			base.Path = "/v1"
		}
		options = append(options, option.WithBaseURL(base.String()))
	}
	return &openAI{client: openai.NewClient(options...), name: name}, nil
}

// probe cannot learn about vision here; a run's first question finds that out,
// before any motion.
func (o *openAI) probe(ctx context.Context) error {
	var ignored []byte
	err := o.client.Get(ctx, "models", nil, &ignored, option.WithMaxRetries(0))
	if status, ok := errors.AsType[*openai.Error](err); ok && status.StatusCode != http.StatusUnauthorized {
		return nil // It is there, and need not list its models.
	}
	return explainOpenAI(err)
}

func (o *openAI) ask(ctx context.Context, request Request) (string, error) {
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
		Model:       o.name,
		Messages:    []openai.ChatCompletionMessageParamUnion{openai.UserMessage(append(parts, openai.TextContentPart(request.Prompt)))},
		Temperature: openai.Float(0),
		MaxTokens:   openai.Int(int64(request.MaxTokens)),
		ResponseFormat: openai.ChatCompletionNewParamsResponseFormatUnion{
			OfJSONSchema: &shared.ResponseFormatJSONSchemaParam{JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{
				Name: request.Kind, Schema: request.Schema, Strict: openai.Bool(true),
			}},
		},
	}
	if request.Weigh {
		params.Logprobs, params.TopLogprobs = openai.Bool(true), openai.Int(maxRivals)
	}
	completion, err := o.client.Chat.Completions.New(ctx, params)
	if status, ok := errors.AsType[*openai.Error](err); ok && (status.Param == "max_tokens" || status.Param == "temperature") {
		// Reasoning models refuse both, which most local servers need.
		completion, err = o.client.Chat.Completions.New(ctx, params,
			option.WithJSONDel("max_tokens"), option.WithJSONDel("temperature"),
			option.WithJSONSet("max_completion_tokens", request.MaxTokens+thinkingTokens))
	}
	switch {
	case err != nil && request.Weigh && strings.Contains(err.Error(), "logprobs"):
		request.Weigh = false
		return o.ask(ctx, request)
	case err != nil:
		return "", explainOpenAI(err)
	case len(completion.Choices) == 0:
		return "", errors.New("the server's answer holds no reply; check that --model-url is an OpenAI-compatible server")
	case completion.Choices[0].Message.Refusal != "":
		return "", fmt.Errorf("it declined: %s", completion.Choices[0].Message.Refusal)
	}
	for _, logprob := range completion.Choices[0].Logprobs.Content {
		p := piece{token: token{logprob.Token, logprob.Logprob}}
		for _, rival := range logprob.TopLogprobs {
			p.rivals = append(p.rivals, token{rival.Token, rival.Logprob})
		}
		request.Receipt.pieces = append(request.Receipt.pieces, p)
	}
	return completion.Choices[0].Message.Content, nil
}

func explainOpenAI(err error) error {
	status, ok := errors.AsType[*openai.Error](err)
	if !ok {
		return err
	}
	body, _ := io.ReadAll(io.LimitReader(status.Response.Body, maxReplyBytes))
	return serverError(status.StatusCode, cmp.Or(status.Message, string(body)))
}
