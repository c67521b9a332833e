package nets

import (
	"cmp"
	"image"
	"math"
	"slices"

	"tci/core"
)

// Kind is what a detection is.
type Kind string

// The kinds. A SwitchPlate's rockers, levers and knobs are detected too, inside it.
const (
	Key         Kind = "key"
	NamePlate   Kind = "name plate"
	Rocker      Kind = "rocker"
	Lever       Kind = "lever"
	Knob        Kind = "knob"
	Slider      Kind = "slider"
	SwitchPlate Kind = "switch plate"
	Display     Kind = "display"
	Lamp        Kind = "lamp"
	Socket      Kind = "socket"
	Keyhole     Kind = "keyhole"
	FireAlarm   Kind = "fire alarm"
)

// Detection is a control that the detector saw.
type Detection struct {
	Box   image.Rectangle
	Kind  Kind
	Score float64
	// Sure is true at or above the detector's threshold. Other detections serve only to confirm other evidence.
	Sure bool
}

// For each cell, the detector gives a score and a box for a control, the same for a switch plate, and then the control's kind.
const (
	cell                                      = 8
	controlChannel, plateChannel, kindChannel = 0, 5, 10
	leastScore                                = 0.15
	// A picture is seen with its longer side at each of these lengths.
	nearSide, farSide = 640, 256
	// The far view is only for controls that are at least this long in it. The near view sees the others better.
	leastFromFar = 40
)

var detectorRole = role{"detector", [2]shape{{1, 3, 32, 256}, {1, 3, 96, 64}}, func(input shape, classes int) shape {
	return shape{1, kindChannel + classes, input[2] / cell, input[3] / cell}
}}

// Detect returns the controls in a picture, best first. It sees those that span from a sixtieth of the longer side to most of it.
func (n *Networks) Detect(picture *image.RGBA) []Detection {
	if picture.Rect.Empty() {
		return nil
	}
	near := cut(picture, picture.Rect, detectorSize(picture.Rect, nearSide))
	far := cut(near, near.Rect, detectorSize(picture.Rect, farSide))
	return suppress(append(n.detectIn(near, picture.Rect, 0), n.detectIn(far, picture.Rect, leastFromFar)...))
}

// detectorSize has sides that the network can halve five times.
func detectorSize(bounds image.Rectangle, side int) image.Point {
	scale := float64(side) / float64(max(bounds.Dx(), bounds.Dy()))
	fit := func(length int) int { return max(1, int(math.RoundToEven(float64(length)*scale/32))) * 32 }
	return image.Pt(fit(bounds.Dx()), fit(bounds.Dy()))
}

// detectIn decodes the peaks of the scores in a scaled view of the bounds.
func (n *Networks) detectIn(view *image.RGBA, bounds image.Rectangle, leastLength float64) (found []Detection) {
	output, grid := n.detector.run(view, false), view.Rect.Size().Div(cell)
	cells := grid.X * grid.Y
	scaleX, scaleY := float64(bounds.Dx())/float64(view.Rect.Dx()), float64(bounds.Dy())/float64(view.Rect.Dy())
	for _, first := range []int{controlChannel, plateChannel} {
		scores := output[first*cells:][:cells]
		for i := range scores {
			at, score := image.Pt(i%grid.X, i/grid.X), sigmoid(scores[i])
			if !(score > leastScore && isPeak(scores, grid, at)) {
				continue
			}
			value := func(channel int) float64 { return float64(output[(first+channel)*cells+i]) }
			width, height := 32*math.Exp(value(3)), 32*math.Exp(value(4))
			x, y := (float64(at.X)+0.5)*cell+value(1)*width, (float64(at.Y)+0.5)*cell+value(2)*height
			box := around(x*scaleX, y*scaleY, width*scaleX, height*scaleY).Add(bounds.Min).Intersect(bounds)
			if box.Empty() || max(width, height) < leastLength {
				continue
			}
			kind := SwitchPlate
			if first == controlChannel {
				kind = Kind(n.detector.Classes[likeliest(softmax(output[kindChannel*cells+i:], len(n.detector.Classes), cells))])
			}
			found = append(found, Detection{box, kind, score, score >= n.detector.Threshold})
		}
	}
	return found
}

func isPeak(scores []float32, grid, at image.Point) bool {
	for y := max(at.Y-1, 0); y < min(at.Y+2, grid.Y); y++ {
		for x := max(at.X-1, 0); x < min(at.X+2, grid.X); x++ {
			if scores[y*grid.X+x] > scores[at.Y*grid.X+at.X] {
				return false
			}
		}
	}
	return true
}

// suppress keeps the best detection of each control.
func suppress(found []Detection) (kept []Detection) {
	slices.SortStableFunc(found, func(a, b Detection) int { return cmp.Compare(b.Score, a.Score) })
	for _, d := range found {
		if !slices.ContainsFunc(kept, d.repeats) {
			kept = append(kept, d)
		}
	}
	return kept
}

func (d Detection) repeats(better Detection) bool {
	if (d.Kind == SwitchPlate) != (better.Kind == SwitchPlate) {
		return false
	}
	a, b := core.BoxOf(d.Box), core.BoxOf(better.Box)
	nested := max(a.Inside(b), b.Inside(a)) > 0.8
	return a.IoU(b) >= 0.35 || (nested && d.Kind == better.Kind)
}
