package plane

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

// pair is a correspondence: one point's place in two pictures.
type pair struct {
	from, to Point
	weight   float64
}

// fit returns the homography that most pairs agree on, and its inliers. RANSAC looks for a similarity first, since that
// needs only two pairs and few of the matches may be right. The tolerance is in pixels.
func fit(pairs []pair, tolerance float64, tries int) (Homography, []pair) {
	const fewest = 4
	if len(pairs) < fewest {
		return Identity(), nil
	}
	best := bestSimilarity(pairs, tolerance, tries)
	for _, slack := range []float64{2, 2, 1.5, 1} {
		inliers := inliersOf(pairs, best, slack*tolerance)
		if len(inliers) < fewest {
			return Identity(), nil
		}
		best = refine(best, inliers)
	}
	return best, inliersOf(pairs, best, tolerance)
}

// bestSimilarity is RANSAC on two pairs at a time.
func bestSimilarity(pairs []pair, tolerance float64, tries int) Homography {
	random := rand.New(rand.NewPCG(1, 1)) // The same pictures give the same answer.
	best, most := Identity(), 0.0
	for range tries {
		h, ok := similarity(pairs[random.IntN(len(pairs))], pairs[random.IntN(len(pairs))])
		if !ok {
			continue
		}
		if weight := support(pairs, h, 2*tolerance); weight > most {
			best, most = h, weight
		}
	}
	return best
}

// support sums the weights of the pairs that a similarity maps to within a distance. A pair counts for less as its error grows.
func support(pairs []pair, h Homography, within float64) (sum float64) {
	limit := within * within
	for i := range pairs {
		p := &pairs[i]
		x, y := h[0]*p.from.X+h[1]*p.from.Y+h[2]-p.to.X, h[3]*p.from.X+h[4]*p.from.Y+h[5]-p.to.Y
		if miss := x*x + y*y; miss < limit {
			sum += p.weight * (1 - miss/limit)
		}
	}
	return sum
}

// miss is the squared reprojection error under h.
func (p pair) miss(h Homography) float64 {
	q := h.Of(p.from)
	return (q.X-p.to.X)*(q.X-p.to.X) + (q.Y-p.to.Y)*(q.Y-p.to.Y)
}

func inliersOf(pairs []pair, h Homography, tolerance float64) (inliers []pair) {
	for _, p := range pairs {
		if p.miss(h) < tolerance*tolerance {
			inliers = append(inliers, p)
		}
	}
	return inliers
}

func similarity(p, q pair) (Homography, bool) {
	const apart = 6
	at := func(p Point) complex128 { return complex(p.X, p.Y) }
	if p.from.To(q.from) < apart || p.to.To(q.to) < apart {
		return Homography{}, false
	}
	turn := (at(q.to) - at(p.to)) / (at(q.from) - at(p.from))
	shift := at(p.to) - turn*at(p.from)
	return Homography{real(turn), -imag(turn), real(shift), imag(turn), real(turn), imag(shift), 0, 0, 1}, true
}

// refine corrects h by least squares. A ridge term keeps shear and perspective as they were when the pairs are too few,
// or too nearly collinear, to determine them.
func refine(h Homography, pairs []pair) Homography {
	const unit = 100 // Pixels, for equations of like size.
	middle := centroid(pairs)
	toUnits := Shift(-middle.X, -middle.Y).Then(Homography{1, 0, 0, 0, 1, 0, 0, 0, unit})
	var normal [64]float64
	var right [8]float64
	for i, ridge := range []float64{0.01, 0.01, 1e-6, 0.01, 0.01, 1e-6, 0.1, 0.1} {
		normal[9*i] = ridge
	}
	for _, p := range pairs {
		from, to := toUnits.Of(h.Of(p.from)), toUnits.Of(p.to)
		for _, row := range [2][9]float64{
			{from.X, from.Y, 1, 0, 0, 0, -from.X * to.X, -from.Y * to.X, to.X - from.X},
			{0, 0, 0, from.X, from.Y, 1, -from.X * to.Y, -from.Y * to.Y, to.Y - from.Y},
		} {
			for i := range right {
				right[i] += p.weight * row[i] * row[8]
				for j := i; j < 8; j++ {
					normal[8*i+j] += p.weight * row[i] * row[j]
				}
			}
		}
	}
	var solver mat.Cholesky
	correction := Homography{8: 1}
	if !solver.Factorize(mat.NewSymDense(8, normal[:])) {
		return h
	}
	if solver.SolveVecTo(mat.NewVecDense(8, correction[:8]), mat.NewVecDense(8, right[:])) != nil {
		return h
	}
	correction[0]++
	correction[4]++
	return h.Then(toUnits).Then(correction).Then(toUnits.Inverse())
}

func centroid(pairs []pair) (middle Point) {
	for _, p := range pairs {
		middle = Point{middle.X + p.to.X/float64(len(pairs)), middle.Y + p.to.Y/float64(len(pairs))}
	}
	return middle
}
