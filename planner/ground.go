package planner

import (
	"context"
	"fmt"
	"slices"

	"tci/core"
)

// Grounding is where a control is, and which source found it.
type Grounding struct {
	Found  bool     `json:"found"`
	Box    core.Box `json:"box,omitzero"`
	Source string   `json:"source"`
	// Note says why nothing was found, or why the model was overruled.
	Note string `json:"note,omitempty"`
	// Named is true if the label reader read the target's name there.
	Named bool `json:"named,omitempty"`
	// Confirmed is true if a detected control agrees with a model's box, which is then a second opinion.
	Confirmed bool `json:"confirmed,omitempty"`
	// Kind is what was detected there, if anything.
	Kind core.LabelKind `json:"kind,omitempty"`
	// Several is true of a switch plate with more than one rocker. It can be approached, and must not be pressed.
	Several bool `json:"several,omitempty"`
	// Ambiguous is true if the target was not found, but may well be in view.
	Ambiguous bool `json:"-"`
	// Closer is the area to approach, when the controls are too small to tell apart. Found is then false.
	Closer core.Box `json:"closer,omitzero"`
}

// Ground finds a control. If a model can point, it does, and the on-board networks check what lies
// under its point, since a wrong press is much worse than "not found".
func (p *Planner) Ground(ctx context.Context, frame core.Frame, target string) (Grounding, error) {
	if err := p.canPoint(); err != nil {
		return Grounding{}, err
	}
	if p.Pointing == nil {
		return p.groundOnBoard(ctx, frame, target)
	}
	hint, err := p.point(ctx, frame, core.Box{}, target)
	if err != nil {
		return Grounding{}, err
	}
	return p.GroundAt(ctx, frame, target, hint)
}

// Confirm checks a box that was tracked from another frame, with the on-board networks alone. It is found only if they agree.
func (p *Planner) Confirm(ctx context.Context, frame core.Frame, target string, hint Hint) (Grounding, error) {
	found, err := p.crossCheck(ctx, frame, target, hint.grounding())
	found.Found = found.Found && found.Confirmed
	return found, err
}

// GroundAt is Ground, from a box that the model has given already.
func (p *Planner) GroundAt(ctx context.Context, frame core.Frame, target string, hint Hint) (Grounding, error) {
	pointed := hint.grounding()
	if p.Plain {
		return pointed, nil
	}
	coarse := hint.zoomable && hint.Box.LongSide()*coarseShare < frame.Bounds().LongSide()
	found, err := p.crossCheck(ctx, frame, target, pointed)
	// A small box is asked for again on a crop, unless the on-board networks have confirmed it.
	if err == nil && coarse && found.Found && !found.Confirmed && !found.Named {
		if pointed, err = p.pointAgain(ctx, frame, target, pointed); err == nil {
			found, err = p.crossCheck(ctx, frame, target, pointed)
		}
	}
	switch {
	case err != nil:
		return Grounding{}, err
	case found.Source == core.SourceLabels:
		p.Credit(core.SourceLabels)
	case coarse && found.Found && !found.Named && found.Box.LongSide() < leastControl:
		return comeCloser(found.Source, found.Box), nil
	}
	return found, nil
}

// groundOnBoard lets a model that cannot point choose among the detected controls, if the target is not found otherwise.
func (p *Planner) groundOnBoard(ctx context.Context, frame core.Frame, target string) (Grounding, error) {
	if p.onBoardReader() == nil {
		return Grounding{Source: core.SourceMemory, Note: "no stored panel shows it, and nothing else can point"}, nil
	}
	seen, err := p.scan(ctx, frame, core.Box{})
	if err != nil {
		return Grounding{}, err
	}
	found := seen.find(target, false)
	if !found.Found && found.Closer == (core.Box{}) && p.Reading != nil && !p.Plain {
		if chosen, err := p.chooseLettered(ctx, frame, target, seen); err != nil || chosen.Found {
			return chosen, err
		}
	}
	p.Credit(core.SourceLabels)
	return found, nil
}

