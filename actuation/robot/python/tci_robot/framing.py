"""The checksum, and how each transport wraps a message in it."""

import binascii
import re

from tci_robot.message import MAX_BYTES, Message, decode

_MAX_LINE = len(b"@*FFFF\r") + MAX_BYTES
_LINE = re.compile(rb"(.*)\*([0-9A-Fa-f]{4})\r?", re.DOTALL)
_SEALED = re.compile(rb'(.*),"crc":"([^"]*)"}', re.DOTALL)


def crc(data: bytes) -> bytes:
    """CRC-16/CCITT-FALSE, in four hex digits."""
    return b"%04X" % binascii.crc_hqx(data, 0xFFFF)


def frame(data: bytes) -> bytes:
    """A message as a serial line."""
    return b"@%s*%s\n" % (data, crc(data))


class Deframer:
    """Finds the messages in a byte stream. It keeps no more than the end of one line."""

    def __init__(self) -> None:
        self._tail = b""

    def feed(self, data: bytes) -> list[Message]:
        """Returns the messages that these bytes complete."""
        *lines, tail = (self._tail + data).split(b"\n")
        self._tail = tail[-_MAX_LINE:]
        return [message for line in lines if (message := _unframe(line[-_MAX_LINE:]))]


def _unframe(line: bytes) -> Message | None:
    found = _LINE.fullmatch(line)
    if not found:
        return None
    # Both the noise before a message and its own strings may hold an @, so the checksum picks the start.
    rest, checksum = found[1], found[2].upper()
    while b"@" in rest:
        rest = rest.partition(b"@")[2]
        if crc(rest) == checksum and (message := decode(rest)):
            return message
    return None


def seal(data: bytes) -> bytes:
    """A message as an MQTT payload, with its crc member if that fits."""
    sealed = b'%s,"crc":"%s"}' % (data[:-1], crc(data))
    return sealed if len(sealed) <= MAX_BYTES else data


def unseal(payload: bytes) -> Message | None:
    """Reads an MQTT payload, or returns None for one that must be dropped."""
    if len(payload) > MAX_BYTES:
        return None
    found = _SEALED.fullmatch(payload)
    if found and crc(found[1] + b"}") != found[2].upper():
        return None
    return decode(payload)
