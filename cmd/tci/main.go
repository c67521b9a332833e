// Command tci operates switches, buttons and appliance screens with a robot,
// and finds out whether it worked.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"tci/core"
	"tci/core/progress"
)

// The exit statuses.
const (
	statusFine     = 0
	statusFailed   = 1
	statusBadInput = 2
	statusUnknown  = 3
	statusUnusable = 4
)

var errInterrupted = errors.New("interrupted")

// app is what the commands share.
type app struct {
	json, verbose bool
	// status is the exit status of a command that returns no error, such as a run whose goal failed.
	status int
}

func main() { os.Exit(execute()) }

func execute() int {
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		<-signals
		cancel(errInterrupted)
	}()

	a := &app{}
	if err := a.root().ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "tci:", progress.Plain(err.Error()))
		return statusOf(err)
	}
	return a.status
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "tci",
		Short: "Operate switches, buttons and appliance screens with a robot, and verify the result",
		Long: `tci operates switches, buttons and appliance screens with a robot, and verifies the result.

Exit status: 0 verified or fine, 1 failed or impossible, 2 bad usage, config or input,
3 unknown, 4 a camera, model or robot could not be used.`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().BoolVar(&a.json, "json", false, "write only JSON to standard output")
	root.PersistentFlags().BoolVar(&a.verbose, "verbose", false, "log details to standard error")
	root.AddCommand(
		a.demoCommand(), a.initCommand(), a.doctorCommand(), a.simCommand(), a.robotCommand(),
		a.runCommand(), a.serveCommand(), a.mcpCommand(), a.reportCommand(), a.replayCommand(), a.exportCommand(),
		a.teachCommand(), a.panelsCommand(), a.readCommand(), a.groundCommand(), a.watchCommand(),
		a.trialsCommand(), a.evalCommand(), a.promptCommand(),
	)
	a.describe(root)
	return root
}

func statusOf(err error) int {
	if _, ok := errors.AsType[core.UnusableError](err); ok {
		return statusUnusable
	}
	if errors.Is(err, errInterrupted) {
		return statusUnknown
	}
	return statusBadInput
}

// arguments checks the number of arguments, and shows the usage line if the number is wrong.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("%d arguments do not fit `%s`; put quotes round several words", len(args), cmd.UseLine())
		}
		return nil
	}
}
