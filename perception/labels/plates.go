package labels

import (
	"slices"

	"tci/core"
	"tci/perception/nets"
)

// side is a direction from a name to its button.
type side struct{ x, y int }

var right, below = side{1, 0}, side{0, 1}

func (s side) opposite() side { return side{-s.x, -s.y} }

// step returns how far one box's centre lies from another's on this side, and how far out of line.
func (s side) step(from, to core.Box) (along, across int) {
	x, y := to.Centre()[0]-from.Centre()[0], to.Centre()[1]-from.Centre()[1]
	return x*s.x + y*s.y, core.Abs(x*s.y + y*s.x)
}

// pairing has the control that each name would get, if the controls were all on one side.
type pairing map[*part]*part

// assignButtons gives each name plate and caption the control that it stands beside.
func assignButtons(parts []*part) {
	named := core.Filter(parts, func(p *part) bool { return len(p.lines) > 0 && !p.inert })
	framed := core.Filter(named, (*part).bearsName)
	plates := pairings(framed, core.Filter(parts, func(p *part) bool { return p.bearsName() && p.blank() }))
	for _, p := range framed {
		if isPlate(p, framed, plates[0]) {
			p.kind = core.KindPlate
			chooseButton(p, plates)
		}
	}
	// A button may repeat its plate's name.
	for _, p := range core.Filter(framed, func(p *part) bool { return p.kind == core.KindPlate && p.button == core.Box{} }) {
		twin := smallest(framed, func(key *part) bool { return key.kind == core.KindKey && sameName(p, key) && p.isSiblingOf(key) })
		if twin != nil {
			p.button, p.inert = twin.box, false
		}
	}
	promoteLamps(parts)
	// A caption may also name a key that bears an icon.
	free := core.Filter(parts, func(p *part) bool {
		iconOnly := p.kind.Control() && (len(p.lines) == 0 || p.lines[0].Symbol != "" || p.lines[0].Confidence < firm)
		return p.sure && (p.blank() || iconOnly) && !slices.ContainsFunc(framed, func(plate *part) bool { return plate.button == p.box })
	})
	for _, p := range framed {
		if p.isOnlyACaption(free) {
			p.kind = core.KindText
		}
	}
	captions := core.Filter(named, func(p *part) bool {
		const mostWords = 3
		return p.kind == core.KindText && len(core.Words(p.lines[0].Text)) <= mostWords
	})
	sides := pairings(captions, free)
	for _, p := range captions {
		chooseButton(p, sides)
	}
	for _, p := range captions {
		// If the detector missed a caption's key, the caption must not be given the next row's key.
		if p.button != (core.Box{}) && slices.ContainsFunc(captions, p.isOutbidBy) {
			p.button, p.inert = core.Box{}, true
		}
	}
	// What the detector took for a name plate, with no button beside it, is a key.
	for _, p := range parts {
		if p.kind == core.KindPlate && p.button == (core.Box{}) && !p.inert && len(plates[0]) < 2 {
			p.kind = core.KindKey
		}
	}
}

// isOutbidBy reports whether another caption is clearly nearer to this caption's control, and names no other control.
func (p *part) isOutbidBy(other *part) bool {
	free := other.button == core.Box{} || other.button == p.button
	return other != p && free && alikeInHeight(p.box, other.box) && 3*other.box.Gap(p.button)+height(p.box)/4 < p.box.Gap(p.button)
}

func alikeInHeight(a, b core.Box) bool {
	return 10*max(height(a), height(b)) <= 14*min(height(a), height(b))
}

// promoteLamps turns detected lamps into blank keys, where three or more parts of one size each have a caption and are
// taller than its print. Pale keys look like lamps to the detector.
func promoteLamps(parts []*part) {
	captioned := core.Filter(parts, func(p *part) bool {
		return (p.kind == core.KindLamp || p.blank()) && slices.ContainsFunc(parts, func(caption *part) bool {
			isCaption := caption.kind == core.KindText && len(caption.lines) > 0
			return isCaption && 2*caption.box.Gap(p.box) < height(caption.box) && 4*height(p.box) > 5*height(caption.lines[0].Box)
		})
	})
	for _, p := range captioned {
		if p.kind == core.KindLamp && len(core.Filter(captioned, func(other *part) bool { return alike(p.box, other.box) })) >= 3 {
			p.kind, p.sure, p.key.Name = core.KindKey, true, nets.Blank
		}
	}
}

