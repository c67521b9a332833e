package labels

import (
	"cmp"
	"image"
	"slices"

	"tci/core"
)

// Where a button may be, from its label.
var sides = [4]image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}

// pair gives each blank key to the label that stands beside it. A label between
// two keys goes the way that serves the most: the wrong way leaves one over at
// each row's end. Where that does not tell, the label is inert.
func pair(labels []core.Label, blank []image.Rectangle) {
	for _, plated := range []bool{true, false} {
		var buttons [len(sides)]map[int]image.Rectangle
		var group []int
		for i, label := range labels {
			if !label.Inert && (label.Outline != core.Box{}) == plated {
				group = append(group, i)
			}
		}
		for s, side := range sides {
			buttons[s] = map[int]image.Rectangle{}
			for _, i := range group {
				if button := beside(labels[i], side, blank); !button.Empty() {
					buttons[s][i] = button
				}
			}
		}
		slices.SortStableFunc(buttons[:], func(a, b map[int]image.Rectangle) int { return len(b) - len(a) })
		for _, i := range group {
			if !plated || isPlate(i, labels, buttons[0]) {
				settle(i, labels, buttons[:])
			}
		}
		blank = slices.DeleteFunc(slices.Clone(blank), func(key image.Rectangle) bool {
			return slices.ContainsFunc(labels, func(label core.Label) bool { return label.Button == core.BoxOf(key) })
		})
	}
}

// dropRings takes a run of keys that all read as the letter O for what they are: round and blank.
func (p *page) dropRings() {
	ring := func(label core.Label) bool { return slices.Contains([]string{"O", "o", "0", "Q"}, label.Text) }
	rings := slices.DeleteFunc(slices.Clone(p.labels), func(label core.Label) bool { return !ring(label) })
	if len(rings) < 3 {
		return
	}
	for _, label := range rings {
		p.blank = append(p.blank, extentOf(label))
	}
	p.labels = slices.DeleteFunc(p.labels, ring)
}

// isPlate reports whether most outlines like this label's have a blank key on the same side. One blank among keys is only a spare.
func isPlate(i int, labels []core.Label, buttons map[int]image.Rectangle) bool {
	var like, served int
	for j, other := range labels {
		if alike(labels[i].Outline.Rect(), other.Outline.Rect()) {
			like++
			if _, ok := buttons[j]; ok {
				served++
			}
		}
	}
	// In a large panel many are missed, and spares are never that many.
	return (served >= 2 && served*10 >= like*6) || (served >= 5 && served*5 >= like)
}

// settle picks a label's button from those on each side, which come with the side that serves most first.
func settle(i int, labels []core.Label, buttons []map[int]image.Rectangle) {
	label := &labels[i]
	var found []image.Rectangle
	for _, side := range buttons {
		if button, ok := side[i]; ok {
			found = append(found, button)
		}
	}
	slices.SortStableFunc(found, func(a, b image.Rectangle) int { return gap(*label, a) - gap(*label, b) })
	usual, served := buttons[0][i]
	switch plated := label.Outline != (core.Box{}); {
	// A missed key can tip the count, so the nearer key must not be the other.
	case served && len(buttons[0]) > len(buttons[1]) && gap(*label, usual) <= gap(*label, found[0])+usual.Dy()/4:
		label.Button = core.BoxOf(usual)
	// Where the others keep to one side, a key on another is the neighbour's.
	case len(buttons[0]) < 3 && ((len(found) == 1 && !plated) || (len(found) > 1 && 2*gap(*label, found[0])+2 < gap(*label, found[1]))):
		label.Button = core.BoxOf(found[0])
	default:
		label.Inert = plated || len(found) > 0
	}
}

// completePairs gives a plate the key that stands where its nearest neighbour's button does. Shading or dirt kept it from counting as blank.
func (p *page) completePairs() {
	paired := slices.DeleteFunc(slices.Clone(p.labels), func(label core.Label) bool { return label.Button == core.Box{} || label.Outline == core.Box{} })
	for i, label := range p.labels {
		plate := label.Outline.Rect()
		if !label.Inert || plate.Empty() || label.Confidence <= doubted || len(paired) < 3 {
			continue
		}
		peer := slices.MinFunc(paired, func(a, b core.Label) int {
			return cmp.Compare(distance(plate, a.Outline.Rect()), distance(plate, b.Outline.Rect()))
		})
		place := peer.Button.Rect().Add(centre(plate).Sub(centre(peer.Outline.Rect())))
		j := slices.IndexFunc(p.outlines, func(key image.Rectangle) bool { return alike(key, place) && centre(key).In(middle(place, 0.5, 0.5)) })
		if j >= 0 && alike(plate, peer.Outline.Rect()) && !slices.ContainsFunc(p.labels, func(other core.Label) bool {
			return other.Confidence > doubted && (centre(other.Box.Rect()).In(place) || centre(other.Button.Rect()).In(place))
		}) {
			p.labels[i].Button, p.labels[i].Inert = core.BoxOf(p.outlines[j]), false
		}
	}
}

func extentOf(label core.Label) image.Rectangle { return label.Box.Rect().Union(label.Outline.Rect()) }

func gap(label core.Label, key image.Rectangle) int {
	box := extentOf(label)
	return max(0, key.Min.X-box.Max.X, box.Min.X-key.Max.X, key.Min.Y-box.Max.Y, box.Min.Y-key.Max.Y)
}

// beside returns the nearest key on one side of a label, if it is in line, near, and of a button's size.
func beside(label core.Label, side image.Point, keys []image.Rectangle) (nearest image.Rectangle) {
	box := extentOf(label)
	height := min(box.Dx(), box.Dy())
	if label.Outline == (core.Box{}) {
		height = min(box.Dy(), 2*box.Dx())
	}
	for _, key := range keys {
		step, short := centre(key).Sub(centre(box)), min(key.Dx(), key.Dy())
		along, across := step.X*side.X+step.Y*side.Y, step.X*side.Y+step.Y*side.X
		// A lamp is smaller than its caption's letters, and a dark display far larger.
		sized := short*10 >= height*7 && short <= 5*height && max(key.Dx(), key.Dy()) <= 3*short
		reach := min(short*3/4, 2*height)
		// Or a wall's tiles would be the buttons of the keys next to them.
		if label.Outline != (core.Box{}) {
			sized, reach = sized && short <= 2*height && max(key.Dx(), key.Dy()) <= 2*max(box.Dx(), box.Dy()), min(short, height)*3/4
		}
		if sized && along > 0 && !centre(key).In(box) && max(across, -across)*3 <= max(short, height) && gap(label, key) <= reach &&
			(nearest.Empty() || gap(label, key) < gap(label, nearest)) {
			nearest = key
		}
	}
	return nearest
}
