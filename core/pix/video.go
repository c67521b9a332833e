package pix

import (
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"

	"gocv.io/x/gocv"
)

// Video writes an MP4 file of H.264, at the size of its first frame.
type Video struct {
	path   string
	fps    float64
	size   image.Point
	writer *gocv.VideoWriter
}

// NewVideo checks that the file can be made, and is not there yet.
func NewVideo(path string, fps float64) (*Video, error) {
	if !strings.EqualFold(filepath.Ext(path), ".mp4") {
		return nil, fmt.Errorf("the video's name, %s, must end in .mp4", path)
	}
	// An absolute path is never taken for a URL.
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(absolute, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot write the video: %w", err)
	}
	return &Video{path: absolute, fps: fps}, errors.Join(file.Close(), os.Remove(absolute))
}

// Add appends a frame.
func (v *Video) Add(frame *image.RGBA) (err error) {
	if v.writer == nil {
		v.size = image.Pt(max(frame.Rect.Dx()&^1, 2), max(frame.Rect.Dy()&^1, 2))
		if v.writer, err = gocv.VideoWriterFile(v.path, "avc1", v.fps, v.size.X, v.size.Y, true); err != nil {
			return err
		}
	}
	if !v.writer.IsOpened() {
		return fmt.Errorf("cannot write %s: this OpenCV has no H.264 encoder", v.path)
	}
	var s Scope
	defer s.Close()
	bgr := s.New()
	gocv.CvtColor(*s.View(Resize(frame, v.size)), bgr, gocv.ColorRGBAToBGR)
	return v.writer.Write(*bgr)
}

// Close finishes the file.
func (v *Video) Close() error {
	if v.writer == nil {
		return nil
	}
	return v.writer.Close()
}
