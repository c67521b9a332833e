package looks

import (
	"image"

	"gocv.io/x/gocv"

	"tci/internal/pix"
)

// contrasts is the range of levels within two pixels of each.
func contrasts(patch *image.RGBA) []byte {
	var s pix.Scope
	defer s.Close()
	out := image.NewRGBA(patch.Rect)
	gocv.MorphologyEx(*s.View(patch), s.View(out), gocv.MorphGradient, *s.Own(gocv.GetStructuringElement(gocv.MorphRect, image.Pt(5, 5))))
	return out.Pix
}

// worst is the greatest difference in the box that the lighting leaves, in tolerances.
func (p *pair) worst(l *lighting) float64 {
	// A tolerance is some levels of noise, and shares of the nearby contrast and of the level.
	const leastNoise, mostNoise, ofContrast, ofLevel = 4.5, 7, 0.15, 0.05
	relit, kept := l.apply(p)
	old, now := contrasts(p.old), contrasts(p.now)
	// What has little contrast changes by little, too.
	var strongest byte
	p.each(func(pixel int) { strongest = max(strongest, min(old[4*pixel+1], now[4*pixel+1])) })
	noise, worst := clamp(float32(strongest)/7, leastNoise, mostNoise), float32(0)
	p.each(func(pixel int) {
		for i := 4 * pixel; i < 4*pixel+3; i++ {
			tolerance := ofContrast*float32(min(old[i], now[i])) + kept[pixel]*(noise+ofLevel*float32(p.old.Pix[i]))
			if miss := abs(float32(p.now.Pix[i]) - float32(relit.Pix[i])); miss > worst*tolerance {
				worst = miss / tolerance
			}
		}
	})
	return float64(worst)
}

// each visits the pixels of the box.
func (p *pair) each(visit func(pixel int)) {
	part := p.inner.Intersect(p.shown.Inset(1))
	for y, width := part.Min.Y, p.old.Rect.Dx(); y < part.Max.Y; y++ {
		for pixel := y*width + part.Min.X; pixel < y*width+part.Max.X; pixel++ {
			visit(pixel)
		}
	}
}
