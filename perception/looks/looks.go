package looks

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"

	"tci/core"
	"tci/perception/internal/plane"
)

// leastSide is that of the smallest picture that is used.
const leastSide = 32

// Look is a whole frame, with the box of a thing in it.
type Look struct {
	Picture *image.RGBA
	Box     core.Box
	// State is "" if it is not known.
	State string
}

// Matcher finds one control, or the subject of one check, by its looks. It never changes, is safe for concurrent use,
// and keeps its pictures but no C memory.
type Matcher struct{ looks []prepared }

// Sighting is a thing's place and state in one frame.
type Sighting struct {
	// Found is false if it is out of view, or could be one of its neighbours.
	Found bool
	Box   core.Box
	// Like has the indices of the looks that the object now matches, best first. They share one state. It is empty if none
	// matches, or if looks of different states do.
	Like []int
}

// New takes one look or more, whose boxes lie at least partly in their pictures.
func New(looks []Look) (*Matcher, error) {
	if len(looks) == 0 {
		return nil, errors.New("a thing needs at least one look")
	}
	m := &Matcher{}
	for i, look := range looks {
		ready, err := look.prepare()
		if err != nil {
			return nil, fmt.Errorf("look %d: %w", i+1, err)
		}
		m.looks = append(m.looks, ready)
	}
	return m, nil
}

func usable(picture *image.RGBA) bool {
	return picture != nil && min(picture.Rect.Dx(), picture.Rect.Dy()) >= leastSide
}

func (l Look) prepare() (prepared, error) {
	if !usable(l.Picture) {
		return prepared{}, fmt.Errorf("the picture is missing, or under %d pixels on a side", leastSide)
	}
	bounds := l.Picture.Rect
	ready := prepared{picture: plane.Packed(l.Picture), box: l.Box.Rect().Intersect(bounds).Sub(bounds.Min), state: l.State}
	if ready.box.Empty() {
		return ready, fmt.Errorf("the box %d,%d,%d,%d covers nothing of the %d x %d picture",
			l.Box[0], l.Box[1], l.Box[2], l.Box[3], bounds.Dx(), bounds.Dy())
	}
	reference := ready.reference()
	defer reference.Close()
	ready.keypoints = reference.Describe()
	return ready, nil
}

// In finds the object in a frame. It is not found if two looks match about equally well in different places.
func (m *Matcher) In(frame *image.RGBA) Sighting {
	const clearly = 0.1
	if !usable(frame) {
		return Sighting{}
	}
	packed := plane.Packed(frame)
	pyramid := plane.PyramidOf(packed)
	defer pyramid.Close()
	locations := make([]location, len(m.looks))
	for i, look := range m.looks {
		locations[i] = look.locate(pyramid)
	}
	best := slices.MaxFunc(locations, func(a, b location) int { return cmp.Compare(a.score, b.score) })
	rival := func(p location) bool { return p.score > best.score-clearly && !p.agrees(best) }
	if best.score == 0 || slices.ContainsFunc(locations, rival) {
		return Sighting{}
	}
	distances := map[int]float64{}
	for i, p := range locations {
		if p.score > 0 && p.agrees(best) {
			distances[i] = m.looks[i].distance(packed, pyramid, p)
		}
	}
	like := m.like(distances)
	if len(like) > 0 {
		best = locations[like[0]]
	}
	return Sighting{Found: true, Box: core.BoxOf(best.box.Add(frame.Rect.Min).Intersect(frame.Rect)), Like: like}
}

// like returns the looks whose distance is under 1, nearest first. Looks of a known state displace those of an unknown
// one. If two known states both match, it returns none.
func (m *Matcher) like(distances map[int]float64) (like []int) {
	state := ""
	for i, look := range m.looks {
		if distance, placed := distances[i]; !placed || distance >= 1 {
			continue
		}
		if look.state != "" && state != "" && look.state != state {
			return nil
		}
		like, state = append(like, i), cmp.Or(state, look.state)
	}
	like = slices.DeleteFunc(like, func(i int) bool { return m.looks[i].state != state })
	slices.SortStableFunc(like, func(a, b int) int { return cmp.Compare(distances[a], distances[b]) })
	return like
}

// Carry returns where a look's box is in another frame, whatever its state there.
func Carry(look Look, frame *image.RGBA) (core.Box, bool) {
	matcher, err := New([]Look{look})
	if err != nil {
		return core.Box{}, false
	}
	seen := matcher.In(frame)
	return seen.Box, seen.Found
}
