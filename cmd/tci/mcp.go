package main

import (
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"tci/configs"
	"tci/internal/episode"
	"tci/internal/serve"
	"tci/internal/serve/mcpserver"
)

func (a *app) mcpCommand() *cobra.Command {
	var address, authorities string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Offer a running daemon to a language-model agent, by MCP on standard input and output",
		Long: `Offer a running tci serve to a language-model agent, by the Model Context Protocol on standard input and output.
Its tools are run_goal, status, look, list_known_goals and stop. It can neither arm nor release.
The daemon's token, if it has one, comes from $` + configs.TokenVariable + `.`,
		Example: "  tci mcp --url http://127.0.0.1:8420",
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, err := mcpserver.NewClient(address, configs.Serve{}.Token(), authorities)
			if err != nil {
				return err
			}
			version, _, _ := strings.Cut(episode.Build(), " ")
			return mcpserver.Serve(cmd.Context(), client, version, &mcp.StdioTransport{})
		},
	}
	cmd.Flags().StringVar(&address, "url", "http://"+serve.DefaultListen, "the daemon's `URL`")
	cmd.Flags().StringVar(&authorities, "ca", "", "a PEM `FILE` of who vouches for an https daemon (default: the system's)")
	return cmd
}
