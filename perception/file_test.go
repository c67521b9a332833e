package perception

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tci/core"
	"tci/internal/testkit"
	"tci/perception/video"
)

// A white picture, 64 by 32, with its left half black.
const halfBlack = "color=white:s=64x32:r=10,drawbox=w=32:h=32:c=black:t=fill"

func ffmpeg(t *testing.T, name string, args ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if out, err := exec.Command("ffmpeg", append(args, "-v", "error", path)...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return path
}

func blackAt(picture *image.RGBA, x, y int) bool { return picture.RGBAAt(x, y).G < 60 }

func TestPhotosOfEveryKindLookTheSame(t *testing.T) {
	for name, format := range map[string]string{
		"a.jpg": "yuvj420p", "grey.png": "gray", "deep.png": "rgb48be", "a.webp": "yuv420p",
		"a.bmp": "bgr24", "a.tiff": "rgb24", "a.gif": "rgb8", "a.ppm": "rgb24", "a.mp4": "yuv420p",
		"four.bmp": "bgra", "deep.tiff": "gray16le", "alpha.png": "ya8", "palette.png": "pal8",
	} {
		photo, err := LoadPhoto(ffmpeg(t, name, "-f", "lavfi", "-i", halfBlack, "-frames:v", "1", "-pix_fmt", format))
		if err != nil || photo.Rect != image.Rect(0, 0, 64, 32) || photo.RGBAAt(8, 8).G > 5 || photo.RGBAAt(56, 8).G < 250 {
			t.Errorf("%s is read wrongly: %v", name, err)
		}
	}
}

func TestWhatIsTransparentIsWhite(t *testing.T) {
	for _, name := range []string{"a.png", "a.webp", "a.tiff"} {
		photo := testkit.Must(LoadPhoto(ffmpeg(t, name, "-f", "lavfi", "-i", "color=black@0:s=16x16,format=rgba", "-frames:v", "1")))
		if got := photo.RGBAAt(8, 8); got.G < 250 || got.A != 255 {
			t.Errorf("%s gives %v", name, got)
		}
	}
}

// withOrientation adds EXIF's tag to a file that FFmpeg wrote.
func withOrientation(data []byte, extension string, orientation byte) []byte {
	big, little := binary.BigEndian, binary.LittleEndian
	entry := []byte{0x12, 1, 3, 0, 1, 0, 0, 0, orientation, 0, 0, 0}
	exif := slices.Concat([]byte("II*\x00\x08\x00\x00\x00\x01\x00"), entry, make([]byte, 4))
	switch extension {
	case "jpg":
		return slices.Concat(data[:2], []byte("\xff\xe1\x00\x22Exif\x00\x00"), exif, data[2:])
	case "png":
		chunk := append([]byte("eXIf"), exif...)
		return slices.Concat(data[:33], big.AppendUint32(nil, uint32(len(exif))), big.AppendUint32(chunk, crc32.ChecksumIEEE(chunk)), data[33:])
	case "webp":
		body := slices.Concat([]byte("WEBPVP8X\x0a\x00\x00\x00\x08\x00\x00\x00\x3f\x00\x00\x1f\x00\x00"),
			data[12:], []byte("EXIF\x1a\x00\x00\x00"), exif)
		return slices.Concat([]byte("RIFF"), little.AppendUint32(nil, uint32(len(body))), body)
	}
	// A TIFF gets a new directory at its end, with the tags in order.
	directory := data[little.Uint32(data[4:]):]
	entries := append(slices.Collect(slices.Chunk(directory[2:2+12*little.Uint16(directory)], 12)), entry)
	slices.SortFunc(entries, func(a, b []byte) int { return int(little.Uint16(a)) - int(little.Uint16(b)) })
	return slices.Concat(data[:4], little.AppendUint32(nil, uint32(len(data))), data[8:],
		[]byte{byte(len(entries)), 0}, slices.Concat(entries...), make([]byte, 4))
}

func TestAPhotoOfAnyFormatIsTurnedUpright(t *testing.T) {
	// Where each orientation puts the stored picture's top left corner. From 5 on, the sides are swapped.
	corners := [9]image.Point{1: {4, 4}, 2: {60, 4}, 3: {60, 28}, 4: {4, 28}, 5: {4, 4}, 6: {28, 4}, 7: {28, 60}, 8: {4, 60}}
	for _, extension := range []string{"jpg", "png", "webp", "tiff"} {
		path := ffmpeg(t, "a."+extension, "-f", "lavfi", "-i",
			"color=white:s=64x32,format=rgb24,drawbox=w=16:h=16:c=black:t=fill", "-frames:v", "1")
		for orientation := byte(1); orientation <= 8; orientation++ {
			file := testkit.File(t, "b."+extension, string(withOrientation(testkit.Must(os.ReadFile(path)), extension, orientation)))
			photo, corner := testkit.Must(LoadPhoto(file)), corners[orientation]
			if (photo.Rect.Dx() == 32) != (orientation >= 5) || !blackAt(photo, corner.X, corner.Y) {
				t.Errorf("%s with orientation %d is not upright", extension, orientation)
			}
		}
	}
}

func FuzzOrientation(f *testing.F) {
	f.Add(withOrientation([]byte("\xff\xd8\xff\xda"), "jpg", 6))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, kind := range []string{"jpeg", "png", "webp"} {
			if got := orientationIn(exifOf(data, kind)); got < 1 || got > 8 {
				t.Errorf("%s gives %d", kind, got)
			}
		}
	})
}

