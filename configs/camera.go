package configs

import (
	"fmt"
	"image"
	"os"
	"regexp"
	"strings"
	"time"
)

// The transports of RTSP.
const (
	TCP = "tcp"
	UDP = "udp"
)

// Camera is an RTSP stream, a USB camera or, for a run without --arm, a video or photo.
type Camera struct {
	URL         string        `yaml:"url"`
	Name        string        `yaml:"name"`
	Username    string        `yaml:"username"`
	PasswordEnv string        `yaml:"password_env"`
	Transport   string        `yaml:"transport"`
	Fingerprint string        `yaml:"fingerprint"`
	Size        string        `yaml:"size"`
	Rotate      int           `yaml:"rotate"`
	FOV         float64       `yaml:"fov"`
	Calibration string        `yaml:"calibration"`
	Latency     time.Duration `yaml:"latency"`
	Timeout     time.Duration `yaml:"timeout"`
}

// Live reports whether the camera is a stream or a device, and not a recording.
func (c Camera) Live() bool {
	if info, err := os.Stat(c.URL); err == nil {
		return info.Mode()&os.ModeCharDevice != 0
	}
	return strings.Contains(c.URL, "://") || strings.HasPrefix(c.URL, "/dev/video") || strings.HasPrefix(c.URL, "/dev/v4l/")
}

// Mistyped reports whether the URL has a login but no scheme. It would be taken for a file's name, and errors would show the password.
func (c Camera) Mistyped() bool {
	_, err := os.Stat(c.URL)
	return err != nil && !c.Live() && strings.Contains(c.URL, "@") && strings.Contains(c.URL, ":")
}

// Pixels is Size as numbers, or zero.
func (c Camera) Pixels() (size image.Point) {
	if parts := sizeForm.FindStringSubmatch(c.Size); parts != nil {
		_, _ = fmt.Sscan(parts[1]+" "+parts[2], &size.X, &size.Y)
	}
	return size
}

var (
	cameraName  = regexp.MustCompile(`^[A-Za-z0-9_-]{1,24}$`)
	sizeForm    = regexp.MustCompile(`^([1-9]\d{1,3}) *[xX×] *([1-9]\d{1,3})$`)
	fingerprint = regexp.MustCompile(`^([0-9A-Fa-f]{2}:?){32}$`)
)

// camera checks the camera's section, and normalises its transport and rotation.
func (c *checker) camera(camera *Camera) {
	if strings.Contains(camera.URL, "://") {
		c.url(camera.URL, "camera.url", "rtsp", "rtsps")
	}
	c.Need(!camera.Mistyped(), "camera.url", "must look like rtsp://host:port")
	c.Need(cameraName.MatchString(camera.Name), "camera.name", "must be 1 to 24 letters, digits, - or _")
	c.variable(camera.PasswordEnv, "camera.password_env")
	camera.Transport = strings.ToLower(camera.Transport)
	c.OneOf(camera.Transport, "camera.transport", []string{TCP, UDP})
	c.Need(camera.Fingerprint == "" || fingerprint.MatchString(camera.Fingerprint), "camera.fingerprint",
		"must be the 64 hex digits of the certificate's SHA-256")
	c.Need(camera.Size == "" || sizeForm.MatchString(camera.Size), "camera.size", "is %q; write it like 1280x720", camera.Size)
	c.Need(camera.Rotate%90 == 0, "camera.rotate", "is %d; use 0, 90, 180 or 270 degrees clockwise", camera.Rotate)
	camera.Rotate = (camera.Rotate%360 + 360) % 360
	c.Need(camera.FOV == 0 || (camera.FOV >= 10 && camera.FOV < 180), "camera.fov",
		"is %g; give the horizontal field of view in degrees, from 10 to 179", camera.FOV)
	c.Need(camera.FOV == 0 || camera.Calibration == "", "camera.calibration", "and camera.fov are both set; keep one")
	c.Need(camera.Latency >= 0, "camera.latency", "is %s; use 0s or more", camera.Latency)
	c.duration(camera.Timeout, "camera.timeout", "10s")
}
