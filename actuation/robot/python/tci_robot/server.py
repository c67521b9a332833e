"""Joins a robot to a link, and makes sure that it is halted at the end."""

import atexit
import contextlib
import queue
import secrets
import signal
import threading
from collections.abc import Callable, Iterator

from tci_robot.clock import Clock
from tci_robot.endpoint import Endpoint
from tci_robot.link import Link
from tci_robot.message import Message, encode
from tci_robot.robot import Robot, abilities
from tci_robot.worker import Worker

DEFAULT_LAPSE_MS = 800
_TICK_SECONDS = 0.01
_INBOX_BATCHES = 256
_EXIT_SECONDS = 3


class _Inbox:
    """Messages on their way to the endpoint's thread, with their times of arrival."""

    def __init__(self, clock: Callable[[], int]) -> None:
        self._clock = clock
        # SimpleQueue.get can wait for ever if a signal comes as its timeout ends, and no lapse would then be noticed.
        self._batches: queue.Queue[tuple[int, list[Message]]] = queue.Queue()

    def put(self, messages: list[Message]) -> None:
        waiting = self._batches.qsize()
        if waiting >= _INBOX_BATCHES:  # The second half of the room is kept for stops.
            messages = [m for m in messages if m.t == "stop" and waiting < 2 * _INBOX_BATCHES]
        if messages:
            self._batches.put((self._clock(), messages))

    def wake(self) -> None:
        self._batches.put((0, []))

    def take(self) -> list[tuple[Message, int]]:
        """All that is waiting, or that comes within a tick."""
        try:
            batches = [self._batches.get(timeout=_TICK_SECONDS)]
        except queue.Empty:
            return []
        batches += [self._batches.get() for _ in range(self._batches.qsize())]
        return [(m, arrived) for arrived, messages in batches for m in messages]


def serve(robot: Robot, link: Link, *, lapse_ms: int = DEFAULT_LAPSE_MS, until: threading.Event | None = None) -> None:
    """Serves tci until the event is set, the program exits or, on the main thread, a signal ends it.

    The robot halts after lapse_ms without a heartbeat, and however this call ends. Raises ValueError for
    a robot that is declared wrongly, and LinkError if the link cannot be opened.
    """
    clock, boot = Clock(), secrets.randbelow(1 << 31) + 1
    inbox = _Inbox(clock)
    worker = Worker(robot, clock, inbox.wake)
    endpoint = Endpoint(worker, abilities(robot, lapse_ms), link.send, clock, boot)
    link.open(inbox.put, will=encode("bye", boot=boot))
    with _endings() as ending, contextlib.closing(link), contextlib.closing(worker):
        try:
            while True:
                backlog = inbox.take()
                if ending or (until and until.is_set()):
                    return
                for message, arrived in backlog:
                    endpoint.receive(message, arrived)
                endpoint.tick()
                worker.advance()
        finally:
            endpoint.revoke()


@contextlib.contextmanager
def _endings() -> Iterator[list[object]]:
    """Yields a list that fills when the program is to end, and holds the end back until the block is left."""
    ending: list[object] = []  # A signal handler that set an Event could deadlock on its lock.
    left = threading.Event()

    def at_exit() -> None:
        ending.append("exit")
        left.wait(_EXIT_SECONDS)

    with contextlib.ExitStack() as undo:
        undo.callback(left.set)
        atexit.register(at_exit)
        undo.callback(atexit.unregister, at_exit)
        if threading.current_thread() is threading.main_thread():
            for name in ("SIGINT", "SIGTERM", "SIGHUP"):
                number = getattr(signal, name, None)
                # Under nohup, a hang-up is meant to be ignored.
                if number and not (name == "SIGHUP" and signal.getsignal(number) is signal.SIG_IGN):
                    before = signal.signal(number, lambda received, _: ending.append(received))
                    undo.callback(signal.signal, number, before or signal.SIG_DFL)
        yield ending
