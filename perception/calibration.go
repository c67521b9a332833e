package perception

import (
	"fmt"
	"image"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"tci/core/yamlfile"
	"tci/perception/internal/plane"
)

// Calibration is a camera's intrinsics, at the size that it was calibrated for.
type Calibration struct {
	path          string
	size          image.Point
	focal, centre plane.Point
	skew          float64
	fisheye       bool
	// distortion is in OpenCV's order: k1 k2 p1 p2 k3 k4 k5 k6 s1 s2 s3 s4 τx τy, or k1 to k4 for a fisheye.
	distortion [14]float64
}

// The key and model names that calibration tools use, normalised as fields.get compares them.
var (
	matrixKeys     = []string{"cameramatrix", "k", "mtx", "intrinsicmatrix", "intrinsics"}
	distortionKeys = []string{"distortioncoefficients", "d", "distortioncoeffs", "distcoeffs", "distcoeff", "dist", "distortion"}
	sizeKeys       = []string{"resolution", "cameraresolution", "imagesize", "dim"}

	fisheyeModels = []string{"equidistant", "equi", "fisheye", "opencvfisheye", "kannalabrandt", "kannalabrandt4", "kannalabrandt8", "kb4"}
	pinholeModels = []string{
		"plumbbob", "rationalpolynomial", "radtan", "radialtangential", "brownconrady", "thinprism", "tilted", "opencv", "none",
	}
	otherModels = []string{"omni", "omnidirectional", "mei", "ucm", "eucm", "ds", "doublesphere", "fov", "ftheta", "scaramuzza"}
)

// modelKey matches the keys under which a lens model may be named.
var modelKey = regexp.MustCompile(`model|type|lens|distortion|projection`)

// LoadCalibration reads what ROS's, OpenCV's or Kalibr's calibrator saves, or a camera_info message as ROS echoes it.
func LoadCalibration(path string) (*Calibration, error) {
	root, file, err := readFields(path)
	if err != nil {
		return nil, err
	}
	cameras := root.holding(matrixKeys, 3)
	if len(cameras) > 1 {
		return nil, fmt.Errorf("%s has %d cameras; keep only the one that camera.url shows", path, len(cameras))
	}
	camera := fields{}
	for _, part := range append([]fields{root}, cameras...) {
		maps.Copy(camera, part)
	}
	size := slices.Concat(camera.numbers("imagewidth", "width"), camera.numbers("imageheight", "height"))
	if len(size) == 0 {
		size = camera.numbers(sizeKeys...)
	}
	k, d := camera.numbers(matrixKeys...), camera.numbers(distortionKeys...)
	if len(k) == 4 && camera.get("intrinsics") != nil {
		k = []float64{k[0], 0, k[2], 0, k[1], k[3], 0, 0, 1}
	}
	check := yamlfile.Checker{File: file}
	sized := len(size) == 2 && min(size[0], size[1]) >= 1
	check.Need(sized, "image_width", "and image_height are needed; add the size that was calibrated for")
	check.Need(len(k) == 9, "camera_matrix", "needs 9 numbers in its data, and has %d", len(k))
	check.Need(!slices.ContainsFunc(d, math.IsNaN), "distortion_coefficients", "holds something that is no number")
	if check.Err != nil {
		return nil, check.Err
	}
	c := &Calibration{path: path, size: image.Pt(int(size[0]), int(size[1])), skew: k[1]}
	c.focal, c.centre = plane.Point{X: k[0], Y: k[4]}, plane.Point{X: k[2], Y: k[5]}
	triangular := k[3] == 0 && slices.Equal(k[6:], []float64{0, 0, 1})
	plausible := c.focal.X > 1 && c.focal.Y > 1 && c.centre.In(image.Rectangle{Max: c.size})
	if !triangular || !plausible {
		return nil, fmt.Errorf("%s: its camera matrix is not of a calibrated camera of %d x %d; calibrate it, or use camera.fov",
			path, c.size.X, c.size.Y)
	}
	if c.fisheye, err = isFisheye(camera, file, len(d)); err != nil {
		return nil, err
	}
	most := len(c.distortion)
	if c.fisheye {
		most = 4
	}
	check.Need(allZero(d[min(most, len(d)):]), "distortion_coefficients", "has more than the %d numbers that its model takes", most)
	for _, key := range slices.Sorted(maps.Keys(camera)) {
		// Coefficients under an unknown key must not be ignored, since the lens would then seem to have no distortion.
		unread := len(d) == 0 && (strings.HasPrefix(normalised(key), "dist") || normalised(key) == "k1")
		_, word := camera[key].(string)
		harmless := !unread || word || allZero(numbersIn(camera[key], 0))
		check.Need(harmless, key, "is not a list that tci knows; give the numbers as distortion_coefficients")
	}
	roi, _ := camera.get("roi").(map[string]any)
	uncropped := allZero(fields(roi).numbers("xoffset")) && allZero(fields(roi).numbers("yoffset"))
	check.Need(uncropped, "roi", "crops the picture; calibrate the stream as it is sent")
	copy(c.distortion[:], d)
	return c, check.Err
}

func allZero(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return v != 0 })
}

// isFisheye looks for a lens model's name under any key, since taking a fisheye for a pinhole gives a plausible, wrong ray.
func isFisheye(camera fields, file *yamlfile.File, coefficients int) (bool, error) {
	var fisheye, pinhole, projection string // The key that names each, or "".
	for _, key := range slices.Sorted(maps.Keys(camera)) {
		name, value := normalised(key), normalised(fmt.Sprint(camera[key]))
		namesModel := modelKey.MatchString(name)
		switch flag := strings.Contains(name, "fisheye"); {
		case flag && slices.Contains([]string{"1", "true", "yes"}, value), namesModel && slices.Contains(fisheyeModels, value):
			fisheye = key
		case flag && slices.Contains([]string{"0", "false", "no"}, value), namesModel && slices.Contains(pinholeModels, value):
			pinhole = key
		case namesModel && value == "pinhole":
			projection = key // Kalibr says this of a fisheye too.
		case namesModel && slices.Contains(otherModels, value), name == "distortionmodel" && value != "" && camera[key] != nil:
			return false, file.Errorf(key, "is %q, which tci has no model of; calibrate as plumb_bob, rational_polynomial or equidistant",
				fmt.Sprint(camera[key]))
		}
	}
	switch {
	case fisheye != "" && pinhole != "":
		return false, file.Errorf(fisheye, "names a fisheye model, and %s another; keep the right one", pinhole)
	case fisheye+pinhole+projection == "" && coefficients == 4:
		return false, file.Errorf("distortion_model",
			"is needed, since four coefficients fit two lenses; add plumb_bob, or equidistant for a fisheye")
	}
	return fisheye != "", nil
}
