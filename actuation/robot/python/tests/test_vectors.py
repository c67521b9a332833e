"""Replays the vectors that every kit shares."""

import re
from pathlib import Path

import pytest

from tci_robot.endpoint import Abilities, Endpoint, Outcome
from tci_robot.framing import Deframer, frame, seal, unseal
from tci_robot.message import decode

VECTORS = (Path(__file__).parents[2] / "vectors.txt").read_text(encoding="utf-8")
CASES = dict(case.split("\n", 1) for case in re.split(r"^case ", VECTORS, flags=re.MULTILINE)[1:])


class Rig:
    """The endpoint, with a body and a peer that write down what it does in the file's own words."""

    def __init__(self):
        self.now, self.beats, self.running, self.outcome = 0, False, False, None
        self.did, self.sent, self.last = [], [], b""
        self.deframer = Deframer()
        can = Abilities("finger", ("press", "back_up"), 8.0, 1.5, 0.45, 800)
        self.endpoint = Endpoint(self, can, self.send, self.clock, boot=7)

    def clock(self):
        return self.now

    def send(self, data):
        if self.beats or b'"t":"beat"' not in data:
            self.sent.append("< " + data.decode())
            self.last = data

    def busy(self):
        return False

    def start(self, command):
        self.running = True
        self.did.append(f"start {command.do} {command.seq}")

    def poll(self):
        outcome, self.outcome = self.outcome, None
        self.running = outcome is None
        return outcome

    def halt(self):
        if self.running:
            self.did.append("halt")
        self.running = False
        return 1, True

    def receive(self, *messages):
        for message in filter(None, messages):
            self.endpoint.receive(message, self.now)

    def play(self, word, rest):
        if word == "clock":
            self.now += (int(rest) - self.now) % 2**32
            self.endpoint.tick()
        elif word == ">":
            self.receive(decode(rest.encode()))
        elif word == "serial":
            self.receive(*self.deframer.feed(rest.encode().decode("unicode_escape").encode("latin-1")))
        elif word == "mqtt":
            self.receive(unseal(rest.encode()))
        elif word == "finish":
            status, presses = rest.split()
            self.outcome = Outcome(status, int(presses))
        else:
            assert word == "beats"
            self.beats = True


@pytest.mark.parametrize("name", CASES)
def test_vector(name):
    rig, owed = Rig(), []
    for line in CASES[name].splitlines():
        word, _, rest = line.partition(" ")
        if word in ("", "#"):
            continue
        if word in ("start", "halt", "<"):
            assert owed[:1] == [line]
            owed.pop(0)
        elif word == "line":
            assert frame(rig.last) == rest.encode() + b"\n"
        elif word == "payload":
            assert seal(rig.last) == rest.encode()
        else:
            assert owed == [], f"before {line}"
            rig.play(word, rest)
            owed, rig.did, rig.sent = rig.did + rig.sent, [], []
    assert owed == []


def test_the_file_was_read():
    assert len(CASES) == VECTORS.count("\ncase ") > 10
