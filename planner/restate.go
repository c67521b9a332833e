package planner

import (
	"context"
	"errors"
	"slices"
	"strings"

	"tci/core"
)

// Restate is the one question with no picture: which known goal means the same as the brief's.
// Its options are the known goals' wordings, and its text names the controls that can fill a placeholder in one.
const Restate Kind = "restate"

// Restate returns a goal in the words of a known one, or "" if none means the same.
func (p *Planner) Restate(ctx context.Context, frame core.Frame, goal string, wordings, controls []string) (string, error) {
	question := Question{Kind: Restate, Frame: frame, Brief: &Brief{Goal: goal}, Options: wordings}
	if slices.ContainsFunc(wordings, func(wording string) bool { return strings.Contains(wording, "{") }) {
		question.Text = quoteAll(controls)
	}
	answer, err := p.ask(ctx, p.Planning, question)
	if !mayMeanTheSame(goal, answer.Text) {
		return "", err
	}
	return answer.Text, err
}

// mayMeanTheSame checks the details that models overlook when two goals are otherwise alike: 30 seconds are not 20,
// and on is not off. A wrong "no" is cheap, since it only leaves the goal to be planned afresh.
func mayMeanTheSame(goal, other string) bool {
	return slices.EqualFunc(quantitiesIn(goal), quantitiesIn(other), sameQuantity) &&
		!slices.ContainsFunc(axes, func(a axis) bool { return !a.agree(goal, other) })
}

func restateSchema(query) *schema { return object(Field{"same_as", text(maxGoalLength)}) }

func parseRestated(_ query, reply string) (Answer, error) {
	var r struct {
		SameAs *string `json:"same_as"`
	}
	if err := DecodeReply(reply, &r); err != nil {
		return Answer{}, err
	}
	if r.SameAs == nil {
		return Answer{}, errors.New(`it has no "same_as"`)
	}
	return Answer{Text: oneLine(*r.SameAs)}, nil
}
