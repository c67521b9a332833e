package video

import (
	"cmp"
	"context"
	"image"
	"slices"
	"time"

	"tci/core"
	"tci/perception/nets"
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
	for n, s := range h.Surfaces {
		if err := s.study(ctx, reader, n == 0); err != nil {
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

func (s *Surface) study(ctx context.Context, reader LabelReader, leads bool) error {
	if err := s.scan(ctx); err != nil {
		return err
	}
	// The walls that a camera passes are not worth the label reader's time.
	if !leads && len(s.Touches) == 0 && !slices.ContainsFunc(s.detections, func(d nets.Detection) bool { return d.Sure }) {
		if s.changed = filter(s.changed, s.mayBeAPart); len(s.changed) == 0 {
			return nil
		}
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
	const mostProposed = 16
	if err := s.readLabels(ctx, reader); err != nil {
		return err
	}
	for _, label := range s.Labels {
		s.addLabelled(label)
	}
	proposed := 0
	for _, spot := range heaviest(filter(s.changed, s.mayBeAPart), len(s.changed)) {
		box := core.BoxOf(spot.box.Inset(-2).Intersect(image.Rectangle{Max: s.Canvas}))
		known := slices.ContainsFunc(s.Parts, func(p *Part) bool {
			// A lamp on a screen or on a large key would be too small a share of that.
			dwarfed := p.Kind != core.KindDisplay && p.Box.Area() > 14*box.Area()
			return box.Inside(core.BoxOf(p.Box.Rect().Inset(-3))) > 0.6 && !dwarfed || !p.proposed && p.Box.Inside(box) > 0.7 && box.Area() < 3*p.Box.Area()
		})
		if !known && proposed < mostProposed {
			s.Parts, proposed = append(s.Parts, &Part{Surface: s, Box: box, proposed: true}), proposed+1
		}
	}
	return nil
}

// mayBeAPart is false of a spot that runs out of the canvas, or along an edge. Such spots are where depth has moved things.
func (s *Surface) mayBeAPart(found spot) bool {
	const leastWeight, thinnest = 250, 7
	size := found.box.Size()
	return found.weight >= leastWeight && found.box.In(image.Rectangle{Max: s.Canvas}.Inset(3*cell)) && max(size.X, size.Y) < thinnest*max(min(size.X, size.Y), 8)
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
				return !p.proposed || !p.Box.Rect().In(s.panel) || next.To-next.From < time.Second || s.HandIn(next.To, next.To)
			}
			sheen := d.white() && len(filter(whites, func(other *State) bool { return (other.From - next.From).Abs() < together })) >= many
			return sheen || !p.plainly(next)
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

// plainly reports whether the change that began a state is strong enough, and confined enough, to be the part's own.
func (p *Part) plainly(state *State) bool {
	d, onPanel := state.change, p.Box.Rect().In(p.Surface.panel)
	switch {
	case state.Became != Changed && !p.proposed:
		return true
	case state.Became != Changed:
		return (d.ring < 0.12 || d.brightest > 220 && d.ring < 0.4) && (onPanel && d.levels > 30 || d.levels > 50 && !d.white())
	case p.proposed:
		return onPanel && !d.skin && d.ring < 0.04 && d.levels > 40 && d.pixels > 25
	case p.Kind.Control() && p.Kind != core.KindKey:
		return d.ring < 0.1 && d.levels > 25
	}
	return d.share > 0.2 && !d.skin && d.ring < 0.05 && d.levels > 30
}

// isNews is true of a proposed part that was seen well on both sides of some change, where no other part tells of that.
func (p *Part) isNews() bool {
	const fewest = 3
	if len(filter(p.States, func(state *State) bool { return state.Frames() >= fewest })) < 2 {
		return false
	}
	return p.Kind == core.KindDisplay || !slices.ContainsFunc(p.Surface.Parts, func(other *Part) bool {
		leads := !other.proposed || cmp.Or(other.Box.Area()-p.Box.Area(), other.Box[0]-p.Box[0]) > 0
		return other != p && leads && len(other.States) > 1 && other.Box.Gap(p.Box) <= 2*cell && other.changesWith(p)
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
