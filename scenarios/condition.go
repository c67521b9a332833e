package scenarios

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var (
	// Placeholder matches {variable} and {variable:format}.
	Placeholder = regexp.MustCompile(`\{(\w+)(?::(\w+))?\}`)
	formats     = []string{"clock", "keypad", "seconds", "title", "upper"}
	opposites   = [][2]string{
		{"on", "off"},
		{"up", "down"},
		{"left", "right"},
		{"open", "closed"},
		{"locked", "unlocked"},
		{"lit", "unlit"},
		{"yes", "no"},
		{"true", "false"},
		{"0", "1"},
	}
)

// Holds reports whether the condition holds in a state.
func (c Condition) Holds(state map[string]string) bool {
	for name, patterns := range c.When {
		if !matchesAny(patterns, state[name], state) {
			return false
		}
	}
	for name, patterns := range c.Unless {
		if matchesAny(patterns, state[name], state) {
			return false
		}
	}
	return true
}

func matchesAny(patterns []string, value string, state map[string]string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(Expand(pattern, state), value) })
}

func matches(pattern, value string) bool {
	operator, a, b := comparison(pattern)
	if operator == "" || operator == "!=" {
		return (a == value) == (operator == "")
	}
	n, err := strconv.Atoi(value)
	bound, bad := strconv.Atoi(a)
	if err != nil || bad != nil {
		return false
	}
	switch operator {
	case ">=":
		return n >= bound
	case "<=":
		return n <= bound
	case ">":
		return n > bound
	case "<":
		return n < bound
	}
	top, err := strconv.Atoi(b)
	return err == nil && bound <= n && n <= top
}

// comparison splits a pattern. A plain value has no operator, and only .. has a second operand.
func comparison(pattern string) (operator, a, b string) {
	for _, operator := range [...]string{">=", "<=", "!=", ">", "<"} {
		if rest, ok := strings.CutPrefix(pattern, operator); ok {
			return operator, strings.TrimSpace(rest), ""
		}
	}
	// Text that ends in an ellipsis, such as "Wait...", is not a range.
	if a, b, ok := strings.Cut(pattern, ".."); ok && a != "" && b != "" && b[0] != '.' {
		return "..", strings.TrimSpace(a), strings.TrimSpace(b)
	}
	return "", pattern, ""
}

// Expand fills in the placeholders of a text.
func Expand(text string, state map[string]string) string {
	if !strings.Contains(text, "{") {
		return text
	}
	return Placeholder.ReplaceAllStringFunc(text, func(placeholder string) string {
		name, style, _ := strings.Cut(strings.Trim(placeholder, "{}"), ":")
		return format(state[name], style)
	})
}

func format(value, style string) string {
	n, err := strconv.Atoi(value)
	switch letters := []rune(value); {
	case style == "upper":
		return strings.ToUpper(value)
	case style == "title" && len(letters) > 0:
		return string(unicode.ToUpper(letters[0])) + string(letters[1:])
	case err != nil:
	case style == "clock":
		return fmt.Sprintf("%d:%02d", n/60, n%60)
	case style == "keypad":
		return fmt.Sprintf("%d:%02d", n/100, n%100)
	case style == "seconds":
		return strconv.Itoa(n/100*60 + n%100)
	}
	return value
}

// Opposite returns what toggle makes of a value: the value itself, if it has no opposite.
func Opposite(value string) string {
	for _, pair := range opposites {
		if i := slices.Index(pair[:], value); i >= 0 {
			return pair[1-i]
		}
	}
	return value
}

// Keep brings a number into the range.
func (r Range) Keep(n int) int {
	if span := r.Max - r.Min + 1; r.Wrap {
		return r.Min + ((n-r.Min)%span+span)%span
	}
	return min(max(n, r.Min), r.Max)
}
