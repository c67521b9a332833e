package perception

import (
	"fmt"
	"image"
	"math"
	"strings"
	"testing"

	"gocv.io/x/gocv"
	"pgregory.net/rapid"

	"tci/core"
	"tci/core/pix"
	"tci/internal/testkit"
)

const savedInfo = `image_width: 1280
image_height: 720
camera_name: narrow_stereo
camera_matrix:
  rows: 3
  cols: 3
  data: [ 900.  ,    0.  ,  650.5,
            0.  ,  910.  ,  350.25,
            0.  ,    0.  ,    1.  ]
distortion_model: %s
distortion_coefficients:
  rows: 1
  cols: 5
  data: [%s]
rectification_matrix: {rows: 3, cols: 3, data: [1, 0, 0, 0, 1, 0, 0, 0, 1]}
`

func calibrated(t *testing.T, text string) *Calibration {
	return testkit.Must(LoadCalibration(testkit.File(t, "camera.yaml", text)))
}

func frameOf(width, height int) core.Frame {
	return core.Frame{Image: &image.RGBA{Rect: image.Rect(0, 0, width, height)}}
}

func rayAt(lens Lens, frame core.Frame, x, y int) [3]float64 {
	return *testkit.Must(lens.Aim(frame, core.Point{x, y})).Ray
}

func apart(a, b [3]float64) float64 { return math.Hypot(math.Hypot(a[0]-b[0], a[1]-b[1]), a[2]-b[2]) }

func TestTheRayAtTheEdgeIsHalfTheFieldOfView(t *testing.T) {
	ray := rayAt(Lens{FOV: 70}, frameOf(640, 240), 639, 120)
	if angle := math.Atan2(ray[0], ray[2]) * 180 / math.Pi; math.Abs(angle-35) > 0.1 || math.Abs(apart(ray, [3]float64{})-1) > 1e-9 {
		t.Errorf("the ray is %v, at %g degrees", ray, angle)
	}
	if testkit.Must(Lens{}.Aim(frameOf(8, 8), core.Point{})).Ray != nil {
		t.Error("there is a ray without intrinsics")
	}
}

func TestRaysAgreeWithOpenCV(t *testing.T) {
	var s pix.Scope
	defer s.Close()
	matrix := func(rows, cols int, kind gocv.MatType, values ...float64) gocv.Mat {
		m := s.Own(gocv.NewMatWithSize(rows, cols, kind))
		copy(pix.Data[float64](m), values)
		return *m
	}
	k := matrix(3, 3, gocv.MatTypeCV64F, 900, 0, 650.5, 0, 910, 350.25, 0, 0, 1)
	for model, d := range map[string][]float64{
		"plumb_bob": {-0.12, 0.05, 0.002, -0.003, 0.01}, "rational_polynomial": {0.3, -0.1, 0.001, 0.002, 0.02, 0.4, -0.12, 0.03},
		"equidistant": {-0.04, 0.02, -0.01, 0.003},
		"thin_prism":  {-0.1, 0.04, 0.001, 0.002, 0, 0, 0, 0, 0.004, -0.001, 0.003, 0.001},
		"tilted":      {-0.1, 0.04, 0.001, 0.002, 0, 0, 0, 0, 0.004, -0.001, 0.003, 0.001, 0.03, -0.05},
	} {
		lens := Lens{Calibration: calibrated(t, fmt.Sprintf(savedInfo, model, strings.ReplaceAll(strings.Trim(fmt.Sprint(d), "[]"), " ", ", ")))}
		undistort := gocv.UndistortPoints
		if len(d) == 4 {
			undistort = gocv.FisheyeUndistortPoints
		}
		for _, p := range []core.Point{{0, 0}, {1279, 719}, {900, 100}, {650, 350}} {
			out := s.New()
			undistort(matrix(1, 1, gocv.MatTypeCV64FC2, float64(p[0]), float64(p[1])), out,
				k, matrix(1, len(d), gocv.MatTypeCV64F, d...), *s.New(), *s.New())
			want, ray := pix.Data[float64](out), rayAt(lens, frameOf(1280, 720), p[0], p[1])
			if math.Hypot(ray[0]/ray[2]-want[0], ray[1]/ray[2]-want[1]) > 1e-4 {
				t.Errorf("%s at %v: got %v, want %v", model, p, ray, want)
			}
		}
	}
}

