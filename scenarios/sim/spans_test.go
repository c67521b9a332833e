package sim

import (
	"math/rand/v2"
	"testing"

	"tci/core/pix"
)

func TestEachPixelGoesToTheNearestSurfaceOnly(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var covered occlusion
		var want, got [40]int
		for surface := 1; surface <= 5; surface++ {
			whole := pix.Span{Y: 3, From: r.Int32N(20)}
			whole.To = whole.From + r.Int32N(20)
			for x := whole.From; x < whole.To; x++ {
				if want[x] == 0 {
					want[x] = surface
				}
			}
			spans := covered.leaves([]pix.Span{whole})
			covered.add(spans)
			for _, s := range spans {
				for x := s.From; x < s.To; x++ {
					got[x] += surface
				}
			}
		}
		if got != want {
			t.Fatalf("a row shows %v, not %v", got, want)
		}
	}
}
