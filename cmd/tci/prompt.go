package main

import (
	"strings"

	"github.com/spf13/cobra"

	"tci/planner"
)

func (a *app) promptCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "prompt [KIND]",
		Short: "Print a built-in prompt, as a file to edit",
		Long: "Print a built-in prompt, as a file to edit. Its {{blanks}} are filled in for each question.\n\nKIND is one of " +
			strings.Join(planner.PromptKinds(), ", ") + ". With none, they are listed.",
		Example: "  tci prompt point > point.txt\n  tci ground panel.jpg Start --model ollama:qwen3-vl:4b-instruct --prompt point=point.txt",
		Args:    arguments(0, 1),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			text, result := strings.Join(planner.PromptKinds(), "\n"), map[string]any{"kinds": planner.PromptKinds()}
			if len(args) == 1 {
				if text, err = planner.BuiltInPrompt(args[0]); err != nil {
					return err
				}
				result = map[string]any{"kind": args[0], "prompt": text}
			}
			return a.printEither(result, text+"\n")
		},
	}
}
