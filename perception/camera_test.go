package perception

import (
	"cmp"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"tci/core"
	"tci/internal/testkit"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// publish has ffmpeg feed MediaMTX. The arguments are its inputs and codecs.
func publish(t *testing.T, address, arguments string) {
	testkit.Start(t, "ffmpeg", append(strings.Fields(arguments), "-f", "rtsp", "-rtsp_transport", "tcp", "rtsp://"+address+"/head")...)
}

const (
	plainInput = "-re -f lavfi -i " + halfBlack
	beepInput  = " -re -f lavfi -i aevalsrc='0.3*sin(2*PI*2500*t)*lt(mod(t,1),0.3)':s=48000"
	h264       = " -pix_fmt yuv420p -g 5 -c:v libx264 -preset ultrafast -tune zerolatency"
)

// serve returns the address of a MediaMTX that has the stream.
func serve(t *testing.T, arguments string, config ...string) string {
	address := testkit.FreeAddress(t)
	testkit.MediaMTX(t, address, config...)
	publish(t, address, arguments)
	return address
}

func open(t *testing.T, options CameraOptions) *Camera {
	options.Clock, options.Log, options.Timeout = core.WallClock{}, cmp.Or(options.Log, zap.NewNop()), cmp.Or(options.Timeout, 20*time.Second)
	camera := testkit.Must(OpenCamera(options))
	t.Cleanup(camera.Close)
	return camera
}

func at(address string) CameraOptions { return CameraOptions{URL: "rtsp://" + address + "/head"} }

// await returns the first frame that is wanted, from a stream that may not be up yet.
func await(t *testing.T, source Source, wanted func(core.Frame) bool) (frame core.Frame) {
	t.Helper()
	var err error
	defer func() {
		if err != nil {
			t.Log(err)
		}
	}()
	testkit.Eventually(t, "a frame", func() bool {
		frame, err = source.Next(t.Context(), time.Now())
		return err == nil && wanted(frame)
	})
	return frame
}

func anyFrame(core.Frame) bool { return true }

func isHalfBlack(frame core.Frame) bool {
	return frame.Image.Rect.Dx() == 64 && blackAt(frame.Image, 8, 8) && !blackAt(frame.Image, 56, 24)
}

func awaitError(t *testing.T, camera *Camera, want string) (err error) {
	t.Helper()
	testkit.Eventually(t, want, func() bool {
		_, err = camera.Next(t.Context(), time.Now())
		return errors.As(err, &core.UnusableError{}) && strings.Contains(err.Error(), want)
	})
	return err
}

// diary is what an FrameMonitor on a camera reports.
type diary struct {
	*FrameMonitor
	t      *testing.T
	mu     sync.Mutex
	events []Event
}

func watching(t *testing.T, camera *Camera) *diary {
	d := &diary{t: t}
	d.FrameMonitor = NewFrameMonitor(camera, MonitorOptions{Clock: core.WallClock{}, Report: func(e Event) {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.events = append(d.events, e)
	}})
	t.Cleanup(d.Close)
	return d
}

// until takes the events up to the first that is wanted.
func (d *diary) until(what string, wanted func(Event) bool) {
	d.t.Helper()
	testkit.Eventually(d.t, what, func() bool {
		d.mu.Lock()
		defer d.mu.Unlock()
		i := slices.IndexFunc(d.events, wanted)
		d.events = d.events[i+1:]
		return i >= 0
	})
}

func (d *diary) expect(kind EventKind) {
	d.t.Helper()
	d.until(string(kind), func(e Event) bool { return e.Kind == kind })
}

func (d *diary) expectBeep() {
	d.t.Helper()
	d.until("a beep", func(e Event) bool { return math.Abs(e.Hz-2500) < 10 && math.Abs(e.Seconds-0.3) < 0.05 })
}

func TestEveryCodecOfPictureAndSound(t *testing.T) {
	for name, codecs := range map[string]string{
		"H.264 and AAC":        h264 + " -c:a aac",
		"H.265 and Opus":       " -pix_fmt yuv420p -c:v libx265 -preset ultrafast -tune zerolatency -g 5 -c:a libopus -ac 2",
		"MJPEG and G.711 mu":   " -pix_fmt yuvj420p -c:v mjpeg -huffman default -force_duplicated_matrix 1 -c:a pcm_mulaw -ar 8000",
		"intra refresh, A-law": h264 + " -intra-refresh 1 -c:a pcm_alaw -ar 8000",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			monitor := watching(t, open(t, at(serve(t, plainInput+beepInput+codecs))))
			await(t, monitor, isHalfBlack)
			monitor.expectBeep()
		})
	}
}

// udpPorts returns the config of a free pair, of which RTP's must be even.
func udpPorts() []string {
	for {
		rtp := testkit.Must(net.ListenPacket("udp", "127.0.0.1:0"))
		port := rtp.LocalAddr().(*net.UDPAddr).Port
		rtcp, err := net.ListenPacket("udp", fmt.Sprint("127.0.0.1:", port+1))
		if must(rtp.Close()); err == nil && rtcp.Close() == nil && port%2 == 0 {
			return []string{"rtspTransports: [tcp, udp]", fmt.Sprint("rtpAddress: 127.0.0.1:", port), fmt.Sprint("rtcpAddress: 127.0.0.1:", port+1)}
		}
	}
}

