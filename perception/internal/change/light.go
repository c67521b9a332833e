package change

import (
	"image"

	"gocv.io/x/gocv"

	"tci/core/pix"
)

// Relit equalises the lighting of two pictures. It removes the gains of exposure and white balance, and then any
// shading or glare that varies slowly over smooth pixels. steady masks the pixels that should not have changed.
func (p Pair) Relit(gains [3]float64, steady *gocv.Mat, smooth float64) Pair {
	relit := Pair{p.Scope, p.dimmed(p.Before, gains), p.dimmed(p.After, [3]float64{1 / gains[0], 1 / gains[1], 1 / gains[2]})}
	slope, offset := relit.shading(steady, smooth)
	a, size := algebra{p.Scope}, pix.Bounds(p.Before).Max
	shaded, field := a.floats(relit.Before), a.resized(slope, size)
	gocv.Multiply(*shaded, *field, shaded)
	gocv.Resize(*offset, field, size, 0, 0, gocv.InterpolationLinear)
	gocv.Add(*shaded, *field, shaded)
	shaded.ConvertTo(relit.Before, gocv.MatTypeCV8U)
	return relit
}

// dimmed lowers the channels whose gain is under 1, and clips the others where the other picture would be overexposed.
func (p Pair) dimmed(rgb *gocv.Mat, gains [3]float64) *gocv.Mat {
	table, out := p.Scope.Own(gocv.NewMatWithSize(1, 256, gocv.MatTypeCV8UC3)), p.Scope.New()
	levels := pix.Data[byte](table)
	for i := range levels {
		gain := gains[i%3]
		levels[i] = byte(min(float64(i/3)*min(gain, 1), 255*min(gain, 1/gain)) + 0.5)
	}
	gocv.LUT(*rgb, *table, out)
	return out
}

// shading fits After = slope * Before + offset round each cell of a grid, by reweighted least squares. Where Before is
// flat the slope is undetermined, and is taken to be that of white glare.
func (p Pair) shading(steady *gocv.Mat, smooth float64) (slope, offset *gocv.Mat) {
	const cellsAcross, white, flat, leastSlope, mostSlope = 3, 290, 150, 0.4, 2
	a := algebra{p.Scope}
	grid := pix.Scaled(pix.Bounds(steady).Max, min(1, cellsAcross/smooth)).Add(image.Pt(1, 1))
	marks := p.Scope.New()
	gocv.CvtColor(*a.resized(steady, grid), marks, gocv.ColorGrayToBGR)
	gocv.Threshold(*marks, marks, 250, 1, gocv.ThresholdBinary)
	before, after, mask := a.floats(a.resized(p.Before, grid)), a.floats(a.resized(p.After, grid)), a.floats(marks)
	miss := a.sum(after, 1, before, -1)
	for _, slack := range []float64{60, 15} {
		weight := a.quotient(mask, a.affine(a.product(miss, miss), 1/(slack*slack), 1))
		weight = a.product(weight, weight)
		// Far from any steady cell, the light is taken to be unchanged.
		total := a.affine(p.blurred(weight, cellsAcross), 1, 1e-4)
		mean := func(m *gocv.Mat) *gocv.Mat { return a.quotient(p.blurred(a.product(m, weight), cellsAcross), total) }
		old, now := mean(before), mean(after)
		variance := a.sum(mean(a.product(before, before)), 1, a.product(old, old), -1)
		covariance := a.sum(mean(a.product(before, after)), 1, a.product(old, now), -1)
		glare := a.quotient(a.affine(now, -1, white), a.affine(old, -1, white))
		slope = a.clamped(a.quotient(a.sum(covariance, 1, glare, flat), a.affine(variance, 1, flat)), leastSlope, mostSlope)
		offset = a.sum(now, 1, a.product(slope, old), -1)
		miss = a.sum(a.sum(after, 1, offset, -1), 1, a.product(slope, before), -1)
	}
	return slope, offset
}

// algebra does element-wise arithmetic on matrices of floats. Each result is a new matrix in the scope.
type algebra struct{ scope *pix.Scope }

func (a algebra) floats(m *gocv.Mat) *gocv.Mat { return a.affine(m, 1, 0) }

func (a algebra) affine(m *gocv.Mat, factor, offset float64) *gocv.Mat {
	out := a.scope.New()
	m.ConvertToWithParams(out, gocv.MatTypeCV32F, float32(factor), float32(offset))
	return out
}

func (a algebra) sum(x *gocv.Mat, ofX float64, y *gocv.Mat, ofY float64) *gocv.Mat {
	out := a.scope.New()
	gocv.AddWeighted(*x, ofX, *y, ofY, 0, out)
	return out
}

func (a algebra) product(x, y *gocv.Mat) *gocv.Mat {
	out := a.scope.New()
	gocv.Multiply(*x, *y, out)
	return out
}

func (a algebra) quotient(x, y *gocv.Mat) *gocv.Mat {
	out := a.scope.New()
	gocv.Divide(*x, *y, out)
	return out
}

func (a algebra) clamped(m *gocv.Mat, least, most float64) *gocv.Mat {
	above := a.affine(m, 1, -least)
	gocv.Threshold(*above, above, 0, 0, gocv.ThresholdToZero)
	gocv.Threshold(*above, above, float32(most-least), 0, gocv.ThresholdTrunc)
	return a.affine(above, 1, least)
}

func (a algebra) resized(m *gocv.Mat, size image.Point) *gocv.Mat {
	out, method := a.scope.New(), gocv.InterpolationLinear
	if size.X < m.Cols() {
		method = gocv.InterpolationArea
	}
	gocv.Resize(*m, out, size, 0, 0, method)
	return out
}
