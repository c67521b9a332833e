"""A real daemon in front of `tci sim`, and the examples that open the manual's pages."""

import contextlib
import fcntl
import functools
import io
import json
import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from peer import PATIENCE, wait_for
from tci_robot.client import Client

CLONE = Path(__file__).parents[4]
TOKEN = "a-token-of-the-tests-own"  # noqa: S105
LONG_DRIVE = {"goal": "Back away", "steps": [{"back_up": 1.0}, {"wait": "1h"}], "checks": [{"room": "darker"}]}
_UNHEARD = socket.socket()  # It is bound and never listens, so its port refuses connections.
_UNHEARD.bind(("127.0.0.1", 0))
NOBODY = f"http://127.0.0.1:{_UNHEARD.getsockname()[1]}"


@functools.cache
def tci():
    """Builds the program, unless that has been done, and returns its path."""
    program = CLONE / "bin/test/tci"
    program.parent.mkdir(parents=True, exist_ok=True)
    with (program.parent / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # make test runs two sets of tests at once.
        subprocess.run(
            ["go", "build", "-ldflags=-w", "-buildvcs=false", "-o", program, "./cmd/tci"], cwd=CLONE, check=True
        )
    return program


def environment(home):
    """No model, label reader or panel of the user's takes part."""
    own = {"TCI_TOKEN": TOKEN, "TCI_LABELS": "", "TCI_PANELS": "", "XDG_DATA_HOME": str(home), "OLLAMA_HOST": NOBODY}
    return os.environ | own | {"PATH": f"{tci().parent}:{Path(sys.executable).parent}:{os.environ['PATH']}"}


def example(page, heading="#"):
    """The first block of Python on a page, or the first after a heading."""
    text = (CLONE / "docs" / page).read_text().partition(heading)[2]
    code = re.search(r"```python\n(.*?)```", text, re.DOTALL)[1]
    assert len([line for line in code.splitlines() if line]) <= 10
    return code


@contextlib.contextmanager
def running(*line, **options):
    with subprocess.Popen(line, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(PATIENCE)
            finally:
                process.kill()


def events_of(record):
    return [json.loads(line) for line in (Path(record) / "events.jsonl").read_text().split("\n")[:-1]]


class Lab:
    """The light is on, and its switch has been taught."""

    def __init__(self, stack, folder, more="", sim=()):
        self.folder, self.env = folder, environment(folder)
        self._start = functools.partial(running, tci(), cwd=folder, env=self.env, stdout=subprocess.PIPE)
        line = "sim light-switch --json --rtsp 127.0.0.1:0 --lapse 30s --fps 10 --write-config tci.yaml"
        self._sim = stack.enter_context(self._start(*line.split(), "--write-panels", "panels", *sim))
        self._sim.stdout.readline()
        with (folder / "tci.yaml").open("a") as config:
            config.write("limits: {max_frame_age: 5s, speed: 0.25, spin: 180}\n" + more)
        line = f"serve --config tci.yaml --panels panels --arm --listen 127.0.0.1:0 --record-dir {folder / 'runs'}"
        self.log = folder / "serve.log"
        stack.enter_context(self._start(*line.split(), stdout=stack.enter_context(self.log.open("w"))))
        wait_for(lambda: "console  http" in self.log.read_text())
        self.url = re.search(r"console  (http\S+?)/?\s", self.log.read_text())[1]

    def await_drive(self):
        """Waits until the newest run has sent a back_up that has no result."""

        def driving():
            runs = sorted((self.folder / "runs").glob("*/events.jsonl"), key=lambda file: file.stat().st_mtime_ns)
            sent = [
                e for run in runs[-1:] for e in events_of(run.parent) if e["event"] in ("command", "result", "stop")
            ]
            return sent and sent[-1]["data"].get("command", {}).get("do") == "back_up"

        wait_for(driving)

    def await_motion(self):
        """A command is recorded before it is sent, so only the picture shows that the robot has started."""

        def picture():
            return np.array(Image.open(io.BytesIO(Client(self.url, TOKEN).look().jpeg)).convert("L").reduce(4), int)

        self.await_drive()
        first = picture()
        wait_for(lambda: (abs(picture() - first) > 25).mean() > 0.003)

    def truth(self):
        """Ends the simulator."""
        self._sim.send_signal(signal.SIGINT)
        return json.loads(self._sim.stdout.readline())


@contextlib.contextmanager
def lab(folder, more="", sim=()):
    with contextlib.ExitStack() as stack:
        yield Lab(stack, folder, more, sim)
