"""A pseudo-terminal in place of a cable, for trying a robot with no hardware. It needs a Unix."""

import fcntl
import os
import select
import struct
import termios
import tty

from tci_robot.serial_link import WAIT_SECONDS, StreamLink

_BUFFER_BYTES = 4096  # The terminal's own.
_MOST_UNREAD_BYTES = 3500


class _Terminal:
    def __init__(self) -> None:
        # Holding the far end open too keeps the terminal alive between one run of tci and the next.
        self._near, self._far = os.openpty()
        tty.setraw(self._far)
        os.set_blocking(self._near, False)
        self.path = os.ttyname(self._far)

    def read(self) -> bytes:
        readable, _, _ = select.select([self._near], [], [], WAIT_SECONDS)
        return os.read(self._near, _BUFFER_BYTES) if readable else b""

    def write(self, data: bytes) -> None:
        (unread,) = struct.unpack("i", fcntl.ioctl(self._far, termios.FIONREAD, bytes(4)))
        if unread > _MOST_UNREAD_BYTES:  # Nobody is listening, and a cable would not keep these.
            termios.tcflush(self._far, termios.TCIFLUSH)
        os.write(self._near, data)

    def close(self) -> None:
        os.close(self._near)
        os.close(self._far)


class PtyLink(StreamLink):
    """Makes a pseudo-terminal. Give its path to tci as the serial port."""

    def __init__(self) -> None:
        terminal = _Terminal()
        self.path = terminal.path
        super().__init__(terminal.path, lambda: terminal)
