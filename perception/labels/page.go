package labels

import (
	"image"
	"slices"

	"tci/core"
)

// page is one picture's reading so far.
type page struct {
	*Reader
	picture *image.RGBA
	// outlines are those not yet accounted for, smallest first.
	outlines []image.Rectangle
	labels   []core.Label
	blank    []image.Rectangle
}

// isShort reports whether a line is read again with its key. Alone, it may be a symbol, or part of a number.
func isShort(line core.Label) bool { return len([]rune(line.Text)) <= 3 }

// dropRuns forgets a line that runs over several keys, as "7 8 9" may. Each is then read alone.
func (p *page) dropRuns() {
	p.labels = slices.DeleteFunc(p.labels, func(line core.Label) bool {
		box := line.Box.Rect()
		crossed := slices.DeleteFunc(slices.Clone(p.outlines), func(key image.Rectangle) bool {
			return !centre(key).In(box) || min(key.Dx(), key.Dy()) < min(box.Dx(), box.Dy())
		})
		keyed := slices.ContainsFunc(p.outlines, func(key image.Rectangle) bool { return within(box, key) && key.Dy() < 4*box.Dy() })
		inside := slices.DeleteFunc(slices.Clone(p.outlines), func(key image.Rectangle) bool { return !within(key, box) })
		return (!keyed && holdsTwo(crossed)) || (line.Confidence < firm && holdsTwo(inside))
	})
}

// holdsTwo reports whether two of the outlines are alike and apart.
func holdsTwo(outlines []image.Rectangle) bool {
	return slices.ContainsFunc(outlines, func(a image.Rectangle) bool {
		return slices.ContainsFunc(outlines, func(b image.Rectangle) bool { return alike(a, b) && area(a.Intersect(b))*5 < area(a) })
	})
}

// frameWords gives each word the outline of its key, and lets go of the other outlines that cross it.
func (p *page) frameWords() {
	var spent []image.Rectangle
	for _, line := range p.labels {
		if isShort(line) || line.Outline != (core.Box{}) {
			continue
		}
		key := p.keyRound(line.Box.Rect())
		for _, i := range p.linesOn(key) {
			p.labels[i].Outline, p.labels[i].Glare = core.BoxOf(key), inGlare(p.picture, key)
		}
		spent = append(spent, line.Box.Rect(), key)
	}
	p.outlines = slices.DeleteFunc(p.outlines, func(outline image.Rectangle) bool {
		return slices.ContainsFunc(spent, func(box image.Rectangle) bool { return area(outline.Intersect(box))*3 > min(area(outline), area(box)) })
	})
}

// keyRound returns the smallest outline round a line, or a somewhat larger one that holds more
// lines or sits better: glare often makes an outline of half a key.
func (p *page) keyRound(line image.Rectangle) (key image.Rectangle) {
	const mostLines = 3
	var first image.Rectangle
	var held int
	var off float64
	for _, outline := range p.outlines {
		if !within(line, outline) || area(outline) < area(line) || min(outline.Dx(), outline.Dy()) > 10*min(line.Dx(), line.Dy()) ||
			(!first.Empty() && area(outline) > 3*area(first)) {
			continue
		}
		on := p.linesOn(outline)
		var text image.Rectangle
		for _, i := range on {
			text = text.Union(p.labels[i].Box.Rect())
		}
		// Lines that are far apart, or side by side, are on a panel and not a key.
		if len(on) > mostLines || text.Dy()*2 > 3*len(on)*min(line.Dx(), line.Dy())+line.Dy() && len(on) > 1 ||
			slices.ContainsFunc(on, func(i int) bool {
				other := p.labels[i]
				return other.Outline != core.Box{} || other.Box[0] >= line.Max.X+line.Dy() || other.Box[2] <= line.Min.X-line.Dy()
			}) {
			continue
		}
		if key.Empty() || len(on) > held || (len(on) == held && distance(outline, text) < off) {
			key, held, off = outline, len(on), distance(outline, text)
		}
		if first.Empty() {
			first = outline
		}
	}
	return key
}

func (p *page) linesOn(key image.Rectangle) (on []int) {
	for i, label := range p.labels {
		if within(label.Box.Rect(), key) {
			on = append(on, i)
		}
	}
	return on
}
