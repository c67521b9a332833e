"""The serial link and the command line, on real pseudo-terminals."""

import contextlib
import os
import select
import signal
import subprocess
import sys
import threading
import time
import tty
from pathlib import Path

import pytest

from peer import PATIENCE, Finger, Peer, serving, wait_for
from tci_robot import SerialLink, main
from tci_robot.framing import frame


class Cable(Peer):
    def __init__(self, fd):
        super().__init__()
        self.fd, self.closing = fd, threading.Event()
        self.reader = threading.Thread(target=self.read)
        self.reader.start()

    def write(self, data):
        os.write(self.fd, b"debug print\r\n\xff" + frame(data))

    def read(self):
        rest = b""
        with contextlib.suppress(OSError):
            while not self.closing.is_set():
                if select.select([self.fd], [], [], 0.02)[0]:
                    *lines, rest = (rest + os.read(self.fd, 4096)).split(b"\n")
                    for line in lines:
                        if frame(data := line[line.rfind(b"@") + 1 : -5]).rstrip() in line:
                            self.heard.put(data)

    def close(self):
        self.closing.set()
        self.reader.join()


@contextlib.contextmanager
def plugged(path):
    near, far = os.openpty()
    tty.setraw(far)
    path.symlink_to(os.ttyname(far))
    try:
        yield near
    finally:
        path.unlink()
        os.close(near)
        os.close(far)


@contextlib.contextmanager
def program(*arguments):
    """Runs a robot with --pty, and connects to it."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, *arguments, "--pty"], text=True, cwd=Path(__file__).parent, **pipes
    ) as child:
        try:
            fd = os.open(child.stdout.readline().strip(), os.O_RDWR | os.O_NOCTTY)
            with contextlib.closing(Cable(fd)) as tci:
                tci.claim()
                yield child, tci
            os.close(fd)
        finally:
            child.kill()


def test_a_replugged_cable_is_opened_again_and_repeats_nothing(tmp_path):
    robot, path = Finger(), tmp_path / "port"
    with contextlib.ExitStack() as stack:
        with plugged(path) as fd, contextlib.closing(Cable(fd)) as first:
            stack.enter_context(serving(robot, SerialLink(str(path))))
            first.claim()
            assert first.run() == {"status": "finished", "presses": 1}
        with plugged(path) as fd, contextlib.closing(Cable(fd)) as second:
            second.boot, second.lease = second.hello()["boot"], first.lease
            assert second.run() == {"status": "finished", "presses": 1}
    assert len(robot.commands) == 1


def test_a_peer_that_stops_reading_holds_up_nothing(tmp_path):
    link, heard = SerialLink(str(tmp_path / "port")), []
    with plugged(tmp_path / "port") as fd:
        link.open(heard.extend, b"")
        for _ in range(100):  # Far more than the terminal holds.
            for _ in range(20):
                link.send(b"x" * 380)
            time.sleep(0.001)
        os.write(fd, frame(b'{"t":"stop"}'))
        wait_for(lambda: heard)
        link.close()
    assert heard[0].t == "stop"


def test_the_example_takes_real_time_and_prints_each_action():
    with program("-m", "tci_robot.example") as (child, tci):
        began = time.monotonic()
        assert tci.run(px=[3, 4], force=5) == {"status": "finished", "presses": 1}
        assert tci.run("back_up", m=0.02, speed=0.1) == {"status": "finished"}
        assert time.monotonic() - began >= 0.6
        assert tci.run("turn", deg=-1) == tci.run("look", pan=1) == {"status": "finished"}
        assert tci.run("locate")["reach"] == "unknown"
        child.terminate()
        lines = child.stdout.read().splitlines()
    assert lines[:2] == ["press at 3,4, 5 N, count 1", "back_up 0.02 m at 0.1 m/s"]
    assert [line.split()[0] for line in lines[2:]] == ["turn", "look", "locate"]


LOUD = """
import sys, threading, peer, tci_robot
class Loud(peer.Finger):
    def halt(self):
        print("halt", flush=True)
    def press(self, command, job):
        print("press", flush=True)
        job.sleep(60)
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_halts_the_robot(number):
    with program("-c", LOUD + "tci_robot.main(Loud())") as (child, tci):
        tci.start()
        assert child.stdout.readline() == "press\n"
        child.send_signal(number)
        assert (child.wait(PATIENCE), child.stdout.readline()) == (0, "halt\n")


def test_the_end_of_the_program_halts_a_robot_served_in_the_background():
    script = LOUD + "threading.Thread(target=tci_robot.main, args=(Loud(),), daemon=True).start(); sys.stdin.read()"
    with program("-c", script) as (child, _):
        child.stdin.close()
        assert (child.wait(PATIENCE), child.stdout.readline()) == (0, "halt\n")


def test_a_backlog_from_a_suspended_process_revives_nothing():
    with program("-c", LOUD + "tci_robot.main(Loud())") as (child, tci):
        child.send_signal(signal.SIGSTOP)
        os.waitpid(child.pid, os.WUNTRACED)
        tci.send("beat")
        tci.send("claim", id=9, lease=0)
        tci.start()
        time.sleep(0.85)
        child.send_signal(signal.SIGCONT)
        assert tci.result() == {"status": "no_lease"}
        assert child.stdout.readline() == "halt\n"


def test_a_missing_port_is_explained(tmp_path, capsys):
    with pytest.raises(SystemExit, match="4"):
        main(Finger(), ["--serial", str(tmp_path / "none")])
    assert "none cannot be opened" in capsys.readouterr().err
