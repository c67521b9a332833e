package aim

import (
	"math"
	"math/rand/v2"
	"testing"
)

// probe casts the stations' rays at a wall that is seen from above at a slant, with a shape on it.
// The shape gives the height at so many metres below the middle.
// It returns the lines along the shape, those beside it, and the angle that the length spans.
func probe(dice *rand.Rand, length float64, shape func(below float64) float64) (lines, sides [][]float64, radians float64) {
	distance, slant := 0.3+0.25*dice.Float64(), 0.5*dice.Float64()
	radians = length * math.Cos(slant) / distance
	for line := range 5 {
		if line == 3 {
			shape = func(float64) float64 { return 0 }
		}
		var ranges []float64
		for _, along := range stations {
			angle := slant + along*radians
			metres := (distance*math.Cos(slant) - 0.025) / math.Cos(angle)
			for (distance*math.Cos(slant) - metres*math.Cos(angle)) > shape(metres*math.Sin(angle)-distance*math.Sin(slant)) {
				metres += 0.0001
			}
			ranges = append(ranges, metres+0.0003*dice.NormFloat64())
		}
		lines = append(lines, ranges)
	}
	return lines[:3], [][]float64{middleOf(lines[3]), middleOf(lines[4])}, radians
}

func TestReliefFindsTheRaisedHalfAndTheLeversLeanFromAnySlant(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for i := range 200 {
		sign, length := float64(2*(i%2)-1), 0.04+0.03*dice.Float64()
		off := 0.3 * length * (dice.Float64() - 0.5) // The box is not quite on it.
		rocker := reliefOf(probe(dice, length, func(below float64) float64 {
			if math.Abs(below-off) > length/2 {
				return 0
			}
			return 0.004 + sign*0.1*below
		}))
		lever := reliefOf(probe(dice, 0.03, func(below float64) float64 {
			if along := sign * below; along > -0.003 && along < 0.013 {
				return min(0.02, 0.008+1.9*along)
			}
			return 0
		}))
		flat := reliefOf(probe(dice, length, func(float64) float64 { return 0 }))
		if sign*rocker.rise <= 0 || rocker.spike > leverSpike || lever.spike < leverSpike || sign*lever.lean <= 0 || flat.certain() {
			t.Fatalf("%d: rocker %+v, lever %+v, flat %+v", i, rocker, lever, flat)
		}
	}
}
