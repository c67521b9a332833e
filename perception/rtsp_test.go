package perception

import (
	"errors"
	"io"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	"go.uber.org/zap"

	"tci/core"
	"tci/internal/testkit"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func publish(t *testing.T, address, source string, codec ...string) (stop func()) {
	args := append([]string{"-re", "-f", "lavfi", "-i", source, "-pix_fmt", "yuv420p", "-g", "5"}, codec...)
	return testkit.Start(t, "ffmpeg", append(args, "-f", "rtsp", "-rtsp_transport", "tcp", "rtsp://"+address+"/head")...)
}

var h264Flags = []string{"-c:v", "libx264", "-preset", "ultrafast", "-tune", "zerolatency"}

func open(t *testing.T, options RTSPOptions) *RTSP {
	options.Clock, options.Log, options.Timeout = core.WallClock{}, zap.NewNop(), 10*time.Second
	camera := testkit.Must(OpenRTSP(options))
	t.Cleanup(camera.Close)
	return camera
}

// await returns the first frame that is wanted, from a stream that may not be up yet.
func await(t *testing.T, camera *RTSP, wanted func(core.Frame) bool) (frame core.Frame) {
	t.Helper()
	testkit.Eventually(t, "a frame", func() bool {
		var err error
		frame, err = camera.Next(t.Context(), time.Now())
		return err == nil && wanted(frame)
	})
	return frame
}

func anyFrame(core.Frame) bool { return true }

func TestTheCameraComesBackAtAnotherSize(t *testing.T) {
	address := testkit.FreeAddress(t)
	stopServer := testkit.MediaMTX(t, address, "")
	publish(t, address, halfBlack, h264Flags...)
	camera := open(t, RTSPOptions{URL: "rtsp://" + address + "/head", Latency: 300 * time.Millisecond})
	first := await(t, camera, anyFrame)
	if !blackAt(first.Image, 8, 8) || blackAt(first.Image, 56, 8) || time.Since(first.Captured) < 300*time.Millisecond {
		t.Fatalf("the first frame is wrong, or younger than the latency: %s", time.Since(first.Captured))
	}

	stopServer()
	testkit.MediaMTX(t, address, "")
	publish(t, address, "color=red:s=96x48:r=10", "-c:v", "libx264", "-bf", "2")
	again := await(t, camera, func(frame core.Frame) bool { return frame.Image.Rect.Dx() == 96 })
	if pixel := again.Image.RGBAAt(8, 8); pixel.R < 230 || pixel.B > 30 || again.Seq <= first.Seq {
		t.Fatalf("red is %v, in frame %d", pixel, again.Seq)
	}
}

// stalling forwards one connection, and holds the video back while its lock is held.
func stalling(t *testing.T, target string, stall *sync.Mutex) string {
	listener := testkit.Must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		server := testkit.Must(net.Dial("tcp", target))
		go func() {
			_, _ = io.Copy(server, client)
			_ = server.Close()
		}()
		// It drains slowly, as Wi-Fi does when it comes back.
		for buffer := make([]byte, 256); err == nil; time.Sleep(time.Millisecond) {
			var n int
			n, err = server.Read(buffer)
			stall.Lock()
			_, _ = client.Write(buffer[:n])
			stall.Unlock()
		}
	}()
	return listener.Addr().String()
}

func TestFramesAfterAStallAreOldThoughTheyJustArrived(t *testing.T) {
	address := testkit.FreeAddress(t)
	testkit.MediaMTX(t, address, "")
	publish(t, address, "testsrc2=s=160x120:r=10", h264Flags...)
	await(t, open(t, RTSPOptions{URL: "rtsp://" + address + "/head"}), anyFrame)
	var stall sync.Mutex
	camera := open(t, RTSPOptions{URL: "rtsp://" + stalling(t, address, &stall) + "/head"})
	await(t, camera, anyFrame)

	stall.Lock()
	time.Sleep(3 * time.Second)
	before, resumed := testkit.Must(camera.Next(t.Context(), time.Time{})), time.Now()
	stall.Unlock()
	fresh := testkit.Must(camera.Next(t.Context(), resumed))
	// Thirty frames were held back. Allow for a late sender on a busy machine.
	if passed := fresh.Seq - before.Seq; passed < 15 {
		t.Fatalf("frame %d after the stall passed for new", passed)
	}
}

func TestLoginWithAnAwkwardPassword(t *testing.T) {
	const password = "p#s@word"
	address := testkit.FreeAddress(t)
	testkit.MediaMTX(t, address, `authInternalUsers:
- {user: any, permissions: [{action: publish}]}
- {user: viewer, pass: "`+password+`", permissions: [{action: read}]}
`)
	publish(t, address, halfBlack, h264Flags...)
	await(t, open(t, RTSPOptions{URL: "rtsp://viewer:" + password + "@" + address + "/head"}), anyFrame)

	_, err := open(t, RTSPOptions{URL: "rtsp://viewer:wrong/word@" + address + "/head"}).Next(t.Context(), time.Now())
	if err == nil || !strings.Contains(err.Error(), "refused the login") || strings.Contains(err.Error(), "wrong") {
		t.Fatal(err)
	}
}

func TestCamerasThatCannotBeUsed(t *testing.T) {
	empty, other := testkit.FreeAddress(t), testkit.FreeAddress(t)
	testkit.MediaMTX(t, empty, "")
	testkit.MediaMTX(t, other, "")
	publish(t, other, halfBlack, "-c:v", "mpeg4")
	for address, want := range map[string]string{testkit.FreeAddress(t): "cannot connect", empty: "no stream at that path", other: "no H.264"} {
		camera := open(t, RTSPOptions{URL: "rtsp://" + address + "/head"})
		testkit.Eventually(t, want, func() bool {
			_, err := camera.Next(t.Context(), time.Now())
			return errors.As(err, &core.UnusableError{}) && strings.Contains(err.Error(), want)
		})
	}
}
