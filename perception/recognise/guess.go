package recognise

import (
	"cmp"
	"image"
	"math"
	"slices"

	"tci/perception/internal/plane"
)

// guess is a pose that some pairs agree on.
type guess struct {
	// h takes the picture to the frame.
	h plane.Homography
	// support is the pairs' weight, and middle their centre in the picture.
	support float64
	middle  plane.Point
}

// guesses returns a few different poses, the best first. Repeated keys give
// several, and so does a background at another depth.
func guesses(pairs []pair, seeds []seed) (found []guess) {
	const tries, most, leastSupport, sure, share = 6, 3, 1.6, 20, 0.35
	tried := 0
	for _, s := range seeds {
		explains := func(g guess) bool { return s.miss(g.h) < s.tolerance() && (tried > 1 || g.support > sure) }
		if s.votes <= share*seeds[0].votes || tried == tries || slices.ContainsFunc(found, explains) {
			continue
		}
		tried++
		if g := grow(s, pairs); g.support >= leastSupport && plausible(g.h, g.middle) {
			found = append(found, g)
		}
	}
	slices.SortFunc(found, func(a, b guess) int { return cmp.Compare(b.support, a.support) })
	var kept []guess
	for _, g := range found {
		repeats := func(k guess) bool { return k.h.Of(g.middle).To(g.h.Of(g.middle)) < 5 }
		if len(kept) < most && g.support >= rival(found[0].support) && !slices.ContainsFunc(kept, repeats) {
			kept = append(kept, g)
		}
	}
	return kept
}

// rival is the least support with which another pose could be the true one. Large counts are less a matter of chance.
func rival(support float64) float64 { return max(0.35*support, 0.8*support-8) }

// miss is in pixels of the frame.
func (p *pair) miss(h plane.Homography) float64 {
	return math.Sqrt(squared(between(h.Of(p.from), p.to)))
}

func (p *pair) tolerance() float64 { return 1.5 + 1.5*p.size }

// grow turns a seed into a homography. At first it is lenient with far pairs, which a slant moves most.
func grow(s seed, pairs []pair) guess {
	a, b := real(s.turn), imag(s.turn)
	h := plane.Shift(-s.from.X, -s.from.Y).Then(plane.Homography{a, -b, s.to.X, b, a, s.to.Y, 0, 0, 1})
	var inliers []pair
	for _, slack := range []float64{0.16, 0.09, 0.05, 0.025, 0.01, 0} {
		inliers = inliers[:0]
		for i := range pairs {
			p := &pairs[i]
			if !p.suits(s.scale) {
				continue
			}
			allowed := p.tolerance() + slack*math.Sqrt(squared(between(s.to, p.to)))
			if miss := p.miss(h) / allowed; miss < 1 {
				inliers = append(inliers, *p)
				inliers[len(inliers)-1].weight *= 1 - miss*miss/2
			}
		}
		if len(inliers) < 4 {
			return guess{}
		}
		// A sample of a great many does as well.
		step := 1 + len(inliers)/64
		h = h.Correct(len(inliers)/step, func(i int) (plane.Point, plane.Point, float64) {
			p := &inliers[i*step]
			return p.from, p.to, p.weight / (p.size + slack*math.Sqrt(squared(between(s.to, p.to)))/8)
		})
	}
	g := guess{h: h}
	for _, p := range inliers {
		g.support += p.weight
		g.middle = plane.Point{X: g.middle.X + p.weight*p.from.X, Y: g.middle.Y + p.weight*p.from.Y}
	}
	g.middle = plane.Point{X: g.middle.X / g.support, Y: g.middle.Y / g.support}
	return g
}

// plausible refuses what no camera could see of a panel that faces it.
func plausible(h plane.Homography, at plane.Point) bool {
	least, most := h.Stretches(at)
	return least > 0.03 && most < 12 && most < 1.9*least
}

// share is how much of a rectangle h brings within the bounds.
func share(h plane.Homography, r, bounds image.Rectangle) float64 {
	const n = 24
	inside := 0
	for i := range n * n {
		p := plane.Point{X: float64(r.Min.X) + (float64(i%n)+0.5)*float64(r.Dx())/n - 0.5, Y: float64(r.Min.Y) + (float64(i/n)+0.5)*float64(r.Dy())/n - 0.5}
		if h.Of(p).In(bounds) {
			inside++
		}
	}
	return float64(inside) / (n * n)
}
