package rtsp

import (
	"bytes"
	"errors"
	"image"
	"net/url"
	"testing"

	"github.com/bluenviron/gortsplib/v4/pkg/format"
	"github.com/pion/rtp"
	"gocv.io/x/gocv"

	"tci/core/av"
	"tci/core/pix"
	"tci/internal/testkit"
	"tci/internal/testkit/footage"
)

func TestMJPEGWithRestartMarkers(t *testing.T) {
	const restartInterval = 4 // OpenCV's IMWRITE_JPEG_RST_INTERVAL.
	var s pix.Scope
	defer s.Close()
	picture, keys := footage.Keypad(true)
	encoded := testkit.Must(gocv.IMEncodeWithParams(gocv.JPEGFileExt, *s.View(picture), []int{restartInterval, 5}))
	defer encoded.Close()
	packets := testkit.Must(testkit.Must((&format.MJPEG{}).CreateEncoder()).Encode(encoded.GetBytes()))
	if packets[0].Payload[4] < 64 {
		t.Fatal("it has no restart markers")
	}
	var unpacker jpegUnpacker
	var got *image.RGBA
	decoder := testkit.Must(av.NewDecoder("mjpeg"))
	defer decoder.Close()
	for _, packet := range packets {
		unit, _, err := unpacker.unpack(packet)
		if err == nil {
			err = decoder.Decode(unit, 0, func(p *av.Picture, _ int64) {
				got = testkit.Must(p.Image())
				p.Close()
			})
		}
		if err != nil && !errors.Is(err, errMore) {
			t.Fatal(err)
		}
	}
	for _, key := range keys {
		if level := got.RGBAAt(key.Min.X+4, key.Min.Y+4).G; level < 165 || level > 185 {
			t.Fatalf("the rim of %v is %d", key, level)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add([]byte{0, 0, 0, 0, 65, 50, 8, 8, 0, 5, 255, 255, 1, 2, 3}, []byte{24, 0, 1, 7, 0, 1, 8, 0, 2, 5, 0})
	f.Fuzz(func(t *testing.T, first, second []byte) {
		for _, codec := range []format.Format{&format.H264{PacketizationMode: 1}, &format.H265{}, &format.MJPEG{}} {
			_, unpacker, _ := unpackerFor(codec)
			for _, payload := range [][]byte{first, second} {
				unit, entry, err := unpacker.unpack(&rtp.Packet{Header: rtp.Header{Marker: true}, Payload: payload})
				if entry && (err != nil || len(unit) == 0) {
					t.Fatalf("%s can start at nothing: %v", codec.Codec(), err)
				}
			}
		}
	})
}

func FuzzDescription(f *testing.F) {
	f.Add([]byte("v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=x\r\nt=0 0\r\nm=video 0 RTP/AVP 26\r\n" +
		"m=audio 0 RTP/AVP 97\r\na=rtpmap:97 MPEG4-GENERIC/0\r\n"))
	f.Fuzz(func(t *testing.T, body []byte) {
		mended := mendDescription(body, &url.URL{Scheme: "rtsp", Host: "camera"})
		if bytes.Count(mended, []byte("\nm=")) > bytes.Count(body, []byte("\nm=")) || parses(string(body)) && !parses(string(mended)) {
			t.Fatalf("it became %q", mended)
		}
	})
}
