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
}

// guesses returns the likeliest, from 0.4 of the look's size to twice it.
func (s *shape) guesses(v *view) (best []guess) {
	const step, smallest, largest, mostRadius, most = 1.125, -8, 6, 11, 10
	var all []guess
	for i := smallest; i <= largest; i++ {
		scale, level := math.Pow(step, float64(i)), 2
		// The farther the edges are from the centre, the more a slant or a wrong size moves them.
		for level < levels-1 && scale*s.wide[2].radius > mostRadius*float64(int(2)<<level) {
			level++
		}
		if o := &s.wide[levelFor(level, 1/scale, 1)]; len(o.edges) > 0 {
			f := v.field(level)
			f.poll(o, s.centre, scale)
			for _, g := range f.peaks() {
				g.scale, g.level, g.score = scale, level, g.score*(1-0.15*math.Abs(math.Log(scale)))
				all = append(all, g)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b guess) int { return cmp.Compare(b.score, a.score) })
	for _, g := range all {
		same := func(b guess) bool {
			return b.at.To(g.at) < 1.5*float64(int(2)<<g.level) && math.Abs(math.Log(b.scale/g.scale)) < 1.5*math.Log(step)
		}
		if len(best) < most && g.score > 0.5*all[0].score && !slices.ContainsFunc(best, same) {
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
func (f *field) peaks() (peaks []guess) {
	const least, most = 0.15 * agreement * votes, 5
	stride, sums := f.width+2*rim, f.sums
	floor := max(least, slices.Max(sums)/5*3)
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
