package rtsp

import (
	"bufio"
	"context"
	"encoding/binary"
	"net"
	"strconv"
	"strings"
)

// mender rewrites the RTP packets of one channel before gortsplib sees them. gortsplib drops every packet whose SSRC
// differs from the first one's, and reports a loss when two payload types share one sequence of numbers.
type mender struct{ streams map[byte]*stream }

// stream is the packets of one payload type.
type stream struct {
	firstSource, source uint32
	// last is the latest sequence number as it came, and offset what is added to it.
	last, offset uint16
	// between counts the other payloads' packets since the last one.
	between uint16
}

const rtpHeader = 12

// mend changes only the first rtpHeader bytes.
func (m *mender) mend(packet []byte) {
	isRTCP := len(packet) > 1 && packet[1] >= 192 && packet[1] <= 223
	if isRTCP || len(packet) < rtpHeader || packet[0]>>6 != 2 {
		return
	}
	payload, number, source := packet[1]&0x7f, binary.BigEndian.Uint16(packet[2:]), binary.BigEndian.Uint32(packet[8:])
	if m.streams == nil {
		m.streams = map[byte]*stream{}
	}
	if m.streams[payload] == nil {
		m.streams[payload] = &stream{firstSource: source, source: source, last: number - 1}
	}
	s := m.streams[payload]
	if skipped := number - s.last - 1; source != s.source || skipped == s.between {
		s.offset -= skipped
	}
	for _, other := range m.streams {
		other.between++
	}
	s.source, s.last, s.between = source, number, 0
	binary.BigEndian.PutUint16(packet[2:], number+s.offset)
	binary.BigEndian.PutUint32(packet[8:], s.firstSource)
}

// mendedTCP is a connection that mends the RTP packets which are interleaved with its RTSP responses.
type mendedTCP struct {
	net.Conn
	reader  *bufio.Reader
	menders [256]mender
	// left is how much is still to be passed on of a packet, a line or a body.
	left int
	// body is the length that the message under way has announced, and inMessage is true up to its blank line.
	body      int
	inMessage bool
}

func dialMended(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return &mendedTCP{Conn: conn, reader: bufio.NewReaderSize(conn, 64<<10)}, nil
}

func (c *mendedTCP) Read(buffer []byte) (int, error) {
	if c.left == 0 {
		if err := c.next(); err != nil {
			return 0, err
		}
	}
	n, err := c.reader.Read(buffer[:min(len(buffer), c.left)])
	c.left -= n
	return n, err
}

// next only peeks, so that a read which times out loses nothing.
func (c *mendedTCP) next() error {
	const frameHeader = 4
	head, err := c.reader.Peek(1)
	if err != nil {
		return err
	}
	if head[0] != '$' || c.inMessage {
		return c.nextLine()
	}
	if head, err = c.reader.Peek(frameHeader); err != nil {
		return err
	}
	length := int(binary.BigEndian.Uint16(head[2:]))
	if head, err = c.reader.Peek(frameHeader + min(length, rtpHeader)); err != nil {
		return err
	}
	c.menders[head[1]].mend(head[frameHeader:])
	c.left = frameHeader + length
	return nil
}

func (c *mendedTCP) nextLine() error {
	var line []byte
	var err error
	for len(line) == 0 || line[len(line)-1] != '\n' {
		if line, err = c.reader.Peek(len(line) + 1); err != nil {
			return err
		}
		// Some cameras put stray bytes between their packets.
		if !c.inMessage && (line[0] < 'A' || line[0] > 'Z' || line[len(line)-1] == '$') {
			c.left = 1
			return nil
		}
	}
	text := strings.ToLower(strings.TrimSpace(string(line)))
	if length, found := strings.CutPrefix(text, "content-length:"); found {
		c.body, _ = strconv.Atoi(strings.TrimSpace(length)) // The library refuses what is no number.
	}
	c.left, c.inMessage = len(line), text != "" && (c.inMessage || strings.Contains(text, "rtsp/1."))
	if text == "" {
		c.left, c.body = c.left+min(max(c.body, 0), 1<<20), 0
	}
	return nil
}
