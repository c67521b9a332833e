package rtsp

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/pion/rtp"

	"tci/internal/testkit"
)

func packetOf(payloadType uint8, number uint16, source uint32) []byte {
	header := rtp.Header{Version: 2, PayloadType: payloadType, SequenceNumber: number, SSRC: source}
	return testkit.Must((&rtp.Packet{Header: header}).Marshal())
}

func TestOnlyARealLossLeavesAGapInTheNumbers(t *testing.T) {
	var m mender
	for i, c := range []struct {
		payloadType  uint8
		number, want uint16
		source       uint32
	}{
		{96, 10, 10, 7}, {98, 11, 11, 7}, {96, 12, 11, 7}, // Another payload shares the numbers.
		{96, 5000, 12, 8}, {96, 5001, 13, 8}, // A new source starts anywhere.
		{96, 5003, 15, 8}, {96, 5002, 14, 8}, // One is overtaken.
	} {
		packet := packetOf(c.payloadType, c.number, c.source)
		if m.mend(packet); !bytes.Equal(packet, packetOf(c.payloadType, c.want, 7)) {
			t.Errorf("packet %d became %v", i, packet)
		}
	}
}

func throughTCP(data []byte) []byte {
	got, _ := io.ReadAll(&mendedTCP{reader: bufio.NewReader(iotest.OneByteReader(bytes.NewReader(data)))})
	return got
}

func TestPacketsAreFoundBetweenResponsesAndStrayBytes(t *testing.T) {
	frame := func(number uint16, source uint32) []byte {
		return append([]byte{'$', 0, 0, 12}, packetOf(96, number, source)...)
	}
	// A body may look like a packet.
	response := append([]byte("RTSP/1.0 200 OK\r\nContent-Length: 16\r\n\r\n"), frame(9, 9)...)
	stream := func(source uint32) []byte {
		return slices.Concat(frame(1, 7), response, []byte("\x00Q"), frame(2, source))
	}
	if got := throughTCP(stream(8)); !bytes.Equal(got, stream(7)) {
		t.Errorf("got %q", got)
	}
}

func FuzzMendedTCP(f *testing.F) {
	f.Add([]byte("RTSP/1.0 200 OK\r\nContent-Length: -4\r\n\r\n$\x00\x00\x01x"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if got := throughTCP(data); len(got) > len(data) {
			t.Errorf("%q became %q", data, got)
		}
	})
}
