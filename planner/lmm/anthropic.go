package lmm

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"regexp"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
)

const anthropicURL = "https://api.anthropic.com"

var (
	// Some models take only 100 pictures, and their error says so. The claude profile keeps each picture under the limits in pixels.
	anthropicLimits  = limits{pictures: 600, fileMB: 10, requestMB: 32}
	anthropicVersion = regexp.MustCompile(`^v1$`)
)

type claude struct {
	messages anthropic.MessageService
	models   anthropic.ModelService
	name     string
	gateway  bool
	keyless  error
	extras
}

func newAnthropic(name string, options Options) (*claude, error) {
	base, err := serviceURL(cmp.Or(options.URL, anthropicURL), options, anthropicVersion)
	if err != nil {
		return nil, err
	}
	// Only these two services are built, since the SDK's whole client would look for logins in the environment and the home folder.
	settings := []option.RequestOption{
		option.WithBaseURL(base), option.WithAPIKey(options.APIKey), option.WithHTTPClient(newHTTPClient(options)),
		option.WithMaxRetries(0), option.WithoutOpenTelemetry(),
	}
	c := &claude{name: name, gateway: base != anthropicURL}
	c.messages, c.models = anthropic.NewMessageService(settings...), anthropic.NewModelService(settings...)
	if options.APIKey == "" {
		c.keyless = errNoKey("ANTHROPIC_API_KEY")
	}
	return c, nil
}

func (c *claude) probe(ctx context.Context) error {
	if c.keyless != nil {
		return c.keyless
	}
	_, err := c.models.Get(ctx, c.name, anthropic.ModelGetParams{})
	// A gateway may forward only messages, and not the list of models, so its 404 proves nothing.
	if statusOf(err) == http.StatusNotFound && c.gateway {
		return nil
	}
	return err
}

// ask sets no temperature, since the SDK has no field for one. Thinking is only kept short, since each model turns it off in its own way.
func (c *claude) ask(ctx context.Context, request Request) (string, error) {
	if request.Sound != nil {
		return "", ErrDeaf
	}
	if err := cmp.Or(c.keyless, anthropicLimits.check(request)); err != nil {
		return "", err
	}
	var blocks []anthropic.ContentBlockParamUnion
	for _, picture := range request.Pictures {
		blocks = append(blocks, anthropic.NewImageBlockBase64("image/jpeg", base64.StdEncoding.EncodeToString(picture)))
	}
	params := anthropic.MessageNewParams{
		Model: c.name, MaxTokens: int64(request.MaxTokens),
		Messages: []anthropic.MessageParam{anthropic.NewUserMessage(append(blocks, anthropic.NewTextBlock(request.Prompt))...)},
	}
	if c.takes("effort") && c.takes("output_config") {
		params.OutputConfig.Effort = anthropic.OutputConfigEffortLow
	}
	var settings []option.RequestOption
	bound := request.Schema != nil && c.takes("output_config")
	if bound {
		schema, err := narrowed(request.Schema, forAnthropic)
		if err != nil {
			return "", err
		}
		// The typed field is a map, which would lose the order of the properties.
		settings = append(settings, option.WithJSONSet("output_config.format", map[string]any{"type": "json_schema", "schema": schema}))
	}
	message, err := c.messages.New(ctx, params, settings...)
	switch {
	case params.OutputConfig.Effort != "" && c.drop(err, "effort"),
		bound && c.drop(err, "output_config", "output format", "output_format", "structured output", "schema"):
		return c.ask(ctx, request)
	case err != nil:
		return "", err
	}
	return anthropicReply(message, request.Receipt)
}

func anthropicReply(message *anthropic.Message, receipt *Receipt) (string, error) {
	if message == nil || (message.StopReason == "" && len(message.Content) == 0) {
		return "", errors.New("the server's answer holds no reply; check that --model-url is Anthropic's")
	}
	u := message.Usage
	input := u.InputTokens + u.CacheCreationInputTokens + u.CacheReadInputTokens
	receipt.Tokens.Add(Tokens{int(input), int(u.CacheReadInputTokens), int(u.OutputTokens)})
	var text strings.Builder
	for _, block := range message.Content {
		if block.Type == "text" {
			text.WriteString(block.Text)
		}
	}
	switch message.StopReason {
	case anthropic.StopReasonRefusal:
		return "", declined("it declined: %s", cmp.Or(message.StopDetails.Explanation, "it gave no reason"))
	case anthropic.StopReasonModelContextWindowExceeded:
		return "", errTooLong
	case anthropic.StopReasonSchemaEnforcementFailed:
		return "", nil // Anthropic says to discard such a reply. The planner asks again for an empty one.
	case anthropic.StopReasonMaxTokens:
		return receipt.cutOff(text.String())
	}
	return text.String(), nil
}
