package planner

import (
	"cmp"
	"slices"
	"strings"

	"tci/core"
)

var controlKinds = []core.LabelKind{core.KindKey, core.KindRocker, core.KindLever, core.KindKnob, core.KindSlider}

// nouns has the kinds of part that each word may mean.
var nouns = map[string][]core.LabelKind{
	"button": {core.KindKey}, "key": {core.KindKey},
	"switch": {core.KindRocker, core.KindLever}, "lightswitch": {core.KindRocker, core.KindLever},
	"rocker": {core.KindRocker, core.KindLever}, "paddle": {core.KindRocker, core.KindLever},
	"toggle": {core.KindRocker, core.KindLever}, "lever": {core.KindRocker, core.KindLever},
	"plate": {core.KindSwitchPlate},
	"knob":  {core.KindKnob}, "dial": {core.KindKnob}, "dimmer": {core.KindKnob, core.KindSlider}, "slider": {core.KindSlider},
	"display": {core.KindDisplay}, "screen": {core.KindDisplay}, "readout": {core.KindDisplay},
	"lamp": {core.KindLamp}, "light": {core.KindLamp}, "led": {core.KindLamp}, "indicator": {core.KindLamp},
}

var (
	// These words do not tell one part from another of its kind.
	commonWords = strings.Fields("the a an s wall hand side most from row one status control rotary push panel")
	linkWords   = strings.Fields("of on in for")
	compounds   = strings.NewReplacer("'s ", " ", "-hand", "", "-most", "most", "top-", "top ", "bottom-", "bottom ")
)

// description is a target such as "the left rocker of the light switch", or "the Start lamp".
type description struct {
	noun   string
	kinds  []core.LabelKind
	places []string
	// qualifier is the other words before the noun, and owner those after "of" or "on".
	qualifier, owner string
}

func describe(target string) description {
	var d description
	var qualifier []string
	fields := strings.Fields(compounds.Replace(strings.ToLower(target)))
	for i, word := range fields {
		rest := without(fields[i+1:], slices.Concat(commonWords, placeWords))
		switch {
		case d.noun != "" && slices.Contains(linkWords, word) && len(rest) > 0:
			d.owner, d.qualifier = strings.Join(fields[i+1:], " "), strings.Join(qualifier, " ")
			return d
		case nouns[word] != nil:
			// The last noun is the head, as in "light switch", but a "rocker switch" is a rocker.
			if d.noun != "" && nouns[d.noun][0] == nouns[word][0] && d.noun != "light" {
				continue
			}
			if d.noun != "" {
				qualifier = append(qualifier, d.noun)
			}
			d.noun, d.kinds = word, nouns[word]
		case slices.Contains(placeWords, word):
			d.places = append(d.places, word)
		case !slices.Contains(commonWords, word) && (d.noun == "" || !slices.Contains(linkWords, word)):
			qualifier = append(qualifier, word)
		}
	}
	d.qualifier = strings.Join(qualifier, " ")
	return d
}

func (d description) is(kind core.LabelKind) bool { return slices.Contains(d.kinds, kind) }

// findByKind returns the parts that fit a description.
func findByKind(all []candidate, d description) []candidate {
	parts := partsOf(all, d.kinds...)
	switch {
	case d.noun == "":
		return nil
	case d.is(core.KindLamp):
		return findLamp(all, parts, d)
	}
	named := findCaption(all, cmp.Or(d.qualifier, d.owner))
	if len(named) == 1 && !d.is(core.KindKey) && len(d.places) == 0 {
		if beside := nearestPart(named[0], parts); len(beside) > 0 {
			return beside
		}
	}
	if !d.fitsAnyOfItsKind() {
		return nil
	}
	if d.is(core.KindRocker) {
		return findSwitch(all, parts, d)
	}
	// A knob that has another name is not "the timer knob".
	if d.is(core.KindKnob) && d.qualifier != "" && slices.ContainsFunc(all, func(c candidate) bool {
		return len(parts) == 1 && c.Button == parts[0].Box && isSure(c.Label)
	}) {
		return nil
	}
	return byPlace(parts, d.places)
}

