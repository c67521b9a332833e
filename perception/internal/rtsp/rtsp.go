// Package rtsp reads one connection to a network camera, and is the only place
// that knows gortsplib and the ways in which cameras bend the protocol.
package rtsp

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"time"

	"github.com/bluenviron/gortsplib/v4"
	"github.com/bluenviron/gortsplib/v4/pkg/base"
	"github.com/bluenviron/gortsplib/v4/pkg/liberrors"
	"go.uber.org/zap"

	"tci/core"
	"tci/core/av"
)

// Reader says where to read, and who gets what comes. Its functions are called
// from the connection's goroutines, and must not block.
type Reader struct {
	URL *url.URL
	UDP bool
	// Fingerprint, if set, is the only TLS certificate that is trusted.
	Fingerprint string
	// Timeout bounds each request, and the wait for a picture.
	Timeout time.Duration
	Clock   core.Clock
	Log     *zap.Logger
	// Picture must close the picture that it gets. sent is the arrival time, less the backlog and any age that the sender
	// declared.
	Picture func(picture *av.Picture, sent time.Time)
	// Sound is nil when nobody listens. Sent is the time of the first sample.
	Sound func(samples []float32, sent time.Time)
	// Codecs, if set, is told FFmpeg's name of the video codec, and why any sound track cannot be used.
	Codecs func(video string, deaf error)
}

// Read runs until the connection fails or ctx ends.
func (r Reader) Read(ctx context.Context) error {
	video, sound := &videoTrack{Reader: r, epoch: r.Clock.Now(), pictures: make(chan struct{}, 1)}, &soundTrack{Reader: r}
	defer video.close()
	defer sound.close()
	client := r.client()
	if err := client.Start2(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() {
		ended <- client.Wait()
		close(ended)
	}()
	defer func() {
		client.Close()
		for range ended {
		}
	}()
	defer context.AfterFunc(ctx, client.Close)()

	if err := r.play(client, video, sound); err != nil {
		return explain(err)
	}
	// Sound and keepalives reset the client's own timeout, so watch the pictures.
	for {
		select {
		case err := <-ended:
			return fmt.Errorf("the stream ended: %w", err)
		case <-time.After(r.Timeout):
			if video.packets.Load() > 20 {
				return fmt.Errorf("video comes, but gave no picture for %s; check that its codec is the one that it announces, "+
					"and that it sends a keyframe every few seconds", r.Timeout)
			}
			return fmt.Errorf("connected, but no picture came for %s", r.Timeout)
		case <-video.pictures:
			video.packets.Store(0)
		}
	}
}

func (r Reader) client() *gortsplib.Client {
	login := &login{user: r.URL.User}
	// Left to itself the client takes UDP, and never falls back on loss.
	transport := gortsplib.TransportTCP
	if r.UDP {
		transport = gortsplib.TransportUDP
	}
	client := &gortsplib.Client{
		Scheme:       r.URL.Scheme,
		Host:         r.URL.Host,
		Transport:    &transport,
		TLSConfig:    trust(r.Fingerprint),
		ReadTimeout:  r.Timeout,
		WriteTimeout: r.Timeout,
		ListenPacket: listenPacket,
		OnRequest:    login.sign,
		OnResponse: func(response *base.Response) {
			login.hear(response)
			mendResponse(response, r.URL)
		},
		OnPacketsLost: func(lost uint64) { r.Log.Debug("packets lost", zap.Uint64("count", lost)) },
		OnDecodeError: func(err error) { r.Log.Debug("bad packet", zap.Error(err)) },
	}
	// gortsplib adds TLS above the dialer and lets no UDP socket be wrapped, so packets are mended only on plain TCP.
	if r.URL.Scheme == "rtsp" {
		client.DialContext = dialMended
	}
	return client
}

// listenPacket asks for room for a keyframe's burst, and takes what the system gives.
func listenPacket(network, address string) (net.PacketConn, error) {
	conn, err := net.ListenPacket(network, address)
	if udp, ok := conn.(*net.UDPConn); ok {
		_ = udp.SetReadBuffer(4 << 20)
	}
	return conn, err
}

func (r Reader) play(client *gortsplib.Client, video *videoTrack, sound *soundTrack) error {
	session, _, err := client.Describe((*base.URL)(r.URL))
	if err != nil {
		return err
	}
	// TLS already covers media that travels inside the connection, and this
	// client's SRTP key exchange does not match that of newer servers.
	for _, media := range session.Medias {
		media.Secure = false
	}
	if err := video.setUp(client, session); err != nil {
		return err
	}
	var soundErr error
	if r.Sound != nil {
		if soundErr = sound.setUp(client, session); soundErr != nil {
			r.Log.Warn("the camera's sound cannot be used", zap.Error(soundErr))
		}
	}
	if r.Codecs != nil {
		r.Codecs(video.codec, soundErr)
	}
	_, err = client.Play(nil)
	return err
}

func explain(err error) error {
	if status, ok := errors.AsType[liberrors.ErrClientBadStatusCode](err); ok {
		switch status.Code {
		case base.StatusUnauthorized:
			return errors.New("it refused the login; check camera.username and camera.password_env")
		case base.StatusNotFound:
			return errors.New("it has no stream at that path; check camera.url")
		case base.StatusUnsupportedTransport:
			return errors.New("it does not offer that transport; change camera.transport")
		}
	}
	if _, ok := errors.AsType[net.Error](err); ok {
		return fmt.Errorf("cannot connect (%w); check that it is on, and camera.url", err)
	}
	return err
}
