package wire

import (
	"errors"
	"io"
	"sync"
	"time"
)

const (
	// A deeper queue would only hold messages that are too old to use.
	queueDepth = 16
	// How long Close waits for the last messages to leave.
	lingering = 200 * time.Millisecond
)

// stream is a Conn over bytes.
type stream struct {
	port             io.ReadWriteCloser
	queue, stops     chan []byte
	closing, written chan struct{}
	reading          sync.WaitGroup
}

// NewStream frames messages over a port. Its Read must return when it is
// closed, or else time out with io.EOF.
func NewStream(port io.ReadWriteCloser) Conn {
	s := &stream{
		port: port, queue: make(chan []byte, queueDepth), stops: make(chan []byte, 1),
		closing: make(chan struct{}), written: make(chan struct{}),
	}
	go s.write()
	return s
}

func (s *stream) Listen(handle func(Message)) {
	s.reading.Go(func() {
		var lines deframer
		buffer := make([]byte, 1024)
		for {
			n, err := s.port.Read(buffer)
			lines.feed(buffer[:n], handle)
			if err != nil && !errors.Is(err, io.EOF) {
				return // The peer's silence is reported by the heartbeat.
			}
			pause := time.Duration(0)
			if n == 0 {
				// A hang-up looks like a timeout, except that it returns at once.
				pause = 2 * time.Millisecond
			}
			select {
			case <-s.closing:
				return
			default:
				time.Sleep(pause)
			}
		}
	})
}

func (s *stream) Send(m Message) { s.send(m, frame) }

func (s *stream) send(m Message, wrap func([]byte) []byte) {
	payload, err := Encode(m)
	if err != nil {
		return
	}
	queue := s.queue
	if m.Type == Stop {
		queue = s.stops
	}
	select {
	case queue <- wrap(payload):
	default:
	}
}

func (s *stream) write() {
	defer close(s.written)
	for {
		var line []byte
		select {
		case line = <-s.stops: // A stop overtakes whatever is waiting.
		default:
			select {
			case line = <-s.stops:
			case line = <-s.queue:
			case <-s.closing:
				if len(s.stops)+len(s.queue) == 0 {
					return
				}
				continue
			}
		}
		if _, err := s.port.Write(line); err != nil {
			return
		}
	}
}

func (s *stream) Close() {
	close(s.closing)
	select {
	case <-s.written:
	case <-time.After(lingering): // The peer has stopped reading.
	}
	_ = s.port.Close()
	s.reading.Wait()
}
