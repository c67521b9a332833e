package doctor

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"
	"time"

	"tci/configs"
	"tci/core"
	"tci/perception"
)

const (
	// Under this rate, a target is easily lost and a flash missed.
	leastRate = 5
	// The loop treats a gap of this length as a stall.
	longestGap = 700 * time.Millisecond
)

// Camera watches the camera for the length, or opens the recording that stands in for one.
func (d *Doctor) Camera(
	ctx context.Context, c configs.Config, lens perception.Lens, open func() (*perception.Camera, error), length time.Duration,
) {
	d.begin("camera", c.Camera.URL)
	if !c.Camera.Live() {
		d.recording(c.Camera)
		return
	}
	camera, err := open()
	var survey perception.Survey
	if err == nil {
		defer camera.Close()
		done := d.Printer.Busy("the camera")
		survey, err = camera.Survey(ctx, length)
		done()
	}
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		d.fail("video", err, "check that the camera is on and sending, and camera.url")
		return
	}
	d.video(survey)
	d.pace(survey, c)
	d.sound(survey)
	d.rays(survey.Last, lens)
}

func (d *Doctor) recording(c configs.Camera) {
	file, err := perception.OpenFile(c.URL, c.Rotate, core.WallClock{})
	if err != nil {
		d.fail("video", core.Unusable("%w", err), "set camera.url to an rtsp:// stream or a USB camera")
		return
	}
	file.Close()
	d.warn("video", "it is a recording, by which no robot may move", "for --arm, set camera.url to an rtsp:// stream or a USB camera")
}

func (d *Doctor) video(s perception.Survey) {
	size := s.Last.Image.Rect.Size()
	f := Finding{
		Check: "video", Status: Pass, Detail: fmt.Sprintf("%s, %d x %d", s.Codec, size.X, size.Y),
		Facts: facts{"codec": s.Codec, "width": size.X, "height": size.Y},
	}
	switch {
	case blank(s.Last.Image):
		f.Status, f.Detail, f.Fix = Warn, f.Detail+", and the picture is blank", "take off any cover, and light the room"
	case min(size.X, size.Y) < 480:
		f.Status, f.Detail, f.Fix = Warn, f.Detail+", which is small for labels", "use the camera's main stream, at 1280 x 720 or more"
	}
	d.add(f)
}

// blank reports whether a picture's green levels are all alike, leaving out the darkest and the brightest hundredth.
func blank(picture *image.RGBA) bool {
	const stride, noise = 4 * 97, 12
	var greens []byte
	for i := 1; i < len(picture.Pix); i += stride {
		greens = append(greens, picture.Pix[i])
	}
	slices.Sort(greens)
	return greens[len(greens)-1-len(greens)/100]-greens[len(greens)/100] < noise
}

func (d *Doctor) pace(s perception.Survey, c configs.Config) {
	rate := float64(len(s.Ages)) / s.Length.Seconds()
	d.add(Finding{
		Check: "rate", Status: unless(rate >= leastRate && s.Gap < longestGap, Warn),
		Detail: fmt.Sprintf("%.0f frames a second, with gaps of up to %s", rate, formatDuration(s.Gap)),
		Fix:    "set the camera to 10 frames a second or more; if it is, lower its bit rate or size, or improve the network",
		Facts:  facts{"fps": rate, "longest_gap_s": s.Gap.Seconds()},
	})
	ages := s.Ages
	if len(ages) == 0 {
		d.add(Finding{Check: "frame age", Status: Skip, Detail: "no frame came in " + formatDuration(s.Length)})
		return
	}
	usual, worst, limit := core.Median(ages), slices.Max(ages), c.Limits.MaxFrameAge
	d.add(Finding{
		// Half of the limit is left for aiming and sending.
		Check: "frame age", Status: unless(worst < limit/2, warnOrFail(usual < limit)),
		Detail: fmt.Sprintf("%s, and %s at worst, counting a camera.latency of %s; the limit is %s",
			formatDuration(usual), formatDuration(worst), c.Camera.Latency, limit),
		Fix:   "turn off the camera's B-frames, lower its bit rate, or use a cable; or raise limits.max_frame_age",
		Facts: facts{"median_s": usual.Seconds(), "worst_s": worst.Seconds()},
	})
}

func (d *Doctor) sound(s perception.Survey) {
	f := Finding{Check: "sound", Status: Warn, Facts: facts{"heard": s.Samples > 0}}
	switch {
	case s.Deaf != nil:
		f.Detail, f.Fix = "its track cannot be used, so no beep will be heard", s.Deaf.Error()
	case s.Samples == 0:
		f.Detail, f.Fix = "there is none, so no beep will be heard", "if a task listens for beeps, add an AAC, G.711 or Opus track to the stream"
	case s.Peak == 0:
		f.Detail, f.Fix = "its track is silent", "unmute the microphone"
	default:
		level := 20 * math.Log10(float64(s.Peak))
		f.Status, f.Detail, f.Facts["peak_db"] = Pass, fmt.Sprintf("it peaks at %.0f dB", level), level
	}
	d.add(f)
}

func (d *Doctor) rays(frame core.Frame, lens perception.Lens) {
	aim, err := lens.Aim(frame, frame.Bounds().Centre())
	switch {
	case err != nil:
		d.fail("rays", err, "calibrate the camera again")
	case aim.Ray == nil:
		d.warn("rays", "commands will carry a pixel, and no ray", "unless the robot knows its own camera, set camera.fov or camera.calibration")
	default:
		d.add(Finding{Check: "rays", Status: Pass, Detail: "commands will carry one"})
	}
}
