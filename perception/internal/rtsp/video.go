package rtsp

import (
	"cmp"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/bluenviron/gortsplib/v4"
	"github.com/bluenviron/gortsplib/v4/pkg/description"
	"github.com/pion/rtp"
	"go.uber.org/zap"

	"tci/core/av"
)

// errMore means that a picture's packets are still coming.
var errMore = errors.New("more packets are needed")

// unpacker joins one codec's packets into access units.
type unpacker interface {
	// unpack also reports whether decoding can start at the unit.
	unpack(packet *rtp.Packet) (unit []byte, entry bool, err error)
}

// videoTrack turns packets into pictures. After a loss it shows nothing until
// the next keyframe, since the decoder would patch the gap with old pixels.
type videoTrack struct {
	Reader
	epoch    time.Time // Times pass through the decoder as offsets from this.
	pictures chan struct{}
	packets  atomic.Int64 // Since the last picture.

	codec    string
	unpacker unpacker
	meter    backlogMeter
	decoder  *av.Decoder // Nil until a keyframe.
	next     *uint16     // The sequence number that is due.
	damaged  bool        // Packets of the unit under way may be missing.
}

func (t *videoTrack) setUp(client *gortsplib.Client, session *description.Session) (err error) {
	for _, media := range session.Medias {
		for _, f := range media.Formats {
			if t.codec, t.unpacker, err = unpackerFor(f); err != nil {
				return err
			}
			if t.unpacker == nil {
				continue
			}
			t.meter.rate = f.ClockRate()
			if _, err = client.Setup(session.BaseURL, media, 0, 0); err == nil {
				client.OnPacketRTP(media, f, t.receive)
			}
			return err
		}
	}
	codecs := cmp.Or(offered(session, description.MediaTypeVideo), "no video")
	return fmt.Errorf("it offers %s; switch its stream to H.264, H.265 or MJPEG", codecs)
}

func (t *videoTrack) receive(packet *rtp.Packet) {
	arrival := t.Clock.Now()
	t.damaged = t.damaged || (t.next != nil && packet.SequenceNumber != *t.next)
	t.next = new(packet.SequenceNumber + 1)
	if len(packet.Payload) == 0 {
		return // Some cameras pad the stream.
	}
	t.packets.Add(1)
	if sent := otherFormat(t.codec, packet.Payload); sent != nil {
		t.close()
		announced := t.codec
		t.codec, t.unpacker, _ = unpackerFor(sent) // Only parameters from a description can cause an error.
		t.damaged = false
		t.Log.Warn("the camera sends another codec than it announces", zap.String("announced", announced), zap.String("sent", t.codec))
	}
	unit, entry, err := t.unpacker.unpack(packet)
	if errors.Is(err, errMore) {
		return
	}
	sent := arrival.Add(-t.meter.measure(arrival, packet.Timestamp) - declaredAge(unit))
	if t.damaged || err != nil {
		t.damaged = err != nil && !packet.Marker
		t.close()
		return
	}
	if t.decoder == nil && entry {
		t.decoder, err = av.NewDecoder(t.codec)
	}
	if t.decoder != nil {
		err = t.decoder.Decode(unit, int64(sent.Sub(t.epoch)), t.show)
	}
	if err != nil {
		t.Log.Debug("bad picture", zap.Error(err))
	}
}

func (t *videoTrack) show(picture *av.Picture, stamp int64) {
	t.Picture(picture, t.epoch.Add(time.Duration(stamp)))
	select {
	case t.pictures <- struct{}{}:
	default:
	}
}

func (t *videoTrack) close() {
	if t.decoder != nil {
		t.decoder.Close()
		t.decoder = nil
	}
}
