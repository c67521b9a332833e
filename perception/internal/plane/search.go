package plane

import (
	"cmp"
	"math/cmplx"
	"slices"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/pix"
)

// Guess is a rough homography from a reference to another picture.
type Guess struct {
	To Homography
	// Support is the weight of the matches that agree on it. A perfect match weighs 1.
	Support float64
	// pairs are the matches that roughly agree on it. tolerance is their expected error, in pixels of the searched picture.
	pairs     []pair
	tolerance float64
}

// match pairs a reference's keypoint with a similar one in the searched picture.
type match struct {
	pair
	// turn is the zoom and roll between the two, as a complex factor. size is the Size of the searched picture's keypoint.
	turn  complex128
	size  float64
	votes float64
}

// Guesses returns a few poses in which the view may show a reference's keypoints, the best first.
// Repeated keys give several, and so does a background at another depth.
func (v *Pyramid) Guesses(keypoints []Keypoint) (guesses []Guess) {
	const seeds, tries, most, leastShare, apart = 60, 5, 3, 0.35, 6
	matches := v.matches(keypoints)
	ranked := slices.Clone(matches[:min(len(matches), seeds)])
	for i := range ranked {
		for k := range matches {
			if ranked[i].agrees(&matches[k]) {
				ranked[i].votes += matches[k].weight
			}
		}
	}
	slices.SortStableFunc(ranked, func(a, b match) int { return cmp.Compare(b.votes, a.votes) })
	var tried []Guess
	var centre Point
	for _, m := range ranked {
		centre = Point{centre.X + m.from.X/float64(len(ranked)), centre.Y + m.from.Y/float64(len(ranked))}
	}
	for _, seed := range ranked {
		explains := func(g Guess) bool { return g.To.Of(seed.from).To(seed.to) < 4*seed.size }
		if len(tried) < tries && seed.votes > leastShare*ranked[0].votes && !slices.ContainsFunc(tried, explains) {
			tried = append(tried, seed.guess(matches))
		}
	}
	slices.SortStableFunc(tried, func(a, b Guess) int { return cmp.Compare(b.Support, a.Support) })
	for _, g := range tried {
		repeats := func(known Guess) bool { return known.To.Of(centre).To(g.To.Of(centre)) < apart }
		if len(guesses) < most && g.Support >= leastShare*tried[0].Support && !slices.ContainsFunc(guesses, repeats) {
			guesses = append(guesses, g)
		}
	}
	return guesses
}

// matches returns the best matches, by falling weight. There is no ratio test, since on a plain panel every corner has
// a double.
func (v *Pyramid) matches(keypoints []Keypoint) (matches []match) {
	const farthest, nearly, most = 64, 8, 400 // The first two are in bits.
	own := v.keypointSet()
	if len(own.keypoints) < 2 {
		return nil
	}
	for i := range keypoints {
		from := &keypoints[i]
		best := pix.Nearest(&from.Descriptor, own.descriptors)
		for _, m := range best {
			if m.Distance >= min(farthest, best[0].Distance+nearly) {
				break
			}
			to := &own.keypoints[m.Index]
			lead := min(best[1].Distance-m.Distance, 2*nearly)
			weight := min(1, float64(farthest-m.Distance)/(farthest/2)) * (0.5 + float64(lead)/(4*nearly))
			turn := cmplx.Rect(float64(to.Size/from.Size), float64(from.Roll))
			matches = append(matches, match{pair: pair{from.at(), to.at(), weight}, turn: turn, size: float64(to.Size)})
		}
	}
	slices.SortFunc(matches, func(a, b match) int { return cmp.Compare(b.weight, a.weight) })
	return matches[:min(len(matches), most)]
}

// agrees reports whether another match lies about where this one's zoom and roll predict. The tolerance grows with
// distance, to allow for slant.
func (m *match) agrees(other *match) bool {
	const slant, zooms = 0.3, 1.6
	squared := func(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }
	if ratio := squared(other.turn) / squared(m.turn); ratio > zooms*zooms || ratio < 1/(zooms*zooms) {
		return false
	}
	due := m.turn * complex(other.from.X-m.from.X, other.from.Y-m.from.Y)
	miss := complex(other.to.X-m.to.X, other.to.Y-m.to.Y) - due
	return squared(miss) < 4*other.size*other.size+slant*slant*squared(due)
}

// guess fits a pose to the matches that agree with this one. It is quick, since every stored panel gets a few.
func (m *match) guess(matches []match) Guess {
	const tries, mostFitted = 30, 48
	a, b := real(m.turn), imag(m.turn)
	g := Guess{To: Shift(-m.from.X, -m.from.Y).Then(Homography{a, -b, m.to.X, b, a, m.to.Y, 0, 0, 1})}
	var sizes []float64
	for i := range matches {
		if m.agrees(&matches[i]) {
			g.pairs, sizes = append(g.pairs, matches[i].pair), append(sizes, matches[i].size)
		}
	}
	g.tolerance = 2 * core.Median(sizes)
	weightiest := g.pairs[:min(len(g.pairs), mostFitted)]
	g = g.improvedBy(g.To).improvedBy(bestSimilarity(weightiest, g.tolerance, tries))
	if len(g.pairs) >= leastForHomography {
		h, _ := fit(weightiest, g.tolerance, tries)
		g = g.improvedBy(h)
	}
	return g
}

// With this many matches a full homography is fitted. Fewer get a similarity.
const leastForHomography = 24

// improvedBy replaces the guess's homography by h, if h has more support and a similar scale.
func (g Guess) improvedBy(h Homography) Guess {
	const mostSlant, mostZoom = 2, 1.8
	support := 0.0
	for _, p := range g.pairs {
		if p.miss(h) < g.tolerance*g.tolerance {
			support += p.weight
		}
	}
	least, most := h.stretch(g.pairs[0].from)
	zoom := most / g.To.Scale(g.pairs[0].from)
	if support > g.Support && most < mostSlant*least && zoom < mostZoom && zoom > 1/mostZoom {
		g.To, g.Support = h, support
	}
	return g
}

// homography refits the guess with OpenCV's RANSAC, which is slower and more exact.
func (g Guess) homography() Homography {
	if len(g.pairs) < leastForHomography {
		return g.To
	}
	return g.improvedBy(findHomography(g.pairs, g.tolerance)).To
}

// findHomography is OpenCV's RANSAC, on four pairs or more. It returns a homography of zeros if there is none.
func findHomography(pairs []pair, tolerance float64) (h Homography) {
	const tries, confidence = 100, 0.99
	var s pix.Scope
	defer s.Close()
	from := s.Own(gocv.NewMatWithSize(len(pairs), 1, gocv.MatTypeCV64FC2))
	to := s.Own(from.Clone())
	starts, ends := pix.Data[float64](from), pix.Data[float64](to)
	for i, p := range pairs {
		starts[2*i], starts[2*i+1], ends[2*i], ends[2*i+1] = p.from.X, p.from.Y, p.to.X, p.to.Y
	}
	copy(h[:], pix.Data[float64](s.Own(gocv.FindHomography(*from, to, gocv.HomograpyMethodRANSAC, tolerance, s.New(), tries, confidence))))
	return h
}
