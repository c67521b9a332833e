package sim

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/codecs/g711"
	"github.com/pion/rtp"
)

const (
	soundPayload = 97
	// 40 ms, which fits in a packet.
	packetSamples = 640
)

// soundSender sends every sample, the silences too.
type soundSender struct {
	microphone
	sent uint16
}

// send catches up with the present.
func (s *soundSender) send(w *World, outlet *Outlet) error {
	const length = packetSamples * samplePeriod
	tones, now := w.tones()
	// After a stall, the backlog would overflow the queue.
	if now.Sub(s.heard) > 2*time.Second {
		s.heard = now.Add(-length)
	}
	for ; now.Sub(s.heard) >= length; s.heard, s.sent = s.heard.Add(length), s.sent+1 {
		var pcm []byte
		for _, sample := range s.samples(tones, s.heard, packetSamples) {
			pcm = binary.BigEndian.AppendUint16(pcm, uint16(int16(sample*math.MaxInt16)))
		}
		payload, err := g711.Mulaw(pcm).Marshal()
		if err != nil {
			return err
		}
		timestamp := uint32(s.heard.Sub(w.start) / samplePeriod)
		header := rtp.Header{Version: 2, PayloadType: soundPayload, SequenceNumber: s.sent, Timestamp: timestamp}
		if err := outlet.write(soundTrack, &rtp.Packet{Header: header, Payload: payload}); err != nil {
			return err
		}
	}
	return nil
}
