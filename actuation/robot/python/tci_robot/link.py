"""What the kit needs of a transport."""

from collections.abc import Callable
from typing import Protocol

from tci_robot.message import Message

Deliver = Callable[[list[Message]], None]


class LinkError(Exception):
    """The port or broker could not be used."""


class Link(Protocol):
    """Carries messages to and from tci. It may lose them, and mends its connection by itself."""

    def open(self, deliver: Deliver, will: bytes) -> None:
        """Connects or raises LinkError. Messages that arrive together are delivered together, on any thread."""

    def send(self, data: bytes) -> None:
        """Sends a message's JSON, and never blocks."""

    def close(self) -> None:
        """Gives the last messages a moment to leave, and disconnects."""
