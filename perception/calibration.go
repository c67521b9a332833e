package perception

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"tci/internal/yamlfile"
	"tci/perception/internal/plane"
)

// Calibration is a camera's intrinsics, at the size that it was calibrated for.
type Calibration struct {
	path          string
	size          image.Point
	focal, centre plane.Point
	fisheye       bool
	distortion    [8]float64
}

// cameraInfo is the file that ROS's calibrator saves, or a message as ROS 1 or 2 echoes it.
type cameraInfo struct {
	yamlfile.Foreign
	ImageWidth   int    `yaml:"image_width"`
	ImageHeight  int    `yaml:"image_height"`
	Matrix       matrix `yaml:"camera_matrix"`
	Coefficients matrix `yaml:"distortion_coefficients"`
	Model        string `yaml:"distortion_model"`

	Width  int       `yaml:"width"`
	Height int       `yaml:"height"`
	K1     []float64 `yaml:"K"`
	D1     []float64 `yaml:"D"`
	K2     []float64 `yaml:"k"`
	D2     []float64 `yaml:"d"`
}

type matrix struct {
	yamlfile.Foreign
	Data []float64 `yaml:"data"`
}

// LoadCalibration reads ROS camera_info YAML.
func LoadCalibration(path string) (*Calibration, error) {
	data, err := yamlfile.Read(path)
	if err != nil {
		return nil, err
	}
	var info cameraInfo
	// OpenCV starts its files with a line that is no YAML.
	file, err := yamlfile.Decode(path, bytes.Replace(data, []byte("%YAML:1.0"), nil, 1), &info)
	if err != nil {
		return nil, err
	}
	k, d := slices.Concat(info.Matrix.Data, info.K1, info.K2), slices.Concat(info.Coefficients.Data, info.D1, info.D2)
	model := strings.ToLower(cmp.Or(info.Model, "plumb_bob"))
	c := &Calibration{
		path: path, size: image.Pt(cmp.Or(info.ImageWidth, info.Width), cmp.Or(info.ImageHeight, info.Height)),
		fisheye: model == "equidistant" || model == "fisheye",
	}
	check := yamlfile.Checker{File: file}
	check.Need(c.size.X > 0 && c.size.Y > 0, "image_width", "and image_height are needed; give the camera_info file that ROS's calibrator saved")
	check.Need(len(k) == 9, "camera_matrix", "needs 9 numbers in its data, and has %d", len(k))
	check.OneOf(model, "distortion_model", []string{"plumb_bob", "rational_polynomial", "equidistant", "fisheye"})
	most := map[bool]int{true: 4, false: len(c.distortion)}[c.fisheye]
	check.Need(!slices.ContainsFunc(d[min(most, len(d)):], func(v float64) bool { return v != 0 }), "distortion_coefficients", "has more than the %d numbers that %s takes", most, model)
	if check.Err != nil {
		return nil, check.Err
	}
	copy(c.distortion[:], d)
	c.focal, c.centre = plane.Point{X: k[0], Y: k[4]}, plane.Point{X: k[2], Y: k[5]}
	if c.focal.X <= 1 || c.focal.Y <= 1 || !c.centre.In(image.Rectangle{Max: c.size}) || k[8] != 1 {
		return nil, fmt.Errorf("%s: its camera matrix is not of a calibrated camera of %d x %d; calibrate it, or use camera.fov", path, c.size.X, c.size.Y)
	}
	return c, nil
}
