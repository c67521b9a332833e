"""The serial transport."""

import contextlib
import logging
import queue
import threading
from collections.abc import Callable, Iterator
from typing import Protocol

import serial

from tci_robot.framing import Deframer, frame
from tci_robot.link import Deliver, LinkError

_log = logging.getLogger("tci_robot")

WAIT_SECONDS = 0.1
"""The longest that a read waits, and the time between tries to open a port again."""
_WRITE_SECONDS = 0.5  # The longest line takes 0.41 s at 9600 baud.
_QUEUED_LINES = 64


class Port(Protocol):
    """An open byte stream. Each method raises OSError once it has gone."""

    def read(self) -> bytes:
        """What has arrived, after a wait of WAIT_SECONDS at most."""

    def write(self, data: bytes) -> None:
        """Sends the bytes, or gives up on them after a short time."""

    def close(self) -> None:
        """Lets go of the device."""


class StreamLink:
    """A link over any port. One thread reads and reopens, and another writes."""

    def __init__(self, name: str, open_port: Callable[[], Port]) -> None:
        self._name, self._open_port = name, open_port
        self._port: Port | None = None
        self._writing = threading.Lock()  # The port is not closed under a write.
        self._lines: queue.Queue[bytes] = queue.Queue(_QUEUED_LINES)
        self._closing, self._closed = threading.Event(), threading.Event()

    def open(self, deliver: Deliver, will: bytes) -> None:
        """Opens the port, which must be there the first time."""
        del will  # A cable has nobody to send it.
        try:
            self._port = self._open_port()
        except (OSError, ValueError) as error:
            raise LinkError(
                f"{self._name} cannot be opened ({error}); check its name and baud rate, that you are in its "
                "group (often dialout), and that no other program has it"
            ) from error
        self._reader = threading.Thread(target=self._read, args=(deliver,), name="tci-read", daemon=True)
        self._writer = threading.Thread(target=self._write, name="tci-write", daemon=True)
        self._reader.start()
        self._writer.start()

    def send(self, data: bytes) -> None:
        """Queues a message. Behind a peer that has stopped reading, the oldest gives way."""
        if self._lines.full():
            with contextlib.suppress(queue.Empty):
                self._lines.get_nowait()
        self._lines.put_nowait(frame(data))

    def close(self) -> None:
        """Gives the last lines a moment to leave, and closes the port."""
        self._closing.set()
        self._writer.join(_WRITE_SECONDS)
        self._closed.set()
        self._reader.join()
        self._writer.join()

    def _read(self, deliver: Deliver) -> None:
        while port := self._port or self._reopen():
            deframer = Deframer()
            try:
                while not self._closed.is_set():
                    deliver(deframer.feed(port.read()))
            except OSError as error:
                _log.warning("%s has gone (%s); waiting for it to come back", self._name, error)
            # While it is held open, a replugged device would get another name.
            with self._writing, contextlib.suppress(OSError):
                self._port = None
                port.close()

    def _reopen(self) -> Port | None:
        while not self._closed.wait(WAIT_SECONDS):
            with contextlib.suppress(OSError, ValueError):
                self._port = self._open_port()
                _log.info("%s is back", self._name)
                return self._port
        return None

    def _write(self) -> None:
        while not self._closed.is_set() and not (self._closing.is_set() and self._lines.empty()):
            # The reader notices a port that has gone.
            with contextlib.suppress(queue.Empty, OSError):
                line = self._lines.get(timeout=WAIT_SECONDS)
                with self._writing:
                    if self._port:
                        self._port.write(line)


class _Device:
    def __init__(self, device: str, baud: int) -> None:
        # Opening also throws away whatever arrived before.
        with _as_os_error():
            self._port = serial.Serial(device, baud, timeout=WAIT_SECONDS, write_timeout=_WRITE_SECONDS, exclusive=True)

    def read(self) -> bytes:
        first = self._port.read(1)
        return first + self._port.read(self._port.in_waiting)

    def write(self, data: bytes) -> None:
        try:
            self._port.write(data)
        except serial.SerialTimeoutException:
            # Old beats are of no use to a peer that wakes up, and they would hold up close.
            with _as_os_error():
                self._port.reset_output_buffer()

    def close(self) -> None:
        self._port.close()


@contextlib.contextmanager
def _as_os_error() -> Iterator[None]:
    """When a device vanishes during a call, pyserial lets termios.error through, which is no OSError."""
    try:
        yield
    except OSError:
        raise
    except Exception as error:
        raise OSError(str(error)) from error


class SerialLink(StreamLink):
    """A serial port, 8N1. A name under /dev/serial/by-id stays the same after a replug."""

    def __init__(self, device: str, baud: int = 115200) -> None:
        if baud <= 0:
            raise ValueError(f"the baud rate is {baud}; use one such as 115200")
        super().__init__(device, lambda: _Device(device, baud))
