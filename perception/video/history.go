package video

import (
	"cmp"
	"context"
	"image"
	"slices"
	"time"

	"tci/core"
)

// LabelReader finds a picture's parts, and reads what is printed on them.
type LabelReader interface {
	Read(ctx context.Context, picture *image.RGBA) ([]core.Label, error)
}

// History is what happened in a clip.
type History struct {
	*Clip
	// Surfaces has the best view of a panel first.
	Surfaces []*Surface
	// Actions are in order.
	Actions []Action
}

// A smaller picture holds nothing that could be followed.
const leastSide = 64

// History follows the clip's panels. With no reader, parts have no names and displays no text, which takes half the time.
func (c *Clip) History(ctx context.Context, reader LabelReader) (h *History, err error) {
	h = &History{Clip: c}
	if min(c.canvas.X, c.canvas.Y) < leastSide {
		return h, nil
	}
	if h.Surfaces, err = c.surfaces(ctx); err != nil {
		return nil, err
	}
	for _, s := range h.Surfaces {
		if err := s.study(ctx, reader); err != nil {
			return nil, err
		}
	}
	h.findActions()
	return h, nil
}

// HasPanel reports whether any control, lamp or display was found.
func (h *History) HasPanel() bool { return slices.ContainsFunc(h.Surfaces, (*Surface).IsPanel) }

// IsPanel is true of a surface with a part that was found for sure, or that gave itself away by lighting up or by its digits.
func (s *Surface) IsPanel() bool {
	return slices.ContainsFunc(s.Labels, func(l core.Label) bool { return l.Kind != core.KindText && !l.Faint })
}

func (s *Surface) study(ctx context.Context, reader LabelReader) error {
	if err := s.scan(ctx); err != nil {
		return err
	}
	if err := s.findParts(ctx, reader); err != nil {
		return err
	}
	if err := s.follow(ctx, s.Parts); err != nil {
		return err
	}
	if err := s.readDisplays(ctx, reader); err != nil {
		return err
	}
	s.weed()
	return s.nameParts(ctx, reader)
}

// findParts takes the labels of the clearest frame, and then the changed places that none of those accounts for.
func (s *Surface) findParts(ctx context.Context, reader LabelReader) error {
	const mostProposed = 32
	if err := s.readLabels(ctx, reader); err != nil {
		return err
	}
	for _, label := range s.Labels {
		s.addLabelled(label)
	}
	proposed := 0
	for _, spot := range heaviest(s.changed, len(s.changed)) {
		box := core.BoxOf(spot.box.Inset(-2).Intersect(image.Rectangle{Max: s.Canvas}))
		known := slices.ContainsFunc(s.Parts, func(p *Part) bool {
			// A lamp on a screen or on a large key would be too small a share of that.
			dwarfed := p.Kind != core.KindDisplay && p.Box.Area() > 40*box.Area()
			return box.Inside(core.BoxOf(p.Box.Rect().Inset(-3))) > 0.6 && !dwarfed || !p.proposed && p.Box.Inside(box) > 0.7 && box.Area() < 3*p.Box.Area()
		})
		if !known && proposed < mostProposed {
			s.Parts, proposed = append(s.Parts, &Part{Surface: s, Box: box, proposed: true}), proposed+1
		}
	}
	return nil
}

// weed takes out the changes that light on steel, or depth, gives as the camera moves.
func (s *Surface) weed() {
	const together, many = 700 * time.Millisecond, 3
	var whites []*State
	for _, p := range s.Parts {
		if p.Kind != core.KindDisplay {
			whites = append(whites, filter(p.States, func(state *State) bool { return state.Became != "" && state.change.white() })...)
		}
	}
	for _, p := range s.Parts {
		if p.Kind == core.KindDisplay {
			continue
		}
		p.merge(func(_, next *State) bool {
			d := next.change
			if next.Value == core.Moving {
				return !p.proposed || !p.Box.Rect().Overlaps(s.panel)
			}
			sheen := d.white() && len(filter(whites, func(other *State) bool { return (other.From - next.From).Abs() < together })) >= many
			return sheen || next.Became == Changed && !p.plainly(d)
		})
		p.nameLampStates()
	}
	s.Parts = filter(s.Parts, func(p *Part) bool { return !p.proposed || p.isNews() })
	for _, p := range s.Parts {
		if p.Kind == "" && slices.ContainsFunc(p.States, func(state *State) bool { return state.switched() || state.Value == core.Blinking }) {
			p.Kind = core.KindLamp
		}
		if p.proposed && p.Kind != "" {
			s.Labels = append(s.Labels, core.Label{Kind: p.Kind, Box: p.Box, Outline: p.Box})
		}
	}
}

// plainly reports whether a change that is no lamp's is strong enough to be the part's own.
func (p *Part) plainly(d difference) bool {
	if p.Kind == core.KindKey || p.Kind == core.KindPlate || p.Kind == core.KindLamp {
		return d.share > 0.2 && !d.intrudes
	}
	return !p.proposed || d.levels > 35 && d.pixels > 25 && p.Box.Rect().Overlaps(p.Surface.panel)
}

// isNews is true of a proposed part that was seen well on both sides of some change, where no other part tells of that.
func (p *Part) isNews() bool {
	const fewest = 3
	if len(filter(p.States, func(state *State) bool { return state.Frames() >= fewest })) < 2 {
		return false
	}
	return p.Kind == core.KindDisplay || !slices.ContainsFunc(p.Surface.Parts, func(other *Part) bool {
		leads := !other.proposed || cmp.Or(other.Box.Area()-p.Box.Area(), other.Box[0]-p.Box[0]) > 0
		return other != p && leads && len(other.States) > 1 && other.Box.Gap(p.Box) <= cell && other.changesWith(p)
	})
}

// changesWith reports whether a part changes each time that another does.
func (p *Part) changesWith(other *Part) bool {
	for n, state := range other.States[1:] {
		from, to := other.States[n].To, state.From
		met := false
		for k, own := range p.States[1:] {
			met = met || p.States[k].To <= to+period && from <= own.From+period
		}
		if !met {
			return false
		}
	}
	return true
}