// Locate finds the subject of a check, such as a display or a key's lamp, and asks no model.
func (p *Planner) Locate(ctx context.Context, frame core.Frame, subject string) (Grounding, error) {
	if p.onBoardReader() == nil {
		return Grounding{Source: core.SourceLabels, Note: "there is no label reader"}, nil
	}
	seen, err := p.scan(ctx, frame, core.Box{})
	return seen.find(subject, true), err
}

// crossCheck compares a model's box with what the on-board networks find, and snaps the box to the detected control.
func (p *Planner) crossCheck(ctx context.Context, frame core.Frame, target string, pointed Grounding) (Grounding, error) {
	if p.onBoardReader() == nil {
		return pointed, nil
	}
	seen, err := p.scan(ctx, frame, pointed.Box)
	if err != nil {
		return Grounding{}, err
	}
	own, wanted := seen.find(target, false), nameIn(target)
	if !pointed.Found {
		// A printed name outweighs a model's miss. A guess from a part's kind does not.
		if own.Named {
			return own, nil
		}
		return pointed, nil
	}
	under := namesAt(seen.all, pointed.Box.Centre())
	onItsLabel := slices.ContainsFunc(under, func(c candidate) bool { return c.Box == own.Box })
	agrees := own.Found && (own.Box.Contains(pointed.Box.Centre()) || onItsLabel)
	if objection := objectionTo(pointed.Box, wanted, under, own); objection != "" && !agrees {
		if own.Found && !own.Named {
			own = Grounding{Source: core.SourceLabels}
		}
		own.Note = pointed.Source + " pointed " + objection
		return own, nil
	}
	bearsName := core.Filter(under, func(c candidate) bool {
		return !c.Inert && (wanted.is(c) || (agrees && own.Named && c.Box == own.Box))
	})
	pointed.Named = len(bearsName) > 0
	if pointed.Named && bearsName[0].onControl() {
		pointed.Box = bearsName[0].Box
	} else {
		pointed.Box = seen.snapped(pointed.Box)
	}
	pointed.Kind, pointed.Confirmed = seen.kindAt(pointed.Box), pointed.Named || (agrees && !own.Several)
	return pointed, nil
}

// objectionTo says what is wrong with a model's box, or returns "". under is what is printed at the
// box, and own is where the on-board networks found the target.
func objectionTo(box core.Box, wanted name, under []candidate, own Grounding) string {
	for _, c := range under {
		switch {
		case wanted.is(c) && c.Inert:
			return fmt.Sprintf("at %q on a display or plate", c.Text)
		// Loose text may be a caption of the control that the model means, so only an exact name rules it out.
		case !slices.ContainsFunc(under, wanted.couldBe) && (own.Named || (wanted.excludes(c) && (c.Kind.Control() || wanted.exact()))):
			return fmt.Sprintf("at %q", c.Text)
		}
	}
	// A label on no detected control may belong to a control beside it that the detector missed.
	besideLooseLabel := !own.Kind.Control() && box.Gap(own.Box) < box.ShortSide()
	if own.Named && wanted.exact() && !besideLooseLabel {
		return "away from its label"
	}
	return ""
}

// snapped returns the detected control that a box was plainly meant for, or else the box.
func (s frameScan) snapped(box core.Box) core.Box {
	// The threshold is above a half, so that a box on half of a rocker is not snapped to the whole rocker.
	best, most := box, 0.55
	for _, c := range s.all {
		if share := c.Box.IoU(box); c.onControl() && share > most {
			best, most = c.Box, share
			// The detector often stops short of a rocker's raised end, which would put a press on its pivot.
			for i := range best {
				if beyond := (box[i] - best[i]) * (i/2*2 - 1); c.Kind.TwoEnded() && beyond > c.Box.LongSide()/8 {
					best[i] = (best[i] + box[i]) / 2
				}
			}
		}
	}
	return best
}
