package perception

import (
	"bufio"
	"net"
	"sync"
	"testing"

	"github.com/bluenviron/gortsplib/v4/pkg/base"
	"github.com/bluenviron/gortsplib/v4/pkg/conn"
	"github.com/pion/rtp"

	"tci/internal/testkit"
)

// quirks make MediaMTX behave as some camera does, by standing between it and the reader.
type quirks struct {
	// answer may reply in the server's place.
	answer   func(*base.Request) *base.Response
	describe func(sdp string) string
	header   func(base.Header)
	// video may change a packet, hold the connection up, or return false to lose the packet.
	video func(*rtp.Packet) bool
}

func (q quirks) before(t *testing.T, server string) (address string) {
	listener := testkit.Must(net.Listen("tcp", "127.0.0.1:0"))
	var running sync.WaitGroup
	t.Cleanup(func() {
		_ = listener.Close()
		running.Wait()
	})
	running.Go(func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			far := testkit.Must(net.Dial("tcp", server))
			for _, ends := range [][2]net.Conn{{near, far}, {far, near}} {
				running.Go(func() {
					q.forward(conn.NewConn(bufio.NewReadWriter(bufio.NewReader(ends[0]), nil)), ends[0], ends[1])
					_ = ends[1].Close()
				})
			}
		}
	})
	return listener.Addr().String()
}

func (q quirks) forward(messages *conn.Conn, from, to net.Conn) {
	for message, err := messages.Read(); err == nil; message, err = messages.Read() {
		receiver := to
		switch m := message.(type) {
		case *base.Request:
			if q.answer == nil {
				break
			}
			if response := q.answer(m); response != nil {
				response.Header["CSeq"], message, receiver = m.Header["CSeq"], response, from
			}
		case *base.Response:
			if q.header != nil {
				q.header(m.Header)
			}
			if q.describe != nil && len(m.Body) > 0 {
				m.Body = []byte(q.describe(string(m.Body)))
			}
		case *base.InterleavedFrame:
			if packet := new(rtp.Packet); q.video != nil && m.Channel == 0 && packet.Unmarshal(m.Payload) == nil {
				if !q.video(packet) {
					continue
				}
				m.Payload = testkit.Must(packet.Marshal())
			}
		}
		if _, err := receiver.Write(testkit.Must(message.(interface{ Marshal() ([]byte, error) }).Marshal())); err != nil {
			return
		}
	}
}
