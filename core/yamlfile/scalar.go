package yamlfile

import (
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-yaml/ast"
)

func scalarText(node ast.Node) (string, bool) {
	switch node := node.(type) {
	case *ast.LiteralNode:
		return strings.TrimSpace(node.Value.Value), true
	case *ast.StringNode:
		return strings.TrimSpace(node.Value), true
	case ast.ScalarNode:
		return node.GetToken().Value, true
	}
	return "", false
}

var (
	booleans = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}
	longUnit = regexp.MustCompile(`(s)ec(?:ond)?s?\b|(m)in(?:ute)?s?\b|(h)ours?\b`)
)

func (f *File) bindScalar(node ast.Node, into reflect.Value, key string) error {
	text, ok := scalarText(node)
	if !ok {
		return f.at(lineOf(node), "%s takes one value; put quotes round text that holds a colon or starts with a bracket", key)
	}
	if fix := setScalar(into, text); fix != "" {
		return f.at(lineOf(node), "%s is %q; use %s", key, text, fix)
	}
	return nil
}

var days = regexp.MustCompile(`^(\d{1,4}(?:\.\d+)?) ?d(?:ays?)?$`)

// setScalar returns what to use instead of a value that does not fit.
func setScalar(into reflect.Value, text string) (fix string) {
	number, err := strconv.ParseFloat(text, 64)
	finite := err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
	switch {
	case into.Type() == reflect.TypeFor[time.Duration]():
		short := longUnit.ReplaceAllString(strings.ToLower(text), "$1$2$3")
		duration, err := time.ParseDuration(strings.ReplaceAll(short, " ", ""))
		if match := days.FindStringSubmatch(short); match != nil {
			duration, err = time.ParseDuration(match[1] + "h")
			duration *= 24
		}
		if err != nil {
			return "a duration with its unit, such as 500ms, 30s or 2m"
		}
		into.SetInt(int64(duration))
	case into.CanInt():
		if !finite || number != math.Trunc(number) || math.Abs(number) > math.MaxInt32 {
			return "a whole number"
		}
		into.SetInt(int64(number))
	case into.CanFloat():
		if !finite {
			return "a number with no unit, such as 0.5"
		}
		into.SetFloat(number)
	case into.Kind() == reflect.Bool:
		value, ok := booleans[strings.ToLower(text)]
		if !ok {
			return "true or false"
		}
		into.SetBool(value)
	default:
		into.SetString(text)
	}
	return ""
}
