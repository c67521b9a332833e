package sim

import (
	"context"
	"fmt"
	"image"
	"net"
	"time"

	"github.com/bluenviron/gortsplib/v4"
	"github.com/bluenviron/gortsplib/v4/pkg/base"
	"github.com/bluenviron/gortsplib/v4/pkg/description"
	"github.com/bluenviron/gortsplib/v4/pkg/format"
	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"
	"github.com/pion/rtp"

	"tci/core"
	"tci/core/av"
	"tci/core/secret"
)

// The tracks of a stream.
const videoTrack, soundTrack = 0, 1

// A keyframe is several hundred packets.
const writeQueue = 2048

// Outlet is where the camera's stream goes.
type Outlet struct {
	// URL is where to read it.
	URL   string
	Close func()
	video *format.H264
	write func(track int, packet *rtp.Packet) error
}

func newOutlet() (*Outlet, *description.Session) {
	video := &format.H264{PayloadTyp: 96, PacketizationMode: 1}
	sound := &format.G711{PayloadTyp: soundPayload, MULaw: true, SampleRate: av.SoundRate, ChannelCount: 1}
	return &Outlet{video: video}, &description.Session{Medias: []*description.Media{
		videoTrack: {Type: description.MediaTypeVideo, Formats: []format.Format{video}},
		soundTrack: {Type: description.MediaTypeAudio, Formats: []format.Format{sound}},
	}}
}

// Listen serves the stream over TCP, at any path. Port 0 takes a free one.
func Listen(address string) (*Outlet, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot serve the camera (%w); choose another address with --rtsp", err)
	}
	outlet, session := newOutlet()
	handler := &handler{ready: make(chan struct{})}
	defer close(handler.ready)
	server := &gortsplib.Server{
		Handler: handler, RTSPAddress: address, WriteQueueSize: writeQueue,
		Listen: func(string, string) (net.Listener, error) { return listener, nil },
	}
	if err := server.Start(); err != nil {
		return nil, err
	}
	handler.stream = &gortsplib.ServerStream{Server: server, Desc: session}
	if err := handler.stream.Initialize(); err != nil {
		go server.Close() // It waits for handlers, and they for this function.
		return nil, err
	}
	outlet.URL = fmt.Sprintf("rtsp://%s/camera", listener.Addr())
	outlet.write = func(track int, packet *rtp.Packet) error {
		return handler.stream.WritePacketRTP(session.Medias[track], packet)
	}
	outlet.Close = func() {
		handler.stream.Close()
		server.Close()
	}
	return outlet, nil
}

type handler struct {
	ready  chan struct{}
	stream *gortsplib.ServerStream
}

func (h *handler) OnDescribe(*gortsplib.ServerHandlerOnDescribeCtx) (*base.Response, *gortsplib.ServerStream, error) {
	<-h.ready
	return &base.Response{StatusCode: base.StatusOK}, h.stream, nil
}

func (h *handler) OnSetup(*gortsplib.ServerHandlerOnSetupCtx) (*base.Response, *gortsplib.ServerStream, error) {
	return h.OnDescribe(nil)
}

func (h *handler) OnPlay(*gortsplib.ServerHandlerOnPlayCtx) (*base.Response, error) {
	return &base.Response{StatusCode: base.StatusOK}, nil
}

// OnStreamWriteError keeps a slow reader's losses off standard error.
func (h *handler) OnStreamWriteError(*gortsplib.ServerHandlerOnStreamWriteErrorCtx) {}

// Publish sends the stream to an RTSP server, such as MediaMTX.
func Publish(address string) (*Outlet, error) {
	parsed, err := secret.ParseURL(address, "", "")
	if err != nil {
		return nil, err
	}
	outlet, session := newOutlet()
	client := &gortsplib.Client{Transport: new(gortsplib.TransportTCP), WriteQueueSize: writeQueue}
	if err := client.StartRecording(parsed.String(), session); err != nil {
		return nil, core.Unusable("cannot publish the camera to %s: %w", secret.Mask(address), err)
	}
	outlet.URL, outlet.Close = secret.Mask(address), client.Close
	outlet.write = func(track int, packet *rtp.Packet) error { return client.WritePacketRTP(session.Medias[track], packet) }
	return outlet, nil
}

// Stream sends the camera's view as H.264, and its sound as G.711, until ctx ends.
func (w *World) Stream(ctx context.Context, outlet *Outlet, fps int) error {
	encoder, err := av.NewH264Encoder(screen.Size(), fps)
	if err != nil {
		return err
	}
	defer encoder.Close()
	packer, err := outlet.video.CreateEncoder()
	if err != nil {
		return err
	}
	sound := soundSender{microphone: microphone{w.options.rng(soundStream), w.clock.Now()}}
	var shown *image.RGBA
	var picture *av.Picture
	defer func() { picture.Close() }()
	for period := time.Second / time.Duration(fps); ; {
		captured := w.clock.Now()
		if view := w.Picture(); view != shown {
			converted, err := av.PictureOf(view)
			if err != nil {
				return err
			}
			picture.Close()
			shown, picture = view, converted
		}
		encoded, err := encoder.Encode(picture)
		if err != nil {
			return err
		}
		var nalus h264.AnnexB
		if err := nalus.Unmarshal(encoded); err != nil {
			return err
		}
		packets, err := packer.Encode(nalus)
		if err != nil {
			return err
		}
		for _, packet := range packets {
			packet.Timestamp = uint32(captured.Sub(w.start).Microseconds() * 9 / 100)
			if err := outlet.write(videoTrack, packet); err != nil {
				return core.Unusable("sending the camera's stream: %w", err)
			}
		}
		if err := sound.send(w, outlet); err != nil {
			return core.Unusable("sending the camera's sound: %w", err)
		}
		if w.clock.Sleep(ctx, period-w.clock.Now().Sub(captured)) != nil {
			return nil // The end of ctx is how a stream is meant to end.
		}
	}
}
