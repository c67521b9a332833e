package configs

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"tci/core"
	"tci/core/yamlfile"
	"tci/planner"
	"tci/planner/lmm"
	"tci/verify"
)

// Model names a model and its server.
type Model struct {
	Name      string        `yaml:"name"`
	URL       string        `yaml:"url"`
	APIKeyEnv string        `yaml:"api_key_env"`
	Timeout   time.Duration `yaml:"timeout"`
	Profile   string        `yaml:"profile"`
	// Errors are the model's measured error rates as a reader. If they are zero, the judge uses its assumed rates.
	Errors core.ErrorRate `yaml:"errors" json:",omitzero"`
}

// SetShorthand lets a name stand for a whole section.
func (m *Model) SetShorthand(name string) { m.Name = name }

// Provider is the part of the name before its colon.
func (m Model) Provider() string {
	provider, _, _ := strings.Cut(m.Name, ":")
	return provider
}

// keyVariables are where each provider's API key is looked for. Gemini's are in the order that its client
// library prefers, since the library prints which one it uses when both are set.
var keyVariables = map[string][]string{
	"openai":    {"OPENAI_API_KEY"},
	"gemini":    {"GOOGLE_API_KEY", "GEMINI_API_KEY"},
	"anthropic": {"ANTHROPIC_API_KEY"},
}

// APIKey comes from the environment, and may be empty.
func (m Model) APIKey() (key string) {
	variables := keyVariables[m.Provider()]
	if m.APIKeyEnv != "" {
		variables = []string{m.APIKeyEnv}
	}
	for _, variable := range variables {
		// A key that was read from a file often ends with a newline.
		key = cmp.Or(key, strings.TrimSpace(os.Getenv(variable)))
	}
	return key
}

// models returns every model section, with its key.
func (c *Config) models() ([]*Model, []string) {
	models := []*Model{&c.Model, &c.ReadModel, &c.PointModel, &c.PlanModel, &c.SecondModel}
	keys := []string{"model", "read_model", "point_model", "plan_model", "second_model"}
	for i := range c.FallbackModels {
		models, keys = append(models, &c.FallbackModels[i]), append(keys, yamlfile.Item("fallback_models", i))
	}
	for i := range c.Serve.Models {
		models, keys = append(models, &c.Serve.Models[i]), append(keys, yamlfile.Item("serve.models", i))
	}
	return models, keys
}

// ModelNames lists every model that the config names, each once.
func (c Config) ModelNames() (names []string) {
	models, _ := c.models()
	for _, model := range models {
		if model.Name != "" && !slices.Contains(names, model.Name) {
			names = append(names, model.Name)
		}
	}
	return names
}

// WithModel makes the first section of this name the main model. For any other name, the config stays as it is.
func (c Config) WithModel(name string) Config {
	models, _ := c.models()
	if i := slices.IndexFunc(models, func(m *Model) bool { return name != "" && m.Name == name }); i >= 0 {
		c.Model = *models[i]
	}
	return c
}

func (c *checker) answerers(config *Config) {
	models, keys := config.models()
	for i, model := range models {
		c.Need(*model != Model{} || !strings.Contains(keys[i], "models"), keys[i],
			"is empty; name a model, such as ollama:qwen3-vl:2b-instruct")
		c.model(*model, keys[i])
	}
	c.Need(config.UnsureBelow >= 0 && config.UnsureBelow <= 1, "unsure_below",
		"is %g; use a probability from 0 to 1, such as 0.7", config.UnsureBelow)
	for kind, file := range config.Prompts {
		c.OneOf(kind, "prompts."+kind, planner.PromptKinds())
		c.Need(file != "", "prompts."+kind, "is empty; name a file")
	}
}

func (c *checker) model(model Model, key string) {
	if model == (Model{}) {
		return
	}
	c.url(model.URL, key+".url", "http", "https")
	c.variable(model.APIKeyEnv, key+".api_key_env")
	if c.File.Has(key + ".timeout") {
		c.duration(model.Timeout, key+".timeout", "2m")
	}
	if model.Profile != "" {
		c.OneOf(model.Profile, key+".profile", lmm.Families())
	}
	if c.File.Has(key + ".errors") {
		for name, rate := range map[string]float64{"fresh": model.Errors.Fresh, "persistent": model.Errors.Persistent} {
			c.Need(rate >= verify.LeastErrorRate && rate <= verify.MostErrorRate, key+".errors."+name,
				"is %g; use a share from %g to %g, as tci trials gives it", rate, verify.LeastErrorRate, verify.MostErrorRate)
		}
	}
	// The main model's name may come from --model instead.
	if model.Name != "" || key != "model" {
		_, err := lmm.New(lmm.Options{Name: model.Name})
		c.Need(err == nil, key+".name", "cannot be used: %v", err)
	}
}
