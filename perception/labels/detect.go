package labels

import (
	"errors"
	"image"

	"gocv.io/x/gocv"

	"tci/core/pix"
)

const (
	// The detector sees the picture with its longer side in this range.
	minSide, maxSide = 640, 1280
	stride           = 32 // Both sides must be multiples of this.
	textPixel        = 0.3
	textBox          = 0.5 // The mean probability of a line that is kept.
	// The detector marks a line's core; it is grown by this times area over perimeter.
	growth   = 1.6
	maxLines = 200
)

// detect returns the boxes of the picture's lines of text.
func (r *Reader) detect(picture *image.RGBA) ([]image.Rectangle, error) {
	full := picture.Rect.Size()
	longer := max(full.X, full.Y)
	size := pix.Scaled(full, float64(min(max(longer, minSide), maxSide))/float64(longer))
	size = image.Pt(max(1, (size.X+stride/2)/stride), max(1, (size.Y+stride/2)/stride)).Mul(stride)
	probabilities, _, err := r.detector.run(pix.Resize(picture, size), size.X)
	if err != nil {
		return nil, err
	}
	if len(probabilities) != size.X*size.Y {
		return nil, errors.New("label reader: det.onnx is not a text detector")
	}
	var lines []image.Rectangle
	for _, box := range blobs(probabilities, size) {
		grow := int(growth*float64(box.Dx()*box.Dy())/float64(2*(box.Dx()+box.Dy())) + 0.5)
		box = box.Inset(-grow)
		box = image.Rect(box.Min.X*full.X/size.X, box.Min.Y*full.Y/size.Y, box.Max.X*full.X/size.X, box.Max.Y*full.Y/size.Y)
		if box = box.Intersect(picture.Rect); !box.Empty() && len(lines) < maxLines {
			lines = append(lines, box)
		}
	}
	return lines, nil
}

func blobs(probabilities []float32, size image.Point) []image.Rectangle {
	var s pix.Scope
	defer s.Close()
	mask := s.Own(gocv.NewMatWithSize(size.Y, size.X, gocv.MatTypeCV8U))
	marks := pix.Data[byte](mask)
	for i, probability := range probabilities {
		marks[i] = 0
		if probability > textPixel {
			marks[i] = 255
		}
	}
	contours := gocv.FindContours(*mask, gocv.RetrievalExternal, gocv.ChainApproxSimple)
	defer contours.Close()
	var boxes []image.Rectangle
	for i := range contours.Size() {
		box := gocv.BoundingRect(contours.At(i))
		if min(box.Dx(), box.Dy()) >= 3 && meanProbability(probabilities, size.X, box) >= textBox {
			boxes = append(boxes, box)
		}
	}
	return boxes
}

// meanProbability averages the marked pixels only, so that a slanted line is not
// diluted by the corners of its box.
func meanProbability(probabilities []float32, width int, box image.Rectangle) float32 {
	var sum, count float32
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for _, probability := range probabilities[y*width+box.Min.X : y*width+box.Max.X] {
			if probability > textPixel {
				sum += probability
				count++
			}
		}
	}
	return sum / count
}