// isOnlyACaption reports whether a detected key is no more than a word, with a blank control next to it.
func (p *part) isOnlyACaption(controls []*part) bool {
	line := p.lines[0]
	if p.kind != core.KindKey || len(p.lines) > 1 || isShort(line.Text) || p.box.Inside(line.Box) < 0.55 {
		return false
	}
	return len(pairings([]*part{{box: line.Box, lines: p.lines}}, core.Filter(controls, (*part).blank))[0]) > 0
}

// pairings pairs names with controls on each of the four sides. The side that serves the most names comes first, since
// the wrong side leaves a name over at the end of each row.
func pairings(names, controls []*part) (all []pairing) {
	for _, s := range []side{right, right.opposite(), below, below.opposite()} {
		buttons := pairing{}
		for _, name := range names {
			if button := beside(name, s, controls); button != nil {
				buttons[name] = button
			}
		}
		all = append(all, buttons)
	}
	slices.SortStableFunc(all, func(a, b pairing) int { return len(b) - len(a) })
	return all
}

// isPlate reports whether p is a name plate: most parts of its size have a blank key on the same side. A single blank
// among named keys is only a spare.
func isPlate(p *part, framed []*part, buttons pairing) bool {
	like := core.Filter(framed, func(other *part) bool { return alike(p.box, other.box) })
	served := len(core.Filter(like, func(other *part) bool { return buttons[other] != nil }))
	// In a large panel the detector misses many buttons, so a third will do: spares are never that many.
	most, many := served >= 2 && served*10 >= len(like)*6, served >= 5 && served*3 >= len(like)
	return most || many || (p.kind == core.KindPlate && buttons[p] != nil)
}

// chooseButton picks a name's control from the pairings. If they leave it ambiguous, the name is marked inert.
func chooseButton(p *part, sides []pairing) {
	var found []core.Box
	for _, buttons := range sides {
		if button := buttons[p]; button != nil {
			found = append(found, button.box)
		}
	}
	slices.SortStableFunc(found, func(a, b core.Box) int { return p.box.Gap(a) - p.box.Gap(b) })
	usual := sides[0][p]
	clearlyNearest := len(found) == 1 || (len(found) > 1 && 2*p.box.Gap(found[0])+2 < p.box.Gap(found[1]))
	switch {
	// The commonest side wins, unless a key on another side is clearly nearer: one missed key can tip the count.
	case usual != nil && len(sides[0]) > len(sides[1]) && p.box.Gap(usual.box) <= p.box.Gap(found[0])+height(usual.box)/4:
		p.button = usual.box
	// The nearest key wins, unless most names keep to one side and this name's only key is on another, and so is a neighbour's.
	case clearlyNearest && (len(found) > 1 || len(sides[0]) < 3 || (usual != nil && !p.bearsName())):
		p.button = found[0]
	default:
		p.inert = p.kind == core.KindPlate || len(found) > 0
	}
}

// beside returns the nearest control on one side of a name, if it is in line, near, and of a fitting size.
func beside(name *part, s side, controls []*part) (nearest *part) {
	size := name.box.ShortSide()
	if !name.bearsName() {
		size = min(height(name.lines[0].Box), 2*width(name.box))
	}
	for _, control := range controls {
		short, long := control.box.ShortSide(), control.box.LongSide()
		sized, reach := short*10 >= size*6 && (short <= 6*size || control.kind != core.KindKey), min(short, 2*size)
		if name.bearsName() {
			// Without an upper limit, a wall's tiles would be taken for the buttons of the keys next to them.
			sized = short*10 >= size*6 && short <= 2*size && long <= 2*name.box.LongSide()
			reach = min(short, size) * 3 / 4
		}
		// The words at a knob's or a switch's sides are its positions.
		sized = sized && (control.bearsName() || s.x == 0)
		along, across := s.step(name.box, control.box)
		gap := name.box.Gap(control.box)
		separate := !name.box.Contains(control.box.Centre()) && name.box.Inside(control.box) < 0.5
		inLine := separate && along > across && 3*across <= max(short, size)
		if sized && inLine && gap <= reach && (nearest == nil || gap < name.box.Gap(nearest.box)) {
			nearest = control
		}
	}
	return nearest
}

// alike reports whether two boxes have about the same width and height.
func alike(a, b core.Box) bool {
	return 10*max(width(a), width(b)) <= 14*min(width(a), width(b)) && alikeInHeight(a, b)
}
