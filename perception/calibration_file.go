package perception

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"

	"tci/core/textfile"
	"tci/core/yamlfile"
)

// fields is a mapping in another program's file. Its keys are compared without case or separators.
type fields map[string]any

// OpenCV's YAML has an invalid first line and custom tags, which are removed before parsing.
var openCVMarks = regexp.MustCompile(`%YAML:1\.0|!!opencv-\S+`)

// readFields reads YAML, JSON or OpenCV's XML. The returned file adds line numbers to errors.
func readFields(path string) (root fields, file *yamlfile.File, err error) {
	data, err := yamlfile.Read(path)
	if err != nil {
		return nil, nil, err
	}
	data = openCVMarks.ReplaceAll(textfile.Decode(data), nil)
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("<")) {
		var storage xmlElement
		if err := xml.Unmarshal(data, &storage); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", path, err)
		}
		root, _ = storage.value().(map[string]any)
		file, err = yamlfile.Decode(path, nil, &yamlfile.Foreign{})
		return root, file, err
	}
	if file, err = yamlfile.Decode(path, data, &yamlfile.Foreign{}); err != nil {
		return nil, nil, err
	}
	if err := yaml.Unmarshal(bytes.ReplaceAll(data, []byte("\u00a0"), []byte(" ")), (*map[string]any)(&root)); err != nil {
		return nil, nil, fmt.Errorf("%s: %s", path, yaml.FormatError(err, false, false))
	}
	return root, file, nil
}

type xmlElement struct {
	XMLName  xml.Name
	Text     string       `xml:",chardata"`
	Children []xmlElement `xml:",any"`
}

func (m xmlElement) value() any {
	if len(m.Children) == 0 {
		return strings.TrimSpace(m.Text)
	}
	children := map[string]any{}
	for _, child := range m.Children {
		children[child.XMLName.Local] = child.value()
	}
	return children
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "", `"`, "")

func normalised(name string) string { return separators.Replace(strings.ToLower(name)) }

// get returns the value of the first of the names that is a key.
func (f fields) get(names ...string) any {
	for _, name := range names {
		for _, key := range slices.Sorted(maps.Keys(f)) {
			if normalised(key) == name {
				return f[key]
			}
		}
	}
	return nil
}

func (f fields) numbers(names ...string) []float64 { return numbersIn(f.get(names...), 0) }

// holding returns the mappings, down to some depth, that have one of the keys.
func (f fields) holding(names []string, depth int) (found []fields) {
	if f.get(names...) != nil {
		return []fields{f}
	}
	for _, value := range f {
		if inner, ok := value.(map[string]any); ok && depth > 0 && len(found) < 16 {
			found = append(found, fields(inner).holding(names, depth-1)...)
		}
	}
	return found
}

// numbersIn flattens a list, rows of lists, or a matrix's data. An item that is no number gives NaN, so that the others
// keep their positions.
func numbersIn(value any, depth int) (numbers []float64) {
	const deepest, most = 4, 64
	switch value := value.(type) {
	case nil:
	case map[string]any:
		if depth < deepest {
			return numbersIn(value["data"], depth+1)
		}
	case []any:
		for _, item := range value {
			if depth < deepest && len(numbers) < most {
				numbers = append(numbers, numbersIn(item, depth+1)...)
			}
		}
	default:
		for field := range strings.FieldsSeq(fmt.Sprint(value)) {
			number, err := strconv.ParseFloat(field, 64)
			if err != nil {
				number = math.NaN()
			}
			numbers = append(numbers, number)
		}
	}
	return numbers
}
