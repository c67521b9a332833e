"""Runs a robot's blocking handlers on a thread of their own, so that a stop never waits behind one."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from tci_robot.clock import since
from tci_robot.endpoint import Outcome
from tci_robot.job import EndedError, Halted, Job
from tci_robot.limits import command_of
from tci_robot.message import Message
from tci_robot.robot import Located, Robot

_log = logging.getLogger("tci_robot")

# How long a halted handler has to return before later commands are refused. Until then, the next one waits.
_GRACE_MS = 250
_EXIT_SECONDS = 1


@dataclass
class _Run:
    command: Message
    job: Job = field(default_factory=Job)
    thread: threading.Thread | None = None
    outcome: Outcome | None = None
    halted_at: int = 0


class Worker:
    """The endpoint's Body. Its methods, and so Robot.halt, are all called on the endpoint's thread."""

    def __init__(self, robot: Robot, clock: Callable[[], int], wake: Callable[[], None]) -> None:
        self._robot, self._clock, self._wake = robot, clock, wake
        self._current: _Run | None = None
        self._halted: _Run | None = None  # Its handler has yet to be seen to return.

    def busy(self) -> bool:
        """Whether a handler is ignoring its halt."""
        run = self._halted
        return run is not None and run.outcome is None and self._clock() - run.halted_at > _GRACE_MS

    def start(self, command: Message) -> None:
        """Accepts a command. Its handler starts in advance, so a stop in the same backlog gets there first."""
        self._current = _Run(command)

    def advance(self) -> None:
        """Clears away a halted handler that has returned, and starts the next."""
        if self._halted and self._halted.outcome:
            # It may have started a motion between its last check and the halt.
            self._halted = None
            self._tell_motors()
        run = self._current
        if run is None or run.thread:
            return
        if self.busy():
            run.outcome = Outcome("busy")
        elif not self._halted and not run.outcome:
            run.thread = threading.Thread(target=self._work, args=(run,), name="tci-handler", daemon=True)
            run.thread.start()

    def poll(self) -> Outcome | None:
        """The outcome, once the handler has ended. One that crashed leaves the motors to be halted here."""
        if not self._current or not (outcome := self._current.outcome):
            return None
        self._current = None
        if outcome.status == "runstopped":
            self._tell_motors()
        return outcome

    def halt(self) -> tuple[int, bool]:
        """Signals the handler and halts the robot, without waiting for the handler."""
        run, self._current = self._current, None
        if run is None:
            return 0, self._tell_motors()
        run.job.cancel()
        if run.thread:
            self._halted, run.halted_at = run, self._clock()
        told = self._tell_motors()
        return (run.outcome.presses if run.outcome else run.job.contacts), told

    def close(self) -> None:
        """After the last halt, gives its handler a moment to return, and halts once more."""
        if self._halted and self._halted.thread:
            self._halted.thread.join(_EXIT_SECONDS)
            self._tell_motors()

    def _tell_motors(self) -> bool:
        try:
            self._robot.halt()
        except Exception:  # noqa: BLE001 - The endpoint must live on, to try again at the next stop.
            _log.exception("halt failed, so the robot may still be moving")
            return False
        return True

    def _work(self, run: _Run) -> None:
        try:
            run.outcome = self._handle(run.command, run.job)
        except EndedError as ended:
            _log.info("%s: %s: %s", run.command.do, ended.status, ended)
            run.outcome = Outcome(ended.status, run.job.contacts)
        except Halted:
            run.outcome = Outcome("runstopped", run.job.contacts)
        except BaseException:  # noqa: BLE001 - However it ended, tci is owed a result.
            # Of the ways to fail, only runstopped does not claim that nothing was touched.
            run.outcome = Outcome("runstopped", run.job.contacts)
            self._wake()  # The motors must not wait for the log.
            _log.exception("%s crashed", run.command.do)
        self._wake()

    def _handle(self, m: Message, job: Job) -> Outcome:
        command = command_of(m, self._robot, self._clock())
        if m.do == "has_place":
            return Outcome("finished")
        # This thread may have waited to be scheduled.
        if since(self._clock(), m.by) > 0:
            return Outcome("expired")
        job.check()
        answer = getattr(self._robot, m.do)(command, job)
        if m.do == "locate" and isinstance(answer, Located):
            reach = "unknown" if answer.reachable is None else "reachable" if answer.reachable else "unreachable"
            return Outcome("finished", range=float(answer.range), reach=reach)
        if m.do == "locate" or answer is not None:
            raise TypeError(f"{m.do} returned {answer!r}; locate returns a Located, and the others None or raise")
        # A handler that finishes without counting, or being halted, has done what it was asked.
        asked = {"press": m.count or 1, "hold": 1, "flip": 1, "rotate": 1, "swipe": 1}.get(m.do, 0)
        return Outcome("finished", job.contacts or (0 if job.cancelled else asked))
