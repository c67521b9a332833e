package memory

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"tci/core"
	"tci/perception/looks"
	"tci/planner"
	"tci/planner/panel"
)

// Visit is one run's use of the memory. It is not safe for concurrent use.
type Visit struct {
	memory *Memory
	place  string
	// ReadOnly is for the loop, which then stores nothing.
	ReadOnly bool
	// Panel is the device that the robot is at, once that is known.
	Panel *panel.Panel
	// Settled is true if a stored goal has chosen Panel. Otherwise Panel is only the one that was last in view.
	Settled bool
	// Strangers names the stored panels that look like the device, but whose surroundings differ.
	Strangers []string

	matchers map[*panel.Thing]*looks.Matcher
	// switches has a one-look Thing for each taught switch, made from its screen's picture.
	switches map[*core.Region]*panel.Thing
	// frame is the last frame that was recognised, and matches the result, since several questions often share a frame.
	frame   *image.RGBA
	matches []ScreenMatch
}

// Visit starts a run at a place, which may be "". It returns nil for a nil memory.
func (m *Memory) Visit(place string) *Visit {
	if m == nil {
		return nil
	}
	return &Visit{memory: m, place: place, matchers: map[*panel.Thing]*looks.Matcher{}, switches: map[*core.Region]*panel.Thing{}}
}

// Arrive starts afresh at another place.
func (v *Visit) Arrive(place string) {
	if v != nil {
		v.place, v.Panel, v.Settled, v.Strangers, v.frame = place, nil, false, nil, nil
	}
}

// Places names those of the panels that know a goal, or of all panels if the goal is "".
func (v *Visit) Places(goal string) (places []string) {
	if v == nil {
		return nil
	}
	for _, p := range v.memory.Panels() {
		_, i := p.Find(goal)
		listed := slices.ContainsFunc(places, func(place string) bool { return strings.EqualFold(place, p.Place) })
		if (i >= 0 || goal == "") && p.Place != "" && !listed {
			places = append(places, p.Place)
		}
	}
	return places
}

// Candidates are the panels that could be here.
func (v *Visit) Candidates() []*panel.Panel {
	if v == nil {
		return nil
	}
	return slices.DeleteFunc(v.memory.Panels(), func(p *panel.Panel) bool {
		return slices.Contains(v.Strangers, p.Name) || (v.place != "" && p.Place != "" && !v.IsAt(p))
	})
}

// IsAt reports whether the run names a place, and the panel is stored at that place.
func (v *Visit) IsAt(p *panel.Panel) bool {
	return v.place != "" && strings.EqualFold(v.place, p.Place)
}

// Knows reports whether some panel, here or at another place, has a goal in these words.
func (v *Visit) Knows(goal string) bool {
	return v != nil && slices.ContainsFunc(v.memory.Panels(), func(p *panel.Panel) bool { _, i := p.Find(goal); return i >= 0 })
}

// Offer tells a planner what the memory may answer, so that a goal is not refused for want of a model.
func (v *Visit) Offer(parts *planner.Planner, goal string) {
	parts.Remembers, parts.KnowsGoal = v != nil && len(v.memory.Panels()) > 0, v.Knows(goal)
}

// Has reports whether the device has a subject stored.
func (v *Visit) Has(subject string) bool {
	hasGauge := func(screen panel.Screen) bool {
		return panel.Part(slices.Concat(screen.Lamps, screen.Displays), subject) != nil
	}
	return v != nil && v.Panel != nil && (v.Panel.ThingNamed(subject) != nil || slices.ContainsFunc(v.Panel.Screens, hasGauge))
}

func (v *Visit) recognise(frame *image.RGBA) (matches []ScreenMatch, err error) {
	if v.frame != frame {
		if v.matches, err = v.memory.Recognise(frame, v.place); err != nil {
			return nil, err
		}
		v.frame = frame
	}
	return core.Filter(v.matches, func(match ScreenMatch) bool { return !slices.Contains(v.Strangers, match.Panel.Name) }), nil
}