func TestPicturesWithNoTimesAreRefused(t *testing.T) {
	for format, codec := range map[string]string{"h264": "libx264", "mjpeg": "mjpeg", "image2pipe": "png"} {
		stream := testkit.Must(os.ReadFile(ffmpeg(t, "a", "-f", "lavfi", "-i",
			"testsrc=s=160x120", "-frames:v", "40", "-c:v", codec, "-f", format)))
		for _, head := range []string{"", "\x89MCAP0\r\n", "#ROSBAG V2.0\n"} {
			_, err := video.Open(t.Context(), testkit.File(t, "recording", head+string(stream)), video.Longest)
			if err == nil || !strings.Contains(err.Error(), "no times") {
				t.Errorf("%s after %q: %v", format, head, err)
			}
		}
	}
}

func TestAPhoneVideoIsTurnedAsFFmpegTurnsIt(t *testing.T) {
	plain := ffmpeg(t, "a.mp4", "-f", "lavfi", "-i", halfBlack, "-t", "0.3")
	data := testkit.Must(os.ReadFile(plain))
	// The track header's matrix, for a quarter turn.
	matrix := bytes.Index(data, []byte("tkhd")) + 44
	copy(data[matrix:], "\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\xff\xff\x00\x00\x00\x00\x00\x00")
	turned := testkit.File(t, "b.mp4", string(data))
	got, want := testkit.Must(LoadPhoto(turned)), testkit.Must(LoadPhoto(ffmpeg(t, "b.png", "-i", turned, "-frames:v", "1")))
	if got.Rect != image.Rect(0, 0, 32, 64) || got.Rect != want.Rect || blackAt(got, 8, 8) != blackAt(want, 8, 8) {
		t.Fatalf("it is %v", got.Rect)
	}
}

func TestAPhonesHDRVideoKeepsItsColours(t *testing.T) {
	const colour = "color=0xc83c28:s=64x64,format=yuv444p,setparams=colorspace=bt470bg:color_primaries=bt709:color_trc=bt709:range=tv"
	for _, curve := range []string{"arib-std-b67", "smpte2084"} {
		path := ffmpeg(t, "hdr.mov", "-f", "lavfi", "-i",
			colour+",zscale=t="+curve+":p=bt2020:m=bt2020nc:npl=203,format=yuv420p10le", "-frames:v", "1",
			"-c:v", "libx265", "-x265-params", "log-level=none", "-color_trc", curve, "-color_primaries", "bt2020", "-colorspace", "bt2020nc")
		got := testkit.Must(LoadPhoto(path)).RGBAAt(32, 32)
		if off := max(math.Abs(float64(got.R)-0xc8), math.Abs(float64(got.G)-0x3c), math.Abs(float64(got.B)-0x28)); off > 12 {
			t.Errorf("%s: got %v", curve, got)
		}
	}
}

func TestBadPhotosAreNamed(t *testing.T) {
	var wide bytes.Buffer
	if err := png.Encode(&wide, image.NewGray(image.Rect(0, 0, 40000, 1))); err != nil {
		t.Fatal(err)
	}
	whole := testkit.Must(os.ReadFile(ffmpeg(t, "a.png", "-f", "lavfi", "-i", halfBlack, "-frames:v", "1")))
	for path, want := range map[string]string{
		testkit.File(t, "empty.jpg", ""):                                                    "no photo or video",
		testkit.File(t, "lfs.jpg", "version 1\noid a"):                                      "no photo or video",
		testkit.File(t, "cut.png", string(whole[:70])):                                      "damaged",
		testkit.File(t, "wide.png", wide.String()):                                          "the limits are",
		testkit.File(t, "a.heic", "\x00\x00\x00\x18ftypheic\x00\x00\x00\x00mif1 meta irot"): "save it as JPEG",
		t.TempDir():   "is a folder",
		"missing.jpg": "no such file",
	} {
		if _, err := LoadPhoto(path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func TestAVideoPlaysAtItsOwnSpeed(t *testing.T) {
	path := ffmpeg(t, "a.mp4", "-f", "lavfi", "-i", "color=white:s=64x32:r=10,drawbox=c=black:t=fill:enable='gte(t,1)'", "-t", "2")
	synctest.Test(t, func(t *testing.T) {
		video := testkit.Must(OpenFile(path, 0, core.WallClock{}))
		defer video.Close()
		start := time.Now()
		if first := testkit.Must(video.Next(t.Context(), start)); blackAt(first.Image, 8, 8) {
			t.Error("it starts black")
		}
		time.Sleep(1450 * time.Millisecond)
		later := testkit.Must(video.Next(t.Context(), start))
		if at := later.Captured.Sub(start); !blackAt(later.Image, 8, 8) || at != 1500*time.Millisecond {
			t.Errorf("after a pause, it gives the frame at %s", at)
		}
		if _, err := video.Next(t.Context(), start.Add(3*time.Second)); err == nil || !strings.Contains(err.Error(), "ended after 1.9 s") {
			t.Errorf("past the end: %v", err)
		}
	})
}
