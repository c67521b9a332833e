"""Starts goals, and follows them."""

import contextlib
import math
import os
import time
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from tci_robot.client.errors import TciError, error_of
from tci_robot.client.results import Event, Json, Result, View
from tci_robot.client.transport import Transport

_POLL_SECONDS = 0.2


class Run:
    """One request. It goes on in the daemon whether or not it is followed. Any thread may cancel it."""

    def __init__(self, transport: Transport, request_id: str, order: Json | None = None) -> None:
        self.id = request_id
        self._transport, self._path = transport, "/v1/requests/" + quote(request_id, safe="")
        self._last_event = 0
        self._ended: Json | None = None
        if order:
            with _cancelling(self):
                self._note(self._call("POST", "/v1/requests", {"id": self.id, **order}))

    @property
    def done(self) -> bool:
        """Whether its end has been seen."""
        return self._ended is not None

    def poll(self, seconds: float = 0) -> list[Event]:
        """Waits up to so long for the end, and returns the events that are new."""
        self._wait(seconds)
        return self._news()

    def _news(self) -> list[Event]:
        events = self._call("GET", f"/v1/status?after={self._last_event}").get("events", [])
        if events:
            self._last_event = events[-1]["id"]
        return [Event.of(event) for event in events if event.get("request") == self.id]

    def events(self) -> Iterator[Event]:
        """Yields its events as they happen, until it has ended."""
        while True:
            self._wait(_POLL_SECONDS)
            done = self.done  # Before the events, since another thread may see the end meanwhile.
            yield from self._news()
            if done:
                return

    def result(self, timeout: float = math.inf) -> Result:
        """Waits for its end. After the timeout it raises TimeoutError, and the run goes on."""
        deadline = time.monotonic() + timeout
        while not self._ended:
            self._wait(max(0, min(1, deadline - time.monotonic())))
            if not self._ended and time.monotonic() >= deadline:
                raise TimeoutError(f"request {self.id} is still running")
        if code := self._ended.get("code"):
            with self._named():
                raise error_of(code, self._ended["error"])
        return Result.of(self._ended)

    def cancel(self) -> Result:
        """Halts the robot, and waits for the end. A run that has ended keeps its result."""
        self._note(self._call("POST", self._path + "/cancel"))
        return self.result()

    def _wait(self, seconds: float) -> None:
        if not self._ended:
            self._note(self._call("GET", f"{self._path}?wait={seconds:.3f}"))

    def _note(self, request: Json) -> None:
        if request["state"] != "running":
            self._ended = request

    def _call(self, method: str, path: str, body: Json | None = None) -> Json:
        with self._named():
            return self._transport.call(method, path, body)

    @contextlib.contextmanager
    def _named(self) -> Iterator[None]:
        try:
            yield
        except TciError as error:
            error.id = self.id
            raise

    def __enter__(self) -> "Run":  # noqa: PYI034 - Python 3.10 has no Self.
        return self

    def __exit__(self, *_: object) -> None:
        """Cancels a run that is still going on."""
        if not self.done:
            self.cancel()


class Client:
    """One daemon. The token is $TCI_TOKEN unless it is given, and ca is a PEM file for a daemon on https."""

    def __init__(
        self,
        url: str = "http://127.0.0.1:8420",
        token: str | None = None,
        *,
        ca: str | None = None,
        timeout: float = 30,
    ) -> None:
        token = os.environ.get("TCI_TOKEN", "") if token is None else token
        self._transport = Transport(url.strip(), token.strip(), ca, timeout)

    def start(  # noqa: PLR0913 - Each is a key of the request.
        self,
        goal: str = "",
        *,
        task: str | Path | Json | None = None,
        task_name: str = "",
        place: str = "",
        model: str = "",
        box: Sequence[float] = (),
        frame: str = "",
        confirm: bool = False,
        dry_run: bool = False,
        id: str = "",  # noqa: A002 - It is the request's key.
    ) -> Run:
        """Starts a goal or a task, and returns at once. A task is a file's Path, its text, or its keys."""
        order: Json = {"goal": goal, "task": _text_of(task) if isinstance(task, Path) else task, "task_name": task_name}
        order |= {"place": place, "model": model, "box": [round(float(edge)) for edge in box], "frame": frame}
        return Run(self._transport, id or str(uuid.uuid4()), order | {"confirm": confirm, "dry_run": dry_run})

    def run(self, goal: str = "", *, timeout: float = math.inf, **request: Any) -> Result:  # noqa: ANN401
        """Starts as start does, and waits for the end. Ctrl-C or the timeout cancels the run, and is then raised."""
        run = self.start(goal, **request)
        with _cancelling(run):
            return run.result(timeout)

    def find(self, request_id: str) -> Run:
        """A request that was started earlier, by any caller."""
        return Run(self._transport, request_id)

    def stop(self) -> None:
        """Halts and latches the robot, whoever drives it, and disarms. Raises if the robot did not confirm that."""
        self._transport.call("POST", "/v1/stop")

    def release(self) -> None:
        """Ends a stop. It is sent only once, since a repeat could undo a stop that came in between."""
        self._transport.call("POST", "/v1/release", tries=1)

    def arm(self) -> None:
        """Lets later requests move the robot. It is sent only once."""
        self._transport.call("POST", "/v1/arm", tries=1)

    def disarm(self) -> None:
        """Makes later requests dry runs, and ends one that moves the robot."""
        self._transport.call("POST", "/v1/disarm")

    def status(self) -> Json:
        """Whether the daemon is armed, latched, healthy and running a request."""
        return self._transport.call("GET", "/v1/status")

    def look(self) -> View:
        """The newest frame. Nothing moves."""
        return View.of(self._transport.call("GET", "/v1/look"))

    def known(self) -> Json:
        """The goals, tasks and models that a request can name."""
        return self._transport.call("GET", "/v1/goals")


@contextlib.contextmanager
def _cancelling(run: Run) -> Iterator[None]:
    """A caller that gives up must not leave the robot moving."""
    try:
        yield
    except (KeyboardInterrupt, SystemExit, TimeoutError):
        with contextlib.suppress(TciError):
            run.cancel()
        raise


def _text_of(file: Path) -> str:
    data = file.read_bytes()
    return data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig")
