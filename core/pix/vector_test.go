package pix

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"testing"

	"gocv.io/x/gocv"
)

// eachPicture checks noise of many sizes, from one pixel to more than a run of the warp.
func eachPicture(t *testing.T, check func(s *Scope, r *rand.Rand, img *image.RGBA)) {
	t.Helper()
	r := rand.New(rand.NewPCG(1, 2))
	for _, width := range []int{1, 2, 7, 8, 33, 300} {
		for _, height := range []int{1, 2, 8, 41} {
			var s Scope
			check(&s, r, speckled(r, image.Rect(0, 0, width, height)))
			s.Close()
		}
	}
}

func speckled(r *rand.Rand, bounds image.Rectangle) *image.RGBA {
	img := image.NewRGBA(bounds)
	for i := range img.Pix {
		if img.Pix[i] = 255; i%4 < 3 {
			img.Pix[i] = byte(r.IntN(256))
		}
	}
	return img
}

// greyRegion has a longer stride than its width.
func greyRegion(s *Scope, img *image.RGBA) *gocv.Mat {
	return s.Bytes(img.Pix, img.Stride, img.Rect.Size())
}

func wantNear(t *testing.T, what string, got, want *gocv.Mat, levels float64) {
	t.Helper()
	if miss := gocv.NormWithMats(*got, *want, gocv.NormInf); miss > levels {
		t.Errorf("%s of %v is out by %v levels", what, Bounds(got).Max, miss)
	}
}

func TestWarpsAgreeWithOpenCV(t *testing.T) {
	const levels = 9 // OpenCV rounds each coordinate to a 32nd of a pixel.
	eachPicture(t, func(s *Scope, r *rand.Rand, img *image.RGBA) {
		n := r.NormFloat64
		back, size := [9]float64{1 + n()/4, n() / 20, 3 * n(), n() / 20, 1 + n()/4, 3 * n(), n() / 4000, n() / 4000, 1}, image.Pt(290, 30)
		grey := greyRegion(s, img)
		wantNear(t, "Warp", s.Warp(grey, back, size), s.warpAny(grey, back, size), levels)
		var spans []Span
		for y := range int32(size.Y) {
			spans = append(spans, Span{y, 0, y}, Span{y, y, int32(size.X)})
		}
		for _, opaque := range []bool{true, false} {
			picture := speckled(r, image.Rectangle{Max: size})
			WarpOnto(picture, img, back, spans, opaque)
			wantNear(t, "WarpOnto", s.View(picture), s.warpAny(s.View(img), back, size), levels)
		}
	})
}

func TestWarpStaysInItsSourceWhateverTheHomography(t *testing.T) {
	var s Scope
	defer s.Close()
	source := s.Own(gocv.NewMatWithSizeFromScalar(gocv.Scalar{Val1: 77}, 20, 20, gocv.MatTypeCV8U))
	for _, odd := range []float64{0, -1, 1e30, -1e30, math.Inf(1), math.NaN()} {
		for i := range 9 {
			back := [9]float64{1, 0, 0, 0, 1, 0, 0, 0, 1}
			back[i] = odd
			wantNear(t, "Warp", s.Warp(source, back, image.Pt(20, 20)), source, 0)
		}
	}
}

func TestContrastAgreesWithOpenCV(t *testing.T) {
	eachPicture(t, func(s *Scope, _ *rand.Rand, img *image.RGBA) {
		for _, reach := range []int{2, 3, 7, 9} {
			window, grey := image.Pt(2*reach+1, 2*reach+1), s.Own(greyRegion(s, img).Clone())
			mean, spread := s.New(), s.New()
			gocv.Blur(*grey, mean, window)
			wantNear(t, "Mean", s.Mean(greyRegion(s, img), reach), mean, 1)
			gocv.AbsDiff(*grey, *mean, spread)
			gocv.Blur(*spread, spread, window)
			for i, level := range Data[byte](grey) {
				contrast := (float64(level) - float64(Data[byte](mean)[i])) / (3 + float64(Data[byte](spread)[i]))
				Data[byte](grey)[i] = byte(min(max(128.5+40*contrast, 0), 255))
			}
			wantNear(t, "Contrast", s.Contrast(greyRegion(s, img), reach, 3, 40), grey, 3)
		}
	})
}

func TestPaintAndShowingThroughAgreeWithDraw(t *testing.T) {
	eachPicture(t, func(s *Scope, r *rand.Rand, img *image.RGBA) {
		mask := &image.Alpha{Pix: speckled(r, img.Rect).Pix, Stride: img.Stride, Rect: img.Rect}
		c, want, layered, layer := color.NRGBA{R: 250, G: 9, B: 120, A: 200}, Image(s.View(img)), Image(s.View(img)), image.NewRGBA(img.Rect)
		box := image.Rect(1, 0, 200, 30)
		draw.DrawMask(want, box, image.NewUniform(c), image.Point{}, mask, box.Min, draw.Over)
		Paint(img, box, mask, c)
		wantNear(t, "Paint", s.View(img), s.View(want), 2)
		Paint(layer, box, mask, c)
		for y := range int32(img.Rect.Dy()) {
			WarpOnto(layered, layer, [9]float64{0: 1, 4: 1, 8: 1}, []Span{{y, 0, int32(img.Rect.Dx())}}, false)
		}
		wantNear(t, "WarpOnto", s.View(layered), s.View(img), 1)
	})
}

func TestAmplifyClipsAtBothEnds(t *testing.T) {
	eachPicture(t, func(s *Scope, r *rand.Rand, img *image.RGBA) {
		gains, want, noise := [3]float64{0.4, 1, 2.3}, speckled(r, img.Rect), make([]byte, len(img.Pix))
		for i, level := range img.Pix {
			if noise[i] = byte(r.IntN(15)); i%4 < 3 {
				want.Pix[i] = byte(min(max(float64(level)*gains[i%4]-7, 0)+float64(noise[i]), 255))
			}
		}
		wantNear(t, "Amplify", s.View(Amplify(img, gains, 7, noise)), s.View(want), 1)
	})
}

func TestNearestAgreesWithOpenCV(t *testing.T) {
	var s Scope
	defer s.Close()
	r := rand.New(rand.NewPCG(3, 4))
	random := func(n int) *gocv.Mat { return s.Bytes(speckled(r, image.Rect(0, 0, 8, n)).Pix, 32, image.Pt(32, n)) }
	queries, among := random(50), random(200)
	matcher := gocv.NewBFMatcherWithParams(gocv.NormHamming, false)
	defer func() { _ = matcher.Close() }()
	for i, want := range matcher.KnnMatch(*queries, *among, 2) {
		for rank, got := range Nearest(&Data[Descriptor](queries)[i], Data[Descriptor](among)) {
			if got != (Match{want[rank].TrainIdx, int(want[rank].Distance)}) {
				t.Errorf("match %d of query %d is %v, not %v", rank, i, got, want[rank])
			}
		}
	}
}
