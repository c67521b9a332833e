package yamlfile

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/goccy/go-yaml/ast"
)

func (f *File) bind(node ast.Node, into reflect.Value, key string, depth int) error {
	if f.values++; f.values > maxValues {
		return f.at(lineOf(node), "the file expands to more than %d values", maxValues)
	}
	if depth > maxDepth {
		return f.tooDeep(lineOf(node))
	}
	switch node := node.(type) {
	case *ast.NullNode:
		return nil
	case *ast.TagNode:
		return f.bind(node.Value, into, key, depth+1)
	case *ast.AnchorNode:
		f.anchors[node.Name.GetToken().Value] = node.Value
		return f.bind(node.Value, into, key, depth+1)
	case *ast.AliasNode:
		if value, ok := f.anchors[node.Value.GetToken().Value]; ok {
			return f.bind(value, into, key, depth+1)
		}
		return f.at(lineOf(node), "%s refers to an anchor that is not defined above; put quotes round text that starts with *", key)
	}
	if _, ok := into.Addr().Interface().(growing); ok {
		return f.bindMapping(node, into, key, depth)
	}
	switch into.Kind() {
	case reflect.Pointer:
		if into.IsNil() {
			into.Set(reflect.New(into.Type().Elem()))
		}
		return f.bind(node, into.Elem(), key, depth)
	case reflect.Struct, reflect.Map:
		return f.bindMapping(node, into, key, depth)
	case reflect.Slice, reflect.Array:
		return f.bindList(node, into, key, depth)
	default:
		return f.bindScalar(node, into, key)
	}
}

func (f *File) bindList(node ast.Node, into reflect.Value, key string, depth int) error {
	items := []ast.Node{node}
	if list, ok := node.(*ast.SequenceNode); ok {
		items = list.Values
	}
	if into.Kind() == reflect.Slice {
		into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	} else if len(items) != into.Len() {
		return f.at(lineOf(node), "%s has %d values; give %d, in square brackets", key, len(items), into.Len())
	}
	for i, item := range items {
		f.lines[Item(key, i)] = lineOf(item)
		if err := f.bind(item, into.Index(i), Item(key, i), depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (f *File) bindMapping(node ast.Node, into reflect.Value, key string, depth int) error {
	mapping, ok := node.(ast.MapNode)
	if !ok {
		text, scalar := scalarText(node)
		if short, ok := into.Addr().Interface().(Shorthand); ok && scalar {
			short.SetShorthand(text)
			return nil
		}
		return f.at(lineOf(node), "%s must hold lines of `key: value`, with a space after the colon", cmp.Or(key, "the file"))
	}
	if into.Kind() == reflect.Map {
		into.Set(reflect.MakeMap(into.Type()))
	}
	// What << brings in goes first, wherever it stands, so that own keys win.
	for _, merging := range []bool{true, false} {
		for entries := mapping.MapRange(); entries.Next(); {
			var err error
			switch {
			case entries.Key().IsMergeKey() != merging:
			case merging:
				err = f.bind(entries.Value(), into, key, depth+1)
			default:
				err = f.bindEntry(entries.Key(), entries.Value(), into, key, depth+1)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *File) bindEntry(nameNode, value ast.Node, into reflect.Value, parent string, depth int) error {
	name, _ := scalarText(nameNode)
	key := strings.TrimPrefix(parent+"."+name, ".")
	f.lines[key] = lineOf(nameNode)
	if pairs, ok := into.Addr().Interface().(growing); ok {
		return f.bind(value, pairs.add(name), key, depth)
	}
	if into.Kind() == reflect.Map {
		item := reflect.New(into.Type().Elem()).Elem()
		err := f.bind(value, item, key, depth)
		into.SetMapIndex(reflect.ValueOf(name), item)
		return err
	}
	fields := map[string]reflect.Value{}
	for _, field := range reflect.VisibleFields(into.Type()) {
		if tag := field.Tag.Get("yaml"); tag != "" {
			fields[tag] = into.FieldByIndex(field.Index)
		}
	}
	field, ok := fields[name]
	if _, foreign := into.Interface().(interface{ foreign() }); foreign && !ok {
		return nil
	}
	if !ok {
		// What follows a colon with no space is a value, and may be a secret.
		if before, _, glued := strings.Cut(name, ":"); glued {
			return f.at(lineOf(nameNode), "%s needs a space after its colon", before)
		}
		return f.at(lineOf(nameNode), "unknown key %s; %s", key, Suggest(name, slices.Sorted(maps.Keys(fields))))
	}
	return f.bind(value, field, key, depth)
}

// Suggest names the choice that a word is a slip for, or else all of them.
func Suggest(word string, choices []string) string {
	best, least := "", min(3, len(word))
	for _, choice := range choices {
		if distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(choice)); distance < least {
			best, least = choice, distance
		}
	}
	if best != "" {
		return "did you mean " + best + "?"
	}
	return "use one of " + strings.Join(choices, ", ")
}
