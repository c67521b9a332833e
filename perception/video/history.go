package video

import (
	"context"
	"image"
	"slices"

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
		if err := s.analyse(ctx, reader, n == 0); err != nil {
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

func (s *Surface) analyse(ctx context.Context, reader LabelReader, leads bool) error {
	if err := s.scan(ctx); err != nil {
		return err
	}
	// The walls that a camera passes are not worth the label reader's time.
	if !leads && len(s.Touches) == 0 && !slices.ContainsFunc(s.detections, func(d nets.Detection) bool { return d.Sure }) {
		if s.proposals = core.Filter(s.proposals, s.mayBeAPart); len(s.proposals) == 0 {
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
	s.dropFalseChanges()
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
	for _, found := range heaviest(core.Filter(s.proposals, s.mayBeAPart), len(s.proposals)) {
		box := core.BoxOf(found.box.Inset(-2).Intersect(s.bounds()))
		known := slices.ContainsFunc(s.Parts, func(p *Part) bool {
			// A lamp on a screen or on a large key would be too small a share of that.
			dwarfed := p.Kind != core.KindDisplay && p.Box.Area() > 14*box.Area()
			isItsHalo := !p.proposed && p.Box.Inside(box) > 0.7 && box.Area() < 3*p.Box.Area()
			return isItsHalo || box.Inside(core.BoxOf(p.Box.Rect().Inset(-3))) > 0.6 && !dwarfed
		})
		if !known && proposed < mostProposed {
			s.Parts, proposed = append(s.Parts, &Part{Surface: s, Box: box, proposed: true}), proposed+1
		}
	}
	return nil
}

// mayBeAPart is false for a proposal that is weak, long and thin, or at the canvas's edge. Those come from parallax.
func (s *Surface) mayBeAPart(found proposal) bool {
	const leastWeight, thinnest = 250, 7
	size := found.box.Size()
	compact := max(size.X, size.Y) < thinnest*max(min(size.X, size.Y), 8)
	return compact && found.weight >= leastWeight && found.box.In(s.bounds().Inset(3*cell))
}