func TestAScaledAndRotatedStreamGivesTheSensorsOwnPixelAndRay(t *testing.T) {
	calibration := calibrated(t, fmt.Sprintf(savedInfo, "plumb_bob", "-0.3, 0.1, 0, 0, 0"))
	rapid.Check(t, func(t *rapid.T) {
		x, y, quarters := rapid.IntRange(0, 159).Draw(t, "x"), rapid.IntRange(0, 89).Draw(t, "y"), rapid.IntRange(0, 3).Draw(t, "quarters")
		sensor := image.NewRGBA(image.Rect(0, 0, 160, 90))
		sensor.Pix[sensor.PixOffset(x, y)] = 1
		upright := pix.Turn(sensor, quarters)
		at := strings.IndexByte(string(upright.Pix), 1) / 4
		lens := Lens{Calibration: calibration, Rotate: 90 * quarters}
		aim := testkit.Must(lens.Aim(core.Frame{Image: upright}, core.Point{at % upright.Rect.Dx(), at / upright.Rect.Dx()}))
		want := rayAt(Lens{Calibration: calibration}, frameOf(1280, 720), 8*x+4, 8*y+4)
		if aim.Pixel != (core.Point{x, y}) || aim.Size != (core.Point{160, 90}) || apart(*aim.Ray, want) > 1.1e-3 {
			t.Fatalf("got %+v with %v, want %v", aim, *aim.Ray, want)
		}
	})
}

