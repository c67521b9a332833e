"""The robot's clock: whole milliseconds, which wrap at 32 bits on the wire."""

import sys
import time

WRAP = 1 << 32


def seconds() -> float:
    """A steady time. On Linux it runs on through a suspend, so that a command cannot outlive its expiry in one."""
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    return time.monotonic()


class Clock:
    """Milliseconds since this object was made."""

    def __init__(self) -> None:
        self._booted = seconds()

    def __call__(self) -> int:
        """The time now, unwrapped."""
        return int((seconds() - self._booted) * 1000)


def since(now: int, then: int) -> int:
    """The signed milliseconds from then to now, for times within 24 days of each other."""
    return (now - then + WRAP // 2) % WRAP - WRAP // 2
