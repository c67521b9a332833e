package planner

import (
	"context"
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"

	"tci/planner/lmm"
)

// Field is one property of the JSON object that a model must reply with.
type Field struct {
	Name   string
	Schema *jsonschema.Schema
}

// AskForFields sends a caller's own prompt, and binds the reply to an object of the fields. With repair, a reply that
// parse refuses is asked for once more. The last reply is returned as it came, even if parse refused it.
func AskForFields(
	ctx context.Context, model *lmm.Model, request lmm.Request, fields []Field, repair bool, parse func(reply string) error,
) (reply string, err error) {
	var properties []property
	for _, field := range fields {
		properties = append(properties, property{field.Name, field.Schema})
	}
	if request.Schema, err = json.Marshal(object(properties...)); err != nil {
		return "", err
	}
	reply, _, err = askUntil(ctx, model, request, repair, parse)
	return reply, err
}

// ErrSeveralAnswers is the fault of a reply that holds different answers.
var ErrSeveralAnswers = errRivals

// DecodeReply reads the JSON object in a reply, as the planner reads its own.
func DecodeReply(reply string, into any) error { return decode(reply, into) }
