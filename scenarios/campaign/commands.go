package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"tci/core/textfile"
	"tci/scenarios/trials"
)

// keptOutput is how much of the end of a command's output is read.
const keptOutput = 4 << 10

// shell runs a reset or a truth, and returns the last line of each of its outputs.
// The trial is in its environment, so that no goal's words become part of a command. The condition is withheld.
func (f *File) shell(ctx context.Context, command string, t *Trial) (stdout, stderr string, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, f.Timeout, fmt.Errorf("it took longer than command_timeout, %s", f.Timeout))
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-c", command)
	cmd.Dir, cmd.Env = f.dir, append(os.Environ(), "TCI_GOAL="+f.Goals[t.goal].Words, "TCI_NAME="+t.Goal,
		fmt.Sprint("TCI_TRIAL=", t.Number), fmt.Sprint("TCI_SEED=", t.Seed), fmt.Sprint("TCI_DEAD=", t.Dead))
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	// Files, unlike pipes, let a reset leave a server running that still prints.
	var outputs [2]*os.File
	for i := range outputs {
		if outputs[i], err = os.CreateTemp("", "tci-command-"); err != nil {
			return "", "", err
		}
		defer outputs[i].Close()
		_ = os.Remove(outputs[i].Name()) // The file lasts while it is open.
	}
	cmd.Stdout, cmd.Stderr = outputs[0], outputs[1]
	err = cmd.Run()
	return lastLine(outputs[0]), lastLine(outputs[1]), cmp.Or(context.Cause(ctx), err)
}

func lastLine(file *os.File) string {
	size, _ := file.Seek(0, io.SeekCurrent)
	data, _ := io.ReadAll(io.NewSectionReader(file, max(0, size-keptOutput), keptOutput)) // Unreadable output counts as none.
	text := strings.TrimSpace(string(textfile.Decode(data)))
	return strings.TrimSpace(text[strings.LastIndex(text, "\n")+1:])
}

func failure(which, stderr string, err error) error {
	return fmt.Errorf("the %s command failed (%w) %.200s", which, err, stderr)
}

// resetByCommand kills the command if the robot is stopped meanwhile, since it may be moving the robot.
func (r *Runner) resetByCommand(ctx context.Context, command string, t *Trial) error {
	ctx, cancel := context.WithCancelCause(ctx)
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		for ctx.Err() == nil && r.Daemon.Status().Armed {
			time.Sleep(poll)
		}
		cancel(errDisarmed)
	}()
	_, stderr, err := r.File.shell(ctx, command, t)
	cancel(nil)
	<-watched
	if err != nil && !errors.Is(err, errDisarmed) {
		return failure("reset", stderr, err)
	}
	return err
}

// truthByCommand goes by the word that the command prints or, if it prints nothing, by its exit status 0 or 1.
// A script that crashes also ends with 1, but is not silent.
func (f *File) truthByCommand(ctx context.Context, command string, t *Trial) (achieved bool, err error) {
	stdout, stderr, err := f.shell(ctx, command, t)
	exit, _ := errors.AsType[*exec.ExitError](err)
	saidNo := exit != nil && exit.ExitCode() == 1
	achieved, known := trials.YesOrNo(stdout)
	switch {
	case known && (err == nil || (saidNo && !achieved)):
		return achieved, nil
	case stdout+stderr == "" && (err == nil || saidNo):
		return err == nil, nil
	case err != nil:
		return false, failure("truth", stderr, err)
	}
	return false, fmt.Errorf("the truth command printed %.80q, and not success or failure", cmp.Or(stdout, stderr))
}
