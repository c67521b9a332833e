package recognise

import (
	"cmp"
	"math"
	"slices"

	"tci/perception/internal/plane"
)

// pair is a spot of a picture, and one of the frame that looks like it.
type pair struct {
	from, to plane.Point
	// scale is how much larger it is in the frame, and size its level's pixel there.
	scale, size float64
	weight      float64
	// spot is the frame's, and near is true if the picture's is by the parts.
	spot int
	near bool
}

// pairs returns an entry's, the weightiest first.
func (v *view) pairs(e *entry, tablesUsed int) []pair {
	const most, rival, afar = 300, 10, 0.35
	type link struct {
		from, to int32
		weight   float32
	}
	links := make([]link, 0, 2048)
	for i := range e.spots {
		best, n := v.nearest(&e.spots[i].bits, tablesUsed)
		for n > 0 && best[n-1].distance > best[0].distance+rival {
			n--
		}
		for _, other := range best[:n] {
			// A spot with rivals says less, but on a plain panel there are no others.
			weight := min(1, float64(farthest+4-other.distance)/30) / math.Sqrt(float64(n))
			if i >= e.nearSpots {
				weight *= afar
			}
			links = append(links, link{int32(i), int32(other.spot), float32(weight)})
		}
	}
	slices.SortFunc(links, func(a, b link) int { return int(math.Float32bits(b.weight)) - int(math.Float32bits(a.weight)) })
	pairs := make([]pair, 0, min(most, len(links)))
	used := make([][3]*spot, len(v.spots))
	for _, l := range links {
		from, to := &e.spots[l.from], &v.spots[l.to]
		if len(pairs) < most && claim(&used[l.to], from) {
			pairs = append(pairs, pair{from.at(), to.at(), float64(to.size / from.size), float64(to.size), float64(l.weight), int(l.to), int(l.from) < e.nearSpots})
		}
	}
	return pairs
}

// claim takes one of a frame spot's places, unless they are full or another view of the same spot has one.
func claim(places *[3]*spot, s *spot) bool {
	for i, other := range places {
		if other == nil {
			places[i] = s
			return true
		}
		if x, y := other.x-s.x, other.y-s.y; x*x+y*y < 16*s.size*s.size {
			break
		}
	}
	return false
}

// seed is a pair, with the turn and scale about it that most others agree on.
type seed struct {
	pair
	turn  complex128
	votes float64
}

// seeds returns the likeliest, the best first.
func seeds(pairs []pair) []seed {
	const most = 32
	var found []seed
	for _, p := range pairs[:min(len(pairs), most)] {
		found = append(found, vote(p, pairs))
	}
	slices.SortFunc(found, func(a, b seed) int { return cmp.Compare(b.votes, a.votes) })
	return found
}

func (p *pair) suits(scale float64) bool { return p.scale < 1.7*scale && scale < 1.7*p.scale }

func between(p, q plane.Point) complex128 { return complex(q.X-p.X, q.Y-p.Y) }

func squared(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }

// vote has each other pair name a turn, as a multiple of the pair's own scale.
func vote(p pair, pairs []pair) seed {
	const bins, width, left, top = 12, 0.14, 0.4, -0.84
	var votes [bins][bins]float64
	var sums [bins][bins]complex128
	for i := range pairs {
		q := &pairs[i]
		from, to := between(p.from, q.from), between(p.to, q.to)
		if !q.suits(p.scale) || squared(to) < 64*p.size*p.size || from == 0 {
			continue
		}
		inverse := 1 / (squared(from) * p.scale)
		z := to * complex(real(from)*inverse, -imag(from)*inverse)
		if x, y := (real(z)-left)/width, (imag(z)-top)/width; x >= 0 && x < bins && y >= 0 && y < bins {
			votes[int(y)][int(x)] += q.weight
			sums[int(y)][int(x)] += z * complex(q.weight, 0)
		}
	}
	best := seed{pair: p}
	for y := range bins - 1 {
		for x := range bins - 1 {
			if sum := votes[y][x] + votes[y][x+1] + votes[y+1][x] + votes[y+1][x+1]; sum > best.votes {
				best.votes, best.turn = sum, (sums[y][x]+sums[y][x+1]+sums[y+1][x]+sums[y+1][x+1])*complex(p.scale/sum, 0)
			}
		}
	}
	return best
}
