package perception

import (
	"crypto/md5"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/bluenviron/gortsplib/v4/pkg/base"
	"github.com/pion/rtp"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"tci/core"
	"tci/internal/testkit"
)

// quirky opens a camera with the quirks, once its stream is up.
func quirky(t *testing.T, arguments string, q quirks, options CameraOptions) *Camera {
	t.Parallel()
	server := serve(t, arguments)
	await(t, open(t, at(server)), anyFrame)
	options.URL = "rtsp://" + options.URL + q.before(t, server) + "/head"
	return open(t, options)
}

func TestParameterSetsOnlyInTheStream(t *testing.T) {
	sets := regexp.MustCompile(`;? *sprop-parameter-sets=[^;\r]*`)
	var removed atomic.Bool
	await(t, quirky(t, plainInput+h264+" -bsf:v dump_extra", quirks{describe: func(sdp string) string {
		removed.Store(sets.MatchString(sdp))
		return sets.ReplaceAllString(sdp, "")
	}}, CameraOptions{}), isHalfBlack)
	if !removed.Load() {
		t.Error("the description had none to remove")
	}
}

func TestParameterSetsOnlyInTheDescription(t *testing.T) {
	await(t, quirky(t, plainInput+h264, quirks{video: func(packet *rtp.Packet) bool {
		const aggregate, sequenceSet = 24, 7
		if kind := packet.Payload[0] & 0x1f; kind == sequenceSet || kind == aggregate && packet.Payload[3]&0x1f == sequenceSet {
			t.Error("the stream has them too")
		}
		return true
	}}, CameraOptions{}), isHalfBlack)
}

func TestASizeChangeMidStream(t *testing.T) {
	var both []byte
	for _, source := range []string{halfBlack, "color=red:s=96x48:r=10"} {
		both = append(both, testkit.Must(os.ReadFile(ffmpeg(t, "a.h264", strings.Fields("-f lavfi -i "+source+h264+" -t 1")...)))...)
	}
	var connections atomic.Int32
	path := testkit.File(t, "both.h264", strings.Repeat(string(both), 60))
	camera := quirky(t, "-re -r 10 -i "+path+" -c copy", quirks{describe: func(sdp string) string {
		connections.Add(1)
		return sdp
	}}, CameraOptions{})
	monitor := watching(t, camera)
	must(monitor.Track("half", await(t, monitor, isHalfBlack), core.Box{16, 4, 48, 28}))
	await(t, monitor, func(frame core.Frame) bool { return frame.Image.Rect.Dx() == 96 && frame.Image.RGBAAt(90, 40).R > 230 })
	if await(t, monitor, isHalfBlack); connections.Load() != 1 {
		t.Errorf("it took %d connections", connections.Load())
	}
}

// counting is a stream whose every pixel has the frame's number, four levels a step, from 0 to 49.
const counting = "-re -f lavfi -i nullsrc=s=320x240:r=10,format=yuv420p,geq=lum='20+4*mod(N,50)+if(gt(X,16),15*random(1),0)':cb=128:cr=128"

func numberOf(frame core.Frame) int {
	return (int(frame.Image.RGBAAt(4, 236).G)*219/255 + 16 - 20 + 2) / 4
}

func TestBFramesComeOutInOrderWithTheirOwnTimes(t *testing.T) {
	var reordered atomic.Bool
	var stamp *uint32
	const withBFrames = " -c:v libx264 -qp 12 -g 10 -x264-params bframes=3:b-adapt=0:scenecut=0"
	camera := quirky(t, counting+withBFrames, quirks{video: func(packet *rtp.Packet) bool {
		if stamp != nil && int32(packet.Timestamp-*stamp) < 0 {
			reordered.Store(true)
		}
		stamp = &packet.Timestamp
		return true
	}}, CameraOptions{})
	last := await(t, camera, anyFrame)
	for range 15 {
		next := testkit.Must(camera.Next(t.Context(), last.Captured))
		if (numberOf(next)-numberOf(last)+50)%50 != int(next.Seq-last.Seq)%50 {
			t.Fatalf("picture %d is frame %d, after %d as %d", numberOf(next), next.Seq, numberOf(last), last.Seq)
		}
		last = next
	}
	if !reordered.Load() {
		t.Error("the stream had no B-frames")
	}
}

