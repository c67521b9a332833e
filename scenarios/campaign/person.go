package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"tci/core"
	"tci/scenarios/trials"
)

const end = "End for now"

var errEnded = errors.New("a person ended the sitting")

// ask waits for as long as it takes. At the keyboard, the start of a choice will do, and so will yes or no for the first two.
func (r *Runner) ask(ctx context.Context, text string, choices ...string) (answer string, err error) {
	asking, answered := context.WithCancel(ctx)
	var typed string
	var keyboard sync.WaitGroup
	keyboard.Go(func() {
		for typed == "" {
			line, err := r.Keyboard(asking, fmt.Sprintf("%s [%s]", text, strings.Join(choices, " / ")))
			if err != nil { // The console can still answer.
				return
			}
			typed = chosen(line, choices)
		}
		answered()
	})
	answer, _ = r.Daemon.Choose(asking, text, choices)
	answered()
	keyboard.Wait()
	answer = cmp.Or(answer, typed)
	if answer == end {
		return answer, errEnded
	}
	return answer, context.Cause(ctx)
}

// chosen returns "" for a line that is no choice.
func chosen(line string, choices []string) string {
	line = strings.ToLower(strings.TrimSpace(line))
	switch yes, known := trials.YesOrNo(line); {
	case known && yes:
		return choices[0]
	case known:
		return choices[1]
	}
	fitting := core.Filter(choices, func(choice string) bool { return strings.HasPrefix(strings.ToLower(choice), line) })
	if len(fitting) != 1 {
		return ""
	}
	return fitting[0]
}

// pause holds the robot disarmed until a person says to go on.
func (r *Runner) pause(ctx context.Context, why string) error {
	for {
		_ = r.Daemon.Arm(false) // Only arming can be refused.
		r.report("paused", nil)
		if _, err := r.ask(ctx, fmt.Sprintf("Paused: %s. Arm the robot, and go on?", strings.TrimSpace(why)), "Go on", end); err != nil {
			return err
		}
		err := r.Daemon.Arm(true)
		if err == nil {
			return nil
		}
		why = "a stop is latched; release it in the console, or with `tci robot release`"
	}
}

func (r *Runner) resetByPerson(ctx context.Context, t *Trial) error {
	text := fmt.Sprintf("Trial %d of %d is %q. Put the room and the robot at the start.", t.Number, len(r.Trials), t.Goal)
	if t.Dead {
		text += " The control must be dead."
	}
	_, err := r.ask(ctx, text, "Ready", end)
	return err
}

func (r *Runner) truthByPerson(ctx context.Context, t *Trial) error {
	const yes, no = "Yes", "No"
	text := fmt.Sprintf("At the end of trial %d, was %q achieved?", t.Number, r.File.Goals[t.goal].Words)
	answer, err := r.ask(ctx, text, yes, no, "Cannot say")
	if answer == yes || answer == no {
		t.Achieved, t.TruthFrom = new(answer == yes), "person"
	}
	return err
}
