package looks

import "math"

// system is the normal equations of a linear least-squares fit.
type system struct {
	size        int
	left, right []float64
}

// term is an unknown's part in one equation.
type term struct {
	unknown int
	factor  float64
}

func newSystem(size int) system {
	return system{size, make([]float64, size*size), make([]float64, size)}
}

// add takes an equation whose terms are in the order of their unknowns.
func (s system) add(terms []term, value, weight float64) {
	for i, a := range terms {
		row, factor := s.left[a.unknown*s.size:], weight*a.factor
		s.right[a.unknown] += factor * value
		for _, b := range terms[:i+1] {
			row[b.unknown] += factor * b.factor
		}
	}
}

// hold draws an unknown towards 0. Every unknown needs it, or there may be no solution.
func (s system) hold(unknown int, weight float64) { s.left[unknown*(s.size+1)] += weight }

// solve uses the system up, by Cholesky's method.
func (s system) solve() []float64 {
	n, l, x := s.size, s.left, s.right
	for i := range n {
		for j := range i + 1 {
			sum := l[i*n+j]
			for k := range j {
				sum -= l[i*n+k] * l[j*n+k]
			}
			if j < i {
				l[i*n+j] = sum / l[j*n+j]
				x[i] -= l[i*n+j] * x[j]
			} else {
				l[i*n+i] = math.Sqrt(max(sum, 1e-12))
			}
		}
		x[i] /= l[i*n+i]
	}
	for i := n - 1; i >= 0; i-- {
		for k := i + 1; k < n; k++ {
			x[i] -= l[k*n+i] * x[k]
		}
		x[i] /= l[i*n+i]
	}
	return x
}
