package perception

import (
	"math"

	"tci/core"
)

// Lens is a pinhole camera with square pixels and its axis through the centre.
type Lens struct {
	// Name tells the robot which of its cameras a command means.
	Name string
	// FOV is the horizontal field of view in degrees. Zero means unknown.
	FOV float64
}

// Aim describes a pixel of the frame to the robot.
func (l Lens) Aim(frame core.Frame, pixel core.Point) core.Aim {
	size := frame.Image.Rect.Size()
	aim := core.Aim{Camera: l.Name, Pixel: pixel, Size: core.Point{size.X, size.Y}}
	if l.FOV > 0 {
		z := float64(size.X) / 2 / math.Tan(l.FOV*math.Pi/360)
		x, y := float64(pixel[0])-float64(size.X-1)/2, float64(pixel[1])-float64(size.Y-1)/2
		length := math.Sqrt(x*x + y*y + z*z)
		aim.Ray = &[3]float64{x / length, y / length, z / length}
	}
	return aim
}
