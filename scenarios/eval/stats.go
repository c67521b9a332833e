package eval

import (
	"fmt"
	"math"

	"tci/core/ledger"
)

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

func figure(value float64) string { return fmt.Sprintf("%.2f", value) }

func span(interval [2]float64) string { return fmt.Sprintf("%.0f-%.0f", interval[0], interval[1]) }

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
	return ledger.Rounded(100 * mean), ledger.Bounded(middle, ledger.Z*math.Sqrt(variance), 0)
}
