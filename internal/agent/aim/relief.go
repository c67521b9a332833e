package aim

import (
	"context"
	"math"
	"slices"

	"tci/core"
)

// stations are where a control's height is probed along its axis, in shares of its length from its middle.
// The five in the middle lie on the control, and the others round it.
var stations = []float64{-1.3, -0.64, -0.36, -0.18, 0, 0.18, 0.36, 0.64, 1.3}

// relief is a control's shape along one axis, from the robot's ranges. All are in metres, and positive is right or down.
type relief struct {
	// rise is how much higher one end is than the other, and stdError is its standard error.
	rise, stdError float64
	// skew is how far the slopes on its two sides differ. A probe that has crossed an edge causes that.
	skew float64
	// spike is the height of the highest point over its surroundings, and lean how far from the middle the high points stand.
	spike, lean float64
}

const (
	// Few rockers rise by less than leastRise, and no rocker has a spike as high as leverSpike.
	leastRise, leverSpike = 0.0015, 0.01
	// A lever that leans by less may only have a box that is off its pivot.
	leastLean = 0.005
)

func (r relief) tilted() bool { return math.Abs(r.rise) > max(leastRise, 2.5*r.stdError) }

// certain is true of a tilt that neither noise nor a misplaced probe could have made.
func (r relief) certain() bool {
	return math.Abs(r.rise) > 2*max(leastRise, 3*r.stdError, math.Abs(r.skew))
}

// measureRelief probes three lines along a control, and one on each side of it. It reports false if the robot gives too few ranges.
// The plate's slope is taken from beside the control, since a box that is a little short puts the probes beyond its ends onto it.
func (a *Aimer) measureRelief(ctx context.Context, target Target, axis int) (relief, bool, error) {
	var lines, sides [][]float64
	for i, across := range []float64{0, -0.15, 0.15, -0.75, 0.75} {
		var pixels []core.Point
		for _, along := range stations {
			var at controlPoint
			at[axis], at[1-axis] = along, across
			pixels = append(pixels, at.in(target.Box.Centre(), target.Box))
		}
		beside := i >= 3
		if beside {
			pixels = middleOf(pixels)
		}
		ranges, err := a.Driver.Ranges(ctx, pixels...)
		switch {
		case err != nil:
			return relief{}, false, err
		case beside && !slices.Contains(ranges, 0):
			sides = append(sides, ranges)
		case !beside && !slices.Contains(ranges[1:len(ranges)-1], 0):
			lines = append(lines, ranges)
		}
	}
	if len(lines) < 2 || len(sides) == 0 {
		return relief{}, false, nil
	}
	return reliefOf(lines, sides, float64(target.Box[axis+2]-target.Box[axis])/a.Driver.Focal(target.Frame)), true, nil
}

func middleOf[T any](atStations []T) []T { return atStations[2 : len(atStations)-2] }

// slopeOf is the median of the slopes between the middle stations, so that one of them may have missed its surface.
func slopeOf(ranges []float64) float64 {
	var slopes []float64
	along := middleOf(stations)
	for i := range along {
		for j := range i {
			slopes = append(slopes, (ranges[i]-ranges[j])/(along[i]-along[j]))
		}
	}
	slices.Sort(slopes)
	return (slopes[len(slopes)/2-1] + slopes[len(slopes)/2]) / 2
}

// reliefOf takes the ranges at all stations of each line, those at the middle ones of each side, and the angle that the control spans.
func reliefOf(lines, sides [][]float64, radians float64) (r relief) {
	first, last := slopeOf(sides[0]), slopeOf(sides[len(sides)-1])
	r.skew = first - last
	var rises []float64
	count, weights := float64(len(lines)), 1e-12
	for _, ranges := range lines {
		rise := (first+last)/2 - slopeOf(middleOf(ranges))
		spike, lean := spikeOf(ranges, radians)
		rises, r.rise = append(rises, rise), r.rise+rise/count
		r.spike, r.lean, weights = r.spike+spike/count, r.lean+lean*spike, weights+spike
	}
	for _, rise := range rises {
		r.stdError += (rise - r.rise) * (rise - r.rise) / (count * (count - 1))
	}
	r.stdError, r.lean = math.Sqrt(r.stdError), r.lean/weights
	return r
}

// spikeOf measures from the line that most stations lie on, since a lever's tip may hide any one of them.
func spikeOf(ranges []float64, radians float64) (spike, lean float64) {
	const tolerance = 0.0015
	// On a plane, one over the depth changes evenly across the picture.
	inverse := func(i int) float64 { return math.Hypot(1, stations[i]*radians) / ranges[i] }
	var base, slope float64
	var heights []float64
	least := math.Inf(1)
	for i := range stations {
		for j := i + 3; j < len(stations); j++ {
			rise := (inverse(j) - inverse(i)) / (stations[j] - stations[i])
			middle, misfit := inverse(i)-rise*stations[i], 0.0
			above := make([]float64, len(stations))
			for k, along := range stations {
				above[k] = math.Hypot(1, along*radians)/(middle+rise*along) - ranges[k]
				misfit += min(tolerance, math.Abs(above[k]))
			}
			if misfit < least {
				base, slope, heights, least = 1/middle, -rise/(middle*middle), above, misfit
			}
		}
	}
	incidence, weights := math.Atan(slope/(base*radians)), 1e-12
	for i := 1; i < len(stations)-1; i++ {
		height := max(0, heights[i])
		// Seen at a slant, what stands out appears shifted away from the camera.
		foot := stations[i]*base*radians/math.Cos(incidence) - height*math.Sin(incidence)
		spike, lean, weights = max(spike, height), lean+height*height*foot, weights+height*height
	}
	return spike, lean / weights
}
