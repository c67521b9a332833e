package eval

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"tci/planner"
	"tci/planner/lmm"
)

// phonePrompt asks for the next action on a phone. Its last picture is the screen now.
type phonePrompt struct {
	prompt
	goal    string
	earlier []touch
	grid    grid
	// sound is the step's audio, as WAV. For a model that cannot hear, heard lists the tones in it.
	sound []byte
	heard string
}

func (p phonePrompt) askNextAction(ctx context.Context, model *lmm.Model) (string, error) {
	var lines []string
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	add("You operate a phone. Choose its one next action.\n%s\nTask: %q\nActions so far:", p.pictureList(), p.goal)
	for i, action := range p.earlier {
		add("%d. %s", i+1, p.grid.describe(action))
	}
	if len(p.earlier) == 0 {
		add("None.")
	}
	if p.sound != nil {
		add("The sound is what the phone played since the last action.")
	}
	if p.heard != "" {
		add("A detector of beeps and chimes, which cannot follow speech, heard since the last action: %s.", p.heard)
	}
	if p.reading != "" {
		add("A reader who does not know the task says of the screen now: %q", p.reading)
	}
	add("\naction_type is one of these. A swipe's direction is the finger's.")
	types := &jsonschema.Schema{Type: "integer"}
	for i, name := range gestureNames {
		add("%d: %s", i+int(noGesture), name)
		types.Enum = append(types.Enum, i+int(noGesture))
	}
	order := "[x, y]"
	if p.grid.YFirst {
		order = "[y, x]"
	}
	add("For a tap or press, coordinate is %s on the screen now, with x from 0 at the left to %d and y from 0 at the top to %d.",
		order, p.grid.Width, p.grid.Height)
	add("For a swipe, start_coordinate and end_coordinate are where the finger lands and lifts. " +
		"A coordinate that is not needed is [0, 0]. text is what to type, or empty.")
	point := func(name string) planner.Field {
		pair := &jsonschema.Schema{Type: "array", Items: &jsonschema.Schema{Type: "integer"}, MinItems: new(2), MaxItems: new(2)}
		return planner.Field{Name: name, Schema: pair}
	}
	return p.ask(ctx, model, lmm.Request{Kind: "screen", Prompt: strings.Join(lines, "\n"), Sound: p.sound}, replyFormat{
		example: fmt.Sprintf(`"action_type": N, "coordinate": %s, "start_coordinate": %[1]s, "end_coordinate": %[1]s, "text": "..."`, order),
		fields: []planner.Field{
			{Name: "action_type", Schema: types}, point("coordinate"), point("start_coordinate"), point("end_coordinate"), textField("text", 200),
		},
		check: func(reply string) error {
			_, fault := p.grid.parseTouch(reply)
			return fault
		},
	})
}