// fitsAnyOfItsKind reports whether a part may be meant though its qualifier is printed nowhere. A device's only knob
// is its "timer knob", but its only key is not a "Start button", and a wall switch is no "fan switch".
func (d description) fitsAnyOfItsKind() bool {
	words := without(core.Words(d.qualifier), appearanceWords)
	switch {
	case d.is(core.KindKey):
		return d.qualifier == "" && d.owner == ""
	case d.is(core.KindRocker):
		generic := strings.Fields("lights lighting power on off single double triple")
		return slices.Contains(words, "light") || len(without(words, generic)) == 0
	}
	return true
}

// partsOf returns each detected part of some kinds once.
func partsOf(all []candidate, kinds ...core.LabelKind) []candidate {
	return distinct(core.Filter(all, func(c candidate) bool {
		// Text on a display has the display's kind, and is not the display.
		return slices.Contains(kinds, c.Kind) && c.Button == core.Box{} && (c.Text == "" || c.Kind.Control())
	}))
}

// findCaption finds a name whether or not it can be pressed.
func findCaption(all []candidate, words string) []candidate {
	wanted := nameIn(words)
	if keys := findByName(all, wanted); len(keys) > 0 {
		return keys
	}
	return core.Filter(all, func(c candidate) bool { return wanted.is(c) && c.Kind != core.KindDisplay })
}

func nearestPart(to candidate, parts []candidate) []candidate {
	return core.Filter(nearest(to.Box, -1, parts), func(part candidate) bool {
		return !part.Faint && to.Box.Gap(part.Box) <= max(part.Box.ShortSide(), to.Box.ShortSide())
	})
}

// mayBeARoomsLamp is true of "the lamp" and "the light", which must not be taken for a panel's indicator.
func (d description) mayBeARoomsLamp() bool {
	return (d.noun == "lamp" || d.noun == "light") && d.owner+d.qualifier == ""
}

// findLamp finds the lamp in or beside a named key or caption. A key with no lamp of its own may light up itself.
func findLamp(all, lamps []candidate, d description) []candidate {
	words := cmp.Or(d.owner, d.qualifier)
	if d.mayBeARoomsLamp() {
		return nil
	}
	if words == "" {
		return byPlace(lamps, d.places)
	}
	named := findCaption(all, words)
	if len(named) != 1 {
		return named
	}
	others := core.Filter(all, func(c candidate) bool { return c.Text != "" && c.Box != named[0].Box })
	for _, lamp := range nearestPart(named[0], lamps) {
		if !slices.ContainsFunc(others, func(c candidate) bool { return lamp.Box.Gap(c.Box) < lamp.Box.Gap(named[0].Box) }) {
			return []candidate{lamp}
		}
	}
	return core.Filter(named, candidate.onControl)
}

// findSwitch takes "switch" for a whole wall plate where there are several, or no place is given. Otherwise it is a rocker.
func findSwitch(all, rockers []candidate, d description) []candidate {
	plates := partsOf(all, core.KindSwitchPlate)
	if owner := describe(d.owner); len(owner.places) > 0 {
		if plates = byPlace(plates, owner.places); len(plates) != 1 {
			return nil
		}
		return byPlace(partsOn(plates[0], rockers), d.places)
	}
	sure := core.Filter(plates, func(plate candidate) bool { return !plate.Faint })
	if !strings.HasSuffix(d.noun, "switch") || len(sure) == 0 || (len(sure) == 1 && len(d.places) > 0) {
		// Where some switches lie on a plate, the others are more likely screws and hinges.
		if onPlates := core.Filter(rockers, func(r candidate) bool { return slices.ContainsFunc(sure, r.liesOn) }); len(onPlates) > 0 {
			rockers = onPlates
		}
		if found := byPlace(rockers, d.places); len(found) > 0 || len(d.places) > 0 {
			return found
		}
	}
	found := byPlace(plates, d.places)
	if len(found) != 1 {
		return found
	}
	if controls := controlsOn(found[0], all); len(controls) == 1 {
		return controls
	}
	return found
}

func partsOn(plate candidate, parts []candidate) []candidate {
	return core.Filter(parts, func(part candidate) bool { return part.liesOn(plate) })
}

func (c candidate) liesOn(plate candidate) bool { return plate.Box.Contains(c.Box.Centre()) }

func controlsOn(plate candidate, all []candidate) []candidate {
	return core.Filter(partsOn(plate, partsOf(all, controlKinds...)), func(c candidate) bool { return !c.Faint })
}
