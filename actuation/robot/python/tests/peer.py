"""Plays tci's part."""

import contextlib
import json
import queue
import threading
import time

from tci_robot import Robot, serve
from tci_robot.message import decode

PATIENCE = 20  # Seconds. Only a failing test waits this long.


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)


def dumps(kind, **members):
    return json.dumps({"v": 1, "t": kind, **members}, separators=(",", ":")).encode()


class Finger(Robot):
    def __init__(self, on_press=lambda command, job: job.contact()):
        self.on_press, self.commands, self.halts = on_press, [], 0

    def press(self, command, job):
        self.commands.append(command)
        return self.on_press(command, job)

    def halt(self):
        self.halts += 1


class Peer:
    """A subclass has write(data), and puts the JSON that it hears into heard."""

    def __init__(self):
        self.heard = queue.Queue()
        self.boot = self.lease = self.seq = 0

    def send(self, kind, **members):
        self.write(dumps(kind, **{"boot": self.boot, "lease": self.lease, **members}))

    def expect(self, kind, again=None):
        """The next message of this kind. Meanwhile it keeps the lease alive, and repeats a question."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            try:
                message = json.loads(self.heard.get(timeout=0.05))
            except queue.Empty:
                self.send(again or "beat")
                continue
            if message["t"] == kind:
                return message
        raise AssertionError(f"no {kind} came")

    def hello(self):
        self.send("hi")
        return self.expect("hello", again="hi")

    def claim(self):
        hello = self.hello()
        self.boot, self.lease, self.seq = hello["boot"], hello.get("lease", 0), 0
        self.send("claim", id=9)
        self.lease = self.expect("grant")["lease"]
        return hello

    def start(self, do="press", **members):
        self.seq += 1
        self.send("cmd", seq=self.seq, by=600_000, do=do, **members)

    def run(self, do="press", **members):
        self.start(do, **members)
        return self.result()

    def result(self):
        return {k: v for k, v in self.expect("result").items() if k not in ("v", "t", "boot", "lease", "seq", "crc")}


class Wire(Peer):
    """Both a peer and the link to it."""

    def __init__(self):
        super().__init__()
        self.link, self.opened = _End(self), threading.Event()

    def write(self, *messages):
        assert self.opened.wait(PATIENCE)
        self.deliver([decode(data) for data in messages])


class _End:
    def __init__(self, wire):
        self.wire, self.send = wire, wire.heard.put

    def open(self, deliver, will):
        self.wire.deliver = deliver
        self.wire.opened.set()

    def close(self):
        self.wire.opened.clear()


@contextlib.contextmanager
def serving(robot, link, lapse_ms=1000):
    until = threading.Event()
    thread = threading.Thread(target=serve, args=(robot, link), kwargs={"until": until, "lapse_ms": lapse_ms})
    thread.start()
    try:
        yield
    finally:
        until.set()
        thread.join(PATIENCE)
        assert not thread.is_alive()


@contextlib.contextmanager
def claimed(robot, lapse_ms=1000):
    wire = Wire()
    with serving(robot, wire.link, lapse_ms):
        wire.claim()
        yield wire
