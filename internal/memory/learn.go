package memory

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"tci/core"
	"tci/planner/panel"
)

// Trace is a verified run.
type Trace struct {
	// Goal is in the user's words. Known is the wording of a stored goal that means the same, or else equals Goal.
	Goal, Known string
	Actions     []ActionRecord
	// Outcomes are the goal's checks, all met.
	Outcomes []MetCheck
	// Followed is the stored route that the run started on, if any. Strayed is true if a model had to take over.
	Followed *panel.Route
	Strayed  bool
}

// ActionRecord is one action that was carried out. Only those on a control have pictures.
type ActionRecord struct {
	// Step is its number in the run.
	Step   int
	Action core.Action
	// Aimed shows the control just before the action. Afar shows it before the approach, and its box may be zero.
	Aimed, Afar Example
	After       *image.RGBA
	// Pose is the same for actions that were made from one place.
	Pose int
	// Effects are the action's own checks that were seen to hold. Doubted is true if one was not.
	Effects []MetCheck
	Doubted bool
	// Void is true if the action had no effect. Corrected is true if it is a retry after such an action.
	Void, Corrected bool
	// Failed is true if a verification failed after the action. Idle is true if that verification found everything as at
	// the start.
	Failed, Idle bool
}

// MetCheck is a check that was met, with pictures of its subject before anything was done and once it was met.
type MetCheck struct {
	Check         core.Check
	Before, After []Example
	// Changed is true if it was seen not to hold before.
	Changed bool
	// Seemed is what the subject was read as before, if that differed.
	Seemed string
}

// Example is something's box in a picture.
type Example struct {
	Picture *image.RGBA
	Box     core.Box
}

// Learn stores what a verified run showed, in its panel or in a new one.
func (v *Visit) Learn(trace Trace) (learned panel.Learned, err error) {
	// The frames are recognised first, since that cannot be done while Update holds the folder's lock.
	stored := map[*image.RGBA][]ScreenMatch{}
	for _, record := range trace.Actions {
		for _, frame := range []*image.RGBA{record.Aimed.Picture, record.After} {
			if frame != nil && err == nil {
				stored[frame], err = v.deviceMatches(frame)
			}
		}
	}
	fresh := v.Panel == nil
	for n, taken := 1, true; taken && err == nil; n++ {
		if learned.Panel = nameFor(trace.Goal, n); !fresh {
			learned.Panel = v.Panel.Name
		} else if v.memory.damaged(learned.Panel) {
			continue
		}
		err = v.memory.Update(learned.Panel, func(p *panel.Panel, keep func(*image.RGBA) (string, error)) error {
			if taken = fresh && len(p.Screens)+len(p.Things)+len(p.Goals) > 0; taken {
				return nil
			}
			if fresh {
				p.Place = v.place
			}
			l := &learner{memory: v.memory, stored: stored, panel: p, encode: keep, files: map[*image.RGBA]string{}, learned: &learned}
			return l.learn(trace)
		})
	}
	return learned, err
}

func (m *Memory) damaged(name string) bool {
	return slices.ContainsFunc(m.Skipped(), func(err error) bool {
		skipped, _ := errors.AsType[Damaged](err)
		return strings.EqualFold(skipped.Name, name)
	})
}

// nameFor makes the nth name for a new panel out of its first goal.
func nameFor(goal string, n int) string {
	const most = 5
	isFiller := func(word string) bool { return word == "the" || word == "a" || strings.ContainsAny(word, ":./ ") }
	words := slices.DeleteFunc(core.Words(goal), isFiller)
	name := fmt.Sprintf("%.48s", strings.Join(words[:min(most, len(words))], "-"))
	if name == "" {
		name = "panel"
	}
	if n > 1 {
		name += fmt.Sprintf("-%d", n)
	}
	return name
}

// learner applies one trace to one panel.
type learner struct {
	memory *Memory
	// stored has the screens that each of the trace's frames shows, of the panel as it was before learning.
	stored  map[*image.RGBA][]ScreenMatch
	panel   *panel.Panel
	encode  func(*image.RGBA) (string, error)
	files   map[*image.RGBA]string
	learned *panel.Learned
	drafts  drafts
	// stepped are the steps that this run has seen work.
	stepped []panel.Transition
	// err is the first error. If it is set, nothing is saved.
	err error
}

func (l *learner) fail(err error) bool {
	if l.err == nil {
		l.err = err
	}
	return err != nil
}

func (l *learner) file(picture *image.RGBA) string {
	if l.files[picture] == "" {
		file, err := l.encode(picture)
		l.fail(err)
		l.files[picture] = file
	}
	return l.files[picture]
}

// picture loads a file, which may not be on disk yet.
func (l *learner) picture(file string) (*image.RGBA, error) {
	for picture, name := range l.files {
		if name == file {
			return picture, nil
		}
	}
	return l.memory.Picture(l.panel, file)
}

func (l *learner) learn(trace Trace) error {
	known := len(l.panel.Screens)
	steps := l.placeActions(trace)
	route, whole := simplifyRoute(steps)
	var checks []core.Check
	when := map[string]string{}
	for _, outcome := range trace.Outcomes {
		checks = append(checks, outcome.Check)
		if start := l.learnOutcome(outcome); start != "" {
			when[outcome.Check.Subject] = start
		}
	}
	for i, step := range route {
		if step.confirmed() {
			l.stepped = append(l.stepped, l.learnStep(step, trace.Outcomes, i == len(route)-1))
		}
	}
	l.learnGoal(trace, checks, panel.Route{When: when, Steps: l.stepped}, whole)
	l.dropUnused(known)
	return l.err
}
