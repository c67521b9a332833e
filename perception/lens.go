package perception

import (
	"fmt"
	"image"
	"math"

	"tci/core"
	"tci/perception/internal/plane"
)

// Lens turns pixels into rays.
type Lens struct {
	// Name tells the robot which of its cameras a command means.
	Name string
	// FOV is the field of view in degrees along the sensor's rows, for a pinhole
	// with its axis through the centre. Zero means unknown.
	FOV float64
	// Calibration, if there is one, replaces FOV.
	Calibration *Calibration
	// Rotate is the degrees clockwise by which the frames were made upright.
	Rotate int
}

// OnSensor takes a pixel of the upright frame to the sensor's own, unrotated one.
func (l Lens) OnSensor(frame core.Frame, pixel core.Point) core.Point {
	aim, _ := Lens{Rotate: l.Rotate}.Aim(frame, pixel) // Only a ray can fail.
	return aim.Pixel
}

// Aim describes a pixel of the upright frame to the robot, in the sensor's own, unrotated terms.
func (l Lens) Aim(frame core.Frame, pixel core.Point) (core.Aim, error) {
	back := plane.Turn(frame.Image.Rect.Size(), (4-l.Rotate/90)%4)
	size, p := back.Bounds(frame.Image.Rect).Size(), back.Of(plane.Point{X: float64(pixel[0]), Y: float64(pixel[1])})
	aim := core.Aim{Camera: l.Name, Pixel: core.Point{int(p.X), int(p.Y)}, Size: core.Point{size.X, size.Y}}
	calibration := l.Calibration
	if calibration == nil && l.FOV == 0 {
		return aim, nil
	}
	if calibration == nil {
		focal := float64(size.X) / 2 / math.Tan(l.FOV*math.Pi/360)
		calibration = &Calibration{size: size, focal: plane.Point{X: focal, Y: focal}, centre: plane.Centre(image.Rectangle{Max: size})}
	}
	ray, err := calibration.ray(p, size)
	aim.Ray = &ray
	return aim, err
}

// ray returns the unit ray through a pixel of a stream of the given size.
func (c *Calibration) ray(p plane.Point, size image.Point) (ray [3]float64, err error) {
	across, down := float64(c.size.X)/float64(size.X), float64(c.size.Y)/float64(size.Y)
	// Another aspect ratio may come from cropping or from squeezing, and nothing says which.
	if math.Abs(across/down-1) > 0.02 {
		return ray, fmt.Errorf("%s is for %d x %d, and the camera sends %d x %d; calibrate at a size of that shape",
			c.path, c.size.X, c.size.Y, size.X, size.Y)
	}
	p = plane.Zoom(across, down).Of(p)
	seen := plane.Point{Y: (p.Y - c.centre.Y) / c.focal.Y}
	seen.X = (p.X - c.centre.X - c.skew*seen.Y) / c.focal.X
	ideal, ok := solve(c.distort, seen)
	if !ok {
		return ray, fmt.Errorf("%s has no ray for the pixel %.0f,%.0f; calibrate again, with the board in the picture's corners too",
			c.path, p.X, p.Y)
	}
	// For a fisheye, the distance from the axis is the angle itself.
	distance := ideal.To(plane.Point{})
	angle := math.Atan(distance)
	if c.fisheye {
		angle = distance
	}
	sideways := math.Sin(angle) / max(distance, 1e-12)
	return [3]float64{ideal.X * sideways, ideal.Y * sideways, math.Cos(angle)}, nil
}

// distort applies the lens's distortion, by ROS's and OpenCV's models.
func (c *Calibration) distort(p plane.Point) plane.Point {
	k, r2 := c.distortion, p.X*p.X+p.Y*p.Y
	if c.fisheye {
		radial := 1 + r2*(k[0]+r2*(k[1]+r2*(k[2]+r2*k[3])))
		return plane.Point{X: p.X * radial, Y: p.Y * radial}
	}
	radial := (1 + r2*(k[0]+r2*(k[1]+r2*k[4]))) / (1 + r2*(k[5]+r2*(k[6]+r2*k[7])))
	x := p.X*radial + 2*k[2]*p.X*p.Y + k[3]*(r2+2*p.X*p.X) + r2*(k[8]+r2*k[9])
	y := p.Y*radial + 2*k[3]*p.X*p.Y + k[2]*(r2+2*p.Y*p.Y) + r2*(k[10]+r2*k[11])
	// The sensor may be tilted against the lens.
	sinX, cosX := math.Sincos(k[12])
	sinY, cosY := math.Sincos(k[13])
	depth := sinY*x - cosY*sinX*y + cosY*cosX
	return plane.Point{X: cosX * x / depth, Y: (cosY*y - sinX*sinY*x) / depth}
}

// solve inverts a distortion by Newton's method. OpenCV's undistortPoints takes five fixed-point steps, which leaves an
// error of pixels in a wide lens's corners and does not report it.
func solve(f func(plane.Point) plane.Point, want plane.Point) (plane.Point, bool) {
	const h = 1e-7
	p := want
	for range 50 {
		at, x, y := f(p), f(plane.Point{X: p.X + h, Y: p.Y}), f(plane.Point{X: p.X, Y: p.Y + h})
		a, b, c, d := (x.X-at.X)/h, (y.X-at.X)/h, (x.Y-at.Y)/h, (y.Y-at.Y)/h
		determinant := a*d - b*c
		if at.To(want) < 1e-9 {
			return p, determinant > 0 && a > 0 // Far out, a polynomial folds back on itself.
		}
		dx, dy := want.X-at.X, want.Y-at.Y
		p = plane.Point{X: p.X + (d*dx-b*dy)/determinant, Y: p.Y + (a*dy-c*dx)/determinant}
	}
	return p, false
}
