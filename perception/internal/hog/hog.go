// Package hog describes keypoints by OpenCV's histograms of oriented gradients, which gocv 0.31 does not wrap.
//
// The descriptor is laid out as SIFT's, but is not rotation-invariant, and costs a fraction of the time. Panels and
// cameras stand about upright, so orientation helps to tell the four corners of a plain plate apart.
package hog

// #cgo pkg-config: opencv4
// #include <stdint.h>
// int hog_describe(uint8_t *grey, int width, int height, const int32_t *xy, int count, uint64_t *bits);
import "C"

import (
	"image"

	"gocv.io/x/gocv"

	"tci/core/pix"
)

// Describe returns a descriptor for each point of a continuous matrix of bytes, or none if OpenCV refuses the matrix.
func Describe(grey *gocv.Mat, points []image.Point) []pix.Descriptor {
	if len(points) == 0 {
		return nil
	}
	var xy []C.int32_t
	for _, p := range points {
		xy = append(xy, C.int32_t(p.X), C.int32_t(p.Y))
	}
	descriptors := make([]pix.Descriptor, len(points))
	pixels, bits := (*C.uint8_t)(&pix.Data[byte](grey)[0]), (*C.uint64_t)(&descriptors[0][0])
	if C.hog_describe(pixels, C.int(grey.Cols()), C.int(grey.Rows()), &xy[0], C.int(len(points)), bits) == 0 {
		return nil
	}
	return descriptors
}
