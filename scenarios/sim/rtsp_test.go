package sim

import (
	"encoding/binary"
	"testing"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/codecs/g711"
	"github.com/pion/rtp"

	"tci/core/av"
)

func TestTheStreamsSoundIsUnbrokenAndHasTheBeep(t *testing.T) {
	s := newStage(t, "controls", Options{Faults: []string{"beep"}})
	var loud []float64 // Seconds.
	samples := 0
	outlet := &Outlet{write: func(track int, packet *rtp.Packet) error {
		if track != soundTrack || int(packet.Timestamp) != samples {
			t.Fatalf("track %d is at %d after %d samples", track, packet.Timestamp, samples)
		}
		var pcm g711.Mulaw
		for pcm.Unmarshal(packet.Payload); len(pcm) > 0; pcm, samples = pcm[2:], samples+1 {
			if int16(binary.BigEndian.Uint16(pcm)) > 3000 {
				loud = append(loud, float64(samples)/av.SoundRate)
			}
		}
		return nil
	}}
	sender := soundSender{microphone: microphone{s.options.rng(soundStream), s.start}}
	for range 90 {
		s.clock.Advance(time.Second / 15)
		if err := sender.send(s.World, outlet); err != nil {
			t.Fatal(err)
		}
	}
	if len(loud) < 500 || loud[0] < 5 || loud[len(loud)-1] > 5.2 {
		t.Errorf("%d samples are loud, and should be from 5 to 5.2 s", len(loud))
	}
}
