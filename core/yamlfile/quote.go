package yamlfile

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

var plainText = regexp.MustCompile(`^\pL([\pL\pN ._/+()-]*[\pL\pN)])?$`)

// quote leaves text bare only if no YAML reader could take it for anything else.
func quote(text string) string {
	word := strings.ToLower(text)
	if _, boolean := booleans[word]; plainText.MatchString(text) && !boolean && word != "null" && word != "y" && word != "n" &&
		!strings.Contains(text, " -") && !strings.Contains(text, "..") {
		return text
	}
	// YAML has all of Go's escapes.
	return strconv.Quote(strings.ToValidUTF8(text, "\ufffd"))
}

// block writes text of several lines as those lines, where they are read back the same.
func block(text, indent string) string {
	if !strings.Contains(text, "\n") || strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
		return quote(text)
	}
	literal := "|"
	for l := range strings.SplitSeq(text, "\n") {
		literal += "\n" + strings.TrimRight(indent+l, " ")
	}
	var back map[string]string
	if _, err := Decode("", []byte("a: "+literal+"\nb: c\n"), &back); err != nil || back["a"] != text {
		return quote(text)
	}
	return literal
}
