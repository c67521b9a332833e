package perception

import (
	"image"
	"math"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/core/pix"
	"tci/perception/internal/plane"
)

const (
	strokeSide = 96 // Pixels of a patch.
	// Each patch takes 27 kB. Past this many, every second one is dropped.
	strokePatches = 128
)

// stroke records the surroundings of a control during one press, from a camera at rest, to find where the robot's
// finger touched.
type stroke struct {
	toPatch plane.Homography
	before  *patch
	during  []*patch
}

// newStroke returns nil if there is no frame yet.
func newStroke(last *planarFrame, control image.Rectangle) *stroke {
	if last == nil {
		return nil
	}
	// At a working distance this is about 5 cm each way, which holds any miss that is worth correcting.
	reach := max(last.pyramid.Size.X, last.pyramid.Size.Y)/11 + max(control.Dx(), control.Dy())/3
	centre := control.Min.Add(control.Max).Div(2)
	window := image.Rectangle{Min: centre, Max: centre}.Inset(-reach).Intersect(last.bounds())
	if window.Empty() {
		return nil
	}
	to, size := plane.Onto(window, strokeSide/float64(2*reach))
	return &stroke{toPatch: to, before: newPatch(last, to, size)}
}

func (s *stroke) see(now *planarFrame) {
	if s == nil {
		return
	}
	if len(s.during) == strokePatches {
		for i := range strokePatches / 2 {
			s.during[i] = s.during[2*i]
		}
		s.during = s.during[:strokePatches/2]
	}
	s.during = append(s.during, newPatch(now, s.toPatch, s.before.size))
}

// fingertip returns the point of contact, from the frame in which something reached furthest into the patch. The
// finger's shadow does no harm, since finger and shadow meet at the contact.
func (s *stroke) fingertip() (core.Point, bool) {
	if s == nil {
		return core.Point{}, false
	}
	var tip plane.Point
	var loose, lasting []image.Point
	deepest, illegible := 0.0, 0
	for _, p := range s.during {
		intruder, island, legible := changesIn(s.before, p)
		if lasting = island; !legible {
			illegible++
		} else if at, depth := roundedEnd(intruder, p.size); depth > deepest {
			tip, deepest = at, depth
		}
		if len(island) > len(loose) {
			loose = island
		}
	}
	const leastDepth, leastPixels = strokeSide / 8, 30
	switch {
	// With a camera on the wrist, most frames differ all over, and the few that do not show no contact.
	case illegible > len(s.during)/4:
		return core.Point{}, false
	case deepest >= leastDepth:
	// If the arm has the wall's colour, only its tip shows, as a separate blob. That blob is gone by the last frame, which
	// tells it from a display that changed.
	case len(loose) >= leastPixels && len(lasting) < leastPixels:
		tip, _ = centroid(loose, func(image.Point) bool { return true })
	default:
		return core.Point{}, false
	}
	at := s.toPatch.Inverse().Of(tip)
	return core.Point{int(math.Round(at.X)), int(math.Round(at.Y))}, true
}

// changesIn returns the largest blob of changed pixels that touches the patch's edge (intruder), and the largest that
// does not (island). legible is false if most of the patch has changed.
func changesIn(before, after *patch) (intruder, island []image.Point, legible bool) {
	const levels, most = 16, 0.6
	var s pix.Scope
	defer s.Close()
	difference, changed, labelled := s.New(), s.New(), s.New()
	gocv.AbsDiff(*before.mat(&s), *after.mat(&s), difference)
	gocv.CvtColor(*difference, changed, gocv.ColorRGBToGray)
	gocv.MedianBlur(*changed, changed, 3)
	gocv.Threshold(*changed, changed, levels, 255, gocv.ThresholdBinary)
	size := before.size
	if float64(gocv.CountNonZero(*changed)) > most*float64(size.X*size.Y) {
		return nil, nil, false
	}
	// Closing rejoins a finger that has the colour of one stripe behind it.
	gocv.MorphologyEx(*changed, changed, gocv.MorphClose, *s.Square(5))
	blobs := make([][]image.Point, gocv.ConnectedComponents(*changed, labelled))
	entering := make([]bool, len(blobs))
	for i, label := range pix.Data[int32](labelled) {
		if at := image.Pt(i%size.X, i/size.X); label > 0 {
			blobs[label], entering[label] = append(blobs[label], at), entering[label] || onEdge(at, size)
		}
	}
	for label, blob := range blobs {
		if entering[label] && len(blob) > len(intruder) {
			intruder = blob
		} else if !entering[label] && len(blob) > len(island) {
			island = blob
		}
	}
	return intruder, island, true
}

func onEdge(at, size image.Point) bool { return !at.In(image.Rectangle{Max: size}.Inset(1)) }

// roundedEnd returns the centre of a blob's far end, and how far that end is from where the blob enters the patch.
func roundedEnd(shape []image.Point, size image.Point) (tip plane.Point, depth float64) {
	if len(shape) == 0 {
		return tip, 0
	}
	entry, _ := centroid(shape, func(p image.Point) bool { return onEdge(p, size) })
	middle, _ := centroid(shape, func(image.Point) bool { return true })
	length := max(1e-6, middle.To(entry))
	along := func(p image.Point) float64 {
		return ((float64(p.X)-entry.X)*(middle.X-entry.X) + (float64(p.Y)-entry.Y)*(middle.Y-entry.Y)) / length
	}
	for _, p := range shape {
		depth = max(depth, along(p))
	}
	// The end is lengthened until it is about as long as it is wide.
	for end := 2.0; ; end++ {
		var count int
		tip, count = centroid(shape, func(p image.Point) bool { return along(p) > depth-end })
		if float64(count) <= 1.3*end*end || end > strokeSide/4 {
			return tip, depth
		}
	}
}

func centroid(points []image.Point, counts func(image.Point) bool) (mean plane.Point, count int) {
	var sum image.Point
	for _, p := range points {
		if counts(p) {
			sum, count = sum.Add(p), count+1
		}
	}
	return plane.Point{X: float64(sum.X) / float64(max(1, count)), Y: float64(sum.Y) / float64(max(1, count))}, count
}
