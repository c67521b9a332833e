package planner

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tci/core"
)

const (
	// wholePrompt is the placeholder for the whole built-in prompt, so that a user's file can just add to it.
	wholePrompt = "builtin"
	// aheadPlaceholder asks a planner for further steps and for boxes. The schema has those fields only if the prompt has this placeholder.
	aheadPlaceholder = "ahead"
)

var placeholderPattern = regexp.MustCompile(`\{\{([^{}"\n]*)\}\}`)

// requiredPlaceholders say what is asked. A prompt file must keep those that its built-in prompt has.
var requiredPlaceholders = []string{"brief", "goal", "subject", "question", "answers"}

// PromptKinds lists the prompts that a file can replace.
func PromptKinds() []string {
	return core.Map(slices.Sorted(maps.Keys(replyFormats)), func(kind Kind) string { return string(kind) })
}

// BuiltInPrompt returns a prompt with its placeholders, as a file to start from.
func BuiltInPrompt(kind string) (string, error) {
	if _, known := replyFormats[Kind(kind)]; !known {
		return "", fmt.Errorf("there is no prompt %q; use one of %s", kind, strings.Join(PromptKinds(), ", "))
	}
	return template(kind), nil
}

// fill expands a template's placeholders in one pass, so that text from the camera is never expanded in its turn.
func (q query) fill(text string) string {
	return placeholderPattern.ReplaceAllStringFunc(text, func(match string) string { return q.expand(placeholderName(match)) })
}

// expand returns a placeholder's text. Text from users, models and the camera is quoted, so it cannot pass for the prompt's own lines.
func (q query) expand(name string) string {
	order, unit := q.convention()
	switch name {
	case "brief":
		return q.Brief.text(q.Kind)
	case "actions":
		return q.Brief.actions()
	case "goal":
		return strconv.Quote(q.Brief.Goal)
	case "subject":
		return strconv.Quote(q.Subject)
	case "question":
		return strconv.Quote(q.Text)
	case "answers":
		return quoteAll(q.Options)
	case "controls":
		return cmp.Or(q.Text, "(none)")
	case "order":
		return order
	case "unit":
		return unit
	case "key":
		return q.boxKey()
	case aheadPlaceholder:
		return q.aheadPrompt()
	}
	return q.fill(template(string(q.Kind))) // This is wholePrompt, since LoadPrompts refuses any other name.
}

func placeholderName(match string) string { return strings.ToLower(strings.Trim(match, "{} \t")) }

func hasPlaceholder(text string, names ...string) bool {
	isNamed := func(match string) bool { return slices.Contains(names, placeholderName(match)) }
	return slices.ContainsFunc(placeholderPattern.FindAllString(text, -1), isNamed)
}
