"""A broker and a video server of the robot's own, on this machine alone."""

import contextlib
import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from tci_robot.link import LinkError

_START_SECONDS = 30


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return int(spare.getsockname()[1])


@contextlib.contextmanager
def _running(name: str, port: int, *arguments: str | Path) -> Iterator[None]:
    program = shutil.which(name, path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")
    if not program:
        raise LinkError(f"{name} is not on PATH; `make physics` installs it")
    with subprocess.Popen([program, *arguments], stdout=subprocess.DEVNULL) as server:  # noqa: S603 - No shell.
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not _listening(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise LinkError(f"{name} did not start")
                time.sleep(0.05)
            yield
        finally:
            server.kill()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def mosquitto(folder: Path) -> Iterator[str]:
    """Yields the broker's URL."""
    port, config = _free_port(), folder / "mosquitto.conf"
    config.write_text(f"listener {port} 127.0.0.1\nallow_anonymous true\nset_tcp_nodelay true\nlog_type error\n")
    with _running("mosquitto", port, "-c", config):
        yield f"mqtt://127.0.0.1:{port}"


@contextlib.contextmanager
def mediamtx(folder: Path) -> Iterator[str]:
    """Yields the URL to send the video to, and to read it from."""
    port, config = _free_port(), folder / "mediamtx.yml"
    off = "".join(f"{server}: false\n" for server in ("rtmp", "hls", "webrtc", "srt"))
    config.write_text(f"logLevel: error\nrtspAddress: 127.0.0.1:{port}\nrtspTransports: [tcp]\n{off}paths:\n  head:\n")
    with _running("mediamtx", port, config):
        yield f"rtsp://127.0.0.1:{port}/head"
