package sim

import (
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/term"

	"tci/actuation/wire"
)

// OpenTerminal returns the robot's end of a pseudo-terminal, and the path of
// the serial port at the other end.
func OpenTerminal() (wire.Conn, string, error) {
	master, port, err := pty.Open()
	if err != nil {
		return nil, "", fmt.Errorf("opening a pseudo-terminal: %w", err)
	}
	defer master.Close()
	// Only a non-blocking file has a Read that Close can end.
	fd, err := syscall.Dup(int(master.Fd()))
	if err == nil {
		syscall.CloseOnExec(fd)
		_, err = term.MakeRaw(int(port.Fd())) // Or the robot would hear its own echo.
		err = errors.Join(err, syscall.SetNonblock(fd, true))
	}
	if err != nil {
		return nil, "", errors.Join(err, port.Close())
	}
	return wire.NewStream(terminal{os.NewFile(uintptr(fd), master.Name()), port}), port.Name(), nil
}

// terminal keeps the port open, so that it outlives each runtime that uses it.
type terminal struct {
	*os.File
	port *os.File
}

func (t terminal) Close() error { return errors.Join(t.File.Close(), t.port.Close()) }
