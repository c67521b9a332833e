package planner

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode"

	"tci/core/textfile"
)

// maxPromptBytes is about half of a small model's context.
const maxPromptBytes = 16 << 10

// Prompts are a user's templates, which replace the built-in ones. The reply's schema and its parser stay as they are.
type Prompts map[Kind]string

// LoadPrompts reads a file for each of some kinds of question.
func LoadPrompts(files map[string]string) (Prompts, error) {
	prompts := Prompts{}
	for _, kind := range slices.Sorted(maps.Keys(files)) {
		builtIn, err := BuiltInPrompt(kind)
		if err != nil {
			return nil, err
		}
		text, err := readPrompt(files[kind])
		if err == nil {
			err = checkPlaceholders(text, builtIn)
		}
		if err != nil {
			return nil, fmt.Errorf("the %s prompt in %s: %w; `tci prompt %s` prints one to start from", kind, files[kind], err, kind)
		}
		prompts[Kind(kind)] = strings.TrimSpace(text)
	}
	return prompts, nil
}

// Apply returns a model's source with these prompts, and any other source as it is.
func (p Prompts) Apply(source *Source) *Source {
	answerer, isModel := source.Answerer.(modelAnswerer)
	if !isModel {
		return source
	}
	own := *source
	answerer.prompts = p
	own.Answerer = answerer
	return &own
}

// template returns the user's own prompt of a kind, or else the built-in one.
func (p Prompts) template(kind Kind) string { return cmp.Or(p[kind], template(string(kind))) }

func readPrompt(path string) (string, error) {
	file, err := os.Open(path)
	var data []byte
	if err == nil {
		defer file.Close()
		// The limit is on the text, which UTF-16 and CRLF can make four times as long.
		data, err = io.ReadAll(io.LimitReader(file, 8*maxPromptBytes))
	}
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		return "", failure.Err
	}
	text := string(textfile.Decode(data))
	switch {
	case len(text) > maxPromptBytes:
		return "", fmt.Errorf("it is over the limit of %d kB", maxPromptBytes>>10)
	case strings.TrimSpace(text) == "":
		return "", errors.New("it is empty")
	case strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }):
		return "", errors.New("it is not plain text")
	}
	return text, err
}

// checkPlaceholders allows only the built-in prompt's placeholders, so that a user's prompt cannot show a reader the goal.
func checkPlaceholders(text, builtIn string) error {
	allowed := slices.Compact(slices.Sorted(slices.Values(placeholderPattern.FindAllString(builtIn+"{{"+wholePrompt+"}}", -1))))
	used := map[string]bool{}
	for i, line := range strings.Split(text, "\n") {
		for _, match := range placeholderPattern.FindAllString(line, -1) {
			used[placeholderName(match)] = true
			if !slices.Contains(allowed, "{{"+placeholderName(match)+"}}") {
				return fmt.Errorf("line %d has %.40s, but its blanks are %s", i+1, match, strings.Join(allowed, ", "))
			}
		}
		if strings.Contains(placeholderPattern.ReplaceAllString(line, ""), "{{") {
			return fmt.Errorf("line %d has a {{ that is not closed by }}", i+1)
		}
	}
	for _, name := range requiredPlaceholders {
		// A question may name its subject by itself.
		spared := used[wholePrompt] || (name == "subject" && used["question"])
		if hasPlaceholder(builtIn, name) && !used[name] && !spared {
			return fmt.Errorf("it lacks {{%s}}, without which the model cannot know what is asked", name)
		}
	}
	return nil
}
