package main

import (
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/av"
	"tci/internal/episode"
	"tci/scenarios"
)

// groups order the help. A command that is in no group is listed last.
var groups = []struct{ title, commands string }{
	{"Set up:", "demo init doctor sim robot"},
	{"Run:", "run serve mcp report replay export"},
	{"See and teach:", "teach panels read ground watch"},
	{"Measure:", "trials eval prompt"},
}

// describe gives the finished tree of commands its help, version and completions.
func (a *app) describe(root *cobra.Command) {
	root.Example = `  tci demo                                            # The whole loop, in the simulator.
  tci init --serial /dev/ttyACM0                      # Writes tci.yaml.
  tci doctor --config tci.yaml
  tci run "turn off the lights" --config tci.yaml --arm`
	root.Version = episode.Build()
	cobra.AddTemplateFunc("versions", a.versions)
	root.SetVersionTemplate("{{versions}}\n")
	root.InitDefaultCompletionCmd()
	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range root.Commands() {
			if slices.Contains(strings.Fields(group.commands), cmd.Name()) {
				cmd.GroupID = group.title
			}
		}
	}
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.Example = "  source <(tci completion bash)   # `make install` and the package set this up."
	}
	complete(root)
}

func (a *app) versions() string {
	version, _, _ := strings.Cut(episode.Build(), " ")
	platform := runtime.GOOS + "/" + runtime.GOARCH
	if a.json {
		text, _ := json.Marshal(map[string]string{
			"version": version, "go": runtime.Version(), "platform": platform, "opencv": gocv.OpenCVVersion(), "ffmpeg": av.Version(),
		})
		return string(text)
	}
	return fmt.Sprintf("tci %s (%s, %s, OpenCV %s, FFmpeg %s)", version, platform, runtime.Version(), gocv.OpenCVVersion(), av.Version())
}

// complete offers values by the placeholders in the help. The shell offers files for the rest.
func complete(cmd *cobra.Command) {
	if strings.Contains(cmd.Use, "SCENARIO") {
		cmd.ValidArgsFunction = cobra.FixedCompletions(scenarios.Bundled(), cobra.ShellCompDirectiveDefault)
	}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		placeholder, _ := pflag.UnquoteUsage(flag)
		var offer cobra.CompletionFunc
		switch {
		case flag.Name == "config" || flag.Name == "task":
			offer = cobra.FixedCompletions([]string{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt)
		case placeholder == "DIR":
			offer = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
		case placeholder == "PROVIDER:NAME":
			providers := strings.Fields("ollama: openai: gemini: anthropic: manual:")
			offer = cobra.FixedCompletions(providers, cobra.ShellCompDirectiveNoSpace|cobra.ShellCompDirectiveNoFileComp)
		case placeholder == "HAZARD":
			offer = cobra.FixedCompletions(core.Hazards(), cobra.ShellCompDirectiveNoFileComp)
		default:
			return
		}
		_ = cmd.RegisterFlagCompletionFunc(flag.Name, offer) // It fails, harmlessly, where the command has its own completion.
	})
	for _, child := range cmd.Commands() {
		complete(child)
	}
}
