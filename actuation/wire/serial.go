package wire

import (
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/tarm/serial"

	"tci/core"
)

const (
	// Without a timeout, Close would leave Read blocked.
	readTimeout  = 100 * time.Millisecond
	reopenPeriod = 20 * time.Millisecond
	// The port is opened at this rate, and then set to its own.
	openingBaud = 115200
)

// OpenSerial opens a serial port at 8N1, and opens it again after a replug. A
// port that another runtime has open is refused, since each would get half of the bytes.
func OpenSerial(device string, baud int) (Conn, error) {
	return openSerial(&cable{device: device, baud: baud})
}

// ShareSerial opens a port that a runtime may be using, for a stop.
func ShareSerial(device string, baud int) (Conn, error) {
	return openSerial(&cable{device: device, baud: baud, shared: true})
}

func openSerial(c *cable) (Conn, error) {
	switch err := c.open(); {
	case errors.Is(err, os.ErrNotExist):
		return nil, core.Unusable("robot: there is no serial port %s; check the cable, and look in /dev/serial/by-id", c.device)
	case errors.Is(err, os.ErrPermission):
		return nil, core.Unusable("robot: may not open %s; add your user to the group dialout, and log in again", c.device)
	case errors.Is(err, syscall.EWOULDBLOCK), errors.Is(err, syscall.EBUSY):
		return nil, core.Unusable("robot: another runtime, or a serial monitor, has %s open; stop that one first", c.device)
	case err != nil:
		return nil, core.Unusable("robot: %s cannot be used as a serial port at %d baud: %w", c.device, c.baud, err)
	}
	return &serialConn{Conn: NewStream(c), cable: c}, nil
}

// serialConn makes a runtime say hi again each time that the port is opened, since opening a port reboots many boards.
type serialConn struct {
	Conn
	cable *cable
	// runtime is true once this end has said hi. The robot's end never says hi.
	runtime atomic.Bool
	// name is that of the first robot to say hello. stranger is true while a robot with another name is plugged in.
	name     atomic.Pointer[string]
	stranger atomic.Bool
}

// Listen hears only the robot that spoke first. After a replug, the port's name may be another board's.
func (s *serialConn) Listen(handle func(Message)) {
	s.Conn.Listen(func(m Message) {
		if m.Type == Hello {
			s.name.CompareAndSwap(nil, &m.Name)
			s.stranger.Store(m.Name != *s.name.Load())
			s.cable.greeted.Store(!s.stranger.Load())
		}
		if !s.stranger.Load() {
			handle(m)
		}
	})
}

func (s *serialConn) Send(m Message) {
	if m.Type == Hi {
		s.runtime.Store(true)
	}
	if s.runtime.Load() && !s.cable.greeted.Load() && m.Type != Stop {
		m = Message{Type: Hi}
	}
	s.Conn.Send(m)
}

// cable is a serial port that may be unplugged for a while. What is written meanwhile is lost.
type cable struct {
	device  string
	baud    int
	shared  bool
	greeted atomic.Bool

	mu     sync.Mutex
	port   *serial.Port
	lock   *os.File // A second handle for flock, since the serial library hides its own.
	closed bool
}

func (c *cable) open() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return os.ErrClosed
	}
	lock, err := os.OpenFile(c.device, os.O_RDWR|syscall.O_NOCTTY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	if !c.shared {
		err = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	}
	if err == nil {
		c.port, err = serial.OpenPort(&serial.Config{Name: c.device, Baud: openingBaud, ReadTimeout: readTimeout})
	}
	if err == nil && c.baud != openingBaud {
		if err = setBaud(lock, c.baud); err != nil {
			_ = c.port.Close()
			c.port = nil
		}
	}
	if err != nil {
		_ = lock.Close()
		return err
	}
	c.lock = lock
	if !c.shared {
		_ = c.port.Flush() // Old heartbeats may be waiting; they do no harm if this fails.
	}
	return nil
}

func (c *cable) plugged() *serial.Port {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.port
}

func (c *cable) unplug() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.greeted.Store(false)
	if c.port != nil {
		_, _ = c.port.Close(), c.lock.Close()
		c.port = nil
	}
}

func (c *cable) Read(buffer []byte) (int, error) {
	port := c.plugged()
	if port == nil {
		time.Sleep(reopenPeriod)
		_ = c.open() // The robot's silence is reported by the heartbeat.
		return 0, io.EOF
	}
	// A hang-up looks like a timeout, except that it returns at once, every time.
	for range 3 {
		start := time.Now()
		if n, _ := port.Read(buffer); n > 0 {
			return n, nil
		}
		if time.Since(start) > readTimeout/2 {
			return 0, io.EOF
		}
	}
	c.unplug()
	return 0, io.EOF
}

func (c *cable) Write(line []byte) (int, error) {
	if port := c.plugged(); port != nil {
		_, _ = port.Write(line) // Read notices a hang-up.
	}
	return len(line), nil
}

func (c *cable) Close() error {
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	c.unplug()
	return nil
}
