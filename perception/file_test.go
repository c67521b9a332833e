package perception

import (
	"bytes"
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
	"tci/internal/pix"
	"tci/internal/testkit"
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
	} {
		photo, err := LoadPhoto(ffmpeg(t, name, "-f", "lavfi", "-i", halfBlack, "-frames:v", "1", "-pix_fmt", format))
		if err != nil || photo.Rect != image.Rect(0, 0, 64, 32) || !blackAt(photo, 8, 8) || blackAt(photo, 56, 8) {
			t.Errorf("%s is read wrongly: %v", name, err)
		}
	}
}

func TestAPhonePhotoIsTurnedUpright(t *testing.T) {
	jpeg := testkit.Must(pix.JPEG(testkit.Must(LoadPhoto(ffmpeg(t, "a.png", "-f", "lavfi", "-i", halfBlack, "-frames:v", "1")))))
	turnClockwise := "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	photo := testkit.Must(LoadPhoto(testkit.File(t, "a.jpg", string(slices.Concat(jpeg[:2], []byte(turnClockwise), jpeg[2:])))))
	if photo.Rect != image.Rect(0, 0, 32, 64) || !blackAt(photo, 8, 8) || blackAt(photo, 8, 56) {
		t.Fatalf("it is %v", photo.Rect)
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
		path := ffmpeg(t, "hdr.mov", "-f", "lavfi", "-i", colour+",zscale=t="+curve+":p=bt2020:m=bt2020nc:npl=203,format=yuv420p10le", "-frames:v", "1",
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
		testkit.File(t, "empty.jpg", ""):               "no photo or video",
		testkit.File(t, "lfs.jpg", "version 1\noid a"): "no photo or video",
		testkit.File(t, "cut.png", string(whole[:70])): "damaged",
		testkit.File(t, "wide.png", wide.String()):     "the limits are",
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