// deviceMatches returns the screens of the current panel that a frame shows. If no panel is chosen yet and the frame
// shows exactly one, that becomes the current panel.
func (v *Visit) deviceMatches(frame *image.RGBA) ([]ScreenMatch, error) {
	matches, err := v.recognise(frame)
	other := func(match ScreenMatch) bool { return match.Panel.Name != cmp.Or(v.Panel, matches[0].Panel).Name }
	if v.Panel == nil && len(matches) > 0 && !slices.ContainsFunc(matches, other) {
		v.Panel = matches[0].Panel
	}
	if v.Panel == nil {
		return nil, err
	}
	return slices.DeleteFunc(matches, other), err
}

// InView returns the panels that a frame shows, by a screen or by a control that is known from afar.
func (v *Visit) InView(frame *image.RGBA, among []*panel.Panel) (shown []*panel.Panel, err error) {
	matches, err := v.recognise(frame)
	for _, p := range among {
		found := slices.ContainsFunc(matches, func(match ScreenMatch) bool { return match.Panel.Name == p.Name })
		for _, name := range firstControls(p) {
			if !found && err == nil {
				var seen looks.Sighting
				seen, err = v.findControl(p, name, frame)
				found = seen.Found
			}
		}
		if found {
			shown = append(shown, p)
		}
	}
	return shown, err
}

// firstControls names a few of the controls that the panel's routes begin with.
func firstControls(p *panel.Panel) (names []string) {
	const most = 2
	for _, goal := range p.Goals {
		for _, route := range goal.Routes {
			if i := slices.IndexFunc(route.Steps, operates); i >= 0 && len(names) < most && !slices.Contains(names, route.Steps[i].Action.Target) {
				names = append(names, route.Steps[i].Action.Target)
			}
		}
	}
	return names
}

func operates(step panel.Transition) bool { return step.Action.Verb.UI() }

// Screens names the screens that a frame shows just as they are stored, the likeliest first.
func (v *Visit) Screens(frame *image.RGBA) (names []string, err error) {
	matches, err := v.deviceMatches(frame)
	for _, match := range matches {
		if match.Same {
			names = append(names, match.Screen.Name)
		}
	}
	return names, err
}

// Notes is what a planning model should know of the device.
func (v *Visit) Notes() string {
	if v == nil || v.Panel == nil {
		return ""
	}
	notes := v.Panel.Notes
	for _, list := range []struct {
		opening string
		names   []string
	}{{" Its controls include: ", v.Panel.Controls()}, {" Never operate: ", v.Panel.Forbidden}} {
		const most = 60
		if len(list.names) > 0 {
			notes += list.opening + strings.Join(list.names[:min(most, len(list.names))], "; ") + "."
		}
	}
	return strings.TrimSpace(notes)
}

// findControl goes by a control's stored looks or, for a switch, by its look in the taught picture.
// A wall switch has so little detail that its screen is often missed from afar, or once it stands the other way.
func (v *Visit) findControl(p *panel.Panel, name string, frame *image.RGBA) (looks.Sighting, error) {
	seen, err := v.find(p, p.ThingNamed(name), frame)
	if seen.Found || err != nil || !planner.KindNamed(name).TwoEnded() || len(p.Screens) == 0 {
		return seen, err
	}
	screen := p.Screens[0]
	part := panel.Part(screen.Controls, name)
	if part == nil || screen.Picture == "" || len(screen.Controls) > 1 {
		return seen, nil
	}
	if v.switches[part] == nil {
		v.switches[part] = &panel.Thing{Name: part.Name, Looks: []panel.Look{{Picture: screen.Picture, Box: part.Box}}}
	}
	return v.find(p, v.switches[part], frame)
}

// find looks for a stored thing in a frame. A nil thing is never found.
func (v *Visit) find(p *panel.Panel, thing *panel.Thing, frame *image.RGBA) (seen looks.Sighting, err error) {
	if thing == nil {
		return seen, nil
	}
	if v.matchers[thing] == nil {
		if v.matchers[thing], err = matcherOf(thing, func(file string) (*image.RGBA, error) { return v.memory.Picture(p, file) }); err != nil {
			return seen, err
		}
	}
	return v.matchers[thing].In(frame), nil
}

func matcherOf(thing *panel.Thing, load func(file string) (*image.RGBA, error)) (*looks.Matcher, error) {
	var all []looks.Look
	for _, look := range thing.Looks {
		picture, err := load(look.Picture)
		if err != nil {
			return nil, err
		}
		all = append(all, looks.Look{Picture: picture, Box: look.Box, State: look.Reads})
	}
	return looks.New(all)
}
