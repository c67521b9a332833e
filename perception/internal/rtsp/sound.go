package rtsp

import (
	"fmt"
	"time"

	"github.com/bluenviron/gortsplib/v4"
	"github.com/bluenviron/gortsplib/v4/pkg/description"
	"github.com/bluenviron/gortsplib/v4/pkg/format"
	"github.com/pion/rtp"
	"go.uber.org/zap"

	"tci/core/av"
)

// soundTrack turns packets into samples.
type soundTrack struct {
	Reader
	split   func(*rtp.Packet) ([][]byte, error)
	decoder *av.SoundDecoder
	meter   backlogMeter
}

// setUp does nothing for a camera with no microphone.
func (t *soundTrack) setUp(client *gortsplib.Client, session *description.Session) error {
	for _, media := range session.Medias {
		for _, f := range media.Formats {
			if media.IsBackChannel {
				continue
			}
			if err := t.open(f); err != nil {
				return err
			}
			if t.decoder == nil {
				continue
			}
			t.meter.rate = max(f.ClockRate(), 1)
			_, err := client.Setup(session.BaseURL, media, 0, 0)
			if err == nil {
				client.OnPacketRTP(media, f, t.receive)
			}
			return err
		}
	}
	if codecs := offered(session, description.MediaTypeAudio); codecs != "" {
		return fmt.Errorf("it offers %s; switch it to AAC, G.711 or Opus", codecs)
	}
	return nil
}

func (t *soundTrack) open(f format.Format) (err error) {
	t.split = func(packet *rtp.Packet) ([][]byte, error) { return [][]byte{packet.Payload}, nil }
	switch f := f.(type) {
	case *format.G711:
		codec := "pcm_alaw"
		if f.MULaw {
			codec = "pcm_mulaw"
		}
		t.decoder, err = av.NewSoundDecoder(codec, f.SampleRate, f.ChannelCount, nil)
	case *format.Opus:
		t.decoder, err = av.NewSoundDecoder("opus", f.ClockRate(), f.ChannelCount, nil)
	case *format.MPEG4Audio:
		return t.openAAC(f)
	}
	return err
}

func (t *soundTrack) openAAC(f *format.MPEG4Audio) error {
	config, err := f.Config.Marshal()
	if err != nil {
		return err
	}
	units, err := f.CreateDecoder()
	if err != nil {
		return err
	}
	t.split = units.Decode
	t.decoder, err = av.NewSoundDecoder("aac", f.Config.SampleRate, f.Config.ChannelCount, config)
	return err
}

func (t *soundTrack) receive(packet *rtp.Packet) {
	arrival := t.Clock.Now()
	units, _ := t.split(packet) // A lost packet is only a click.
	var samples []float32
	for _, unit := range units {
		more, err := t.decoder.Decode(unit)
		samples = append(samples, more...)
		if err != nil {
			t.Log.Debug("bad sound", zap.Error(err))
		}
	}
	if len(samples) > 0 {
		// A packet is sent once its last sample has been heard.
		length := time.Duration(len(samples)) * time.Second / av.SoundRate
		t.Sound(samples, arrival.Add(-t.meter.measure(arrival, packet.Timestamp)-length))
	}
}

func (t *soundTrack) close() {
	if t.decoder != nil {
		t.decoder.Close()
	}
}
