package lmm

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"google.golang.org/genai"
)

const (
	geminiURL = "https://generativelanguage.googleapis.com"
	geminiFPS = 24
)

var (
	geminiLimits  = limits{pictures: 3600, fileMB: 20, requestMB: 20}
	geminiVersion = regexp.MustCompile(`^v1((alpha|beta)\d*)?$`)
)

type gemini struct {
	// client is made on first use, so that a config can be checked with no key.
	client func() (*genai.Client, error)
	name   string
	extras
}

func newGemini(name string, options Options) (*gemini, error) {
	base, err := serviceURL(cmp.Or(options.URL, geminiURL), options, geminiVersion)
	if err != nil {
		return nil, err
	}
	return &gemini{name: name, client: sync.OnceValues(func() (*genai.Client, error) {
		if options.APIKey == "" {
			return nil, errNoKey("GEMINI_API_KEY")
		}
		// Every option is spelled out, or the environment could turn the client to Vertex AI.
		return genai.NewClient(context.Background(), &genai.ClientConfig{
			Backend: genai.BackendGeminiAPI, APIKey: options.APIKey, HTTPClient: newHTTPClient(options),
			HTTPOptions: genai.HTTPOptions{BaseURL: base, APIVersion: "v1beta"},
		})
	})}, nil
}

func (g *gemini) probe(ctx context.Context) error {
	client, err := g.client()
	if err == nil {
		_, err = client.Models.Get(ctx, g.name, nil)
	}
	// A gateway may forward only requests for content, and not the list of models, so its 404 proves nothing.
	if statusOf(err) == http.StatusNotFound && client.ClientConfig().HTTPOptions.BaseURL != geminiURL {
		return nil
	}
	return err
}

func (g *gemini) ask(ctx context.Context, request Request) (string, error) {
	client, err := g.client()
	if err = cmp.Or(err, geminiLimits.check(request)); err != nil {
		return "", err
	}
	var parts []*genai.Part
	for medium := range request.media() {
		part := genai.NewPartFromBytes(medium.Data, medium.MIME)
		if medium.FPS > 0 {
			part.VideoMetadata = &genai.VideoMetadata{FPS: new(min(medium.FPS, geminiFPS))}
		}
		parts = append(parts, part)
	}
	config, err := g.config(request)
	if err != nil {
		return "", err
	}
	content := genai.NewContentFromParts(append(parts, genai.NewPartFromText(request.Prompt)), genai.RoleUser)
	response, err := client.Models.GenerateContent(ctx, g.name, []*genai.Content{content}, config)
	switch {
	case config.ThinkingConfig != nil && g.drop(err, "thinking"), config.ResponseMIMEType != "" && g.drop(err, "json mode", "schema"):
		return g.ask(ctx, request)
	case err != nil:
		return "", err
	}
	return geminiReply(response, request.Receipt)
}

func (g *gemini) config(request Request) (config *genai.GenerateContentConfig, err error) {
	config = &genai.GenerateContentConfig{MaxOutputTokens: int32(request.MaxTokens), AutomaticContinuation: new(false)}
	// Thinking cannot be turned off in every model, but can be kept short. Gemini 2 takes a budget
	// of tokens for that. Later models take a level, and are left at their own temperature.
	thinking := &genai.ThinkingConfig{ThinkingLevel: genai.ThinkingLevelLow}
	if strings.Contains(g.name, "gemini-2") {
		config.Temperature, thinking = new(float32(0)), &genai.ThinkingConfig{ThinkingBudget: new(int32(512))}
	}
	if g.takes("thinking") {
		config.ThinkingConfig = thinking
	}
	if request.Schema != nil && g.takes("json mode") {
		config.ResponseMIMEType = "application/json"
		config.ResponseJsonSchema, err = narrowed(request.Schema, forGemini)
	}
	return config, err
}

func geminiReply(response *genai.GenerateContentResponse, receipt *Receipt) (string, error) {
	if u := response.UsageMetadata; u != nil {
		output := u.CandidatesTokenCount + u.ThoughtsTokenCount
		receipt.Tokens.Add(Tokens{int(u.PromptTokenCount), int(u.CachedContentTokenCount), int(output)})
	}
	if feedback := response.PromptFeedback; feedback != nil && feedback.BlockReason != "" {
		return "", declined("it declined: %s", feedback.BlockReason)
	}
	if len(response.Candidates) == 0 || response.Candidates[0] == nil {
		return "", errors.New("the server's answer holds no reply; check that --model-url is Gemini's")
	}
	var text strings.Builder
	candidate := response.Candidates[0]
	for _, part := range cmp.Or(candidate.Content, &genai.Content{}).Parts {
		if part != nil && !part.Thought {
			text.WriteString(part.Text)
		}
	}
	switch candidate.FinishReason {
	case genai.FinishReasonMaxTokens, genai.FinishReasonContinuation:
		return receipt.cutOff(text.String())
	case genai.FinishReasonStop, genai.FinishReasonMalformedResponse, genai.FinishReasonUnspecified, "":
		return text.String(), nil
	}
	return "", declined("it declined: %s", candidate.FinishReason)
}
