package memory

import (
	"image"
	"slices"
	"strings"

	"tci/core"
	"tci/perception/recognise"
	"tci/planner"
)

// index has an entry for each of its screens, in order.
type index struct {
	screens []knownScreen
	finder  recognise.Index
}

// Recognise returns the screens that a frame shows, the best first. With a
// place, panels that name another place are left out.
func (m *Memory) Recognise(frame *image.RGBA, place string) ([]ScreenMatch, error) {
	matches, err := m.recognise(frame, place)
	// Another process may have replaced a picture since the folder was read.
	if err != nil && m.reload() == nil {
		return m.recognise(frame, place)
	}
	return matches, err
}

func (m *Memory) recognise(frame *image.RGBA, place string) ([]ScreenMatch, error) {
	var screens []knownScreen
	place = strings.TrimSpace(place)
	for _, f := range m.sorted() {
		if f.panel != nil && (place == "" || f.panel.Place == "" || strings.EqualFold(f.panel.Place, place)) {
			screens = append(screens, f.screens...)
		}
	}
	if len(screens) == 0 {
		return nil, nil
	}
	x, err := m.indexOf(screens, place)
	if err != nil {
		return nil, err
	}
	found, err := x.finder.Find(frame)
	var matches []ScreenMatch
	for _, each := range found {
		d := screens[each.Entry]
		matches = append(matches, ScreenMatch{Panel: d.panel, Screen: d.screen, Match: each, memory: m, frame: frame})
	}
	return matches, err
}

// indexOf returns the index of some screens. It is rebuilt only when their pictures or boxes change, which learning
// seldom does.
func (m *Memory) indexOf(screens []knownScreen, place string) (*index, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if x := m.indexes[place]; x != nil && slices.EqualFunc(x.screens, screens, sameEntry) {
		return x, nil
	}
	x := &index{screens: screens}
	for _, d := range screens {
		picture := func() (*image.RGBA, error) { return m.pictures.load(d.path) }
		entry := recognise.Entry{Features: d.data, Picture: picture, Parts: d.screen.Parts(), Varies: d.varying(), Panel: d.panel.Name}
		if _, err := x.finder.Add(entry); err != nil {
			return nil, err
		}
	}
	m.indexes[place] = x
	return x, nil
}

func sameEntry(a, b knownScreen) bool {
	return a.path == b.path && a.digest == b.digest &&
		slices.Equal(a.screen.Parts(), b.screen.Parts()) && slices.Equal(a.varying(), b.varying())
}

// varying returns the boxes that may differ while the screen is the same. On a panel with one screen, that includes its
// switches and knobs.
func (d knownScreen) varying() []core.Box {
	s := d.screen
	boxes := slices.Concat(boxesOf(s.Lamps), boxesOf(s.Displays), s.Varies)
	for _, control := range s.Controls {
		if kind := planner.KindNamed(control.Name); len(d.panel.Screens) == 1 && (kind.TwoEnded() || kind == core.KindKnob) {
			boxes = append(boxes, core.BoxOf(control.Box.Rect().Inset(-control.Box.LongSide()/4)))
		}
	}
	return boxes
}

func boxesOf(regions []core.Region) []core.Box {
	return core.Map(regions, func(r core.Region) core.Box { return r.Box })
}
