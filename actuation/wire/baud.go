package wire

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// setBaud takes any rate that the port's driver does. The serial library knows only a fixed list.
func setBaud(port *os.File, baud int) error {
	// Two ends still understand each other when their rates are this far apart.
	const tolerance = 0.025
	fd := int(port.Fd())
	settings, err := unix.IoctlGetTermios(fd, unix.TCGETS2)
	if err != nil {
		return err
	}
	settings.Cflag = settings.Cflag&^(unix.CBAUD|unix.CIBAUD) | unix.BOTHER
	settings.Ispeed, settings.Ospeed = uint32(baud), uint32(baud)
	if err := unix.IoctlSetTermios(fd, unix.TCSETS2, settings); err != nil {
		return err
	}
	if settings, err = unix.IoctlGetTermios(fd, unix.TCGETS2); err != nil {
		return err
	}
	if share := float64(settings.Ospeed) / float64(baud); share < 1-tolerance || share > 1+tolerance {
		return fmt.Errorf("its driver gives %d", settings.Ospeed)
	}
	return nil
}
