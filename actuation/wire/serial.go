package wire

import (
	"errors"
	"os"
	"time"

	"github.com/tarm/serial"

	"tci/core"
)

// OpenSerial opens a serial port at 8N1.
func OpenSerial(device string, baud int) (Conn, error) {
	// Without a timeout, Close would leave Read blocked.
	port, err := serial.OpenPort(&serial.Config{Name: device, Baud: baud, ReadTimeout: 100 * time.Millisecond})
	switch {
	case errors.Is(err, os.ErrNotExist):
		return nil, core.Unusable("robot: there is no serial port %s; check the cable, and look in /dev/serial/by-id", device)
	case errors.Is(err, os.ErrPermission):
		return nil, core.Unusable("robot: may not open %s; add your user to the group dialout, and log in again", device)
	case err != nil:
		return nil, core.Unusable("robot: %s cannot be used as a serial port at %d baud: %w", device, baud, err)
	}
	_ = port.Flush() // Old heartbeats may be waiting; they do no harm if this fails.
	return NewStream(port), nil
}