func TestUDPOnlyWhenAskedFor(t *testing.T) {
	options := at(serve(t, plainInput+beepInput+h264+" -c:a aac", udpPorts()...))
	options.UDP = true
	monitor := watching(t, open(t, options))
	await(t, monitor, isHalfBlack)
	monitor.expectBeep()

	options = at(serve(t, plainInput+h264))
	await(t, open(t, options), isHalfBlack)
	options.UDP = true
	_ = awaitError(t, open(t, options), "camera.transport")
}

func TestRTSPSTrustsASelfSignedCameraOnlyByItsFingerprint(t *testing.T) {
	donor := httptest.NewTLSServer(nil)
	certificate := donor.TLS.Certificates[0]
	donor.Close()
	file := func(kind string, der []byte) string {
		return testkit.File(t, "pem", string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})))
	}
	secure := testkit.FreeAddress(t)
	serve(t, plainInput+h264, "rtspEncryption: optional", "rtspsAddress: "+secure,
		"rtspServerCert: "+file("CERTIFICATE", certificate.Certificate[0]),
		"rtspServerKey: "+file("PRIVATE KEY", testkit.Must(x509.MarshalPKCS8PrivateKey(certificate.PrivateKey))))
	url, fingerprint := "rtsps://"+secure+"/head", fmt.Sprintf("%x", sha256.Sum256(certificate.Certificate[0]))
	await(t, open(t, CameraOptions{URL: url, Fingerprint: strings.ToUpper(fingerprint)}), isHalfBlack)
	_ = awaitError(t, open(t, CameraOptions{URL: url}), "set camera.fingerprint to "+fingerprint)
	_ = awaitError(t, open(t, CameraOptions{URL: url, Fingerprint: strings.Repeat("0", 64)}), "and not camera.fingerprint")
}

func TestACameraOnItsSideIsTurnedUpright(t *testing.T) {
	options := at(serve(t, plainInput+h264))
	options.Rotate, options.Latency = 90, 300*time.Millisecond
	frame := await(t, open(t, options), anyFrame)
	turned := frame.Image.Rect.Dx() == 32 && blackAt(frame.Image, 24, 8) && !blackAt(frame.Image, 8, 56)
	if !turned || time.Since(frame.Captured) < options.Latency {
		t.Errorf("it is %v, and %s old", frame.Image.Rect, time.Since(frame.Captured))
	}
}

func TestTheCameraComesBackAfterItsServerRestarts(t *testing.T) {
	address := testkit.FreeAddress(t)
	stopServer := testkit.MediaMTX(t, address)
	publish(t, address, plainInput+h264)
	camera := open(t, at(address))
	first := await(t, camera, isHalfBlack)

	stopServer()
	testkit.MediaMTX(t, address)
	publish(t, address, "-re -f lavfi -i color=red:s=96x48:r=10"+h264)
	again := await(t, camera, func(frame core.Frame) bool { return frame.Image.Rect.Dx() == 96 })
	if pixel := again.Image.RGBAAt(8, 8); pixel.R < 230 || pixel.B > 30 || again.Seq <= first.Seq {
		t.Fatalf("red is %v, in frame %d", pixel, again.Seq)
	}
}

func TestNoLogOrErrorShowsAnAwkwardPassword(t *testing.T) {
	const password = "s3cr#t@word"
	address := serve(t, plainInput+h264, `authInternalUsers:
- {user: any, permissions: [{action: publish}]}
- {user: viewer, pass: "`+password+`", permissions: [{action: read}]}`)
	lines, logged := observer.New(zap.DebugLevel)
	await(t, open(t, CameraOptions{URL: "rtsp://viewer:" + password + "@" + address + "/head", Log: zap.New(lines)}), isHalfBlack)
	for url, want := range map[string]string{address: "refused the login", testkit.FreeAddress(t): "cannot connect"} {
		err := awaitError(t, open(t, CameraOptions{URL: "rtsp://viewer:s3cr/e?t%zz@" + url + "/head", Log: zap.New(lines)}), want)
		if said := fmt.Sprint(err, logged.All()); strings.Contains(said, "s3cr") {
			t.Error(said)
		}
	}
}

func TestCamerasThatCannotBeUsed(t *testing.T) {
	empty := testkit.FreeAddress(t)
	testkit.MediaMTX(t, empty)
	for options, want := range map[CameraOptions]string{
		at(empty): "no stream at that path", at(serve(t, plainInput+" -c:v mpeg4")): "switch its stream to H.264",
		{URL: t.TempDir() + "/video9"}: "no such device", {URL: testkit.File(t, "video0", "")}: "check that it is a camera",
	} {
		_ = awaitError(t, open(t, options), want)
	}
}
