package looks

import (
	"cmp"
	"math"
	"slices"

	"tci/perception/internal/plane"
)

// light is how the swatches have changed.
type light struct {
	// gains is how much brighter each channel has become.
	gains [3]float64
	// plain is the share of the swatches that the gains and some glare explain, and exact the share that needs no glare.
	plain, exact float64
}

// change is a swatch that is still plain, and its colour now.
type change struct {
	swatch
	now [3]float64
}

// lightOf goes by what is bright and wide, which glare changes least, unless
// that explains less: it may be an oven's window that has lit up.
func lightOf(swatches []swatch, v *view, to plane.Homography) light {
	const rough, fewest, clearly = 30, 5, 0.1
	var changes []change
	total := 0.0
	for _, s := range swatches {
		if colour, spread, seen := v.colourAt(to.Of(s.at), 2); seen {
			if total += s.weight; spread < rough {
				changes = append(changes, change{s, colour})
			}
		}
	}
	l := lightBy(changes, total, func(c change) float64 { return c.ground * c.colour[1] * c.now[1] })
	if total < fewest {
		l.plain = 1 // A thing may fill the picture.
	} else if l.plain < 1-2*clearly {
		if other := lightBy(changes, total, func(c change) float64 { return c.weight }); other.plain > l.plain+clearly {
			return other
		}
	}
	return l
}

func lightBy(changes []change, total float64, weigh func(change) float64) (l light) {
	const clipped, dark, mostCast = 250, 8, 2
	for c := range l.gains {
		ratios := make([]weighted, 0, len(changes))
		for _, s := range changes {
			if old, now := s.colour[c], s.now[c]; min(old, now) > dark {
				ratio := weighted{now / old, weigh(s)}
				if max(old, now) > clipped {
					ratio.weight /= 100
				}
				ratios = append(ratios, ratio)
			}
		}
		l.gains[c] = medianOf(ratios, 1)
	}
	if slices.Max(l.gains[:]) > mostCast*slices.Min(l.gains[:]) {
		return l
	}
	for _, s := range changes {
		if veil, even := s.veil(l.gains); even {
			if l.plain += s.weight / total; veil < 6+0.08*s.now[1] {
				l.exact += s.weight / total
			}
		}
	}
	return l
}

// veil is the change that the gains leave, and whether it could be glare or a
// lamp's halo, which add about as much to each channel.
func (s change) veil(gains [3]float64) (levels float64, even bool) {
	var left [3]float64
	for c := range left {
		left[c] = s.now[c] - min(s.colour[c]*gains[c], 255)
	}
	least, most := slices.Min(left[:]), slices.Max(left[:])
	levels = math.Abs(least+most) / 2
	return levels, levels < 70 && most-least < 14+0.3*levels
}

type weighted struct{ value, weight float64 }

func medianOf(values []weighted, otherwise float64) float64 {
	slices.SortFunc(values, func(a, b weighted) int { return cmp.Compare(a.value, b.value) })
	above := 0.0
	for _, v := range values {
		above += v.weight / 2
	}
	for _, v := range values {
		if above -= v.weight; above <= 0 {
			return v.value
		}
	}
	return otherwise
}
