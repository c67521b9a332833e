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
type fit struct {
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

func (s *student) placeDeeds(lesson Trace) (steps []step) {
	elsewhere := slices.ContainsFunc(lesson.Outcomes, func(o Seen) bool { return o.Check.Surroundings })
	for _, deed := range lesson.Actions {
		at := step{ActionRecord: deed}
		if deed.Action.Verb.UI() {
			on := s.screenOf(deed.Aimed)
			at.on, at.control = on.screen, on.back(deed.Aimed.Box)
			if elsewhere && deed.Action.Verb == core.Press && s.onlyTipped(at) {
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
			steps[i].to = s.screenOf(Shot{Picture: at.After}).screen
		}
	}
	return steps
}

// fits returns how a frame lies on each of the panel's screens that it shows.
func (s *student) fits(frame *image.RGBA) (fits []fit) {
	for _, view := range s.stored[frame] {
		if s.panel.ScreenNamed(view.Screen.Name) != nil {
			fits = append(fits, fit{view.Screen.Name, &view.Match})
		}
	}
	added, err := s.drafts.index.Find(frame)
	s.fail(err)
	for _, match := range added {
		fits = append(fits, fit{s.drafts.names[match.Entry], &match})
	}
	return slices.DeleteFunc(fits, func(f fit) bool { return f.match.Seen < mostOfIt })
}

// screenOf returns the screen that a picture shows, and adds a screen if no stored one fits. The name is "" if the
// picture is too bare.
func (s *student) screenOf(shot Shot) fit {
	for _, f := range s.fits(shot.Picture) {
		if f.match.Same || s.allVaries(f) {
			picture, err := s.picture(s.panel.ScreenNamed(f.screen).Picture)
			if !s.fail(err) && (shot.Box == core.Box{} || f.back(shot.Box).Rect().In(picture.Rect)) {
				return f
			}
		}
	}
	entry := recognise.Entry{Picture: func() (*image.RGBA, error) { return shot.Picture, nil }}
	if shot.Box != (core.Box{}) {
		entry.Parts = []core.Box{shot.Box}
	}
	var bare error
	if entry.Features, bare = recognise.Describe(shot.Picture, entry.Parts...); bare != nil {
		return fit{}
	}
	_, err := s.drafts.index.Add(entry)
	s.fail(err)
	name := ""
	for n := 1; name == "" || s.panel.ScreenNamed(name) != nil; n++ {
		name = fmt.Sprint("screen-", n)
	}
	s.drafts.names = append(s.drafts.names, name)
	s.panel.Screens = append(s.panel.Screens, panel.Screen{Name: name, Picture: s.file(shot.Picture)})
	return fit{screen: name}
}

// allVaries reports whether all of a match's differences lie in boxes that vary. That includes boxes which this trace
// has added, and which the index does not know yet.
func (s *student) allVaries(f fit) bool {
	varies := s.panel.ScreenNamed(f.screen).Varies
	return len(f.match.Differences) > 0 && !slices.ContainsFunc(f.match.Differences, func(d core.Box) bool {
		return !slices.ContainsFunc(varies, func(box core.Box) bool { return d.Rect().In(box.Rect()) })
	})
}

// onlyControlChanged reports whether nothing but the control itself looks different after a step. If so, it marks the
// control's box as varying: a rocker's position says nothing of a lamp elsewhere, which another switch may work too.
func (s *student) onlyTipped(at step) bool {
	around := at.control.Rect().Inset(-at.control.ShortSide() / 5)
	for _, f := range s.fits(at.After) {
		if f.screen != at.on || f.match.Same {
			continue
		}
		screen := s.panel.ScreenNamed(at.on)
		screen.Varies = append(screen.Varies, core.BoxOf(around.Intersect(image.Rectangle{Max: around.Max})))
		if s.allVaries(f) {
			return true
		}
		screen.Varies = screen.Varies[:len(screen.Varies)-1]
	}
	return false
}

// back carries a box of the frame to the screen's picture.
func (f fit) back(box core.Box) core.Box {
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
func (s *student) dropUnused(known int) {
	steps := slices.Clone(s.panel.Transitions)
	for _, goal := range s.panel.Goals {
		for _, route := range goal.Routes {
			steps = append(steps, route.Steps...)
		}
	}
	s.panel.Screens = append(s.panel.Screens[:known], slices.DeleteFunc(s.panel.Screens[known:], func(screen panel.Screen) bool {
		return !slices.ContainsFunc(steps, func(t panel.Transition) bool { return t.On == screen.Name || t.To == screen.Name })
	})...)
}
