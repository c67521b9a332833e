package perception

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/bluenviron/gortsplib/v4"
	"github.com/bluenviron/gortsplib/v4/pkg/base"
	"github.com/bluenviron/gortsplib/v4/pkg/description"
	"github.com/bluenviron/gortsplib/v4/pkg/format"
	"github.com/bluenviron/gortsplib/v4/pkg/format/rtph264"
	"github.com/bluenviron/gortsplib/v4/pkg/liberrors"
	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"
	"github.com/pion/rtp"
	"go.uber.org/zap"

	"tci/internal/av"
)

// stream reads one connection until it fails or ctx ends.
func (c *RTSP) stream(ctx context.Context, address *url.URL) error {
	decoder, err := av.NewH264Decoder()
	if err != nil {
		return err
	}
	defer decoder.Close()
	c.setDecoder(decoder)
	defer c.setDecoder(nil)

	track := &h264Track{camera: c, pictures: make(chan struct{}, 1)}
	transport := gortsplib.TransportTCP // UDP never falls back on loss.
	client := &gortsplib.Client{
		Scheme:        address.Scheme,
		Host:          address.Host,
		Transport:     &transport,
		ReadTimeout:   c.options.Timeout,
		WriteTimeout:  c.options.Timeout,
		OnPacketsLost: func(uint64) { track.trusted = false },
		OnDecodeError: func(err error) { c.options.Log.Debug("bad packet", zap.Error(err)) },
	}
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

	if err := track.play(client, (*base.URL)(address)); err != nil {
		return explain(err)
	}
	// Sound and keepalives reset the client's own timeout, so watch the pictures.
	for {
		select {
		case err := <-ended:
			return fmt.Errorf("the stream ended: %w", err)
		case <-time.After(c.options.Timeout):
			return fmt.Errorf("connected, but no picture came for %s", c.options.Timeout)
		case <-track.pictures:
		}
	}
}

func explain(err error) error {
	if status, ok := errors.AsType[liberrors.ErrClientBadStatusCode](err); ok {
		switch status.Code {
		case base.StatusUnauthorized:
			return errors.New("it refused the login; check camera.username and camera.password_env")
		case base.StatusNotFound:
			return errors.New("it has no stream at that path; check camera.url")
		}
	}
	if _, ok := errors.AsType[net.Error](err); ok {
		return fmt.Errorf("cannot connect (%w); check that it is on, and camera.url", err)
	}
	return err
}

// h264Track turns one connection's packets into pictures. The client calls it
// from one goroutine.
type h264Track struct {
	camera   *RTSP
	units    *rtph264.Decoder
	params   [][]byte // The parameter sets of the description, until they are used.
	meter    backlogMeter
	trusted  bool // False from a loss until the next keyframe.
	pictures chan struct{}
}

func (t *h264Track) play(client *gortsplib.Client, address *base.URL) error {
	session, _, err := client.Describe(address)
	if err != nil {
		return err
	}
	var video *format.H264
	media := session.FindFormat(&video)
	if media == nil {
		return fmt.Errorf("it offers %s but no H.264; switch its stream to H.264", codecs(session))
	}
	if t.units, err = video.CreateDecoder(); err != nil {
		return err
	}
	if sps, pps := video.SafeParams(); sps != nil && pps != nil {
		t.params = [][]byte{sps, pps}
	}
	if _, err := client.Setup(session.BaseURL, media, 0, 0); err != nil {
		return err
	}
	client.OnPacketRTP(media, video, t.receive)
	_, err = client.Play(nil)
	return err
}

func (t *h264Track) receive(packet *rtp.Packet) {
	options := t.camera.options
	arrival := options.Clock.Now()
	nalus, err := t.units.Decode(packet)
	if err != nil {
		t.trusted = t.trusted && errors.Is(err, rtph264.ErrMorePacketsNeeded)
		return
	}
	captured := arrival.Add(-t.meter.measure(arrival, packet.Timestamp) - options.Latency)
	if !t.trusted && !h264.IsRandomAccess(nalus) {
		t.keepParams(nalus)
		return
	}
	unit, err := h264.AnnexB(append(t.params, nalus...)).Marshal()
	if err != nil {
		return
	}
	t.trusted, t.params = true, nil
	newer, err := t.camera.decode(unit, captured)
	if err != nil {
		options.Log.Debug("bad picture", zap.Error(err))
	}
	if newer {
		select {
		case t.pictures <- struct{}{}:
		default:
		}
	}
}

// keepParams holds on to parameter sets that come apart from their keyframe.
func (t *h264Track) keepParams(nalus [][]byte) {
	const most = 8
	for _, nalu := range nalus {
		if len(nalu) == 0 {
			continue
		}
		if kind := h264.NALUType(nalu[0] & 0x1f); kind == h264.NALUTypeSPS || kind == h264.NALUTypePPS {
			t.params = append(t.params[max(0, len(t.params)-most):], nalu)
		}
	}
}

func codecs(session *description.Session) string {
	var names []string
	for _, media := range session.Medias {
		for _, f := range media.Formats {
			names = append(names, f.Codec())
		}
	}
	return strings.Join(names, ", ")
}
