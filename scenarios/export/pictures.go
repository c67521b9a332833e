package export

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"math"
	"os"

	"gocv.io/x/gocv"

	"tci/core/pix"
)

const maxFrameBytes, maxFramePixels = 64 << 20, 50_000_000

// shot returns the shot of a frame's file, or nil if the file is missing, cut short or not a JPEG.
func (e *episode) shot(file string) *shot {
	s, known := e.byFile[file]
	if known || file == "" {
		return s
	}
	if size, err := sizeOf(e.dir, file); err == nil {
		s = &shot{episode: e, file: file, size: size}
	} else {
		e.lost++
	}
	e.byFile[file] = s
	return s
}

// openFrame opens only files inside the run's folder, since a record may have come from a stranger.
func openFrame(dir, name string) (file *os.File, size int64, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, 0, err
	}
	defer func() { _ = root.Close() }()
	info, err := root.Stat(name)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFrameBytes {
		return nil, 0, fmt.Errorf("%s is no frame", name)
	}
	file, err = root.Open(name)
	return file, info.Size(), err
}

func sizeOf(dir, name string) (image.Point, error) {
	file, length, err := openFrame(dir, name)
	if err != nil {
		return image.Point{}, err
	}
	defer file.Close()
	config, err := jpeg.DecodeConfig(file)
	end := make([]byte, 2)
	_, failure := file.ReadAt(end, length-2)
	whole := err == nil && failure == nil && bytes.Equal(end, []byte{0xff, 0xd9})
	if !whole || min(config.Width, config.Height) < 16 || config.Width*config.Height > maxFramePixels {
		return image.Point{}, errors.New("no whole JPEG of a camera's size")
	}
	return image.Pt(config.Width, config.Height), nil
}

func (s *shot) bytes() ([]byte, error) {
	file, _, err := openFrame(s.episode.dir, s.file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.episode.dir, err)
	}
	defer file.Close()
	return io.ReadAll(file)
}

func (s *shot) picture() (*image.RGBA, error) { return s.decode(gocv.IMReadColor) }

func (s *shot) decode(how gocv.IMReadFlag) (*image.RGBA, error) {
	data, err := s.bytes()
	if err != nil {
		return nil, err
	}
	var scope pix.Scope
	defer scope.Close()
	decoded, err := gocv.IMDecode(data, how|gocv.IMReadIgnoreOrientation)
	if err != nil || scope.Own(decoded).Empty() {
		return nil, fmt.Errorf("%s: %s is damaged; delete it, and export again", s.episode.dir, s.file)
	}
	rgba := scope.New()
	gocv.CvtColor(decoded, rgba, gocv.ColorBGRToRGBA)
	return pix.Image(rgba), nil
}

// descriptor sums up a picture's background, so coarsely that no label or display can be made out.
type descriptor struct {
	// layout is the colours of a coarse grid. colours is the picture's colour histogram.
	layout  [gridWidth * gridHeight * 3]float32
	colours [6 * 6 * 6]float32
}

const gridWidth, gridHeight = 16, 9

// border is the outermost cells of the layout.
func (d *descriptor) border() (cells []float32) {
	for cell := range gridWidth * gridHeight {
		if x, y := cell%gridWidth, cell/gridWidth; x == 0 || y == 0 || x == gridWidth-1 || y == gridHeight-1 {
			cells = append(cells, d.layout[3*cell:3*cell+3]...)
		}
	}
	return cells
}

func (s *shot) describe() error {
	small, err := s.decode(gocv.IMReadReducedColor8)
	if err != nil {
		return err
	}
	d := &descriptor{}
	for i, level := range pix.Resize(small, image.Pt(gridWidth, gridHeight)).Pix {
		if i%4 < 3 {
			d.layout[i/4*3+i%4] = float32(level)
		}
	}
	bin := func(level byte) int { return int(level) * 6 / 256 }
	for p := small.Pix; len(p) > 0; p = p[4:] {
		d.colours[bin(p[0])*36+bin(p[1])*6+bin(p[2])] += 4 / float32(len(small.Pix))
	}
	s.descriptor = d
	return nil
}

// meanDescriptor is the mean over a clip's frames.
func meanDescriptor(clip []frame) (mean descriptor) {
	for _, f := range clip {
		for i, level := range f.descriptor.layout {
			mean.layout[i] += level / float32(len(clip))
		}
		for i, share := range f.descriptor.colours {
			mean.colours[i] += share / float32(len(clip))
		}
	}
	return mean
}

// similarity is the negated L1 distance, so it is highest, at 0, for equal vectors.
func similarity(a, b []float32) (sum float64) {
	for i := range a {
		sum -= math.Abs(float64(a[i] - b[i]))
	}
	return sum
}
