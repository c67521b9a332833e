package planner

import (
	"encoding/binary"
	"image"
	"strings"
	"testing"
	"unicode/utf16"

	"tci/internal/testkit"
	"tci/planner/lmm"
)

func loadPrompt(t *testing.T, kind, text string) (Prompts, error) {
	return LoadPrompts(map[string]string{kind: testkit.File(t, "own.txt", text)})
}

func inUTF16(text string) string {
	return string(testkit.Must(binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+text)))))
}

func TestABuiltInPromptSavedByAnyEditorAsksTheSame(t *testing.T) {
	b := brief
	b.History, b.State, b.Notes = []string{"pressed {{builtin}}"}, "a lamp", "It is old."
	for _, kind := range PromptKinds() {
		s := query{profile: lmm.Profile{Pixels: true, YFirst: true}, size: image.Pt(64, 48), Question: Question{
			Kind: Kind(kind), Subject: `the "{{goal}}" key`, Text: "Is it lit?", Options: []string{"no", "yes"}, Brief: &b,
		}}
		text := testkit.Must(BuiltInPrompt(kind))
		windows := strings.ReplaceAll(text+"\n", "\n", "\r\n")
		for _, file := range []string{text, "\ufeff" + windows, inUTF16(windows), "\n{{ BuiltIn }}\n"} {
			if got, want := s.fill(testkit.Must(loadPrompt(t, kind, file)).template(s.Kind)), s.fill(text); got != want {
				t.Errorf("%s:\n%s\nis not\n%s", kind, got, want)
			}
		}
	}
}

func TestAnOwnPromptReachesTheModelForItsKindOnly(t *testing.T) {
	p, requests := scripted("openai:any", `{"found": false}`, `{"text": "a wall"}`)
	source := testkit.Must(loadPrompt(t, "point", `Où est {{subject}} ? {"a": {"box": {{order}}}}`)).Apply(p.Pointing)
	testkit.Must(source.Answer(t.Context(), where))
	testkit.Must(source.Answer(t.Context(), Question{Kind: Describe, Frame: blank}))
	got := *requests
	if got[0].Prompt != `Où est "it" ? {"a": {"box": [x1, y1, x2, y2]}}` || got[1].Prompt != testkit.Must(BuiltInPrompt("describe")) {
		t.Errorf("asked %q and %q", got[0].Prompt, got[1].Prompt)
	}
}

func TestABadPromptFileIsRefusedWithItsFault(t *testing.T) {
	full := strings.Repeat("x", maxPromptBytes)
	for _, c := range [][3]string{
		{"describe", full, ""},
		{"describe", inUTF16(full), ""},
		{"describe", full + "x", "over the limit of 16 kB"},
		{"describe", inUTF16(strings.Repeat(full, 9)), "over the limit of 16 kB"},
		{"describe", "\ufeff \r\n", "own.txt: it is empty"},
		{"describe", "PK\x03\x04\x00", "not plain text"},
		{"piont", "x", "use one of checks, choose"},
		{"point", "Find it.", "lacks {{subject}}"},
		{"point", "\nFind {{subject}.", "line 2 has a {{ that is not closed"},
		{"step", "{{actions}}", "lacks {{brief}}"},
		{"choose", "{{question}} {{answers}}", ""},
		{"choose", "{{question}} {{answers}}\n{{goal}}", "line 2 has {{goal}}, but its blanks are"}, // Reading stays blind.
	} {
		if _, err := loadPrompt(t, c[0], c[1]); (err == nil) != (c[2] == "") || (err != nil && !strings.Contains(err.Error(), c[2])) {
			t.Errorf("want %q: %v", c[2], err)
		}
	}
	for path, want := range map[string]string{t.TempDir(): "is a directory", t.TempDir() + "/none": "no such file"} {
		if _, err := LoadPrompts(map[string]string{"point": path}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q: %v", want, err)
		}
	}
}