func TestAfterPacketLossNothingIsShownUntilAKeyframe(t *testing.T) {
	var losing atomic.Bool
	var lost atomic.Int32
	const encoder = " -c:v libx264 -preset ultrafast -tune zerolatency -qp 12 -g 10"
	camera := quirky(t, counting+encoder, quirks{video: func(packet *rtp.Packet) bool {
		lose := !packet.Marker && losing.CompareAndSwap(true, false)
		if lose {
			lost.Add(1)
		}
		return !lose
	}}, CameraOptions{})
	last := await(t, camera, func(frame core.Frame) bool { return numberOf(frame)%10 == 2 })
	losing.Store(true)
	// The frames that are shown have consecutive numbers, so a jump in the picture is what was withheld.
	for gap := false; !gap; {
		next := testkit.Must(camera.Next(t.Context(), last.Captured))
		shown := int(next.Seq - last.Seq)
		if gap = (numberOf(next)-numberOf(last)+50)%50 != shown%50; gap && numberOf(next)%10 >= shown {
			t.Fatalf("it went on at picture %d", numberOf(next))
		}
		if last = next; lost.Load() > 0 && next.Seq > 100 {
			t.Fatal("every frame was shown")
		}
	}
}

func TestJumpingTimestampsMakeNoFrameOld(t *testing.T) {
	var offset atomic.Uint32
	camera := quirky(t, plainInput+h264, quirks{video: func(packet *rtp.Packet) bool {
		packet.Timestamp += offset.Load()
		return true
	}}, CameraOptions{})
	const hour = 3600 * 90000
	for _, jump := range []uint32{0, 5 * hour, hour, 0} {
		offset.Store(jump)
		last := await(t, camera, anyFrame)
		frame := await(t, camera, func(frame core.Frame) bool { return frame.Seq > last.Seq+3 })
		if frame.Captured.After(time.Now()) {
			t.Fatalf("a frame is from %s", frame.Captured)
		}
	}
}

func TestOneMalformedSoundTrackDoesNotCostTheVideo(t *testing.T) {
	await(t, quirky(t, plainInput+h264, quirks{describe: func(sdp string) string {
		return sdp + "m=audio 0 RTP/AVP 97\r\na=control:trackID=7\r\na=rtpmap:97 MPEG4-GENERIC/0\r\na=fmtp:97 config=zz\r\n"
	}}, CameraOptions{}), isHalfBlack)
}

func TestDigestLogin(t *testing.T) {
	const password = "p#a?s/s@w%zzord"
	hash := func(parts ...string) string { return fmt.Sprintf("%x", md5.Sum([]byte(strings.Join(parts, ":")))) }
	for name, offers := range map[string][]string{
		"plain":                        {""},
		"with qop":                     {`, qop="auth"`},
		"SHA-256 offered, and refused": {", algorithm=SHA-256", ", algorithm=MD5"},
	} {
		t.Run(name, func(t *testing.T) {
			await(t, quirky(t, plainInput+h264, quirks{answer: func(request *base.Request) *base.Response {
				given := map[string]string{}
				header := strings.Join(request.Header["Authorization"], "")
				for _, field := range regexp.MustCompile(`(\w+)="?([^",]*)`).FindAllStringSubmatch(header, -1) {
					given[field[1]] = field[2]
				}
				middle := "n0nce"
				if strings.Contains(offers[0], "qop") {
					middle += ":" + given["nc"] + ":" + given["cnonce"] + ":auth"
				}
				if given["response"] == hash(hash("admin", "cam", password), middle, hash(string(request.Method), request.URL.String())) {
					return nil
				}
				refusal := &base.Response{StatusCode: base.StatusUnauthorized, Header: base.Header{}}
				for _, offer := range offers {
					refusal.Header["WWW-Authenticate"] = append(refusal.Header["WWW-Authenticate"], `Digest realm="cam", nonce="n0nce"`+offer)
				}
				return refusal
			}}, CameraOptions{URL: "admin:" + password + "@"}), isHalfBlack)
		})
	}
}

func TestVideoThatStopsWhileSoundGoesOnIsReportedAndReconnected(t *testing.T) {
	var dead atomic.Bool
	monitor := watching(t, quirky(t, plainInput+beepInput+h264+" -c:a aac", quirks{
		video:    func(*rtp.Packet) bool { return !dead.Load() },
		describe: func(sdp string) string { dead.Store(false); return sdp },
	}, CameraOptions{Timeout: 3 * time.Second}))
	await(t, monitor, anyFrame)
	dead.Store(true)
	monitor.expect(Stalled)
	monitor.expectBeep()
	monitor.expect(Resumed)
}

