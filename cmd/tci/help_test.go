package main

import (
	"bytes"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"tci/internal/testkit"
)

const clone = "../.."

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	shellWord  = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|[^\s"'])+`)
	invocation = regexp.MustCompile(`(?m)^\s*(?:bin/)?tci (.*)`)
)

// checkCommands parses each line that starts with tci, and runs none.
func checkCommands(t *testing.T, where, text string) {
	t.Helper()
	for _, line := range invocation.FindAllStringSubmatch(strings.ReplaceAll(text, "\\\n", " "), -1) {
		var args []string
		for _, word := range shellWord.FindAllString(line[1], -1) {
			if strings.ContainsAny(word[:1], "#&|>;") {
				break
			}
			args = append(args, strings.NewReplacer(`"`, "", "'", "").Replace(word))
		}
		cmd, rest, err := (&app{}).root().Find(args)
		if cmd.InitDefaultVersionFlag(); err == nil {
			err = cmd.ParseFlags(rest)
		}
		if err == nil {
			err = cmd.ValidateArgs(cmd.Flags().Args())
		}
		if err != nil {
			t.Errorf("%s: tci %s: %v", where, line[1], err)
		}
	}
}

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	var walk func(*cobra.Command)
	walk = func(cmd *cobra.Command) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example of its own", cmd.CommandPath())
		}
		checkCommands(t, cmd.CommandPath(), cmd.Example)
		for _, child := range cmd.Commands() {
			if cmd.Name() != "completion" {
				walk(child)
			}
		}
	}
	walk((&app{}).root())
}

func TestTheManualsCommandsParseAndItsLinksLead(t *testing.T) {
	readme := filepath.Join(clone, "README.md")
	link, heading, notInAnchor := regexp.MustCompile(`\]\(([^) ]+)\)`), regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\pL\pN _-]`)
	for _, page := range append(testkit.Must(filepath.Glob(clone+"/docs/*.md")), readme) {
		text := string(testkit.Must(os.ReadFile(page)))
		for _, block := range shellBlock.FindAllStringSubmatch(text, -1) {
			checkCommands(t, page, block[1])
		}
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			to := testkit.Must(url.Parse(match[1]))
			path := page
			if to.Path != "" {
				path = filepath.Join(filepath.Dir(page), to.Path)
			}
			_, err := os.Stat(path)
			found := to.Fragment == ""
			target, _ := os.ReadFile(path)
			for _, title := range heading.FindAllStringSubmatch(string(target), -1) {
				found = found || strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == to.Fragment
			}
			if to.Scheme == "" && (err != nil || !found) {
				t.Errorf("%s links to %s, which is not there", page, to)
			}
		}
	}
}

func TestCompletionAndVersion(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]string{
		"__complete doc":                   "doctor",
		"__complete sim l":                 "light-switch",
		"__complete run --plan-model o":    "ollama:",
		"__complete robot stop --config x": "yaml",
		"--version":                        "OpenCV 4.",
		"--version --json":                 `"platform":"linux/`,
	} {
		var out bytes.Buffer
		root := (&app{}).root()
		root.SetOut(&out)
		root.SetErr(&out)
		root.SetArgs(strings.Fields(args))
		if err := root.Execute(); err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("tci %s: %v\n%s", args, err, &out)
		}
	}
}
