package eval

import (
	"fmt"
	"math"
)

// z is for 95% intervals.
const z = 1.959964

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

// rounded keeps two decimals. A half goes up, as in the papers' tables.
func rounded(value float64) float64 { return math.Round(value*100+math.Copysign(1e-7, value)) / 100 }

func percent(part, whole int) float64 { return rounded(100 * float64(part) / float64(max(whole, 1))) }

func figure(value float64) string { return fmt.Sprintf("%.2f", value) }

func span(interval [2]float64) string { return fmt.Sprintf("%.0f-%.0f", interval[0], interval[1]) }

// wilson is the interval of a share, in percent. It holds up for the 15 questions of SWITCH's small folders.
func wilson(part, whole int) [2]float64 {
	k, n := float64(part), float64(max(whole, 1))
	middle, half := (k+z*z/2)/(n+z*z), z/(n+z*z)*math.Sqrt(k*(n-k)/n+z*z/4)
	return bounded(middle, half, 0)
}

func bounded(middle, half, least float64) [2]float64 {
	return [2]float64{rounded(100 * max(middle-half, least)), rounded(100 * min(middle+half, 1))}
}

// meanOfShares is the unweighted mean of independent shares, each a part and a
// whole, with Price and Bonett's interval.
func meanOfShares(shares [][2]int) (mean float64, interval [2]float64) {
	var middle, variance float64
	m := float64(len(shares))
	for _, share := range shares {
		n := float64(share[1]) + 4/m
		p := (float64(share[0]) + 2/m) / n
		mean, middle, variance = mean+float64(share[0])/float64(share[1])/m, middle+p/m, variance+p*(1-p)/n/m/m
	}
	return rounded(100 * mean), bounded(middle, z*math.Sqrt(variance), 0)
}

// pairedInterval is Bonett and Price's, for the second share less the first.
func pairedInterval(onlyFirst, onlySecond, whole int) [2]float64 {
	n := float64(whole + 2)
	a, b := float64(onlyFirst+1)/n, float64(onlySecond+1)/n
	return bounded(b-a, z*math.Sqrt((a+b-(b-a)*(b-a))/n), -1)
}
