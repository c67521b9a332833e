package planner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"tci/core"
	"tci/core/pix"
)

// labelTimeout is ample for the label reader on a small board.
const labelTimeout = time.Minute

// LabelReader finds printed text.
type LabelReader interface {
	Read(ctx context.Context, picture *image.RGBA) ([]core.Label, error)
}

// Planner routes each question to a source that can answer it. Any of its
// fields may be nil. It is not safe for concurrent use.
type Planner struct {
	Reading, Pointing, Planning *Source
	Labels                      LabelReader
	// Detector replaces Labels in pointing, if that is nil. It finds controls, symbols and short names, but reads no other text.
	Detector LabelReader
	// Undescribed skips the description of each frame, for a planner that has no use for it.
	Undescribed bool
	// Errors has the measured error rates of some readers, under their names.
	Errors map[string]core.ErrorRate
	// PointsApart is true if Pointing is a different answerer from Planning, though it has the same name.
	PointsApart bool
	// Plain takes a model's first point unchecked, as a baseline for comparison.
	Plain bool
	// Remembers is true if panel memory may point and read, and KnowsGoal if it may plan too.
	Remembers, KnowsGoal bool

	answers map[string]int
	// The label reader's last results are cached, since several questions are often about one frame.
	last, lastEnlarged cachedLabels
}

type cachedLabels struct {
	picture *image.RGBA
	crop    core.Box
	labels  []core.Label
}

// Roles names who answers each kind of question.
type Roles struct {
	Plan  string `json:"plan"`
	Point string `json:"point"`
	Read  string `json:"read"`
}

// Roles says who will answer for a task, or for an open goal if task is nil. If some question would go
// unanswered, the error says how to mend that.
func (p *Planner) Roles(task *Task) (Roles, error) {
	roles := Roles{Plan: SourceTask, Point: p.pointer(), Read: p.primary(p.Reading)}
	if task == nil && p.Planning == nil && p.KnowsGoal {
		roles.Plan = core.SourceMemory
		return roles, nil
	}
	if task == nil {
		if p.Planning == nil {
			return roles, errors.New("nothing here can plan an open goal; give the steps with --task FILE, " +
				"or name a model that plans with --model or --plan-model")
		}
		roles.Plan = p.Planning.Name
		return roles, p.canPoint()
	}
	for _, step := range task.Steps {
		if err := p.canPoint(); err != nil && step.Action.Verb.Aimed() {
			return roles, err
		}
	}
	return roles, p.CanRead(task.allChecks())
}

// primary names who answers for a role: its model, or else the label reader, or else panel memory.
func (p *Planner) primary(source *Source) string {
	switch {
	case source != nil:
		return source.Name
	case p.Labels != nil:
		return core.SourceLabels
	case p.Remembers:
		return core.SourceMemory
	}
	return ""
}

// pointer names who points. The detector alone is the last resort.
func (p *Planner) pointer() string {
	if primary := p.primary(p.Pointing); primary != "" || p.Detector == nil {
		return primary
	}
	return core.SourceLabels
}

func (p *Planner) canPoint() error {
	if p.pointer() == "" {
		return errors.New("nothing here can point at a control; load the label reader with --labels DIR (`make model` sets it up), " +
			"or name a model that points with --model or --point-model")
	}
	return nil
}

// CanRead returns an error if some check has no source that can read it.
func (p *Planner) CanRead(checks []core.Check) error {
	for _, check := range checks {
		measured := check.Cue == core.Brightness || check.Cue == core.Sound || p.readsOnBoard(check)
		if !measured && p.Reading == nil && !p.Remembers {
			return fmt.Errorf("nothing here can read the check (%s); name a model with --model or --read-model", check)
		}
	}
	return nil
}

// readsOnBoard reports whether a check may be read with no model and no stored panel.
func (p *Planner) readsOnBoard(check core.Check) bool {
	subject := describe(check.Subject)
	if check.Cue == core.Text {
		return p.Labels != nil || (p.Detector != nil && subject.is(core.KindDisplay))
	}
	return aboutLight(check) && p.onBoardReader() != nil && !subject.mayBeARoomsLamp()
}

// Timeout is the longest that one call of the planner can take.
func (p *Planner) Timeout() time.Duration {
	var longest time.Duration
	for _, source := range []*Source{p.Reading, p.Pointing, p.Planning} {
		if source != nil {
			longest = max(longest, source.Timeout)
		}
	}
	return longest + labelTimeout
}

// Answers counts the answers so far by their source.
func (p *Planner) Answers() map[string]int { return p.answers }

// Credit counts one answer from a source.
func (p *Planner) Credit(source string) {
	if p.answers == nil {
		p.answers = map[string]int{}
	}
	p.answers[source]++
}

func (p *Planner) ask(ctx context.Context, source *Source, question Question) (Answer, error) {
	answer, err := source.Answer(ctx, question)
	if err == nil {
		p.Credit(cmp.Or(answer.By, source.Name))
	}
	return answer, err
}

// labels reads a crop of the frame. The boxes are in pixels of the crop.
func (p *Planner) labels(ctx context.Context, frame core.Frame, crop core.Box) ([]core.Label, error) {
	if p.last.picture != frame.Image || p.last.crop != crop {
		labels, err := p.onBoardReader().Read(ctx, pix.Crop(frame.Image, crop.Rect()))
		if err != nil {
			return nil, err
		}
		p.last = cachedLabels{frame.Image, crop, labels}
	}
	return p.last.labels, nil
}

// Follow returns a task's step, and credits it to the task file.
func (p *Planner) Follow(task *Task, index int) Step {
	p.Credit(SourceTask)
	return task.Steps[index]
}

// FixChecks has the model say what would show that the goal was reached.
func (p *Planner) FixChecks(ctx context.Context, frame core.Frame, brief Brief) ([]core.Check, error) {
	answer, err := p.ask(ctx, p.Planning, Question{Kind: FixChecks, Frame: frame, Brief: &brief})
	return answer.Checks, err
}

// Next has the model choose one action.
func (p *Planner) Next(ctx context.Context, frame core.Frame, brief Brief) (Step, error) {
	answer, err := p.ask(ctx, p.Planning, Question{Kind: NextStep, Frame: frame, Brief: &brief})
	return answer.Step, err
}
