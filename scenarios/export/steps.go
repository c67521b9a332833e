package export

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"time"

	"tci/configs"
	"tci/core"
	"tci/internal/record"
	"tci/verify"
)

// observe stands for the action of reading evidence from where the robot is.
const observe core.Verb = "observe"

var verdictOutcomes = map[core.Verdict]string{core.Verified: success, core.Failed: failure, core.Impossible: failure}

// stepBuilder turns a record's events into an episode's steps.
type stepBuilder struct {
	*episode
	rotate int
	// latest is the newest shot so far. grounds has, for each target, the last shot that it was found in.
	latest   *shot
	captured time.Time
	grounds  map[string]*shot
	// open is the step that new frames belong to, sent the step whose command awaits its aim event,
	// and operated the last action on a control. aims counts the aim events of such actions.
	open, sent, operated *step
	aims                 int
}

func (e *episode) buildSteps(events []record.Event) error {
	b := &stepBuilder{episode: e, grounds: map[string]*shot{}}
	for i, event := range events {
		data, err := event.Decode()
		if err != nil {
			return fmt.Errorf("%s:%d: %w", eventsFile, i+1, err)
		}
		b.take(event.T, data)
	}
	for i, s := range e.steps[:max(0, len(e.steps)-1)] {
		if s.kind != kindUI {
			s.after = cmp.Or(s.after, e.steps[i+1].before)
		}
	}
	return nil
}

func (b *stepBuilder) take(t float64, data record.Data) {
	switch data := data.(type) {
	case *record.Start:
		b.rotate, b.cropped = data.Known().Camera.Rotate, data.Known().Record.Pictures == configs.PanelPictures
	case *record.Goal:
		b.goal = oneLine(data.Goal)
	case *record.State:
		if s := b.see(data.Frame, data.Captured); s != nil {
			s.described, s.describedBy = data.State, data.Source
		}
	case *record.Ground:
		if s := b.see(data.Frame, data.Captured); s != nil && data.Grounding.Found && b.truth == nil {
			b.grounds[normalName(data.Target)] = s
			s.found(data.Target, data.Grounding)
		}
	case *record.Step:
		b.open = nil
		if data.Step.Action.Verb == core.Wait {
			b.begin(kindProcedural, t, data.Step.Action)
		}
	case *record.Person:
		b.begin(kindProcedural, t, core.Action{Verb: core.Ask, Text: data.Question})
	case *core.Intent:
		b.send(t, data.Command.Action)
	case *core.Reply:
		if b.sent != nil {
			b.sent.status = data.Outcome.Status
		}
	case *record.Aim:
		b.aimed(data)
	case *record.Acted:
		if s := b.see(data.Frame, data.Captured); b.operated != nil {
			b.operated.after = s
		}
	case *record.Evidence:
		if b.open == nil || (!b.open.moves() && b.open.kind != kindVerification) {
			b.begin(kindVerification, t, core.Action{Verb: observe})
		}
		b.open.kind = kindVerification
		b.see(data.Evidence.Frame, data.Evidence.Captured)
	case *record.Findings:
		b.markUnmet(*data)
	case *record.Truth:
		if truth, ok := data.Truth.(*record.Achieved); ok && truth.Achieved != nil {
			b.outcome, b.outcomeBy = outcomeOf(*truth.Achieved), bySimulator
			b.scene, b.deviceType = fmt.Sprint(data.Scenario, "/", data.Seed), oneLine(data.Scenario)
		}
	case *record.Summary:
		b.verdict = data.Verdict
		if data.Learned != nil {
			b.deviceType = cmp.Or(b.deviceType, oneLine(data.Learned.Panel))
		}
		if b.outcomeBy == byModel {
			b.outcome = cmp.Or(verdictOutcomes[data.Verdict], unknown)
		}
	}
}

func (b *stepBuilder) begin(kind string, t float64, action core.Action) {
	b.open = &step{kind: kind, t: t, actions: []core.Action{action}, before: b.latest}
	b.steps = append(b.steps, b.open)
}

// moves reports whether a step only takes the camera to another view.
func (s *step) moves() bool { return s.action().Verb.ChangesView() && s.action().Verb != core.Approach }

func (b *stepBuilder) send(t float64, action core.Action) {
	switch {
	case action.Verb.UI():
		b.begin(kindUI, t, action)
		b.operated, b.open.control, b.open.ground = b.open, normalName(action.Target), b.grounds[normalName(action.Target)]
	case !action.Verb.ChangesView():
		b.sent = nil
		return
	case action.Verb != core.Approach && b.open != nil && b.open.moves() && b.open.after == nil:
		b.open.actions = append(b.open.actions, action)
	default:
		b.begin(kindProcedural, t, action)
	}
	b.sent = b.open
}

// aimed takes the frame that a command was aimed from, which is recorded after the command's result. A refused command has no step.
func (b *stepBuilder) aimed(data *record.Aim) {
	s, aim := b.sent, data.Command.Aim
	if data.Command.Verb.UI() {
		b.aims++
	}
	b.sent = nil
	if s == nil || s.action() != data.Command.Action {
		b.see(data.Frame, data.Captured)
		return
	}
	// The frame is from before the action, so it must not count among the results of any step.
	operated := b.operated
	b.open, b.operated = nil, nil
	s.before = b.see(data.Frame, data.Captured)
	b.open, b.operated = s, operated
	if s.kind != kindUI {
		return
	}
	if b.truth != nil && b.aims <= len(b.truth.Acts) {
		s.act = &b.truth.Acts[b.aims-1]
	}
	if aim != nil && s.before != nil {
		if pixel, size := upright(*aim, b.rotate); size == s.before.size {
			s.aim = &pixel
		}
	}
}

// upright converts an aim from the sensor's picture to the recorded one, which is turned clockwise by some degrees.
func upright(aim core.Aim, degrees int) (core.Point, image.Point) {
	pixel, size := aim.Pixel, image.Pt(aim.Size[0], aim.Size[1])
	for range degrees / 90 & 3 {
		pixel, size = core.Point{size.Y - 1 - pixel[1], pixel[0]}, image.Pt(size.Y, size.X)
	}
	return pixel, size
}

// see adds a frame to the timeline, unless it is an old frame that was asked about again.
func (b *stepBuilder) see(file string, captured time.Time) *shot {
	s := b.shot(file)
	if s == nil || captured.Before(b.captured) {
		return s
	}
	if s != b.latest {
		b.shots = append(b.shots, s)
		if b.operated != nil {
			b.operated.results = append(b.operated.results, s)
		}
	}
	b.latest, b.captured = s, captured
	if b.open != nil && b.open.kind != kindUI {
		b.open.before, b.open.after = cmp.Or(b.open.before, s), s
	}
	return s
}

// markUnmet marks the last action on a control as an error, if a check after it was not met.
func (b *stepBuilder) markUnmet(findings []verify.Finding) {
	if i := slices.IndexFunc(findings, func(f verify.Finding) bool { return f.Status == verify.Unmet }); i >= 0 && b.operated != nil {
		b.operated.marks.err("the check on " + oneLine(findings[i].Check.Subject) + " was not met after it")
	}
}
