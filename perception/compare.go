package perception

import (
	"image"
	"math"
	"slices"

	"gocv.io/x/gocv"
	"gonum.org/v1/gonum/stat"

	"tci/internal/pix"
)

// covering is a change that reaches into the target from outside, as a finger does.
const covering EventKind = "covering"

// difference is what became of a target between two patches.
type difference struct {
	// kind is "", covering, Changed, Lit or Unlit.
	kind EventKind
	// share of the target that differs.
	share float64
	// gain is how much brighter its margin got.
	gain float64
}

// comparison is two patches of a target, which lies in inner.
type comparison struct {
	before, after *patch
	old, now      *envelope
	inner         image.Rectangle
	gain          float64
}

func compare(before, after *patch, inner image.Rectangle) difference {
	blur := before.blurFor(after)
	c := comparison{before: before, after: after, old: before.envelope(blur), now: after.envelope(blur), inner: inner}
	c.gain = c.marginGain()
	excess := c.excess()
	var changed []int
	c.each(inner, func(i int) {
		if excess[i] > 0 {
			changed = append(changed, i)
		}
	})
	area := inner.Dx() * inner.Dy()
	d := difference{share: float64(len(changed)) / float64(area), gain: c.gain}
	switch {
	case len(changed) < min(max(5, area/400), 16):
	case c.fromOutside(excess, changed):
		d.kind = covering
	default:
		d.kind = c.classify(changed)
	}
	if (d.kind == "" || d.kind == covering) && c.tinted() {
		d.kind = Changed
	}
	return d
}

// tinted reports the same pattern in another colour. A camera makes a bright
// lamp white, so that its colour shows only in its glow.
func (c comparison) tinted() bool {
	const sparse, levels = 3, 12
	var old, now, shifts []float64
	c.each(c.inner, func(i int) {
		if a, b := c.old.middle[3*i:], c.now.middle[3*i:]; i%sparse == 0 {
			old, now = append(old, float64(a[0])+float64(a[1])), append(now, float64(b[0])+float64(b[1]))
			shifts = append(shifts, float64(b[0])-float64(b[1])-float64(a[0])+float64(a[1]))
		}
	})
	slices.Sort(shifts)
	return len(shifts) > 0 && math.Abs(shifts[len(shifts)/2]) > levels && math.Abs(c.gain-1) < 0.12 && stat.Correlation(old, now, nil) > 0.9
}

// each visits the pixels of a part that both patches show.
func (c comparison) each(part image.Rectangle, visit func(i int)) {
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for i := y*c.before.size.X + part.Min.X; i < y*c.before.size.X+part.Max.X; i++ {
			if !c.before.hides(i) && !c.after.hides(i) {
				visit(i)
			}
		}
	}
}

// marginGain is the median ratio of levels round the target, which exposure and the room's light set.
func (c comparison) marginGain() float64 {
	const sparse, fewest, noise = 7, 20, 12
	var margin, all []float64
	width := c.before.size.X
	for i := 0; i < width*c.before.size.Y; i += sparse {
		if !c.before.hides(i) && !c.after.hides(i) {
			sum := func(rgb []byte) float64 { return float64(int(rgb[3*i]) + int(rgb[3*i+1]) + int(rgb[3*i+2]) + noise) }
			if all = append(all, sum(c.now.middle)/sum(c.old.middle)); !image.Pt(i%width, i/width).In(c.inner) {
				margin = append(margin, all[len(all)-1])
			}
		}
	}
	if len(margin) < fewest {
		margin = append(all, 1)
	}
	slices.Sort(margin)
	return margin[len(margin)/2]
}

// excess is how far each pixel is outside what noise, misalignment and the gain
// explain. What glows keeps its level when the room's light changes, so no gain
// at all is an explanation too.
func (c comparison) excess() []byte {
	var floor, ceiling [256]int16
	for level := range floor {
		tolerance := 14 + 0.05*float64(level)*max(c.gain, 1)
		floor[level] = int16(float64(level)*min(c.gain, 1) - tolerance)
		ceiling[level] = int16(min(float64(level)*max(c.gain, 1)+tolerance, 255))
	}
	excess := make([]byte, len(c.before.rgb)/3)
	c.each(image.Rectangle{Max: c.before.size}, func(i int) {
		var most int16
		for k := 3 * i; k < 3*i+3; k++ {
			old, now := c.old.middle[k], int16(c.now.middle[k])
			most = max(most, now-ceiling[c.old.high[k]], floor[c.old.low[k]]-now, int16(c.now.low[k])-ceiling[old], floor[old]-int16(c.now.high[k]))
		}
		// The weak channel of a strong colour swings with the white balance.
		vivid := min(vividness(c.old.middle[3*i:]), vividness(c.now.middle[3*i:]))
		excess[i] = byte(min(max(most-int16(vivid)/8, 0), 255))
	})
	return excess
}

func vividness(rgb []byte) byte { return max(rgb[0], rgb[1], rgb[2]) - min(rgb[0], rgb[1], rgb[2]) }

// fromOutside reports whether most of the change is joined to the patch's edge.
// A lamp's glow reaches the edge too, but has faded by then.
func (c comparison) fromOutside(excess []byte, changed []int) bool {
	levels := make([]byte, len(changed))
	for k, i := range changed {
		levels[k] = excess[i]
	}
	slices.Sort(levels)
	var s pix.Scope
	defer s.Close()
	size, strong, labelled := c.before.size, s.New(), s.New()
	gocv.Threshold(*s.Bytes(excess, size.X, size), strong, 0.3*float32(levels[len(levels)/2]), 255, gocv.ThresholdBinary)
	gocv.Dilate(*strong, strong, *s.New())
	touching := make([]int, gocv.ConnectedComponents(*strong, labelled))
	labels := pix.Data[int32](labelled)
	for i, label := range labels {
		if x, y := i%size.X, i/size.X; x == 0 || y == 0 || x == size.X-1 || y == size.Y-1 {
			touching[label]++
		}
	}
	joined := 0
	for _, i := range changed {
		if labels[i] > 0 && touching[labels[i]] >= 4 {
			joined++
		}
	}
	return 2*joined > len(changed)
}

// classify tells a lamp from other change: it brings a glow that the target had
// nowhere before, or takes its only one away. Digits and a change of colour do neither.
func (c comparison) classify(changed []int) EventKind {
	// Colour counts, since a green lamp in a white panel is no brighter than the panel.
	glow := func(rgb []byte, i int) float64 {
		return float64(slices.Max(rgb[3*i:3*i+3])) + 0.7*float64(vividness(rgb[3*i:]))
	}
	rise := 0.0
	for _, i := range changed {
		rise += (glow(c.now.middle, i) - c.gain*glow(c.old.middle, i)) / float64(len(changed))
	}
	peak := func(rgb []byte) float64 {
		var glows []float64
		c.each(c.inner, func(i int) { glows = append(glows, glow(rgb, i)) })
		slices.Sort(glows)
		return glows[len(glows)-1-len(changed)/8]
	}
	before, after := peak(c.old.middle), peak(c.now.middle)
	const least, bright = 25, 130
	switch {
	case rise > least && after > bright && after-before > max(least, 0.25*rise):
		return Lit
	case -rise > least && before > bright && before-after > max(least, -0.25*rise):
		return Unlit
	}
	return Changed
}
