package recognise

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"sync"

	"tci/perception/internal/plane"
)

// model is an entry's pixels, ready to be compared.
type model struct {
	*entry
	core, face image.Rectangle
	// sheets show the face and its surround, from the finest to the coarsest.
	sheets []*sheet
}

// sheet is a model at one size.
type sheet struct {
	level
	colours colours
	// These are in its own pixels.
	core, face    image.Rectangle
	parts, varies []image.Rectangle
	edges         func() []edge
}

func newModel(e *entry) (*model, error) {
	const finest = 480_000 // Pixels.
	picture, err := e.picture()
	if err == nil && (picture == nil || picture.Rect.Size() != e.bounds.Max) {
		err = errors.New("it is not the one that was described")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use a stored picture: %w", err)
	}
	picture = packed(picture)
	rgb := channels(picture, e.reach)
	core, face, surround := e.outline(rgb)
	if surround != e.reach {
		rgb = channels(picture, surround)
	}
	m, levels := &model{entry: e, core: core, face: face}, newPyramid(level{brightness(picture, surround), plane.Into(surround)})
	for i := len(levels) - len(levels.within(finest)); i < len(levels); i++ {
		m.sheets = append(m.sheets, m.newSheet(levels[i], coloursAt(rgb, i)))
	}
	return m, nil
}

func (m *model) newSheet(l level, c colours) *sheet {
	s := &sheet{level: l, colours: c, core: l.from.Bounds(m.core), face: l.from.Bounds(m.face)}
	for _, r := range m.parts {
		s.parts = append(s.parts, l.from.Bounds(r))
	}
	for _, r := range m.varies {
		s.varies = append(s.varies, l.from.Bounds(r))
	}
	s.edges = sync.OnceValue(s.findEdges)
	return s
}

// cache keeps the models that were used last. Each takes at most about 4 MB.
type cache struct {
	mu     sync.Mutex
	models []*model // The newest is last.
}

const keptModels = 24

func (c *cache) get(e *entry) (*model, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.models, func(m *model) bool { return m.entry == e }); i >= 0 {
		m := c.models[i]
		c.models = append(slices.Delete(c.models, i, i+1), m)
		return m, nil
	}
	m, err := newModel(e)
	if err != nil {
		return nil, err
	}
	if c.models = append(c.models, m); len(c.models) > keptModels {
		c.models = slices.Delete(c.models, 0, 1)
	}
	return m, nil
}
