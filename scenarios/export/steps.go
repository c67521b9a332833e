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

// follower makes steps of a record's events.
type follower struct {
	*episode
	rotate int
	// latest is the newest shot so far, and grounds has the last that each target was found in.
	latest   *shot
	captured time.Time
	grounds  map[string]*shot
	// open is the step that frames still belong to, sent the one whose command is out, and operated the last on a control.
	open, sent, operated *step
	aims                 int
}

func (e *episode) follow(events []record.Event) error {
	f := &follower{episode: e, grounds: map[string]*shot{}}
	for i, event := range events {
		data, err := event.Decode()
		if err != nil {
			return fmt.Errorf("%s:%d: %w", eventsFile, i+1, err)
		}
		f.take(event.T, data)
	}
	for i, s := range e.steps[:max(0, len(e.steps)-1)] {
		if s.kind != kindUI {
			s.after = cmp.Or(s.after, e.steps[i+1].before)
		}
	}
	return nil
}

func (f *follower) take(t float64, data record.Data) {
	switch data := data.(type) {
	case *record.Start:
		f.rotate, f.cropped = data.Known().Camera.Rotate, data.Known().Record.Pictures == configs.PanelPictures
	case *record.Goal:
		f.goal = line(data.Goal)
	case *record.State:
		if s := f.see(data.Frame, data.Captured); s != nil {
			s.described, s.describedBy = data.State, data.Source
		}
	case *record.Ground:
		if s := f.see(data.Frame, data.Captured); s != nil && data.Grounding.Found && f.truth == nil {
			f.grounds[bare(data.Target)] = s
			s.found(data.Target, data.Grounding)
		}
	case *record.Step:
		if f.open = nil; data.Step.Action.Verb == core.Wait {
			f.begin(kindProcedural, t, data.Step.Action)
		}
	case *record.Person:
		f.begin(kindProcedural, t, core.Action{Verb: core.Ask, Text: data.Question})
	case *core.Intent:
		f.send(t, data.Command.Action)
	case *core.Reply:
		if f.sent != nil {
			f.sent.status = data.Outcome.Status
		}
	case *record.Aim:
		f.aimed(data)
	case *record.Acted:
		if s := f.see(data.Frame, data.Captured); f.operated != nil {
			f.operated.after = s
		}
	case *record.Evidence:
		if f.open == nil || (!f.open.moves() && f.open.kind != kindVerification) {
			f.begin(kindVerification, t, core.Action{Verb: observe})
		}
		f.open.kind = kindVerification
		f.see(data.Evidence.Frame, data.Evidence.Captured)
	case *record.Findings:
		f.blame(*data)
	case *record.Truth:
		if truth, ok := data.Truth.(*record.Achieved); ok && truth.Achieved != nil {
			if f.outcome, f.outcomeBy = failure, bySimulator; *truth.Achieved {
				f.outcome = success
			}
			f.scene, f.deviceType = fmt.Sprint(data.Scenario, "/", data.Seed), line(data.Scenario)
		}
	case *record.Summary:
		if f.verdict = data.Verdict; data.Learned != nil {
			f.deviceType = cmp.Or(f.deviceType, line(data.Learned.Panel))
		}
		if said := map[core.Verdict]string{core.Verified: success, core.Failed: failure, core.Impossible: failure}[data.Verdict]; f.outcomeBy == byModel {
			f.outcome = cmp.Or(said, unknown)
		}
	}
}

func (f *follower) begin(kind string, t float64, action core.Action) {
	f.open = &step{kind: kind, t: t, actions: []core.Action{action}, before: f.latest}
	f.steps = append(f.steps, f.open)
}

// moves reports whether a step only takes the camera to another view.
func (s *step) moves() bool { return s.action().Verb.ChangesView() && s.action().Verb != core.Approach }

func (f *follower) send(t float64, action core.Action) {
	switch {
	case action.Verb.UI():
		f.begin(kindUI, t, action)
		f.operated, f.open.control, f.open.ground = f.open, bare(action.Target), f.grounds[bare(action.Target)]
	case !action.Verb.ChangesView():
		f.sent = nil
		return
	case action.Verb != core.Approach && f.open != nil && f.open.moves() && f.open.after == nil:
		f.open.actions = append(f.open.actions, action)
	default:
		f.begin(kindProcedural, t, action)
	}
	f.sent = f.open
}

// aimed takes the frame behind a command, which is recorded after its result. One that was refused has no step.
func (f *follower) aimed(data *record.Aim) {
	s, aim := f.sent, data.Command.Aim
	if data.Command.Verb.UI() {
		f.aims++
	}
	if f.sent = nil; s == nil || s.action() != data.Command.Action {
		f.see(data.Frame, data.Captured)
		return
	}
	operated := f.operated
	f.open, f.operated = nil, nil
	s.before = f.see(data.Frame, data.Captured)
	if f.open, f.operated = s, operated; s.kind != kindUI {
		return
	}
	if f.truth != nil && f.aims <= len(f.truth.Acts) {
		s.act = &f.truth.Acts[f.aims-1]
	}
	if aim != nil && s.before != nil {
		if pixel, size := upright(*aim, f.rotate); size == s.before.size {
			s.aim = &pixel
		}
	}
}

// upright takes an aim from the sensor's picture to the recorded one, which is turned clockwise by some degrees.
func upright(aim core.Aim, degrees int) (core.Point, image.Point) {
	pixel, size := aim.Pixel, image.Pt(aim.Size[0], aim.Size[1])
	for range degrees / 90 & 3 {
		pixel, size = core.Point{size.Y - 1 - pixel[1], pixel[0]}, image.Pt(size.Y, size.X)
	}
	return pixel, size
}

// see takes a frame into the timeline, unless it is an old one that was asked about again.
func (f *follower) see(file string, captured time.Time) *shot {
	s := f.shot(file)
	if s == nil || captured.Before(f.captured) {
		return s
	}
	if s != f.latest {
		if f.shots = append(f.shots, s); f.operated != nil {
			f.operated.results = append(f.operated.results, s)
		}
	}
	if f.latest, f.captured = s, captured; f.open != nil && f.open.kind != kindUI {
		f.open.before, f.open.after = cmp.Or(f.open.before, s), s
	}
	return s
}

func (f *follower) blame(findings []verify.Finding) {
	if i := slices.IndexFunc(findings, func(f verify.Finding) bool { return f.Status == verify.Unmet }); i >= 0 && f.operated != nil {
		f.operated.marks.err("the check on " + line(findings[i].Check.Subject) + " was not met after it")
	}
}
