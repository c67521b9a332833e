"""The rules that make a command run at most once, and never late. There is no thread or I/O here."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Protocol

from tci_robot.clock import WRAP, since
from tci_robot.message import MAX_BYTES, VERSION, Message, Value, encode

_BEAT_MS = 200
_KEPT_RESULTS = 8


@dataclass(frozen=True)
class Abilities:
    """What a hello declares, in its order."""

    name: str
    actions: tuple[str, ...]
    max_force: float
    max_travel: float
    max_reach: float
    lapse: int


@dataclass(frozen=True)
class Outcome:
    """What a result says, in its order."""

    status: str
    presses: int = 0
    range: float = 0
    reach: str = ""


class Body(Protocol):
    """Does the moving. No method waits for a motion."""

    def busy(self) -> bool:
        """Whether a command that was halted has still not let go."""

    def start(self, command: Message) -> None:
        """Begins a command, when no other is running."""

    def poll(self) -> Outcome | None:
        """The running command's outcome, once it has ended."""

    def halt(self) -> tuple[int, bool]:
        """Halts, even when idle. Returns the running command's presses, and whether the motors were told."""


class Endpoint:
    """Serves one body. One thread makes every call."""

    def __init__(
        self, body: Body, can: Abilities, send: Callable[[bytes], None], clock: Callable[[], int], boot: int
    ) -> None:
        most = WRAP - 1
        longest = encode("hello", boot=most, lease=most, now=most, held=True, stops=most, latch=True, **asdict(can))
        if (excess := len(longest) - MAX_BYTES) > 0:
            raise ValueError(f"the robot's hello would be over {MAX_BYTES} bytes; shorten its name by {excess}")
        self._body, self._can, self._write, self._clock, self._boot = body, can, send, clock, boot
        # The lease rises with every grant and every halt, so a claim sent before a stop cannot undo it.
        self._lease = 0
        self._holder = 0  # The runtime's id, or 0 when no lease is held.
        self._heard = self._beat = clock()
        self._stops = 0
        self._latch = False
        self._granted = 0  # The lease that the numbers below belong to, which may have ended.
        self._highest = 0  # No number up to this will start any more.
        self._forgot = 0  # Results up to this number may have been dropped.
        self._running: Message | None = None
        self._results: dict[int, Outcome] = {}

    def tick(self) -> None:
        """The periodic work: the lapse, the end of a command, and the beat."""
        self._check_lapse()
        if self._running and (outcome := self._body.poll()):
            self._end(self._running, outcome)
        if self._clock() - self._beat >= _BEAT_MS:
            self._beat = self._clock()
            self._send("beat", **self._state())

    def receive(self, m: Message, arrived: int) -> None:
        """Answers a message. A beat counts from when it arrived, however long it then waited."""
        self._check_lapse()
        if m.t == "stop":
            self._stops = (self._stops + 1) % WRAP
            self._latch |= m.latch
            if self.revoke():
                self._send("stopped", id=m.id, latch=self._latch)
        elif m.t == "hi":
            self._send("hello", **self._state(), **asdict(self._can))
        elif m.v == VERSION:
            self._receive_versioned(m, arrived)

    def revoke(self) -> bool:
        """Halts the body and ends the lease. Returns whether the motors were told."""
        self._holder, self._lease = 0, (self._lease + 1) % WRAP
        presses, told = self._body.halt()
        if self._running:
            self._end(self._running, Outcome("runstopped", presses))
        return told

    def _receive_versioned(self, m: Message, arrived: int) -> None:
        if m.t in ("cmd", "query"):
            self._reply(m, self._answer(m))
        elif m.t == "claim" and m.boot == self._boot and m.id:
            self._claim(m, arrived)
        elif m.t == "beat" and self._holds(m):
            self._heard = arrived
        elif m.t == "unlatch" and (m.boot, m.lease) == (self._boot, self._lease):
            self._latch = False
        elif (m.t == "release" and self._holds(m)) or (m.t == "bye" and 0 != m.id == self._holder):
            self.revoke()

    def _claim(self, m: Message, arrived: int) -> None:
        if not self._holder and not self._latch and m.lease == self._lease:
            self._granted = self._lease = (self._lease + 1) % WRAP
            self._holder, self._heard = m.id, arrived
            self._highest, self._forgot, self._results = 0, 0, {}
        if self._holder == m.id:
            self._send("grant", lease=self._lease, id=m.id)

    def _answer(self, m: Message) -> Outcome | None:
        """What became of a command, or None while it runs. Only a new number can start anything."""
        if m.boot != self._boot or m.lease != self._granted or not self._granted:
            return Outcome("forgotten")
        # A long command can outlast the refusals of later numbers, and is not forgotten with them.
        if self._running and self._running.seq == m.seq:
            return None
        if m.seq <= self._highest:
            return self._results.get(m.seq, Outcome("forgotten" if m.seq <= self._forgot else "never_ran"))
        # A query uses the number up too, so a delayed original cannot land.
        self._highest = m.seq
        if objection := self._objection(m):
            return self._keep(m.seq, Outcome(objection))
        self._running = m
        self._body.start(m)
        return None

    def _objection(self, m: Message) -> str:
        if m.t == "query":
            return "never_ran"
        if not self._holds(m):
            return "no_lease"
        if since(self._clock(), m.by) > 0:
            return "expired"
        if m.do not in self._can.actions:
            return "unsupported"
        return "busy" if self._running or self._body.busy() else ""

    def _end(self, command: Message, outcome: Outcome) -> None:
        self._running = None
        self._reply(command, self._keep(command.seq, outcome))

    def _keep(self, seq: int, outcome: Outcome) -> Outcome:
        self._results[seq] = outcome
        if len(self._results) > _KEPT_RESULTS:
            oldest = next(iter(self._results))
            del self._results[oldest]
            self._forgot = max(self._forgot, oldest)
        return outcome

    def _check_lapse(self) -> None:
        if self._holder and self._clock() - self._heard > self._can.lapse:
            self.revoke()

    def _holds(self, m: Message) -> bool:
        return self._holder != 0 and (m.boot, m.lease) == (self._boot, self._lease)

    def _state(self) -> dict[str, Value]:
        now, held = self._clock() % WRAP, self._holder != 0
        return {"lease": self._lease, "now": now, "held": held, "stops": self._stops, "latch": self._latch}

    def _reply(self, to: Message, outcome: Outcome | None) -> None:
        self._send("result" if outcome else "ack", lease=to.lease, seq=to.seq, **(asdict(outcome) if outcome else {}))

    def _send(self, kind: str, **members: Value) -> None:
        self._write(encode(kind, boot=self._boot, **members))
