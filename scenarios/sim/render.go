package sim

import (
	"fmt"
	"image"
	"image/color"
	"math"

	"gocv.io/x/gocv"

	"tci/internal/pix"
)

// Picture returns what the camera sees now. While nothing changes, it returns
// the same image.
func (w *World) Picture() *image.RGBA {
	w.lock()
	defer w.mu.Unlock()
	return w.render()
}

func (w *World) render() *image.RGBA {
	subject := fmt.Sprint(w.pose, w.finger, w.stretch, w.machine.state)
	if subject == w.pictured {
		return w.picture
	}
	var scope pix.Scope
	defer scope.Close()
	picture := scope.Own(gocv.NewMatWithSizeFromScalar(gocv.NewScalar(0, 0, 0, 255), Height, Width, gocv.MatTypeCV8UC4))
	for _, s := range w.surfaces {
		outline := w.pose.outline(s.corners(image.Rectangle{Max: s.canvas}))
		if s.faces(w.pose.at) && !bounds(outline).Empty() {
			w.refresh(s)
			s.draw(picture, w.pose, outline)
		}
	}
	w.drawArm(picture)
	w.picture, w.pictured = pix.Image(picture), subject
	return w.picture
}

// refresh paints a surface again if what it shows has changed.
func (w *World) refresh(s *surface) {
	elements, light := w.machine.shown(s.elements), w.light()
	subject := fmt.Sprint(light, elements)
	if subject == s.painted {
		return
	}
	s.textures.Close()
	canvas := s.paint(elements, light)
	s.painted, s.opaque, s.levels = subject, canvas.Opaque(), nil
	for size := s.canvas; min(size.X, size.Y) >= 4; size = size.Div(2) {
		canvas = pix.Resize(canvas, size)
		s.levels = append(s.levels, s.textures.View(canvas))
	}
}

// draw warps the texture into its outline in the picture.
func (s *surface) draw(picture *gocv.Mat, camera pose, outline []image.Point) {
	var scope pix.Scope
	defer scope.Close()
	box := bounds(outline)
	texture := s.level(camera)
	warped := scope.New()
	gocv.WarpPerspectiveWithParams(*texture, warped, *s.homography(&scope, camera, texture, box.Min), box.Size(),
		gocv.InterpolationLinear, gocv.BorderReplicate, color.RGBA{})

	behind := scope.Own(picture.Region(box))
	if !s.opaque {
		// The texture is premultiplied: add what its alpha lets through.
		alpha, through := scope.New(), scope.New()
		gocv.ExtractChannel(*warped, alpha, 3)
		gocv.BitwiseNot(*alpha, alpha)
		gocv.Merge([]gocv.Mat{*alpha, *alpha, *alpha, *alpha}, through)
		gocv.MultiplyWithParams(*behind, *through, through, 1.0/255, -1)
		gocv.Add(*warped, *through, warped)
	}
	mask := scope.Own(gocv.NewMatWithSizeFromScalar(gocv.Scalar{}, box.Dy(), box.Dx(), gocv.MatTypeCV8U))
	polygon := gocv.NewPointsVectorFromPoints([][]image.Point{outline})
	defer polygon.Close()
	gocv.FillPolyWithParams(mask, polygon, color.RGBA{R: 255, G: 255, B: 255}, gocv.Line8, 0, box.Min.Mul(-1))
	warped.CopyToWithMask(behind, *mask)
}

// level picks a texture with no more than about two texels a pixel, against aliasing.
func (s *surface) level(camera pose) *gocv.Mat {
	distance := camera.at.minus(s.corner).dot(s.normal())
	texels := float64(s.canvas.X) / s.across.length() * distance / focal
	return s.levels[min(max(0, int(math.Log2(texels*1.2))), len(s.levels)-1)]
}

// homography takes the texture's pixels to the picture's, less an origin.
func (s *surface) homography(scope *pix.Scope, camera pose, texture *gocv.Mat, origin image.Point) *gocv.Mat {
	right, lower := s.across.times(1/float64(texture.Cols())), s.along.times(1/float64(texture.Rows()))
	first := s.corner.plus(right.plus(lower).times(0.5)).minus(camera.at)
	matrix := scope.Own(gocv.NewMatWithSize(3, 3, gocv.MatTypeCV64F))
	for column, v := range []vector{right, lower, first} {
		h := homogeneous(camera.toCamera(v))
		matrix.SetDoubleAt(0, column, h.x-float64(origin.X)*h.z)
		matrix.SetDoubleAt(1, column, h.y-float64(origin.Y)*h.z)
		matrix.SetDoubleAt(2, column, h.z)
	}
	return matrix
}

// drawArm covers the control that was operated, until the arm retracts.
func (w *World) drawArm(picture *gocv.Mat) {
	if w.finger == nil {
		return
	}
	for _, tip := range w.pose.outline([]vector{*w.finger}) {
		shoulder := image.Pt(Width*2/3, Height+200)
		tip = shoulder.Add(pix.Scaled(tip.Sub(shoulder), w.stretch))
		gocv.Line(picture, shoulder, tip, color.RGBA{R: 70, G: 70, B: 70, A: 255}, 50)
		gocv.Line(picture, shoulder, tip.Add(shoulder.Sub(tip).Div(5)), color.RGBA{R: 190, G: 190, B: 190, A: 255}, 130)
	}
}
