package yamlfile

import (
	"slices"
	"strings"

	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"

	"tci/core/textfile"
)

// carryComments puts each comment of a text on the line that now has its key,
// or else on the nearest enclosing key that remains. It returns the comments
// before and after all the keys.
func carryComments[T any](previous []byte, lines []line) (head, foot []string) {
	var old T
	file, err := Decode("", previous, &old)
	if err != nil {
		return nil, nil
	}
	keys, anchors := file.keysByLine(), map[string]string{}
	for _, l := range linesOf(old) {
		anchors[l.key] = l.anchor
	}
	var waiting []string
	last, started := "", false
	for _, t := range lexer.Tokenize(string(textfile.Decode(previous))) {
		key, keyed := keys[t.Position.Line]
		comment := strings.TrimSpace("#" + t.Value)
		switch {
		case t.Type == token.CommentType && !started:
			head = append(head, comment)
		case t.Type == token.CommentType && !keyed:
			waiting = append(waiting, comment)
		case t.Type == token.CommentType:
			if l := lineFor(last, anchors, lines); l.beside == "" {
				l.beside = comment
			} else {
				l.above = append(l.above, comment)
			}
		case keyed:
			if last, started = key, true; waiting != nil {
				l := lineFor(key, anchors, lines)
				l.above, waiting = append(l.above, waiting...), nil
			}
		}
	}
	return head, waiting
}

// keysByLine has the outermost key that starts on each line.
func (f *File) keysByLine() map[int]string {
	keys := map[int]string{}
	for key, number := range f.lines {
		if other, taken := keys[number]; !taken || len(key) < len(other) || len(key) == len(other) && key < other {
			keys[number] = key
		}
	}
	return keys
}

func lineFor(key string, anchors map[string]string, lines []line) *line {
	for ; key != ""; key = key[:max(0, strings.LastIndex(key, "."))] {
		if i := slices.IndexFunc(lines, func(l line) bool { return l.anchor == anchors[key] }); i >= 0 {
			return &lines[i]
		}
	}
	return &lines[0]
}

func commentLines(comments []string, indent int) (text string) {
	for _, comment := range comments {
		text += strings.Repeat(" ", indent) + comment + "\n"
	}
	return text
}
