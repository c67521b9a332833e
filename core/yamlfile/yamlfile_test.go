package yamlfile

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

type sample struct {
	Name  string        `yaml:"name"`
	Words []string      `yaml:"words"`
	Wait  time.Duration `yaml:"wait"`
	Count int           `yaml:"count"`
	Force float64       `yaml:"force"`
	On    bool          `yaml:"on"`
	Pair  [2]int        `yaml:"pair"`
	Items []sample      `yaml:"items"`
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "name: Café\nwait: 90s\nitems:\n  - count: 2\n"
	want := sample{Name: "Café", Wait: 90 * time.Second, Items: []sample{{Count: 2}}}
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{
		"clean":           clean,
		"mark and CRLF":   "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":          string(wide),
		"Windows-1252":    strings.ReplaceAll(clean, "é", "\xe9"),
		"no-break spaces": strings.ReplaceAll(clean, " ", "\u00a0"),
		"markers":         "# Mine\n---\n" + clean + "...\n",
		"units in words":  strings.ReplaceAll(clean, "90s", "1 min 30 seconds"),
		"list of one":     strings.ReplaceAll(clean, "- count: 2", `count: "2"`),
	} {
		var got sample
		if _, err := Decode("f.yaml", []byte(text), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestTextStaysAsTyped(t *testing.T) {
	var got sample
	_, err := Decode("f.yaml", []byte("words: [0:30, 1.50, 007, off, 1e3, No]"), &got)
	if want := []string{"0:30", "1.50", "007", "off", "1e3", "No"}; err != nil || !reflect.DeepEqual(got.Words, want) {
		t.Fatalf("%q, %v", got.Words, err)
	}
}

func TestOwnKeysBeatMergedOnes(t *testing.T) {
	var got sample
	_, err := Decode("f.yaml", []byte("items:\n- &a {name: a, count: 1}\n- {name: b, <<: *a}"), &got)
	if err != nil || got.Items[1].Name != "b" || got.Items[1].Count != 1 {
		t.Fatalf("%+v, %v", got, err)
	}
}

func TestErrorsNameTheLineAndTheFix(t *testing.T) {
	bomb := "items:\n- &a0 {words: [a, a, a, a, a, a, a, a]}\n"
	for i := range 9 {
		bomb += fmt.Sprintf("- &a%d {items: [%s]}\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 8))
	}
	for text, want := range map[string]string{
		"name: a\nnmae: b":                   "f.yaml:2: unknown key nmae; did you mean name?",
		"items:\n  - zzz: 1":                 "f.yaml:2: unknown key items.1.zzz; use one of count,",
		"\nwait: 5":                          `f.yaml:2: wait is "5"; use a duration with its unit`,
		"count: 1.5":                         "use a whole number",
		"force: 0,5":                         "use a number with no unit",
		"force: .nan":                        "use a number",
		"on: maybe":                          "use true or false",
		"pair: [1]":                          "give 2",
		"name: [a]":                          "takes one value",
		"name: a\nname: b":                   "f.yaml:2: ",
		"items:\n\t- count: 1":               "indent with spaces",
		"name: a\n---\nname: b":              "second document",
		"name:hunter2":                       "a space after the colon",
		"name: *a":                           "anchor",
		"items: &a\n- items: *a":             "nested more than",
		"name: " + strings.Repeat("[", 9999): "nested more than",
		bomb:                                 "expands to more than",
		strings.Repeat("#", maxBytes+1):      "over the limit",
	} {
		_, err := Decode("f.yaml", []byte(text), &sample{})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("name: a\nitems:\n- &a {count: 1, words: [x]}\n- <<: *a\n  wait: !!str 1s\n  name: |\n    text\n")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Decode("f.yaml", []byte(text), &sample{}); err != nil && !strings.HasPrefix(err.Error(), "f.yaml") {
			t.Fatalf("the error does not name the file: %v", err)
		}
	})
}
