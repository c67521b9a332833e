package aim

import (
	"context"
	"math"
	"slices"

	"tci/core"
)

// stations are where a control's height is probed along its axis, in shares of its length from its middle.
// The second and the last but one lie on its plate, and the outermost on the wall.
var stations = []float64{-1.3, -0.64, -0.36, -0.18, 0, 0.18, 0.36, 0.64, 1.3}

// relief is a control's shape along one axis, from the robot's ranges. All are in metres, and positive is right or down.
type relief struct {
	// rise is how much higher one end is than the other, and doubt its standard error.
	rise, doubt float64
	// skew is how far the plate's slope is from the wall's. A probe that has missed the plate causes that.
	skew float64
	// spike is the height of the highest point over the lowest, and lean how far from the middle the high points stand.
	spike, lean float64
}

const (
	// Few rockers rise by less, and no rocker has such a spike.
	leastRise, leverSpike = 0.0015, 0.01
)

func (r relief) tilted() bool { return math.Abs(r.rise) > max(leastRise, 2.5*r.doubt) }

// certain is true of a tilt that neither noise nor a misplaced probe could have made.
func (r relief) certain() bool {
	return math.Abs(r.rise) > 2*max(leastRise, 3*r.doubt, math.Abs(r.skew))
}

// measureRelief probes three lines along a control. It reports false if the robot gives no ranges for two of them.
func (a *Aimer) measureRelief(ctx context.Context, target Target, axis int) (relief, bool, error) {
	var lines [][]float64
	for _, across := range []float64{0, -0.15, 0.15} {
		var pixels []core.Point
		for _, along := range stations {
			var at place
			at[axis], at[1-axis] = along, across
			pixels = append(pixels, at.in(target.Box.Centre(), target.Box))
		}
		ranges, err := a.Driver.Ranges(ctx, pixels...)
		if err != nil {
			return relief{}, false, err
		}
		if !slices.Contains(ranges[1:len(ranges)-1], 0) {
			lines = append(lines, ranges)
		}
	}
	if len(lines) < 2 {
		return relief{}, false, nil
	}
	return reliefOf(lines, float64(target.Box[axis+2]-target.Box[axis])/a.Driver.Focal(target.Frame)), true, nil
}

// reliefOf takes the ranges at the stations of each line, and the angle that the control spans.
func reliefOf(lines [][]float64, radians float64) (r relief) {
	var rises []float64
	var weights float64
	last := len(stations) - 2
	for _, ranges := range lines {
		slope, middle := (ranges[last]-ranges[1])/(2*stations[last]), (ranges[last]+ranges[1])/2
		r.skew += (slope - (ranges[last+1]-ranges[0])/(2*stations[last+1])) / float64(len(lines))
		incidence := math.Atan(slope / (middle * radians))
		var heights []float64
		var moment, spread float64
		for i, along := range stations[2:last] {
			height := middle + slope*along - ranges[i+2]
			heights, moment, spread = append(heights, height), moment+height*along, spread+along*along
			// Seen at a slant, what stands out appears shifted away from the camera.
			weight := math.Pow(max(0, height), 2)
			r.lean, weights = r.lean+weight*(along*middle*radians/math.Cos(incidence)-height*math.Sin(incidence)), weights+weight
		}
		rises = append(rises, moment/spread)
		r.rise += moment / spread / float64(len(lines))
		r.spike += (slices.Max(heights) - slices.Min(heights)) / float64(len(lines))
	}
	for _, rise := range rises {
		r.doubt += math.Pow(rise-r.rise, 2) / float64(len(rises)*(len(rises)-1))
	}
	r.doubt, r.lean = math.Sqrt(r.doubt), r.lean/max(weights, 1e-12)
	return r
}
