package memory

import (
	"fmt"
	"image"
	"math"
	"slices"

	"tci/core"
	"tci/perception/recognise"
	"tci/planner/panel"
)

// A frame is of a stored screen only if it shows this much of it.
const mostOfIt = 0.6

// drafts are the screens that this trace adds.
type drafts struct {
	index recognise.Index
	names []string
}

// screenFit is how a frame lies on a screen. match is nil if the frame is that screen's own picture.
type screenFit struct {
	screen string
	match  *recognise.Match
}

// step is an action, with the screens before and after it.
type step struct {
	ActionRecord
	on, to string
	// control is its box in the picture of the screen that it is on.
	control core.Box
}

func (l *learner) placeActions(trace Trace) (steps []step) {
	elsewhere := slices.ContainsFunc(trace.Outcomes, func(o MetCheck) bool { return o.Check.Surroundings })
	for _, record := range trace.Actions {
		at := step{ActionRecord: record}
		if record.Action.Verb.UI() {
			on := l.screenOf(record.Aimed)
			at.on, at.control = on.screen, on.back(record.Aimed.Box)
			if elsewhere && record.Action.Verb == core.Press && l.onlyControlChanged(at) {
				at.to = at.on
			}
		}
		steps = append(steps, at)
	}
	for i, at := range steps {
		switch {
		case !at.Action.Verb.UI(), at.to != "":
		// A screen may take a while to appear, so the next action has the better picture of it.
		case i+1 < len(steps) && steps[i+1].Action.Verb.UI() && steps[i+1].Pose == at.Pose && !at.Failed:
			steps[i].to = steps[i+1].on
		default:
			steps[i].to = l.screenOf(Example{Picture: at.After}).screen
		}
	}
	return steps
}

// fits returns how a frame lies on each of the panel's screens that it shows.
func (l *learner) fits(frame *image.RGBA) (fits []screenFit) {
	for _, match := range l.stored[frame] {
		if l.panel.ScreenNamed(match.Screen.Name) != nil {
			fits = append(fits, screenFit{match.Screen.Name, &match.Match})
		}
	}
	added, err := l.drafts.index.Find(frame)
	l.fail(err)
	for _, draft := range added {
		fits = append(fits, screenFit{l.drafts.names[draft.Entry], &draft})
	}
	return slices.DeleteFunc(fits, func(f screenFit) bool { return f.match.Seen < mostOfIt })
}

// screenOf returns the screen that a picture shows, and adds a screen if no stored one fits. The name is "" if the
// picture is too bare.
func (l *learner) screenOf(example Example) screenFit {
	for _, f := range l.fits(example.Picture) {
		if f.match.Same || l.allVaries(f) {
			picture, err := l.picture(l.panel.ScreenNamed(f.screen).Picture)
			if !l.fail(err) && (example.Box == core.Box{} || f.back(example.Box).Rect().In(picture.Rect)) {
				return f
			}
		}
	}
	entry := recognise.Entry{Picture: func() (*image.RGBA, error) { return example.Picture, nil }}
	if example.Box != (core.Box{}) {
		entry.Parts = []core.Box{example.Box}
	}
	var bare error
	if entry.Features, bare = recognise.Describe(example.Picture, entry.Parts...); bare != nil {
		return screenFit{}
	}
	_, err := l.drafts.index.Add(entry)
	l.fail(err)
	name := ""
	for n := 1; name == "" || l.panel.ScreenNamed(name) != nil; n++ {
		name = fmt.Sprint("screen-", n)
	}
	l.drafts.names = append(l.drafts.names, name)
	l.panel.Screens = append(l.panel.Screens, panel.Screen{Name: name, Picture: l.file(example.Picture)})
	return screenFit{screen: name}
}

// allVaries reports whether all of a match's differences lie in boxes that vary. That includes boxes which this trace
// has added, and which the index does not know yet.
func (l *learner) allVaries(f screenFit) bool {
	varies := l.panel.ScreenNamed(f.screen).Varies
	return len(f.match.Differences) > 0 && !slices.ContainsFunc(f.match.Differences, func(d core.Box) bool {
		return !slices.ContainsFunc(varies, func(box core.Box) bool { return d.Rect().In(box.Rect()) })
	})
}

// onlyControlChanged reports whether nothing but the control itself looks different after a step. If so, it marks the
// control's box as varying: a rocker's position says nothing of a lamp elsewhere, which another switch may work too.
func (l *learner) onlyControlChanged(at step) bool {
	around := at.control.Rect().Inset(-at.control.ShortSide() / 5)
	for _, f := range l.fits(at.After) {
		if f.screen != at.on || f.match.Same {
			continue
		}
		screen := l.panel.ScreenNamed(at.on)
		screen.Varies = append(screen.Varies, core.BoxOf(around.Intersect(image.Rectangle{Max: around.Max})))
		if l.allVaries(f) {
			return true
		}
		screen.Varies = screen.Varies[:len(screen.Varies)-1]
	}
	return false
}

// back carries a box of the frame to the screen's picture.
func (f screenFit) back(box core.Box) core.Box {
	if f.match == nil || box == (core.Box{}) {
		return box
	}
	// The mapping is nearly a shift and a zoom, so it is inverted by correcting a guess a few times.
	const rounds = 8
	guess := box
	for range rounds {
		placed, _ := f.match.Place(guess)
		scale := f.match.Scale(guess)
		for i := range guess {
			guess[i] += int(math.Round(float64(box[i]-placed[i]) / scale))
		}
		guess[2], guess[3] = max(guess[2], guess[0]+1), max(guess[3], guess[1]+1)
	}
	return guess
}

// dropUnused removes the new screens that no transition or route refers to. The first known screens are the old ones.
func (l *learner) dropUnused(known int) {
	steps := slices.Clone(l.panel.Transitions)
	for _, goal := range l.panel.Goals {
		for _, route := range goal.Routes {
			steps = append(steps, route.Steps...)
		}
	}
	l.panel.Screens = append(l.panel.Screens[:known], slices.DeleteFunc(l.panel.Screens[known:], func(screen panel.Screen) bool {
		return !slices.ContainsFunc(steps, func(t panel.Transition) bool { return t.On == screen.Name || t.To == screen.Name })
	})...)
}