func TestCameraInfoInEachOfItsForms(t *testing.T) {
	saved := fmt.Sprintf(savedInfo, "plumb_bob", "-0.3, 0.1, 1e-03, 0., 0.")
	want := rayAt(Lens{Calibration: calibrated(t, saved)}, frameOf(1280, 720), 100, 100)
	for name, text := range map[string]string{
		"OpenCV":  "%YAML:1.0\n---\n" + strings.ReplaceAll(saved, "camera_matrix:", "camera_matrix: !!opencv-matrix\n  dt: d"),
		"Windows": "\ufeff" + strings.ReplaceAll(saved, "\n", "\r\n"),
		"ROS 1": "header: \n  seq: 1\nheight: 720\nwidth: 1280\ndistortion_model: \"plumb_bob\"\n" +
			"D: [-0.3, 0.1, 0.001, 0.0, 0.0]\nK: [900.0, 0.0, 650.5, 0.0, 910.0, 350.25, 0.0, 0.0, 1.0]\n---\n",
		"ROS 2": "height: 720\nwidth: 1280\nd:\n- -0.3\n- 0.1\n- 0.001\nk:\n- 900.0\n- 0\n- 650.5\n- 0\n- 910\n- 350.25\n- 0\n- 0\n- 1\n---\n",
	} {
		if got := rayAt(Lens{Calibration: calibrated(t, text)}, frameOf(1280, 720), 100, 100); got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestCalibrationsThatCannotBeUsed(t *testing.T) {
	good := fmt.Sprintf(savedInfo, "plumb_bob", "0")
	for text, want := range map[string]string{
		"": "image_width", strings.Replace(good, "900.", "0", 1): "not of a calibrated camera", strings.Replace(good, "650.5,", "", 1): "has 8",
		fmt.Sprintf(savedInfo, "omni", "0"):                    "camera.yaml:10: distortion_model",
		fmt.Sprintf(savedInfo, "equidistant", "1, 1, 1, 1, 1"): "more than the 4",
	} {
		if _, err := LoadCalibration(testkit.File(t, "camera.yaml", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	lens := Lens{Calibration: calibrated(t, good)}
	if _, err := lens.Aim(frameOf(640, 480), core.Point{}); err == nil || !strings.Contains(err.Error(), "sends 640 x 480") {
		t.Errorf("another shape: got %v", err)
	}
	folded := Lens{Calibration: calibrated(t, fmt.Sprintf(savedInfo, "plumb_bob", "-0.9"))}
	if _, err := folded.Aim(frameOf(1280, 720), core.Point{}); err == nil {
		t.Error("there is a ray where the polynomial has folded back")
	}
}

func TestAFisheyeIsKnownHoweverItsCalibratorSaysSo(t *testing.T) {
	const ros = "image_width: 640\nimage_height: 480\ncamera_matrix: {data: [200, 0, 320, 0, 200, 240, 0, 0, 1]}\n" +
		"distortion_coefficients: {data: [0, 0, 0, 0]}\n"
	const kalibr = "  camera_model: pinhole\n  intrinsics: [200, 200, 320, 240]\n  distortion_coeffs: [0, 0, 0, 0]\n" +
		"  resolution: [640, 480]\n  distortion_model: "
	const openCV = `<?xml version="1.0"?><opencv_storage><image_width>640</image_width><image_height>480</image_height>` +
		`<fisheye_model>%d</fisheye_model>
		<camera_matrix type_id="opencv-matrix"><rows>3</rows><data>200. 0. 320.
		0. 2.0e+02 240. 0. 0. 1.</data></camera_matrix>` +
		`<distortion_coefficients><data>0. 0. 0. 0.</data></distortion_coefficients></opencv_storage>`
	const fisheye, pinhole = 57.3, 45
	for text, want := range map[string]float64{
		ros + "camera_model: fisheye": fisheye, ros + "fisheye_model: 1": fisheye, ros + "model_type: KANNALA_BRANDT": fisheye,
		ros + "is_fisheye: false": pinhole, ros + "camera_model: IMX219\ndistortion_model: plumb_bob": pinhole,
		"cam0:\n" + kalibr + "equidistant": fisheye, "cam0:\n" + kalibr + "radtan": pinhole,
		fmt.Sprintf(openCV, 1): fisheye, fmt.Sprintf(openCV, 0): pinhole,
		`{"DIM": [640, 480], "K": [[200, 0, 320], [0, 200, 240], [0, 0, 1]], "D": [[0], [0], [0], [0]], "model": "fisheye"}`: fisheye,
		`{"image_size": [640, 480], "mtx": [[200, 0, 320], [0, 200, 240], [0, 0, 1]], "dist": [[0, 0, 0, 0, 0]]}`:            pinhole,
	} {
		ray := rayAt(Lens{Calibration: calibrated(t, text)}, frameOf(640, 480), 520, 240)
		if angle := math.Acos(ray[2]) * 180 / math.Pi; math.Abs(angle-want) > 0.1 {
			t.Errorf("%s: %.1f degrees", text, angle)
		}
	}
	for text, want := range map[string]string{
		ros: "fit two lenses", ros + "camera_model: fisheye\ndistortion_model: plumb_bob": "keep the right one",
		ros + "camera_model: omni":                                                                "no model of",
		"cam0:\n" + kalibr + "radtan\ncam1:\n" + kalibr + "radtan":                                "2 cameras",
		strings.Replace(ros, "distortion_coefficients: {data: [0,", "dist_params: {data: [1,", 1): "dist_params",
		strings.Replace(ros, "[0, 0, 0, 0]", "[0, x, 0, 0, 0]", 1):                                "no number",
		ros + "distortion_model: plumb_bob\nroi: {x_offset: 80}":                                  "crops",
	} {
		if _, err := LoadCalibration(testkit.File(t, "camera.yaml", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
