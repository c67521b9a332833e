package perception

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/gif"
	_ "image/jpeg" // These register their formats with image.DecodeConfig.
	_ "image/png"
	"io"
	"os"
	"slices"

	"gocv.io/x/gocv"
	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"

	"tci/core/av"
	"tci/core/pix"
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
	if isLayered(head.Bytes()) {
		return nil, fmt.Errorf("%s is a tiled or turned HEIC or AVIF photo; save it as JPEG", path)
	}
	if err != nil || kind == "gif" && isAnimated(path) {
		return nil, errNotPhoto
	}
	tooLarge := max(config.Width, config.Height) > maxPhotoSide || config.Width*config.Height > maxPhotoPixels
	if config.Width < 1 || config.Height < 1 || tooLarge {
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

func isAnimated(path string) bool {
	file, err := av.OpenFile(path, false)
	if err != nil {
		return false
	}
	defer file.Close()
	for range 2 {
		piece, err := file.Next()
		piece.Picture.Close()
		if err != nil {
			return false
		}
	}
	return true
}

// decodePhoto gives every format the same treatment: 8 bits, white for what is transparent, and upright.
// The model servers ignore EXIF, so that must be done here.
func decodePhoto(data []byte, kind string) (*image.RGBA, error) {
	decoded, err := decodePixels(data, kind)
	if err != nil {
		return nil, err
	}
	photo, opaque := decoded.(*image.RGBA)
	if !opaque {
		photo = image.NewRGBA(image.Rectangle{Max: decoded.Bounds().Size()})
		draw.Draw(photo, photo.Rect, image.White, image.Point{}, draw.Src)
		draw.Draw(photo, photo.Rect, decoded, decoded.Bounds().Min, draw.Over)
	}
	return upright(photo, orientationIn(exifOf(data, kind))), nil
}

// These take what OpenCV decodes to 8-bit RGBA.
var (
	depthScales        = map[gocv.MatType]float32{gocv.MatTypeCV8U: 1, gocv.MatTypeCV16U: 1.0 / 257, gocv.MatTypeCV32F: 255}
	channelConversions = map[int]gocv.ColorConversionCode{1: gocv.ColorGrayToBGRA, 3: gocv.ColorBGRToRGBA, 4: gocv.ColorBGRAToRGBA}
)

// decodePixels returns an *image.RGBA only if the picture has no transparency. It uses OpenCV, since Go's own decoders
// would wash out a lossy WebP, and take ten times as long. OpenCV turns a TIFF upright by itself, and lacks only GIF.
func decodePixels(data []byte, kind string) (image.Image, error) {
	if kind == "gif" {
		return gif.Decode(bytes.NewReader(data))
	}
	decoded, err := gocv.IMDecode(data, gocv.IMReadUnchanged)
	if err != nil {
		return nil, err
	}
	var s pix.Scope
	defer s.Close()
	const depthBits = 7
	scale := depthScales[s.Own(decoded).Type()&depthBits]
	conversion, known := channelConversions[decoded.Channels()]
	if decoded.Empty() || scale == 0 || !known {
		return nil, errors.New("its pixels cannot be decoded")
	}
	rgba := s.New()
	decoded.ConvertToWithParams(rgba, gocv.MatTypeCV8U, scale, 0)
	gocv.CvtColor(*rgba, rgba, conversion)
	// Most writers of BMP leave its fourth byte at zero.
	if decoded.Channels() == 4 && kind == "bmp" {
		gocv.CvtColor(*rgba, rgba, gocv.ColorBGRAToBGR)
		gocv.CvtColor(*rgba, rgba, gocv.ColorBGRToBGRA)
	} else if decoded.Channels() == 4 {
		return (*image.NRGBA)(pix.Image(rgba)), nil
	}
	return pix.Image(rgba), nil
}

// isLayered reports whether a HEIC or AVIF photo is tiled, rotated or mirrored. FFmpeg would give one tile of it, as stored.
func isLayered(head []byte) bool {
	holds := func(box string) bool { return bytes.Contains(head, []byte(box)) }
	still := len(head) > 12 && slices.Contains([]string{"ftypheic", "ftypheix", "ftypmif1", "ftypavif"}, string(head[4:12]))
	return still && (holds("grid") || holds("irot") || holds("imir"))
}
