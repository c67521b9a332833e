"""A handler's side of one command: the halt signal, the count of contacts, and the ways to end."""

import threading


class Halted(BaseException):
    """Raised by a Job after a halt. It is no Exception, so that a handler's `except Exception` lets it through."""


class EndedError(Exception):
    """Ends a command with a status other than finished. Its text goes to the log."""

    status: str


class NoContactError(EndedError):
    """The stroke ended in the air. tci may try again, so count any contact first."""

    status = "no_contact"


class UnreachableError(EndedError):
    """The target is out of reach. tci may try again, so count any contact first."""

    status = "unreachable"


class BlockedError(EndedError):
    """Something is in the way. tci may try again, so count any contact first."""

    status = "blocked"


class RunstoppedError(EndedError):
    """The robot stopped by itself, or cannot tell what it touched. tci takes the control as perhaps operated."""

    status = "runstopped"


class Job:
    """One run of a handler. Any thread may use it."""

    def __init__(self) -> None:
        self._halted = threading.Event()
        self._counting = threading.Lock()
        self._contacts = 0

    @property
    def cancelled(self) -> bool:
        """Whether the command has been halted. Nothing may move after that."""
        return self._halted.is_set()

    @property
    def contacts(self) -> int:
        """The contacts counted so far."""
        return self._contacts

    def check(self) -> None:
        """Raises Halted if the command has been halted. Call it before each motion."""
        if self.cancelled:
            raise Halted

    def sleep(self, seconds: float) -> None:
        """Waits, and raises Halted as soon as the command is halted."""
        self._halted.wait(max(0, min(seconds, threading.TIMEOUT_MAX)))
        self.check()

    def contact(self) -> None:
        """Counts one contact. Call it as soon as the robot touches, or may have."""
        with self._counting:
            self._contacts += 1

    def cancel(self) -> None:
        """Raises the halt signal. The kit calls this, and so may a test of a handler."""
        self._halted.set()
