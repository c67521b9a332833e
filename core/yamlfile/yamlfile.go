// Package yamlfile reads the YAML that people write, strictly. Every error
// names the file, the line and the fix, and none quotes the source, which may
// hold a password.
//
// A scalar is bound as it was typed: to a string field, 0:30, 1.50 and off
// stay what they are. One value may stand for a list of one.
package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"tci/core/textfile"
)

const (
	maxBytes = 256 << 10
	maxDepth = 32
	// Aliases can make a small file expand without end.
	maxValues = 100_000
)

// Shorthand is a struct that one scalar can stand for.
type Shorthand interface{ SetShorthand(text string) }

// Foreign is embedded in the struct for another program's format. Keys that it
// does not name are passed over.
type Foreign struct{}

func (Foreign) foreign() {}

// File remembers where each key was, for the errors of later validation. Keys
// are paths, such as steps.2.press, with lists counted from 1.
type File struct {
	name    string
	lines   map[string]int
	anchors map[string]ast.Node
	values  int
}

// Read returns a file's bytes, up to the limit that Decode refuses.
func Read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxBytes+1))
}

// Decode sets the fields of *into that the text names, by their yaml tags.
func Decode(name string, data []byte, into any) (*File, error) {
	f := &File{name: name, lines: map[string]int{}, anchors: map[string]ast.Node{}}
	if len(data) > maxBytes {
		return nil, fmt.Errorf("%s is over the limit of %d kB", name, maxBytes>>10)
	}
	// Text pasted from a web page is indented with no-break spaces.
	data = bytes.ReplaceAll(textfile.Decode(data), []byte("\u00a0"), []byte(" "))
	root, err := f.parse(string(data))
	if err == nil && root != nil {
		err = f.bind(root, reflect.ValueOf(into).Elem(), "", 0)
	}
	return f, err
}

func (f *File) parse(text string) (root ast.Node, err error) {
	defer func() {
		// The parser indexes past the end of some broken files.
		if recover() != nil {
			err = fmt.Errorf("%s is not valid YAML; check its quotes, brackets and indentation", f.name)
		}
	}()
	tokens := lexer.Tokenize(text)
	if err := f.checkNesting(tokens); err != nil {
		return nil, err
	}
	parsed, err := parser.Parse(tokens, 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		line := syntax.GetToken().Position.Line
		return nil, f.at(line, "%s; %s", syntax.GetMessage(), syntaxFix(text, line, syntax.GetMessage()))
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not valid YAML", f.name)
	}
	for _, document := range parsed.Docs {
		if document.Body == nil || document.Body.Type() == ast.DirectiveType {
			continue
		}
		if root != nil {
			return nil, f.at(lineOf(document.Body), "a second document starts here; remove the --- above it")
		}
		root = document.Body
	}
	return root, nil
}

func syntaxFix(text string, line int, message string) string {
	lines := strings.Split(text, "\n")
	switch {
	case strings.Contains(message, "already defined"):
		return "keep one of the two"
	case line >= 1 && line <= len(lines) && strings.HasPrefix(strings.TrimLeft(lines[line-1], " "), "\t"):
		return "indent with spaces, not tabs"
	default:
		return "check the indentation, and put quotes round text that holds a colon or starts with a symbol"
	}
}

// checkNesting runs before the parser, whose time grows steeply with depth.
func (f *File) checkNesting(tokens token.Tokens) error {
	depth, entries, line := 0, 0, 0
	for _, t := range tokens {
		if t.Position.Line != line {
			entries, line = 0, t.Position.Line
		}
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			depth++
		case token.SequenceEndType, token.MappingEndType:
			depth--
		case token.SequenceEntryType, token.MappingKeyType:
			entries++
		}
		if depth+entries > maxDepth {
			return f.tooDeep(line)
		}
	}
	return nil
}

func (f *File) tooDeep(line int) error {
	return f.at(line, "values are nested more than %d deep", maxDepth)
}

func (f *File) at(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", f.name, line, fmt.Sprintf(format, args...))
}

// Has reports whether the file gives the key.
func (f *File) Has(key string) bool { return f.lines[key] > 0 }

// Errorf makes an error whose message starts with the key. For a key that the
// file lacks, it gives the line of the nearest enclosing key.
func (f *File) Errorf(key, format string, args ...any) error {
	message := key + " " + fmt.Sprintf(format, args...)
	for ; key != ""; key = key[:max(0, strings.LastIndex(key, "."))] {
		if f.Has(key) {
			return f.at(f.lines[key], "%s", message)
		}
	}
	return fmt.Errorf("%s: %s", f.name, message)
}

// CheckVersion refuses a format that is newer than this program. A file with
// no version has version 1.
func (f *File) CheckVersion(version, newest int) error {
	if f.Has("version") && (version < 1 || version > newest) {
		return f.Errorf("version", "is %d, but this tci reads up to %d; update tci", version, newest)
	}
	return nil
}

// Item returns the key of a list's item, from its index.
func Item(list string, index int) string { return fmt.Sprintf("%s.%d", list, index+1) }

func lineOf(node ast.Node) int { return node.GetToken().Position.Line }
