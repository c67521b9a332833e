package daemon

import (
	"context"
	"encoding/json"
	"fmt"
	"image"

	"tci/core/pix"
)

// Mode says how an order's goal is pursued. The zero Mode is an ordinary run.
type Mode struct {
	// Show has a person show the goal, by answering questions of the kind show.
	Show bool `json:"show"`
	// NoModel leaves the goal to the stored panels and the on-board readers.
	NoModel bool `json:"no_model"`
	// Trial, if set, marks the order as a campaign's trial, and is called in place of Options.Run.
	Trial func(context.Context, *Job) Outcome `json:"-"`
}

// suffix goes after an order's digest. It is empty for an ordinary run.
func (m Mode) suffix() string {
	if !m.Show && !m.NoModel {
		return ""
	}
	return fmt.Sprintf("/%t/%t", m.Show, m.NoModel)
}

// checkMode returns why a job cannot start in its mode.
func (j *Job) checkMode() error {
	switch {
	case j.Show && j.Task != nil:
		return Refuse(Invalid, "a goal that is to be shown takes words, and no task")
	case j.Show && j.daemon.options.Teach == nil:
		return ErrNoPanels
	case (j.Show || j.Trial != nil) && !j.Armed:
		return Refuse(Conflict, "the robot must move for this, and is not armed")
	}
	return nil
}

func (j *Job) run(ctx context.Context) Outcome {
	if j.Trial != nil {
		return j.Trial(ctx, j)
	}
	return j.daemon.options.Run(ctx, j)
}

// Prompt gives the person who shows a goal a picture and the state of the demonstration, and returns their next move.
func (j *Job) Prompt(ctx context.Context, text string, picture *image.RGBA, state any) (json.RawMessage, error) {
	jpeg, err := pix.JPEG(picture)
	if err != nil {
		return nil, err
	}
	answer, err := j.askPerson(ctx, &Question{Kind: "show", Text: text, Show: state, pictures: [][]byte{jpeg}})
	return answer.Reply, err
}
