package labels

import (
	"image"
	"slices"

	"gocv.io/x/gocv"

	"tci/internal/pix"
)

// inGlare reports whether a patch of the key is saturated. White lettering is
// too thin to count, and a white key is too large.
func inGlare(picture *image.RGBA, key image.Rectangle) bool {
	const saturated, least, most = 240, 0.05, 0.6
	var s pix.Scope
	defer s.Close()
	white := s.Grey(pix.Crop(picture, key))
	gocv.Threshold(*white, white, saturated, 255, gocv.ThresholdBinary)
	stroke := max(3, key.Dy()/6)
	gocv.MorphologyEx(*white, white, gocv.MorphOpen, *s.Own(gocv.GetStructuringElement(gocv.MorphRect, image.Pt(stroke, stroke))))
	share := float64(gocv.CountNonZero(*white)) / float64(white.Total())
	return share >= least && share <= most
}

// middle is the given shares of a box's width and height.
func middle(box image.Rectangle, across, down float64) image.Rectangle {
	inset := image.Pt(int(float64(box.Dx())*(1-across)/2), int(float64(box.Dy())*(1-down)/2))
	return image.Rectangle{Min: box.Min.Add(inset), Max: box.Max.Sub(inset)}
}

// isBlank reports whether nothing is printed on a key. Shading across it does not count.
func isBlank(picture *image.RGBA, key image.Rectangle) bool {
	const side, mostStep = 16, 14
	face := pix.Resize(pix.Crop(picture, middle(key, 0.45, 0.45)), image.Pt(side, side))
	steps := 0
	for y := 2; y < side-2; y++ {
		for x := 2; x < side-2; x++ {
			at := func(dx, dy int) int { return int(face.Pix[4*((y+dy)*side+x+dx)+1]) }
			across, down := at(-2, 0)+at(2, 0)-2*at(0, 0), at(0, -2)+at(0, 2)-2*at(0, 0)
			if max(across, -across, down, -down) > mostStep {
				steps++
			}
		}
	}
	return steps < side/2
}

// glows reports whether text is coloured light on black, as on a lift's or a cooker's display.
func glows(picture *image.RGBA, text image.Rectangle) bool {
	const dark, colourful = 70, 0.45
	face := pix.Within(pix.Crop(picture, text.Inset(-text.Dy()/8)), 96)
	pixels := slices.Collect(slices.Chunk(face.Pix, 4))
	slices.SortFunc(pixels, func(a, b []byte) int { return int(slices.Max(a[:3])) - int(slices.Max(b[:3])) })
	var high, low float64
	for _, pixel := range pixels[len(pixels)*9/10:] {
		high, low = high+float64(slices.Max(pixel[:3])), low+float64(slices.Min(pixel[:3]))
	}
	ground := slices.Max(pixels[len(pixels)/4][:3])
	return ground < dark && slices.Max(pixels[len(pixels)*19/20][:3])/2 > ground && high-low > colourful*high
}

// stretched returns a crop at full contrast, for engraved and faded numbers.
func stretched(crop *image.RGBA) *image.RGBA {
	const mostGain = 5
	low, high := 255, 0
	for pixel := range slices.Chunk(crop.Pix, 4) {
		low, high = min(low, int(slices.Min(pixel[:3]))), max(high, int(slices.Max(pixel[:3])))
	}
	span := max(high-low, 255/mostGain)
	out := image.NewRGBA(crop.Rect)
	for i, value := range crop.Pix {
		out.Pix[i] = byte(min(255, max(0, int(value)-low)*255/span))
	}
	return out
}
