package ledger

import "math"

// Z is the normal quantile of a 95% interval.
const Z = 1.959964

// Rounded keeps two decimals. A half goes up, as in the papers' tables.
func Rounded(value float64) float64 { return math.Round(value*100+math.Copysign(1e-7, value)) / 100 }

// Percent returns a share in percent, rounded. It is 0 if the whole is 0.
func Percent(part, whole int) float64 { return Rounded(100 * float64(part) / float64(max(whole, 1))) }

// Wilson is the interval of a share, in percent. It holds up for few cases, and for a share of 0.
func Wilson(part, whole int) [2]float64 {
	k, n := float64(part), float64(max(whole, 1))
	return Bounded((k+Z*Z/2)/(n+Z*Z), Z/(n+Z*Z)*math.Sqrt(k*(n-k)/n+Z*Z/4), 0)
}

// Bounded returns middle ± half in percent, clipped to the range from least to 1.
func Bounded(middle, half, least float64) [2]float64 {
	return [2]float64{Rounded(100 * max(middle-half, least)), Rounded(100 * min(middle+half, 1))}
}

// Paired is Bonett and Price's interval for the second share less the first, where both are measured on the same cases.
func Paired(onlyFirst, onlySecond, whole int) [2]float64 {
	n := float64(whole + 2)
	a, b := float64(onlyFirst+1)/n, float64(onlySecond+1)/n
	return Bounded(b-a, Z*math.Sqrt((a+b-(b-a)*(b-a))/n), -1)
}

// MeanInterval returns a mean, and half the width of its Student's t interval. The width is 0 for fewer than two values.
func MeanInterval(values []float64) (mean, half float64) {
	n := float64(len(values))
	for _, value := range values {
		mean += value / n
	}
	if n < 2 {
		return mean, 0
	}
	var squares float64
	for _, value := range values {
		squares += (value - mean) * (value - mean)
	}
	return mean, studentT(len(values)-1) * math.Sqrt(squares/(n-1)/n)
}

// studentT is the 97.5% quantile. From five degrees of freedom on, Fisher's expansion is within 0.1% of it.
func studentT(freedom int) float64 {
	if exact := []float64{12.7062, 4.3027, 3.1824, 2.7764}; freedom <= len(exact) {
		return exact[freedom-1]
	}
	n := float64(freedom)
	return Z + 2.3723/n + 2.8225/(n*n) + 2.5558/(n*n*n) + 1.5895/(n*n*n*n)
}
