package actuation_test

import (
	"bufio"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"tci/actuation/wire"
	"tci/core"
	"tci/internal/testkit"
)

// socket is a port with a stable name, as in /dev/serial/by-id. Each plug is a new pseudo-terminal.
type socket struct {
	path string

	mu           sync.Mutex
	master, port *os.File
}

func newSocket(t testing.TB) *socket {
	s := &socket{path: filepath.Join(t.TempDir(), "tty")}
	t.Cleanup(s.unplug)
	return s
}

func eachLine(from io.Reader, handle func([]byte)) {
	for lines := bufio.NewReader(from); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		handle(line)
	}
}

// plug hands on each line that the runtime writes.
func (s *socket) plug(handle func(line []byte)) {
	master, port, err := pty.Open()
	if err != nil {
		panic(err)
	}
	defer master.Close()
	// Only a non-blocking file has a Read that Close can end. Duplicating it must not race with a fork.
	syscall.ForkLock.RLock()
	fd := testkit.Must(syscall.Dup(int(master.Fd())))
	syscall.CloseOnExec(fd)
	syscall.ForkLock.RUnlock()
	testkit.Must(term.MakeRaw(int(port.Fd())))
	testkit.Must(0, syscall.SetNonblock(fd, true))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.master, s.port = os.NewFile(uintptr(fd), "master"), port
	testkit.Must(0, os.Symlink(port.Name(), s.path))
	go eachLine(s.master, handle)
}

func (s *socket) unplug() {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, _, _ = os.Remove(s.path), s.master.Close(), s.port.Close()
}

// write loses what the runtime has no room for, as a wire does.
func (s *socket) write(line []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if raw, err := s.master.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = syscall.Write(int(fd), line) })
	}
}

func TestASerialPortHasOneRuntimeAndShakesHandsAfterAReplug(t *testing.T) {
	socket := newSocket(t)
	far, near := net.Pipe()
	socket.plug(func(line []byte) { _, _ = far.Write(line) })
	go eachLine(far, socket.write)
	ours, robots := testkit.Must(wire.OpenSerial(socket.path, 115200)), wire.NewStream(near)
	t.Cleanup(func() { ours.Close(); robots.Close() })
	if _, err := wire.OpenSerial(socket.path, 115200); !says(err, "another runtime") {
		t.Errorf("a second open: %v", err)
	}
	gate, body := live(t, ours, robots, 0)

	socket.unplug()
	lines := make(chan string, 1000)
	socket.plug(func(line []byte) { lines <- string(line); _, _ = far.Write(line) })
	outcome, err := gate.Do(t.Context(), fresh(t, wall, press))
	if started, _ := body.seen(); outcome.Status != core.Finished || len(started) != 1 {
		t.Fatalf("%+v, %v, after %d starts", outcome, err, len(started))
	}
	if line := <-lines; !strings.Contains(line, `"t":"hi"`) {
		t.Errorf("the first line after the replug was %s", line)
	}
}

func TestAPortTakesAnyBaudRate(t *testing.T) {
	socket := newSocket(t)
	socket.plug(func([]byte) {})
	conn := testkit.Must(wire.OpenSerial(socket.path, 250000))
	defer conn.Close()
	port := testkit.Must(os.OpenFile(socket.path, os.O_RDWR|unix.O_NOCTTY, 0))
	defer port.Close()
	if got := testkit.Must(unix.IoctlGetTermios(int(port.Fd()), unix.TCGETS2)).Ospeed; got != 250000 {
		t.Errorf("it runs at %d", got)
	}
}

func TestARobotOfAnotherNameIsNotTakenUp(t *testing.T) {
	socket := newSocket(t)
	socket.plug(func([]byte) {})
	conn := testkit.Must(wire.OpenSerial(socket.path, 115200))
	defer conn.Close()
	heard := make(chan wire.Message, 8)
	conn.Listen(func(m wire.Message) { heard <- m })
	far, near := net.Pipe()
	go eachLine(far, socket.write)
	boards := wire.NewStream(near)
	defer boards.Close()
	for boot, name := range []string{"finger", "printer", "finger"} {
		boards.Send(wire.Message{Version: wire.Version, Type: wire.Hello, Boot: uint32(boot + 1), Name: name})
		boards.Send(wire.Message{Version: wire.Version, Type: wire.Beat, Boot: uint32(boot + 1)})
	}
	for _, boot := range []uint32{1, 1, 3, 3} {
		if m := <-heard; m.Boot != boot {
			t.Errorf("heard %+v", m)
		}
	}
}
