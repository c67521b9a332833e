package ledger

import "math"

// Z is for 95% intervals.
const Z = 1.959964

// Rounded keeps two decimals. A half goes up, as in the papers' tables.
func Rounded(value float64) float64 { return math.Round(value*100+math.Copysign(1e-7, value)) / 100 }

// Percent is 0 of a whole of 0.
func Percent(part, whole int) float64 { return Rounded(100 * float64(part) / float64(max(whole, 1))) }

// Wilson is the interval of a share, in percent. It holds up for few cases, and for a share of 0.
func Wilson(part, whole int) [2]float64 {
	k, n := float64(part), float64(max(whole, 1))
	return Bounded((k+Z*Z/2)/(n+Z*Z), Z/(n+Z*Z)*math.Sqrt(k*(n-k)/n+Z*Z/4), 0)
}

// Bounded is an interval of shares from least to 1 at the most, in percent.
func Bounded(middle, half, least float64) [2]float64 {
	return [2]float64{Rounded(100 * max(middle-half, least)), Rounded(100 * min(middle+half, 1))}
}
