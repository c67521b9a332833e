package looks

import (
	"cmp"
	"math"
	"slices"

	"tci/perception/internal/plane"
)

// guess is a place and a size for which a shape's edges vote.
type guess struct {
	at           plane.Point
	scale, score float64
	// level is that of the view's grey which it came from.
	level int
	near  bool
}

// sweep is a search through some sizes, in steps from the look's own.
type sweep struct {
	from, to int
	// near leaves out the wider surroundings, which may have moved.
	near bool
	most int
}

const sizeStep = 1.125

// Most frames need only the usual sweep. The others go from 0.4 of the look's size to twice it.
var (
	usual  = []sweep{{from: -2, to: 2, most: 7}}
	others = []sweep{{from: -8, to: -3, most: 5}, {from: 3, to: 6, most: 3}, {from: -3, to: 2, near: true, most: 4}}
)

// guesses returns the likeliest of a sweep.
func (s *shape) guesses(v *view, w sweep) (best []guess) {
	const mostRadius = 12
	outlines, finest := &s.wide, 2
	if w.near {
		outlines, finest = &s.near, 1
	}
	var all []guess
	for i := w.from; i <= w.to; i++ {
		scale, level := math.Pow(sizeStep, float64(i)), finest
		// The farther the edges are from the centre, the more a slant or a wrong size moves them.
		for level < levels-1 && scale*outlines[finest].radius > mostRadius*float64(int(2)<<level) {
			level++
		}
		f := v.field(level)
		for _, g := range f.peaks(f.poll(&outlines[levelFor(level, 1/scale, 1)], s.centre, scale)) {
			g.scale, g.level, g.near, g.score = scale, level, w.near, g.score*math.Pow(min(scale, 1), 0.4)
			all = append(all, g)
		}
	}
	slices.SortStableFunc(all, func(a, b guess) int { return cmp.Compare(b.score, a.score) })
	for _, g := range all {
		same := func(b guess) bool {
			return b.at.To(g.at) < 1.5*float64(int(2)<<g.level) && math.Abs(math.Log(b.scale/g.scale)) < 1.5*math.Log(sizeStep)
		}
		if len(best) < w.most && g.score > 0.5*all[0].score && !slices.ContainsFunc(best, same) {
			best = append(best, g)
		}
	}
	return best
}

// levelFor is the level that shows the same detail as another, in a picture at some scale.
func levelFor(level int, scale float64, least int) int {
	return clamp(level+int(math.Round(math.Log2(scale))), least, levels-1)
}

// peaks returns the highest few of the sums.
func (f *field) peaks(sums []int16, highest int16) (peaks []guess) {
	const least, most = 0.1 * agreement * votes, 5
	stride, floor := f.width+2*rim, max(least, highest/5*3)
	for i := stride + 1; i < len(sums)-stride-1; i++ {
		sum := sums[i]
		if sum < floor || sum <= max(sums[i-1], sums[i-stride-1], sums[i-stride], sums[i-stride+1]) || sum < max(sums[i+1], sums[i+stride-1], sums[i+stride], sums[i+stride+1]) {
			continue
		}
		along := func(cell, step int) float64 {
			return (float64(cell-rim) + 0.25 + float64(summit(float32(sums[i-step]), float32(sum), float32(sums[i+step])))) * f.cell
		}
		peaks = append(peaks, guess{at: plane.Point{X: along(i%stride, 1), Y: along(i/stride, stride)}, score: float64(sum) / (agreement * votes)})
	}
	slices.SortStableFunc(peaks, func(a, b guess) int { return cmp.Compare(b.score, a.score) })
	return peaks[:min(len(peaks), most)]
}
