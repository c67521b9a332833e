package daemon

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"image"
	"slices"
	"time"

	"tci/core"
	"tci/core/pix"
	"tci/planner"
	"tci/planner/lmm"
)

const maxAnswer = 2000

// Question waits for a person. It does not change once it is asked.
type Question struct {
	// ID is new for each question, so that a late answer cannot land on the next question.
	ID string `json:"id"`
	// Kind is approve, ask, manual or show.
	Kind    string    `json:"kind"`
	Text    string    `json:"text"`
	Expires time.Time `json:"expires,omitzero"`
	// Pictures counts the question's pictures. Box is the target, in the picture of an approval.
	Pictures int      `json:"pictures"`
	Box      core.Box `json:"box,omitzero"`
	// Manual is set for a question to a manual: model.
	Manual *Manual `json:"manual,omitempty"`
	// Choices, if there are any, are the only answers to an ask.
	Choices []string `json:"choices,omitempty"`
	// Show is the state of a demonstration.
	Show any `json:"show,omitempty"`

	boot     uint32 // The robot's boot number when the question was asked.
	pictures [][]byte
	answers  chan Answer
}

// Manual is the form of a model's reply.
type Manual struct {
	Kind   string          `json:"kind"`
	Schema json.RawMessage `json:"schema"`
	// Pixels is false if boxes run from 0 to 1000, and YFirst true if they begin with y.
	Pixels bool `json:"pixels"`
	YFirst bool `json:"y_first"`
	// Previous is the reply that this question asks to have mended.
	Previous json.RawMessage `json:"previous,omitempty"`
}

// Answer has the one field that its question's kind takes.
type Answer struct {
	Yes   *bool           `json:"yes"`
	Text  *string         `json:"text"`
	Reply json.RawMessage `json:"reply"`
}

// Approve shows a control with its target drawn in. Silence is no.
func (j *Job) Approve(ctx context.Context, action core.Action, picture *image.RGBA, box core.Box) bool {
	jpeg, err := pix.JPEG(picture)
	if err != nil {
		return false
	}
	answer, err := j.askPerson(ctx, &Question{Kind: "approve", Text: action.String(), Box: box, pictures: [][]byte{jpeg}})
	return err == nil && *answer.Yes
}

// Ask puts an ask step's question.
func (j *Job) Ask(ctx context.Context, text string) (string, error) {
	answer, err := j.askPerson(ctx, &Question{Kind: "ask", Text: text})
	if err != nil {
		return "", err
	}
	return *answer.Text, nil
}

// Offer lets a caller answer in a manual: model's place. The first reply counts, from the API or the model's folder.
func (j *Job) Offer(model *lmm.Model) (withdraw func()) {
	previous := map[string]json.RawMessage{}
	return model.Use(func(ctx context.Context, request lmm.Request, ask lmm.AskFunc) (string, error) {
		asking, cancel := context.WithCancel(ctx)
		replies := make(chan json.RawMessage)
		form := &Manual{Kind: request.Kind, Schema: request.Schema, Pixels: model.Profile.Pixels, YFirst: model.Profile.YFirst}
		if planner.WithoutRepair(request.Prompt) != request.Prompt {
			form.Previous = previous[request.Kind]
		}
		go func() {
			answer, _ := j.askPerson(asking, &Question{Kind: "manual", Text: request.Prompt, Manual: form, pictures: request.Pictures})
			cancel()
			replies <- answer.Reply
		}()
		reply, err := ask(asking, request)
		cancel()
		if given := <-replies; given != nil {
			previous[request.Kind] = given
			return string(given), nil
		}
		return reply, err
	})
}

func (j *Job) askPerson(ctx context.Context, q *Question) (Answer, error) {
	return j.daemon.askPerson(ctx, j.snapshot().ID, q)
}

func (d *Daemon) askPerson(ctx context.Context, request string, q *Question) (answer Answer, err error) {
	q.boot = d.robot.state().hello.Boot
	q.ID, q.Text, q.Pictures, q.answers = rand.Text(), d.options.Secrets.Apply(q.Text), len(q.pictures), make(chan Answer, 1)
	q.Expires, _ = ctx.Deadline()
	d.mu.Lock()
	d.question = q
	d.mu.Unlock()
	// The ring must not keep the pictures alive.
	listed := *q
	listed.pictures = nil
	d.events.add(Event{Type: "question", Request: request, Topic: q.Kind, Data: listed})
	select {
	case answer = <-q.answers:
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.question == q {
		d.question = nil
	}
	if err == nil {
		d.events.add(Event{Type: "answered", Request: request, Topic: q.Kind, Text: d.options.Secrets.Apply(answer.String())})
	}
	return answer, err
}

// String is the answer in a line.
func (a Answer) String() string {
	switch {
	case a.Yes != nil && *a.Yes:
		return "approved"
	case a.Yes != nil:
		return "rejected"
	case a.Text != nil:
		return *a.Text
	}
	return string(a.Reply[:min(len(a.Reply), maxAnswer)])
}

// openQuestion is called with the lock held.
func (d *Daemon) openQuestion(id string) (*Question, error) {
	if d.question == nil || d.question.ID != id {
		return nil, Refuse(NotFound, "that question is not open; it was answered, or its run has gone on")
	}
	return d.question, nil
}

// Answer settles the open question. Only the first answer counts.
func (d *Daemon) Answer(id string, answer Answer) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	q, err := d.openQuestion(id)
	if err != nil {
		return err
	}
	switch takesReply := q.Kind == "manual" || q.Kind == "show"; {
	case (answer.Yes != nil) != (q.Kind == "approve"), (answer.Text != nil) != (q.Kind == "ask"), (answer.Reply != nil) != takesReply:
		forms := map[string]string{"approve": `{"yes": true} or {"yes": false}`, "ask": `{"text": "..."}`}
		return Refuse(Invalid, "this question takes %s", cmp.Or(forms[q.Kind], `{"reply": {...}}`))
	case q.Choices != nil && !slices.Contains(q.Choices, *answer.Text):
		return Refuse(Invalid, "the answer must be one of %q", q.Choices)
	case answer.Text != nil && len([]rune(*answer.Text)) > maxAnswer:
		return Refuse(Invalid, "the answer is over the limit of %d characters", maxAnswer)
	case len(answer.Reply) > 64<<10:
		return Refuse(Invalid, "the reply is over the limit of 64 kB")
	}
	d.question = nil
	q.answers <- answer
	return nil
}

// QuestionPicture returns one of the open question's pictures, counted from 1, as a JPEG file.
func (d *Daemon) QuestionPicture(id string, number int) ([]byte, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	q, err := d.openQuestion(id)
	if err != nil {
		return nil, err
	}
	if number < 1 || number > len(q.pictures) {
		return nil, Refuse(NotFound, "the question has %d pictures", len(q.pictures))
	}
	return q.pictures[number-1], nil
}
