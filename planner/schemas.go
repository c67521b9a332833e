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

// Field is one property of the JSON object that a model must reply with.
type Field struct {
	Name   string
	Schema *jsonschema.Schema
}

// object keeps the order of its properties, which is the order in which a
// model writes them: reasons before decisions.
func object(properties ...Field) *schema {
	s := &schema{Type: "object", Properties: map[string]*schema{}, AdditionalProperties: &schema{Not: &schema{}}}
	for _, p := range properties {
		s.Properties[p.Name] = p.Schema
		s.Required = append(s.Required, p.Name)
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

func textSchema(query) *schema { return object(Field{"text", text(320)}) }

func choiceSchema(q query) *schema {
	return object(Field{"answer", oneOf(append(slices.Clone(q.Options), core.CannotTell)...)})
}

func boxSchema(q query) *schema {
	return object(Field{"found", &schema{Type: "boolean"}}, q.boxField())
}

func (q query) boxField() Field {
	extent := q.extent()
	coordinate := &schema{Type: "integer", Minimum: new(0.0), Maximum: new(float64(max(extent.X, extent.Y)))}
	return Field{q.boxKey(), list(coordinate, 4, 4)}
}

func checksSchema(q query) *schema {
	checks := Field{"checks", list(object(
		Field{"subject", text(100)},
		Field{"where", oneOf("panel", "surroundings", "everywhere")},
		Field{"evidence", oneOf(core.Lamp, core.Appearance, core.Text, core.Motion)},
		Field{"question", text(160)},
		Field{"answers", list(text(80), 0, maxAnswers)},
		Field{"expect", text(80)},
		Field{"kind", oneOf("state", "change")},
		Field{"back_up", number()},
		Field{"turn", number()},
		Field{"tilt", number()},
		Field{"within", number()},
		Field{"for", number()},
	), 1, maxChecks)}
	return object(append([]Field{checks}, q.aheadProperties()...)...)
}

func stepSchema(q query) *schema { return object(append(stepProperties(q), q.aheadProperties()...)...) }

func stepProperties(q query) []Field {
	return []Field{
		{"why", text(200)},
		{"do", oneOf(q.Brief.Verbs...)},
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
