package planner

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"tci/core"
)

// PartKind says what a part of a panel is for.
type PartKind string

// The kinds of part.
const (
	ControlPart PartKind = "control"
	LampPart    PartKind = "lamp"
	DisplayPart PartKind = "display"
)

var partKinds = []PartKind{ControlPart, LampPart, DisplayPart}

// maxParts fits a small model's context. The prompt names it too.
const maxParts = 48

// Part is a control, lamp or display, with the source that found it.
type Part struct {
	Kind PartKind `json:"kind"`
	core.Region
	Source string `json:"source"`
}

func partsSchema(q query) *schema {
	part := object(Field{"kind", oneOf(partKinds...)}, Field{"name", text(40)}, q.boxField())
	return object(Field{"parts", list(part, 0, maxParts)})
}

// parseParts passes over a part that is unusable, unless all are.
func parseParts(q query, reply string) (Answer, error) {
	var r struct{ Parts *[]json.RawMessage }
	if err := DecodeReply(reply, &r); err != nil {
		return Answer{}, err
	}
	if r.Parts == nil {
		return Answer{}, errors.New(`it has no "parts"`)
	}
	var answer Answer
	var fault error
	for i, item := range *r.Parts {
		if part, err := parsePart(q, string(item)); err != nil {
			fault = fmt.Errorf("in part %d, %w", i+1, err)
		} else if len(answer.Parts) < maxParts {
			answer.Parts = append(answer.Parts, part)
		}
	}
	if answer.Parts != nil {
		fault = nil
	}
	return answer, fault
}

func parsePart(q query, item string) (Part, error) {
	var r struct {
		Kind PartKind
		Name string
	}
	if err := DecodeReply(item, &r); err != nil {
		return Part{}, err
	}
	pointed, err := parseBox(q, item)
	if err == nil && (!slices.Contains(partKinds, r.Kind) || oneLine(r.Name) == "" || pointed.Box == core.Box{}) {
		err = fmt.Errorf("it needs a name, a box and a kind among %v", partKinds)
	}
	return Part{Kind: r.Kind, Region: core.Region{Name: oneLine(r.Name), Box: pointed.Box}}, err
}
