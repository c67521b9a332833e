package yamlfile

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// Encode writes a struct so that Decode gives it back, but for white space
// round a text. Zero fields are left out. The comments of the previous text,
// if there is one, stay with their keys.
func Encode[T any](value T, previous []byte) []byte {
	lines := linesOf(value)
	head, foot := carryComments[T](previous, lines)
	var text strings.Builder
	text.WriteString(commentLines(head, 0))
	for _, l := range lines {
		first, rest, _ := strings.Cut(l.text+"\n", "\n")
		text.WriteString(commentLines(l.above, len(first)-len(strings.TrimLeft(first, " "))))
		text.WriteString(strings.TrimRight(first+" "+l.beside, " ") + "\n" + rest)
	}
	text.WriteString(commentLines(foot, 0))
	return []byte(text.String())
}

// line is one key or item as it is written.
type line struct {
	text string
	// key is as in File. anchor is the same path with each item named by its
	// text, so that it outlasts a change to the list. Its parts end in newlines.
	key, anchor string
	above       []string
	beside      string
}

type entry struct {
	name, written string
	value         reflect.Value
}

func linesOf(value any) []line { return mappingLines(reflect.ValueOf(value), "", "") }

func entriesOf(v reflect.Value) (entries []entry) {
	if isPairs(v.Type()) {
		for _, pair := range v.Seq2() {
			entries = append(entries, entry{pair.Field(0).String(), quote(pair.Field(0).String()), pair.Field(1)})
		}
		return entries
	}
	for _, field := range reflect.VisibleFields(v.Type()) {
		value, tag := v.FieldByIndex(field.Index), field.Tag.Get("yaml")
		if tag != "" && !value.IsZero() && (value.Kind() != reflect.Slice || value.Len() > 0) {
			entries = append(entries, entry{tag, tag, reflect.Indirect(value)})
		}
	}
	return entries
}

// fitsALine is false for Pairs, for lists of mappings, and for a struct that holds either.
func fitsALine(v reflect.Value) bool {
	if v.Kind() == reflect.Struct {
		for _, e := range entriesOf(v) {
			if !fitsALine(e.value) {
				return false
			}
		}
	}
	return v.Kind() != reflect.Slice || v.Type().Elem().Kind() != reflect.Struct
}

func mappingLines(v reflect.Value, parent, indent string) (lines []line) {
	for _, e := range entriesOf(v) {
		own := line{text: indent + e.written + ":", key: strings.TrimPrefix(parent+"."+e.name, "."), anchor: e.written + "\n"}
		var inner []line
		switch {
		case e.value.Kind() == reflect.String:
			own.text += " " + block(e.value.String(), indent+"  ")
		case fitsALine(e.value):
			own.text += " " + flow(e.value)
		case e.value.Kind() == reflect.Slice && !isPairs(e.value.Type()):
			inner = itemLines(e.value, own.key, indent+"  ")
		default:
			inner = mappingLines(e.value, own.key, indent+"  ")
		}
		lines = append(append(lines, own), under(own.anchor, inner)...)
	}
	return lines
}

func itemLines(list reflect.Value, parent, indent string) (lines []line) {
	for i := range list.Len() {
		item, key := list.Index(i), Item(parent, i)
		inner := mappingLines(item, key, indent+"  ")
		// An item is known by its first two values, since steps often share their first.
		var anchor string
		for _, e := range entriesOf(item) {
			if fitsALine(e.value) && strings.Count(anchor, "\t") < 2 && !strings.HasPrefix(anchor, "name") {
				anchor += e.written + flow(e.value) + "\t"
			}
		}
		anchor += "\n"
		if fitsALine(item) {
			inner = []line{{text: indent + "  " + flow(item)}}
		}
		inner[0].text, inner[0].key, inner[0].anchor = indent+"-"+inner[0].text[len(indent)+1:], key, ""
		lines = append(lines, under(anchor, inner)...)
	}
	return lines
}

func under(anchor string, lines []line) []line {
	for i := range lines {
		lines[i].anchor = anchor + lines[i].anchor
	}
	return lines
}

func flow(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.Struct:
		for _, e := range entriesOf(v) {
			parts = append(parts, e.written+": "+flow(e.value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case reflect.Slice, reflect.Array:
		for _, item := range v.Seq2() {
			parts = append(parts, flow(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case reflect.String:
		return quote(v.String())
	case reflect.Float64:
		return strconv.FormatFloat(v.Float(), 'f', -1, 64)
	}
	return fmt.Sprint(v.Interface())
}
