package lmm

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// narrowed rewrites a schema for a service that takes only some keywords. The function move clears the other keywords
// of one node and returns them, and they are then stated in that node's description.
// The properties keep the order of "required", which is the order in which a model writes them.
func narrowed(raw json.RawMessage, move func(*jsonschema.Schema) map[string]any) (json.RawMessage, error) {
	root := &jsonschema.Schema{}
	if err := json.Unmarshal(raw, root); err != nil {
		return nil, fmt.Errorf("the request's schema is broken: %w", err)
	}
	var visit func(*jsonschema.Schema)
	visit = func(s *jsonschema.Schema) {
		if s == nil {
			return
		}
		s.PropertyOrder = s.Required
		moved := move(s)
		for _, keyword := range slices.Sorted(maps.Keys(moved)) {
			if value, _ := json.Marshal(moved[keyword]); string(value) != "null" {
				s.Description = strings.TrimSpace(fmt.Sprintf("%s %s: %s.", s.Description, keyword, value))
			}
		}
		for _, property := range s.Properties {
			visit(property)
		}
		visit(s.Items)
	}
	visit(root)
	return json.Marshal(root)
}

// forGemini also names the order, since its client sorts the properties.
func forGemini(s *jsonschema.Schema) map[string]any {
	moved := map[string]any{"minLength": s.MinLength, "maxLength": s.MaxLength}
	// Gemini is reported to answer a large bound on a list with a bare 400.
	if s.MaxItems != nil && *s.MaxItems > 10 {
		moved["maxItems"], s.MaxItems = s.MaxItems, nil
	}
	s.MinLength, s.MaxLength = nil, nil
	if len(s.Required) > 0 {
		s.Extra = map[string]any{"propertyOrdering": s.Required}
	}
	return moved
}

func forAnthropic(s *jsonschema.Schema) map[string]any {
	moved := map[string]any{
		"minLength": s.MinLength, "maxLength": s.MaxLength, "minimum": s.Minimum, "maximum": s.Maximum, "maxItems": s.MaxItems,
	}
	s.MinLength, s.MaxLength, s.Minimum, s.Maximum, s.MaxItems = nil, nil, nil, nil, nil
	if s.MinItems != nil && *s.MinItems > 1 {
		moved["minItems"], s.MinItems = s.MinItems, nil
	}
	if s.Type == "object" {
		s.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
	}
	return moved
}
