package labels

import (
	"image"
	"math"
	"slices"

	"gocv.io/x/gocv"

	"tci/core"
	"tci/internal/pix"
)

const (
	minKeySide  = 18 // Pixels; a label in less cannot be read.
	maxKeyRatio = 6  // Of the sides.
	// A circle fills 0.785 of its box, and a slanted square less.
	minKeyFill = 0.68
	// This share of an outline must lie on an edge that runs its way.
	minEdged = 0.85
	maxKeys  = 120
)

// relief is a picture's brightness and slopes, at the size in which keys are looked for.
type relief struct {
	grey, across, down *gocv.Mat
	size               image.Point
}

// outlines returns the boxes of a picture's keys, smallest first. A drawn rim
// is found by its edges, a plain face by its brightness, and a faint key by
// the row that it stands in.
func outlines(picture *image.RGBA, lines []core.Label) []image.Rectangle {
	full := picture.Rect.Size()
	scale := min(1, float64(maxSide)/float64(max(full.X, full.Y)))
	var s pix.Scope
	defer s.Close()
	r := relief{grey: s.Grey(pix.Resize(picture, pix.Scaled(full, scale))), across: s.New(), down: s.New()}
	r.size = pix.Bounds(r.grey).Size()
	gocv.Sobel(*r.grey, r.across, gocv.MatTypeCV32F, 1, 0, 3, 1, 0, gocv.BorderReplicate)
	gocv.Sobel(*r.grey, r.down, gocv.MatTypeCV32F, 0, 1, 3, 1, 0, gocv.BorderReplicate)

	var boxes []image.Rectangle
	mask, pen := s.New(), s.Own(gocv.GetStructuringElement(gocv.MorphRect, image.Pt(3, 3)))
	for _, weakest := range []float32{40, 15} {
		gocv.Canny(*r.grey, mask, weakest, 2.75*weakest)
		gocv.Dilate(*mask, mask, *pen)
		boxes = append(boxes, r.keysIn(mask)...)
	}
	for level := float32(15); level < 255; level += 25 {
		gocv.Threshold(*r.grey, mask, level, 255, gocv.ThresholdBinary)
		boxes = append(boxes, r.keysIn(mask)...)
	}
	inPicture := func(box image.Rectangle) image.Rectangle {
		return image.Rectangle{Min: pix.Scaled(box.Min, 1/scale), Max: pix.Scaled(box.Max, 1/scale)}.Intersect(picture.Rect)
	}
	boxes = slices.DeleteFunc(boxes, func(box image.Rectangle) bool { return isPrint(inPicture(box), lines) })
	boxes = bySize(r.completeRows(withoutLetters(withoutTwins(boxes))))
	for i, box := range boxes {
		boxes[i] = inPicture(box)
	}
	return boxes
}

// keysIn takes each contour's hull, since a metal rim fades where it mirrors the panel.
func (r relief) keysIn(mask *gocv.Mat) (boxes []image.Rectangle) {
	contours := gocv.FindContours(*mask, gocv.RetrievalList, gocv.ChainApproxSimple)
	defer contours.Close()
	var s pix.Scope
	defer s.Close()
	hull := s.New()
	for i := range contours.Size() {
		box := gocv.BoundingRect(contours.At(i))
		short, long := min(box.Dx(), box.Dy()), max(box.Dx(), box.Dy())
		if short < minKeySide || long > maxKeyRatio*short || area(box) > r.size.X*r.size.Y/6 {
			continue
		}
		gocv.ConvexHull(contours.At(i), hull, false, true)
		if filled, edged := r.trace(pix.Data[int32](hull)); filled >= minKeyFill*float64(area(box)) && edged >= minEdged {
			boxes = append(boxes, box)
		}
	}
	return boxes
}

// trace returns a polygon's area, and the share of its perimeter that is on an edge. It is given as x, y, x, y.
func (r relief) trace(corners []int32) (filled, edged float64) {
	const leastSlope, reach = 14, 3
	across, down := pix.Data[float32](r.across), pix.Data[float32](r.down)
	var perimeter float64
	for i := 0; i < len(corners); i += 2 {
		x, y := float64(corners[i]), float64(corners[i+1])
		dx, dy := float64(corners[(i+2)%len(corners)])-x, float64(corners[(i+3)%len(corners)])-y
		length := math.Hypot(dx, dy)
		filled += (x*dy - y*dx) / 2
		for along := 0.0; along < length; along++ {
			ux, uy := dx/length, dy/length
			perimeter++
			for out := float64(-reach); out <= reach; out++ {
				px, py := int(x+along*ux+out*uy+0.5), int(y+along*uy-out*ux+0.5)
				if px < 0 || py < 0 || px >= r.size.X || py >= r.size.Y {
					continue
				}
				gx, gy := float64(across[py*r.size.X+px]), float64(down[py*r.size.X+px])
				if slope := math.Abs(gx*uy - gy*ux); slope >= leastSlope && slope > 2.5*math.Abs(gx*ux+gy*uy) {
					edged++
					break
				}
			}
		}
	}
	return math.Abs(filled), edged / max(perimeter, 1)
}

func bySize(boxes []image.Rectangle) []image.Rectangle {
	slices.SortStableFunc(boxes, func(a, b image.Rectangle) int { return area(a) - area(b) })
	return boxes
}

// withoutTwins drops the outer edge of a border whose inner edge is listed.
func withoutTwins(boxes []image.Rectangle) []image.Rectangle {
	var kept []image.Rectangle
	for _, box := range bySize(boxes) {
		twin := slices.ContainsFunc(kept, func(other image.Rectangle) bool {
			return area(box.Intersect(other))*10 > area(box.Union(other))*6
		})
		if !twin && len(kept) < 4*maxKeys {
			kept = append(kept, box)
		}
	}
	return kept
}

// isPrint reports whether the outline is only a round letter, or a run of them, in a line that was already read.
func isPrint(outline image.Rectangle, lines []core.Label) bool {
	return slices.ContainsFunc(lines, func(line core.Label) bool {
		box := line.Box.Rect()
		// A line of one or two characters may be a whole key, rim and all.
		whole := len([]rune(line.Text)) <= 2 && outline.Dx()*10 >= outline.Dy()*9 && outline.Dy()*10 >= box.Dy()*9
		return !whole && line.Confidence >= firm && outline.Dy()*10 <= box.Dy()*11 && within(outline, box)
	})
}

// withoutLetters drops the round letters on keys, such as a 0: they are narrow, and a key is not.
func withoutLetters(boxes []image.Rectangle) []image.Rectangle {
	kept := slices.DeleteFunc(slices.Clone(boxes), func(box image.Rectangle) bool {
		return box.Dx()*10 < box.Dy()*8 && slices.ContainsFunc(boxes, func(key image.Rectangle) bool {
			return box.In(key.Inset(2)) && key.Dy() < 4*box.Dy() && key.Dx()*2 > box.Dx()*3
		})
	})
	// The smallest are the likeliest to be clutter.
	return kept[max(0, len(kept)-maxKeys):]
}
