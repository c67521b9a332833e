package sim

import (
	"image"

	"tci/core/pix"
)

// DrawArm draws a varied world's arm on one of the camera's pictures, a share of the way to a
// pixel. It is for videos in which the arm draws back, which the robot's own does at once.
func DrawArm(picture *image.RGBA, target image.Point, stretch float64) {
	drawArm(brush{picture, 0.85}, shoulder.Add(pix.Scaled(target.Sub(shoulder), stretch)))
}
