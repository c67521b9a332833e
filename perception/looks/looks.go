package looks

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"

	"tci/core"
)

// Look is a whole frame, with the box of a thing in it.
type Look struct {
	Picture *image.RGBA
	Box     core.Box
	// State is "" if it is not known.
	State string
}

// Thing is a control, or the subject of a check. It never changes, is safe for
// concurrent use, and keeps neither the pictures nor any C memory.
type Thing struct{ looks []stored }

type stored struct {
	*shape
	face  *face
	state string
}

// Sighting is a thing's place and state in one frame.
type Sighting struct {
	// Found is false if it is out of view, or could be one of its neighbours.
	Found bool
	Box   core.Box
	// Like has the indices of the looks that it now looks like, best first. They
	// share one state. It is empty if there is none, or if that is unsure.
	Like []int
}

// New takes one look or more, whose boxes lie at least partly in their pictures.
func New(looks []Look) (*Thing, error) {
	if len(looks) == 0 {
		return nil, errors.New("a thing needs at least one look")
	}
	t := &Thing{}
	for i, look := range looks {
		v, box, err := look.view()
		if err != nil {
			return nil, fmt.Errorf("look %d: %w", i+1, err)
		}
		t.looks = append(t.looks, stored{shapeOf(v, box), faceOf(v, box), look.State})
	}
	return t, nil
}

func (l Look) view() (*view, image.Rectangle, error) {
	v := viewOf(l.Picture)
	if v == nil {
		return nil, image.Rectangle{}, fmt.Errorf("the picture is missing, or under %d pixels on a side", leastSide)
	}
	box := l.Box.Rect().Intersect(l.Picture.Rect)
	if box.Empty() {
		return nil, box, fmt.Errorf("the box %d,%d,%d,%d covers nothing of the %d x %d picture", l.Box[0], l.Box[1], l.Box[2], l.Box[3], l.Picture.Rect.Dx(), l.Picture.Rect.Dy())
	}
	return v, v.inward(box), nil
}

// In finds the thing in a frame.
func (t *Thing) In(frame *image.RGBA) Sighting {
	v := viewOf(frame)
	if v == nil {
		return Sighting{}
	}
	shapes := make([]*shape, len(t.looks))
	for i, look := range t.looks {
		shapes[i] = look.shape
	}
	best, places := locate(shapes, v)
	if best == nil {
		return Sighting{}
	}
	like := t.like(v, places)
	if len(like) > 0 {
		best = places[like[0]]
	}
	return Sighting{Found: true, Box: v.outward(best.box()), Like: like}
}

// like compares each look that has a place. One of a known state comes before
// any of an unknown one, and two known states that both fit leave it unsure.
func (t *Thing) like(v *view, places []*place) (like []int) {
	state, distances := "", make([]float64, len(places))
	for i, p := range places {
		if p == nil {
			continue
		}
		if distances[i] = t.looks[i].face.distance(v, p); distances[i] >= 1 {
			continue
		}
		if own := t.looks[i].state; own != "" && state != "" && own != state {
			return nil
		}
		like, state = append(like, i), cmp.Or(state, t.looks[i].state)
	}
	like = slices.DeleteFunc(like, func(i int) bool { return t.looks[i].state != state })
	slices.SortStableFunc(like, func(a, b int) int { return cmp.Compare(distances[a], distances[b]) })
	return like
}

// Carry returns where a look's box is in another frame, whatever its state there.
func Carry(look Look, frame *image.RGBA) (core.Box, bool) {
	from, box, err := look.view()
	to := viewOf(frame)
	if err != nil || to == nil {
		return core.Box{}, false
	}
	best, _ := locate([]*shape{shapeOf(from, box)}, to)
	if best == nil {
		return core.Box{}, false
	}
	return to.outward(best.box()), true
}
