package perception

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	_ "image/gif" // These register their formats with image.Decode.
	_ "image/jpeg"
	_ "image/png"
	"io"
	"os"

	"gocv.io/x/gocv"
	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"

	"tci/internal/pix"
)

const (
	maxPhotoBytes  = 128 << 20
	maxPhotoPixels = 120_000_000
	maxPhotoSide   = 32000
)

var errNotPhoto = errors.New("not a photo")

// LoadPhoto reads a picture file and turns it upright. Of a video, it reads
// the first frame.
func LoadPhoto(path string) (*image.RGBA, error) {
	file, err := OpenFile(path, 0, nil)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	first, err := file.frame()
	return first.Image, err
}

func readPhoto(path string) (*image.RGBA, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name a photo or a video", path)
	}
	var head bytes.Buffer
	limited := io.LimitReader(file, maxPhotoBytes+1)
	config, kind, err := image.DecodeConfig(io.TeeReader(limited, &head))
	if err != nil {
		return nil, errNotPhoto
	}
	if config.Width < 1 || config.Height < 1 || max(config.Width, config.Height) > maxPhotoSide || config.Width*config.Height > maxPhotoPixels {
		return nil, fmt.Errorf("%s is %dx%d; the limits are 120 megapixels and %d pixels a side", path, config.Width, config.Height, maxPhotoSide)
	}
	if _, err := head.ReadFrom(limited); err != nil {
		return nil, err
	}
	if head.Len() > maxPhotoBytes {
		return nil, fmt.Errorf("%s is over the limit of %d MB", path, maxPhotoBytes>>20)
	}
	photo, err := decodePhoto(head.Bytes(), kind)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return photo, nil
}

func decodePhoto(data []byte, kind string) (*image.RGBA, error) {
	if kind == "jpeg" || kind == "tiff" {
		return decodeOriented(data)
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	// What is transparent shows as white, as it does in a viewer.
	photo := image.NewRGBA(image.Rectangle{Max: decoded.Bounds().Size()})
	draw.Draw(photo, photo.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(photo, photo.Rect, decoded, decoded.Bounds().Min, draw.Over)
	return photo, nil
}

// decodeOriented uses OpenCV, which applies the EXIF orientation. Go's
// decoders and the model servers ignore it.
func decodeOriented(data []byte) (*image.RGBA, error) {
	decoded, err := gocv.IMDecode(data, gocv.IMReadColor)
	if err != nil {
		return nil, err
	}
	var s pix.Scope
	defer s.Close()
	if s.Own(decoded).Empty() {
		return nil, errors.New("its pixels cannot be decoded")
	}
	rgba := s.New()
	gocv.CvtColor(decoded, rgba, gocv.ColorBGRToRGBA)
	return pix.Image(rgba), nil
}
