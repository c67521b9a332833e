package planner

import (
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"tci/core"
)

// The schemas keep to what llama.cpp's grammars and OpenAI's strict mode both
// take: every property required, no tuples, and bounds on integers only.
// Strings have a length, so that a small model that rambles still ends its JSON.

type schema = jsonschema.Schema

type property struct {
	name   string
	schema *schema
}

// object keeps the order of its properties, which is the order in which a
// model writes them: reasons before decisions.
func object(properties ...property) *schema {
	s := &schema{Type: "object", Properties: map[string]*schema{}, AdditionalProperties: &schema{Not: &schema{}}}
	for _, p := range properties {
		s.Properties[p.name] = p.schema
		s.Required = append(s.Required, p.name)
	}
	s.PropertyOrder = s.Required
	return s
}

func text(maxLength int) *schema { return &schema{Type: "string", MaxLength: &maxLength} }

func number() *schema { return &schema{Type: "number"} }

func oneOf[T ~string](choices ...T) *schema {
	s := &schema{Type: "string"}
	for _, choice := range choices {
		s.Enum = append(s.Enum, unquoted(string(choice)))
	}
	return s
}

func list(items *schema, least, most int) *schema {
	return &schema{Type: "array", Items: items, MinItems: &least, MaxItems: &most}
}

func textSchema(sheet) *schema { return object(property{"text", text(320)}) }

func choiceSchema(s sheet) *schema {
	return object(property{"answer", oneOf(append(slices.Clone(s.Options), core.CannotTell)...)})
}

func boxSchema(s sheet) *schema {
	extent := s.extent()
	coordinate := &schema{Type: "integer", Minimum: new(0.0), Maximum: new(float64(max(extent.X, extent.Y)))}
	return object(property{"found", &schema{Type: "boolean"}}, property{s.boxKey(), list(coordinate, 4, 4)})
}

func checksSchema(s sheet) *schema {
	checks := property{"checks", list(object(
		property{"subject", text(100)},
		property{"where", oneOf("panel", "surroundings", "everywhere")},
		property{"evidence", oneOf(core.Lamp, core.Appearance, core.Text, core.Motion)},
		property{"question", text(160)},
		property{"answers", list(text(80), 0, maxAnswers)},
		property{"expect", text(80)},
		property{"kind", oneOf("state", "change")},
		property{"back_up", number()},
		property{"turn", number()},
		property{"tilt", number()},
		property{"within", number()},
		property{"for", number()},
	), 1, maxChecks)}
	return object(append([]property{checks}, s.aheadProperties()...)...)
}

func stepSchema(s sheet) *schema { return object(append(stepProperties(s), s.aheadProperties()...)...) }

func stepProperties(s sheet) []property {
	return []property{
		{"why", text(200)},
		{"do", oneOf(s.Brief.Verbs...)},
		{"target", text(120)},
		{"direction", oneOf("none", "up", "down", "left", "right", "clockwise", "anticlockwise")},
		{"amount", number()},
		{"unit", oneOf("none", "times", "seconds", "metres", "degrees", "detents")},
		{"expect", text(200)},
		{"display", text(60)},
		{"shows", text(40)},
		{"each", number()},
	}
}
