package planted

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gocv.io/x/gocv"

	"tci/core/pix"
	"tci/scenarios/handheld"
)

// overlay returns a function that draws the planted error on the scene, before the hand is drawn.
func (f *film) overlay(before, after *image.RGBA) func(picture *image.RGBA, t float64) {
	switch f.plant {
	case Deform:
		return f.deformer()
	case Marking:
		return f.marker(before, after)
	case DrumShut, DrumOpen:
		return f.drum()
	}
	return func(*image.RGBA, float64) {}
}

// displace draws a box of the picture again, each pixel from another place.
func displace(picture *image.RGBA, box image.Rectangle, from func(x, y float64) (float64, float64)) {
	old, box := slices.Clone(picture.Pix), box.Intersect(picture.Rect)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			u, v := from(float64(x), float64(y))
			if p := image.Pt(int(u+0.5), int(v+0.5)); p.In(picture.Rect) {
				copy(picture.Pix[picture.PixOffset(x, y):][:4], old[picture.PixOffset(p.X, p.Y):])
			}
		}
	}
}

// deformer makes the panel ripple, by 4 to 10 pixels of the video. Half of them spring back.
func (f *film) deformer() func(*image.RGBA, float64) {
	begins, size, wave, phase := f.between(0.2, f.gone-0.3), f.between(7, 18), 2*math.Pi/f.between(200, 420), f.between(0, 6)
	ends := math.Inf(1)
	if f.random.IntN(2) == 0 {
		ends = begins + f.between(0.6, 1.2)
	}
	const fade = 80
	box := f.panel.Inset(-fade / 2)
	return func(picture *image.RGBA, t float64) {
		level := size * handheld.Ramp(t, begins, begins+0.5)
		if t > ends {
			level *= 1 - handheld.Ramp(t, ends, ends+0.4)
		}
		if level == 0 {
			return
		}
		sines := make([]float64, picture.Rect.Dx())
		for i := range sines {
			sines[i] = level * math.Sin(wave*float64(i)+phase)
		}
		displace(picture, box, func(x, y float64) (float64, float64) {
			inside := min(x-float64(box.Min.X), float64(box.Max.X)-x, y-float64(box.Min.Y), float64(box.Max.Y)-y, fade) / fade
			return x + inside*sines[int(y)], y + inside*sines[int(x)]
		})
	}
}

// marker fades a made-up word in, at the plainest of some places on or beside the panel.
func (f *film) marker(before, after *image.RGBA) func(*image.RGBA, float64) {
	word, scale, begins := []string{"EKO", "Ptay", "88", "Mnu", "X5", "OFN"}[f.random.IntN(6)], f.between(0.8, 1.4), f.between(0.3, f.gone)
	size := gocv.GetTextSize(word, gocv.FontHersheySimplex, scale, 3)
	var scope pix.Scope
	defer scope.Close()
	greys := []*gocv.Mat{scope.Grey(before), scope.Grey(after)}
	area, least := f.panel.Inset(-40).Intersect(viewport.Inset(50)), float32(math.Inf(1))
	var place image.Rectangle
	var ink color.RGBA
	for range 30 {
		at := area.Min.Add(image.Pt(f.random.IntN(max(area.Dx()-size.X, 1)), f.random.IntN(max(area.Dy()-size.Y, 1))))
		box := image.Rectangle{Min: at, Max: at.Add(size)}
		low, high := float32(255), float32(0)
		for _, grey := range greys {
			a, b, _, _ := gocv.MinMaxLoc(*scope.Own(grey.Region(box.Inset(-10).Intersect(before.Rect))))
			low, high = min(low, a), max(high, b)
		}
		if high-low < least {
			level := byte(215)
			if high > 110 {
				level = 30
			}
			least, place, ink = high-low, box, color.RGBA{R: level, G: level, B: level, A: 255}
		}
	}
	return func(picture *image.RGBA, t float64) {
		if level := handheld.Ramp(t, begins, begins+0.4); level > 0 {
			var scope pix.Scope
			defer scope.Close()
			part := scope.Own(scope.View(picture).Region(place.Inset(-16).Intersect(picture.Rect)))
			marked := scope.Own(part.Clone())
			gocv.PutText(marked, word, image.Pt(16, 16+size.Y), gocv.FontHersheySimplex, scale, ink, 3)
			gocv.AddWeighted(*marked, level, *part, 1-level, 0, part)
		}
	}
}

// drum turns the laundry once the device has answered.
func (f *film) drum() func(*image.RGBA, float64) {
	box, pace := f.boxes["drum"].Inset(4), f.between(1.5, 5)
	cx, cy, rx, ry := float64(box.Min.X+box.Max.X)/2, float64(box.Min.Y+box.Max.Y)/2, float64(box.Dx())/2, float64(box.Dy())/2
	return func(picture *image.RGBA, t float64) {
		if t <= f.answers {
			return
		}
		sin, cos := math.Sincos(pace * (t - f.answers))
		displace(picture, box, func(x, y float64) (float64, float64) {
			if u, v := (x-cx)/rx, (y-cy)/ry; u*u+v*v < 1 {
				return cx + rx*(u*cos+v*sin), cy + ry*(v*cos-u*sin)
			}
			return x, y
		})
	}
}