func TestFramesAfterAStallAreOldThoughTheyJustArrived(t *testing.T) {
	var stall sync.Mutex
	var slow atomic.Bool
	camera := quirky(t, plainInput+h264, quirks{video: func(packet *rtp.Packet) bool {
		// Wi-Fi comes back no faster than the camera sends, so the backlog stays.
		if packet.Marker && slow.Load() {
			time.Sleep(100 * time.Millisecond)
		}
		stall.Lock()
		defer stall.Unlock()
		return true
	}}, CameraOptions{})
	monitor := watching(t, camera)
	await(t, monitor, anyFrame)
	stall.Lock()
	slow.Store(true)
	time.Sleep(3 * time.Second)
	stall.Unlock()
	monitor.expect(Late)
	if frame := testkit.Must(camera.Next(t.Context(), time.Time{})); time.Since(frame.Captured) < time.Second {
		t.Errorf("a frame passes for %s old", time.Since(frame.Captured))
	}
	if _, err := monitor.Next(t.Context(), time.Time{}); err == nil || !strings.Contains(err.Error(), "nothing may move") {
		t.Errorf("a frame was given: %v", err)
	}
	slow.Store(false)
	monitor.expect(Resumed)
}

func TestAStallOrABacklogIsAFaultWithinASecond(t *testing.T) {
	for _, c := range []struct {
		period, silence, backlog time.Duration
		want                     EventKind
	}{
		{33, 500, 0, ""}, {33, 900, 0, Stalled}, {33, 0, 400, ""}, {33, 0, 900, Late}, {1000, 1100, 0, ""},
	} {
		arrived := epoch.Add(-c.silence * time.Millisecond)
		camera := &Camera{
			options: CameraOptions{Clock: &stepped{now: epoch}, Latency: time.Second}, period: c.period * time.Millisecond,
			arrived: arrived, newest: rawFrame{captured: arrived.Add(-time.Second - c.backlog*time.Millisecond)},
		}
		if got := camera.fault(); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestASourceIDThatKeepsChanging(t *testing.T) {
	camera := quirky(t, plainInput+h264, quirks{video: func(packet *rtp.Packet) bool {
		packet.SSRC = packet.Timestamp
		return true
	}}, CameraOptions{})
	await(t, camera, func(frame core.Frame) bool { return frame.Seq > 10 })
}

func TestHeadersAndADescriptionThatBendTheStandard(t *testing.T) {
	bent := strings.NewReplacer("t=0 0", "t=now\r\nnonsense\r\na=control:session", "sprop-parameter-sets=", "sprop-parameter-sets=%%")
	await(t, quirky(t, plainInput+h264+" -bsf:v dump_extra", quirks{describe: bent.Replace, header: func(header base.Header) {
		for i, address := range header["Content-Base"] {
			header["Content-Base"][i] = strings.TrimPrefix(address, "rtsp://")
		}
		for i := range header["Transport"] {
			header["Transport"][i] += ";ssrc=none;mode=any"
		}
		delete(header, "Content-Type")
	}}, CameraOptions{}), isHalfBlack)
}

func TestACodecThatIsNotTheAnnouncedOneIsPlayedAndNamed(t *testing.T) {
	for sent, announced := range map[string]string{"H264": "H265", "H265": "H264"} {
		t.Run(sent, func(t *testing.T) {
			encoder := map[string]string{
				"H264": h264, "H265": " -pix_fmt yuv420p -g 5 -c:v libx265 -tune zerolatency -x265-params log-level=none",
			}[sent]
			logged, logs := observer.New(zap.WarnLevel)
			await(t, quirky(t, plainInput+encoder+" -bsf:v dump_extra", quirks{describe: func(sdp string) string {
				return strings.NewReplacer(sent+"/", announced+"/", "sprop-", "other-").Replace(sdp)
			}}, CameraOptions{Log: zap.New(logged)}), isHalfBlack)
			if logs.FilterMessageSnippet("another codec").Len() == 0 {
				t.Error("it does not say so")
			}
		})
	}
}
