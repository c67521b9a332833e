package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"tci/core"
	"tci/internal/record"
	"tci/perception/video"
	"tci/planner"
)

// A model is asked about at most this many states, since a clock that runs has a new one each second.
const mostQuestions = 16

// narrator caches its reading of each state, since a state is the "after" of one change and the "before" of the next.
type narrator struct {
	*Video
	states map[*video.State]record.PartState
	asked  int
}

// Narrate describes each action with the states before and after it, as the SWITCH benchmark annotates a video. A model
// reads what the on-board readers could not.
func (v *Video) Narrate(ctx context.Context) ([]record.Interaction, error) {
	t := &narrator{Video: v, states: map[*video.State]record.PartState{}}
	var all []record.Interaction
	for _, a := range v.Actions {
		told, err := t.tell(ctx, a)
		if err != nil {
			return all, err
		}
		all = append(all, told)
	}
	for _, step := range v.Relightings() {
		v.Tell(step.After, "room", "it gets "+step.Became, core.Box{})
	}
	return all, nil
}

func (t *narrator) tell(ctx context.Context, a video.Action) (record.Interaction, error) {
	at := a.At()
	told := record.Interaction{T: Seconds(at), Action: wording(a), Touched: a.Touch != nil, Changes: []record.StateChange{}}
	if a.Key != nil {
		told.Key, told.Box = a.Key.Name, t.boxOf(a.Key, at)
	}
	for _, c := range a.Changes {
		change := record.StateChange{T: Seconds(c.At), Part: nameOf(c.Part), Kind: c.Part.Kind, Box: t.boxOf(c.Part, c.At)}
		var err error
		if change.Before, err = t.state(ctx, c.Part, c.Before); err == nil {
			change.After, err = t.state(ctx, c.Part, c.After)
		}
		if err != nil {
			return told, err
		}
		told.Changes = append(told.Changes, change)
		t.Tell(min(at, c.At), "before", change.Part+": "+quoted(change.Kind, change.Before.Value, "not read"), t.boxOf(c.Part, min(at, c.At)))
	}
	t.Tell(at, "action", told.Action, told.Box)
	for n, c := range a.Changes {
		change, seen := told.Changes[n], max(at, c.After.From)
		t.Tell(seen, "after", change.Part+": "+quoted(change.Kind, change.After.Value, "changed"), t.boxOf(c.Part, seen))
	}
	if len(a.Changes) == 0 {
		t.Tell(a.Touch.End, "after", "no change was seen", core.Box{})
	}
	return told, nil
}

func (t *narrator) boxOf(p *video.Part, at time.Duration) core.Box {
	return t.InOriginal(p.Surface.Carry(p.Box, at))
}

func (t *narrator) state(ctx context.Context, p *video.Part, state *video.State) (record.PartState, error) {
	if known, ok := t.states[state]; ok {
		return known, nil
	}
	at := p.Best(state, 1)[0]
	told := record.PartState{Value: state.Value, Source: core.SourcePixels, From: Seconds(state.From), To: Seconds(state.To)}
	told.Crop = p.Surface.Carry(p.Box, at)
	if p.Kind == core.KindDisplay {
		told.Source = core.SourceLabels
	}
	frame, err := t.frame(at)
	if err != nil {
		return told, err
	}
	if told.Value == "" && t.Planner.Reading != nil && t.asked < mostQuestions {
		t.asked++
		check := questionAbout(p)
		e, err := t.Planner.Read(ctx, frame, check, planner.CropOf(check, told.Crop, frame))
		if err != nil && !errors.Is(err, planner.ErrUnusableReply) {
			return told, err
		} else if err == nil && e.Answer != core.CannotTell {
			told.Value, told.Source = e.Answer, e.Source
		}
	}
	picture, err := t.log(at).Picture(frame, told.Crop)
	told.Frame = picture.Frame
	t.states[state] = told
	return told, err
}

func questionAbout(p *video.Part) core.Check {
	switch p.Kind {
	case core.KindKey, core.KindLamp:
		answers := []string{video.Unlit, video.Lit}
		return core.Check{Cue: core.Lamp, Subject: "the " + string(p.Kind), Question: "Is it lit or unlit?", Answers: answers}
	case core.KindRocker, core.KindLever:
		return core.Check{Cue: core.Appearance, Subject: "the switch", Question: "Which way is it set?", Answers: []string{"up", "down"}}
	}
	return core.Check{Cue: core.Text, Subject: "the display"}
}

func quoted(kind core.LabelKind, value, otherwise string) string {
	if kind == core.KindDisplay && value != "" && value != core.Moving {
		return strconv.Quote(value)
	}
	return cmp.Or(value, otherwise)
}

func nameOf(p *video.Part) string {
	switch {
	case p.Name != "":
		return fmt.Sprintf("%s %q", cmp.Or(p.Kind, core.KindKey), p.Name)
	case p.Kind == core.KindDisplay:
		return "the display"
	case p.Kind == "":
		return "a part of the panel"
	}
	return "a " + string(p.Kind)
}

// wording calls a touch a press only if something came of it, since one camera cannot tell contact from a finger that hovers.
func wording(a video.Action) string {
	switch {
	case a.Touch == nil:
		return "no touch was seen"
	case a.Key == nil:
		return "press a control that could not be told"
	case len(a.Changes) == 0:
		return "touch " + nameOf(a.Key)
	case a.Key.Kind == core.KindKnob:
		return "turn " + nameOf(a.Key)
	}
	return "press " + nameOf(a.Key)
}
