package planner

import (
	"context"
	"fmt"
	"slices"

	"tci/core"
)

// aboutLight reports whether a check has one answer for a lit lamp, one for an unlit one, and no other.
func aboutLight(check core.Check) bool {
	return check.Cue == core.Lamp && len(check.Answers) == 2 && optionFor("yes", check.Answers) != "" && optionFor("no", check.Answers) != ""
}

// TerselyMeans reports whether a yes or no to a terse question stands for a check's answer. Yes always stands for "lit": to
// "is it glowing?" it names the right answer, and to the negated "is it dark?" it names the wrong one.
func TerselyMeans(reply, answer string) bool {
	state := core.LampState(answer)
	return reply == "yes" && state == "lit" || reply == "no" && state == "unlit"
}

func optionFor(reply string, options []string) string {
	if i := slices.IndexFunc(options, func(option string) bool { return TerselyMeans(reply, option) }); i >= 0 {
		return options[i]
	}
	return ""
}

// answerTersely asks a small model about a lamp in a few words, and translates its yes or no into the question's
// options. The subject needs no quotes, since the prompt has no other line that it could pass for.
func (m modelAnswerer) answerTersely(ctx context.Context, question Question) (Answer, error) {
	terse := question
	terse.Text = fmt.Sprintf("Is %s %s?", oneLine(question.Subject), map[Kind]string{Choose: "glowing", Exclude: "dark"}[question.Kind])
	terse.Options, terse.Lamp, terse.rawPrompt = []string{"yes", "no"}, false, true
	answer, err := m.Answer(ctx, terse)
	if err != nil {
		return answer, err
	}
	answer.Text = orCannotTell(optionFor(answer.Text, question.Options))
	for _, reply := range terse.Options {
		if chance, given := answer.Chances[reply]; given {
			answer.Chances[optionFor(reply, question.Options)] = chance
			delete(answer.Chances, reply)
		}
	}
	return answer, nil
}
