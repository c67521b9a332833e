package planner

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tci/core"
)

// promptBlank is a part of a prompt that changes from one question to the next.
type promptBlank struct {
	name string
	// fill gets the question's built-in prompt too.
	fill     func(s sheet, builtIn string) string
	optional bool
}

// wholePrompt is the blank for the built-in prompt, so that a file can just add to it.
const wholePrompt = "builtin"

var (
	blankPattern = regexp.MustCompile(`\{\{([^{}"\n]*)\}\}`)
	actionLines  = regexp.MustCompile(`(?m)(^- .*\n)*^- .*$`)
)

// The brief is first, since it holds some of the others.
var blanks = []promptBlank{
	{name: "brief", fill: func(_ sheet, builtIn string) string {
		if _, rest, found := strings.Cut(builtIn, "\nGoal: "); found {
			return "Goal: " + rest
		}
		return ""
	}},
	{name: "actions", optional: true, fill: func(s sheet, builtIn string) string {
		return map[bool]string{true: actionLines.FindString(builtIn)}[s.Kind == NextStep]
	}},
	{name: "goal", fill: func(s sheet, _ string) string { return strconv.Quote(s.Brief.Goal) }},
	{name: "subject", fill: func(s sheet, _ string) string { return strconv.Quote(s.Subject) }},
	{name: "question", fill: func(s sheet, _ string) string { return strconv.Quote(s.Text) }},
	{name: "answers", fill: func(s sheet, _ string) string { return quoteAll(s.Options) }},
	{name: "controls", optional: true, fill: func(s sheet, _ string) string { return s.Text }},
	{name: "order", optional: true, fill: func(s sheet, _ string) string { order, _ := s.convention(); return order }},
	{name: "unit", optional: true, fill: func(s sheet, _ string) string { _, unit := s.convention(); return unit }},
}

// PromptKinds lists the prompts that a file can replace.
func PromptKinds() (kinds []string) {
	for _, kind := range slices.Sorted(maps.Keys(forms)) {
		kinds = append(kinds, string(kind))
	}
	return kinds
}

// BuiltInPrompt returns a prompt with its blanks, as a file to start from. It
// is made from the prompt that is really sent, so the two cannot drift apart.
func BuiltInPrompt(kind string) (string, error) {
	form, known := forms[Kind(kind)]
	if !known {
		return "", fmt.Errorf("there is no prompt %q; use one of %s", kind, strings.Join(PromptKinds(), ", "))
	}
	s := sheet{Question: Question{
		Kind: Kind(kind), Subject: "<subject>", Text: "<text>", Options: []string{"<options>"}, Brief: &Brief{Goal: "<goal>", Verbs: []core.Verb{core.Press}},
	}}
	builtIn := form.prompt(s)
	text := builtIn
	for _, b := range blanks {
		if value := b.fill(s, builtIn); value != "" {
			text = strings.ReplaceAll(text, value, "{{"+b.name+"}}")
		}
	}
	return text, nil
}

// fillBlanks makes one pass, so that what a camera read cannot stand for a blank.
func fillBlanks(text string, s sheet, builtIn string) string {
	return blankPattern.ReplaceAllStringFunc(text, func(match string) string {
		i := slices.IndexFunc(blanks, func(b promptBlank) bool { return b.name == blankName(match) })
		if i < 0 {
			return builtIn // Loading has let no other name through.
		}
		return blanks[i].fill(s, builtIn)
	})
}

func blankName(match string) string { return strings.ToLower(strings.Trim(match, "{} \t")) }
