package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tci/configs"
	"tci/core/progress"
	"tci/internal/inspect"
	"tci/internal/memory"
	"tci/planner/panel"
)

// folderFlags say where the panels are. They override the config.
type folderFlags struct{ config, panels string }

const panelsUsage = "the `DIR` of stored panels (default: the config's, then $TCI_PANELS)"

func (f *folderFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.panels, "panels", "", panelsUsage)
	flags.StringVar(&f.config, "config", "", "take panels, place and networks from this `FILE`")
}

func panelsFolder(config configs.Config, flag string) (string, error) {
	config.Panels = cmp.Or(flag, config.Panels)
	if config.PanelsDir() == "" {
		return "", errors.New("no folder of panels is named; give --panels DIR, or set panels in the config, or TCI_PANELS")
	}
	return config.PanelsDir(), nil
}

func (a *app) panelsCommand() *cobra.Command {
	var f folderFlags
	in := func(run func(dir, name string) error) func(*cobra.Command, []string) error {
		return func(_ *cobra.Command, args []string) error {
			config, err := (&modelFlags{config: f.config}).load()
			if err != nil {
				return err
			}
			dir, err := panelsFolder(config, f.panels)
			if err != nil {
				return err
			}
			return run(dir, strings.Join(args, ""))
		}
	}
	list := in(func(dir, _ string) error { return a.listPanels(dir) })
	cmd := &cobra.Command{
		Use: "panels", Short: "List, show and forget stored panels", Args: cobra.NoArgs, RunE: list,
		Example: "  tci panels --panels panels\n  tci panels show microwave --config lab.yaml",
	}
	f.add(cmd.PersistentFlags())
	cmd.AddCommand(
		&cobra.Command{
			Use: "list", Short: "List the panels, and name the damaged ones",
			Example: "  tci panels list --panels panels", Args: arguments(0, 0), RunE: list,
		},
		&cobra.Command{
			Use: "show NAME", Short: "Print all that is known of a panel",
			Example: "  tci panels show microwave --panels panels", Args: arguments(1, 1), RunE: in(a.showPanel),
		},
		&cobra.Command{
			Use: "forget NAME", Short: "Delete a panel's folder",
			Example: "  tci panels forget microwave --panels panels", Args: arguments(1, 1), RunE: in(a.forgetPanel),
		},
	)
	return cmd
}

func (a *app) listPanels(dir string) error {
	m, err := memory.Open(dir)
	if err != nil {
		return err
	}
	type listed struct {
		Name        string `json:"name"`
		Place       string `json:"place"`
		Screens     int    `json:"screens"`
		Controls    int    `json:"controls"`
		Transitions int    `json:"transitions"`
		Goals       int    `json:"goals"`
	}
	all, text := []listed{}, ""
	for _, p := range m.Panels() {
		l := listed{Name: p.Name, Place: p.Place, Screens: len(p.Screens), Transitions: len(p.Transitions), Goals: len(p.Goals)}
		for _, screen := range p.Screens {
			l.Controls += len(screen.Controls)
		}
		all = append(all, l)
		text += fmt.Sprintf("%s: %s, %s, %s, %s\n", progress.Plain(panelTitle(p)),
			counted(l.Screens, "screen"), counted(l.Controls, "control"), counted(l.Transitions, "transition"), counted(l.Goals, "goal"))
	}
	return a.printEither(map[string]any{"panels": all, "skipped": inspect.WarnSkipped(m)}, cmp.Or(text, progress.Plain(noPanels(dir))+"\n"))
}

func noPanels(dir string) string { return dir + " has no panels to use; `tci teach` stores one" }

func panelTitle(p *panel.Panel) string {
	if p.Place == "" {
		return p.Name
	}
	return p.Name + " (" + p.Place + ")"
}

func (a *app) forgetPanel(dir, name string) error {
	name, err := panel.Forget(dir, name)
	if err != nil {
		return err
	}
	return a.printEither(map[string]string{"forgotten": name}, "removed "+progress.Plain(filepath.Join(dir, name))+"\n")
}
