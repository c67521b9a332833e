package planner

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	// wholePrompt is the blank for the built-in prompt, so that a file can just add to it.
	wholePrompt = "builtin"
	// aheadBlank asks a planner for further steps, and for boxes. The schema has those fields only if the prompt has this blank.
	aheadBlank = "ahead"
)

var blankPattern = regexp.MustCompile(`\{\{([^{}"\n]*)\}\}`)

// requiredBlanks say what is asked. A prompt file must keep those that its built-in prompt has.
var requiredBlanks = []string{"brief", "goal", "subject", "question", "answers"}

// PromptKinds lists the prompts that a file can replace.
func PromptKinds() (kinds []string) {
	for _, kind := range slices.Sorted(maps.Keys(forms)) {
		kinds = append(kinds, string(kind))
	}
	return kinds
}

// BuiltInPrompt returns a prompt with its blanks, as a file to start from.
func BuiltInPrompt(kind string) (string, error) {
	if _, known := forms[Kind(kind)]; !known {
		return "", fmt.Errorf("there is no prompt %q; use one of %s", kind, strings.Join(PromptKinds(), ", "))
	}
	return template(kind), nil
}

// fill makes one pass over a template, so that text from a camera cannot stand for a blank.
func (s sheet) fill(text string) string {
	return blankPattern.ReplaceAllStringFunc(text, func(match string) string { return s.blank(blankName(match)) })
}

// blank quotes text from users, models and the camera, so that it cannot pass for the prompt's own lines.
func (s sheet) blank(name string) string {
	order, unit := s.convention()
	switch name {
	case "brief":
		return s.Brief.text(s.Kind)
	case "actions":
		return s.Brief.actions()
	case "goal":
		return strconv.Quote(s.Brief.Goal)
	case "subject":
		return strconv.Quote(s.Subject)
	case "question":
		return strconv.Quote(s.Text)
	case "answers":
		return quoteAll(s.Options)
	case "controls":
		return cmp.Or(s.Text, "(none)")
	case "order":
		return order
	case "unit":
		return unit
	case "key":
		return s.boxKey()
	case aheadBlank:
		return s.aheadPrompt()
	}
	return s.fill(template(string(s.Kind))) // Loading has let no other name through than wholePrompt.
}

func blankName(match string) string { return strings.ToLower(strings.Trim(match, "{} \t")) }

func hasBlank(text string, names ...string) bool {
	return slices.ContainsFunc(blankPattern.FindAllString(text, -1), func(match string) bool { return slices.Contains(names, blankName(match)) })
}
