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
	screens []described
	finder  recognise.Index
}

// Recognise returns the screens that a frame shows, the best first. With a
// place, panels that name another place are left out.
func (m *Memory) Recognise(frame *image.RGBA, place string) ([]View, error) {
	views, err := m.recognise(frame, place)
	// Another process may have replaced a picture since the folder was read.
	if err != nil && m.reload() == nil {
		return m.recognise(frame, place)
	}
	return views, err
}

func (m *Memory) recognise(frame *image.RGBA, place string) ([]View, error) {
	var screens []described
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
	matches, err := x.finder.Find(frame)
	var views []View
	for _, match := range matches {
		d := screens[match.Entry]
		views = append(views, View{Panel: d.panel, Screen: d.screen, Match: match, memory: m, frame: frame})
	}
	return views, err
}

// indexOf keeps an index for as long as its pictures and boxes stay, which most learning leaves alone.
func (m *Memory) indexOf(screens []described, place string) (*index, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if x := m.indexes[place]; x != nil && slices.EqualFunc(x.screens, screens, sameEntry) {
		return x, nil
	}
	x := &index{screens: screens}
	for _, d := range screens {
		picture := func() (*image.RGBA, error) { return m.pictures.load(d.path) }
		if _, err := x.finder.Add(recognise.Entry{Features: d.data, Picture: picture, Parts: d.screen.Parts(), Varies: d.varying(), Panel: d.panel.Name}); err != nil {
			return nil, err
		}
	}
	m.indexes[place] = x
	return x, nil
}

func sameEntry(a, b described) bool {
	return a.path == b.path && a.digest == b.digest &&
		slices.Equal(a.screen.Parts(), b.screen.Parts()) && slices.Equal(a.varying(), b.varying())
}

// varying includes the switches and knobs of a panel with one screen, which is that screen whichever way they stand.
func (d described) varying() []core.Box {
	s := d.screen
	boxes := slices.Concat(boxesOf(s.Lamps), boxesOf(s.Displays), s.Varies)
	for _, control := range s.Controls {
		if kind := planner.KindNamed(control.Name); len(d.panel.Screens) == 1 && (kind.TwoEnded() || kind == core.KindKnob) {
			box := control.Box.Rect()
			boxes = append(boxes, core.BoxOf(box.Inset(-max(box.Dx(), box.Dy())/4)))
		}
	}
	return boxes
}

func boxesOf(regions []core.Region) (boxes []core.Box) {
	for _, r := range regions {
		boxes = append(boxes, r.Box)
	}
	return boxes
}
